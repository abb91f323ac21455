// A shader's statistics as a list of named numbers: what tables, JSON, baselines and thresholds all work on.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backend/rdna2/stats/statistics.h"

namespace mezzo::cli {

enum class Better : uint8_t { lower, higher };

struct Figure {
  std::string_view name;
  uint32_t (*of)(const rdna2::Statistics&);
  bool is_part = false;  ///< Details the figure above it. Only a threshold that names it applies.
  Better better = Better::lower;
};

std::span<const Figure> figures();

struct ShaderStatistics {
  std::string path;
  rdna2::Statistics statistics;
};

/// A shader's figures in a baseline, in the order of `figures()`. An older file may lack some.
struct SavedFigures {
  std::string path;
  std::vector<std::optional<uint32_t>> values;
};

}  // namespace mezzo::cli
