// Shows a batch's statistics, compares them with a baseline, and saves them.
#pragma once

#include "cli/stats/stats_request.h"

namespace mezzo::cli {

class StatsReport {
 public:
  /// Reads the baseline, so that a bad one is reported before anything is compiled.
  explicit StatsReport(const StatsRequest& request);

  /// Returns false if a threshold is passed. Then, as after a failed compile, no baseline is saved: the old
  /// one still says what is acceptable.
  bool deliver(std::span<const ShaderStatistics> shaders, bool all_compiled,
               bool standard_output_is_free) const;

 private:
  struct Comparison {
    std::string changes, errors;
  };
  Comparison compare(std::span<const ShaderStatistics> shaders) const;
  void compare_shader(const ShaderStatistics& shader, const SavedFigures& saved,
                      Comparison& comparison) const;

  const StatsRequest& request_;
  std::vector<SavedFigures> baseline_;  ///< Sorted by path.
};

}  // namespace mezzo::cli
