// The labels of printed values. They come from source names, not positions, so a small edit makes a small
// diff: `color~2` is the second value named color, and `color~2-3` an unnamed one on the way to such a value.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "ir/shader.h"

namespace mezzo::ir::text {

/// Hands out distinct labels.
class LabelMaker {
 public:
  /// For something called `name`; if that is empty, for something unnamed that is near `neighbour`.
  std::string make(std::string_view name, std::string_view neighbour = {});
  /// For something unnamed that is near what has `label`.
  std::string make_near(const std::string& label);

 private:
  struct Counts {
    uint32_t named = 0;
    uint32_t unnamed = 0;
  };
  std::unordered_map<std::string, Counts> counts_;
};

/// The label of each instruction that has a value, without its `%`.
std::vector<std::string> value_labels(const Shader& shader, const Function& function);

}  // namespace mezzo::ir::text
