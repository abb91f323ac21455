#include "cli/driver/pass_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "ir/text.h"

namespace mezzo::cli {

void PassLog::record(std::string_view step) {
  if (!settings_.time_passes) return;
  const Clock::time_point now = Clock::now();
  times_.emplace_back(step, now - std::exchange(last_, now));
}

void PassLog::after_pass(std::string_view name, const ir::Shader& shader) {
  after_step(name, [&](std::string& out) { out += ir::print(shader); });
}

void PassLog::after_step(std::string_view name, const std::function<void(std::string& out)>& print) {
  record(name);
  if (std::ranges::none_of(settings_.print_after,
                           [&](auto& wanted) { return wanted == name || wanted == "all"; }))
    return;
  dumps_ += fmt::format("// after {}\n", name);
  print(dumps_);
  dumps_ += '\n';
  last_ = Clock::now();
}

std::string PassLog::text(std::string_view file) const {
  if (times_.empty()) return dumps_;
  const auto row = [](std::string_view step, Clock::duration time) {
    return fmt::format("{:10.3f} ms  {}\n", std::chrono::duration<double, std::milli>(time).count(), step);
  };
  std::string text = fmt::format("{}{}:\n", dumps_, file);
  Clock::duration total{};
  for (const auto& [step, time] : times_) {
    text += row(step, time);
    total += time;
  }
  return text + row("total", total);
}

}  // namespace mezzo::cli
