// The options about statistics.
#pragma once

#include "cli/arguments/arguments.h"
#include "cli/stats/figures.h"

namespace mezzo::cli {

enum class StatsFormat : uint8_t { table, json };

struct Threshold {
  const Figure* figure = nullptr;  ///< Null for every figure that is not a part of another.
  double percent = 0;
};

struct StatsRequest {
  std::optional<StatsFormat> format;
  std::optional<std::string> baseline;
  std::optional<std::string> save_baseline;
  std::vector<Threshold> thresholds;

  bool is_wanted() const { return format || baseline || save_baseline; }
  /// By how many percent a figure may get worse, if there is a limit.
  std::optional<double> threshold_for(const Figure& figure) const;
};

void add_stats_options(std::vector<Option>& options, StatsRequest& request);

}  // namespace mezzo::cli
