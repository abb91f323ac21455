// A vector of plain values that needs no allocation while it is short.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <vector>

namespace mezzo {

template <class T, size_t InlineCapacity>
class SmallVector {
 public:
  SmallVector() = default;
  SmallVector(std::initializer_list<T> items) { append(items); }
  explicit SmallVector(std::span<const T> items) { append(items); }

  auto* data(this auto&& self) { return self.spilled_.empty() ? self.inline_ : self.spilled_.data(); }
  auto* begin(this auto&& self) { return self.data(); }
  auto* end(this auto&& self) { return self.data() + self.size_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  auto& operator[](this auto&& self, size_t index) { return self.data()[index]; }
  T& back() { return data()[size_ - 1]; }

  void push_back(T item) {
    if (size_ >= std::max(InlineCapacity, spilled_.size())) grow();
    data()[size_++] = item;
  }
  void append(std::span<const T> items) {
    for (const T& item : items) push_back(item);
  }
  void pop_back() { --size_; }
  void clear() { size_ = 0; }

 private:
  [[gnu::noinline]] void grow() {
    if (spilled_.empty()) spilled_.assign(inline_, inline_ + size_);
    spilled_.resize(2 * size_);
  }

  T inline_[InlineCapacity]{};
  size_t size_ = 0;
  std::vector<T> spilled_;
};

}  // namespace mezzo
