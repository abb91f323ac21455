// The strings of a shader: source names and printf formats.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mezzo::ir {

/// An index into Names. 0 is the empty name.
using NameId = uint32_t;

class Names {
 public:
  NameId add(std::string_view name) {
    if (name.empty()) return 0;
    text_ += name;
    ends_.push_back(uint32_t(text_.size()));
    return NameId(ends_.size());
  }
  /// Valid until the next `add`.
  std::string_view operator[](NameId id) const {
    if (id == 0) return {};
    const uint32_t begin = id > 1 ? ends_[id - 2] : 0;
    return {text_.data() + begin, ends_[id - 1] - begin};
  }
  size_t size() const { return ends_.size() + 1; }

 private:
  std::string text_;
  std::vector<uint32_t> ends_;
};

}  // namespace mezzo::ir
