// What changed between two dumps.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mezzo::cli {

std::vector<std::string_view> split_lines(std::string_view text);

/// Hunks in the unified format, with no file header. Empty when the texts are equal.
std::string line_diff(std::string_view before, std::string_view after, bool colour);

}  // namespace mezzo::cli
