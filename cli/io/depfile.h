// Dependency rules in the form that both Make and Ninja read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mezzo::cli {

/// A path as one word of a rule. Throws a std::runtime_error for a line break, which no rule can hold.
std::string escape_for_make(std::string_view path);

/// `target` is written as it is. With `phony_inputs`, each input but the first also gets an empty rule, so
/// that Make goes on when a header is deleted.
std::string dependency_rule(std::string_view target, const std::vector<std::string>& inputs,
                            bool phony_inputs);

}  // namespace mezzo::cli
