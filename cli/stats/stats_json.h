// The JSON form of statistics, which is also that of a baseline.
#pragma once

#include "cli/stats/figures.h"

namespace mezzo::cli {

std::string statistics_to_json(std::span<const ShaderStatistics> shaders);

/// Throws a std::runtime_error that names `path` if the text is not a baseline of this version.
std::vector<SavedFigures> parse_baseline(std::string_view text, const std::string& path);

}  // namespace mezzo::cli
