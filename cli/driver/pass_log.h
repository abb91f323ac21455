// The dumps, traces and timings of one compile.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "cli/driver/settings.h"
#include "cli/inspect/listing.h"
#include "ir/observer.h"

namespace mezzo::cli {

class PassLog : public ir::Observer {
 public:
  explicit PassLog(const Settings& settings) : settings_(settings) {}

  bool is_wanted() const;

  /// Puts the time since the last step down to `step`.
  void record(std::string_view step);
  void after_pass(std::string_view name, const ir::Shader& shader) override;
  void rule_fired(const ir::Rule& rule, SourceLoc loc) override;
  /// Records a step, and calls `list` if its result is needed.
  void after_step(std::string_view name, const std::function<Listing(bool colour)>& list);

  std::string text(const SourceMap& sources) const;

  struct Step {
    std::string name;
    Listing listing;
  };
  /// When set, it receives the result of each step that changed something.
  std::vector<Step>* steps = nullptr;

 private:
  using Clock = std::chrono::steady_clock;

  /// A dump under a heading, or a rule that fired at `loc`.
  struct Entry {
    std::string heading;
    Listing listing;
    std::optional<SourceLoc> loc;
  };

  const Settings& settings_;
  Clock::time_point last_ = Clock::now();
  std::vector<std::pair<std::string, Clock::duration>> times_;
  std::vector<Entry> entries_;
  Listing previous_;
  std::string previous_plain_;
};

}  // namespace mezzo::cli
