// What `--print-after` and `--time-passes` gather during one compile.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "cli/driver/settings.h"
#include "ir/observer.h"

namespace mezzo::cli {

class PassLog : public ir::Observer {
 public:
  explicit PassLog(const Settings& settings) : settings_(settings) {}

  bool is_wanted() const { return settings_.time_passes || !settings_.print_after.empty(); }

  /// Puts the time since the last step down to `step`.
  void record(std::string_view step);
  void after_pass(std::string_view name, const ir::Shader& shader) override;
  /// Records a step, and calls `print` if its result is to be shown.
  void after_step(std::string_view name, const std::function<void(std::string& out)>& print);

  std::string text(std::string_view file) const;

 private:
  using Clock = std::chrono::steady_clock;

  const Settings& settings_;
  Clock::time_point last_ = Clock::now();
  std::vector<std::pair<std::string, Clock::duration>> times_;
  std::string dumps_;
};

}  // namespace mezzo::cli
