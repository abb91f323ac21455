// Random code in the shape of a rule's pattern, and what the builder makes of it.
#pragma once

#include <optional>
#include <random>

#include "ir/rules/rule.h"
#include "ir/shader.h"

namespace mezzo::test {

/// Function 0 is the pattern as written, and function 1 its simplified form. Their inputs are specialization
/// constants.
struct RuleInstance {
  ir::Shader shader;
  bool fired = false;
};

/// Nothing if the random types do not fit together.
std::optional<RuleInstance> instantiate(const ir::Rule& rule, ir::Flags flags, std::mt19937& random);

/// Each describes inputs on which the two functions differ, or returns nothing.
std::string differs_on_edge_values(const ir::Shader& shader, std::mt19937& random);
std::string differs_on_any_16_bit_value(const ir::Shader& shader);
std::string is_far_off_on_ordinary_values(const ir::Shader& shader, std::mt19937& random);

}  // namespace mezzo::test
