#include "cli/driver/pass_log.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "cli/inspect/line_diff.h"
#include "cli/io/diagnostic_text.h"
#include "ir/rules/rule.h"

namespace mezzo::cli {
namespace {

bool names(const std::vector<std::string>& passes, std::string_view name) {
  return std::ranges::any_of(passes,
                             [&](const std::string& wanted) { return wanted == name || wanted == "all"; });
}

}  // namespace

bool PassLog::is_wanted() const {
  return steps || settings_.time_passes || settings_.trace_rules || !settings_.print_before.empty() ||
         !settings_.print_after.empty() || !settings_.print_changes.empty();
}

void PassLog::record(std::string_view step) {
  if (!settings_.time_passes) return;
  const Clock::time_point now = Clock::now();
  times_.emplace_back(step, now - std::exchange(last_, now));
}

void PassLog::after_pass(std::string_view name, const ir::Shader& shader) {
  after_step(name, [&](bool colour) { return list_ir(shader, settings_.debug_info, colour); });
}

void PassLog::rule_fired(const ir::Rule& rule, SourceLoc loc) {
  if (settings_.trace_rules)
    entries_.push_back(
        {fmt::format("{} rule: {}", rule.is_exact ? "exact" : "inexact", to_string(rule)), {}, loc});
}

void PassLog::after_step(std::string_view name, const std::function<Listing(bool colour)>& list) {
  if (!is_wanted()) return;
  record(name);
  const bool colour = uses_colour(settings_.colour, STDERR_FILENO);
  if (names(settings_.print_before, name) && !previous_.text.empty())
    entries_.push_back({fmt::format("before {}", name), previous_});
  if (!settings_.print_before.empty()) previous_ = list(colour);
  if (names(settings_.print_after, name)) entries_.push_back({fmt::format("after {}", name), list(colour)});

  if (steps || !settings_.print_changes.empty()) {
    Listing plain = list(false);
    if (plain.text != previous_plain_) {
      if (names(settings_.print_changes, name))
        entries_.push_back(
            {fmt::format("changed by {}", name), {line_diff(previous_plain_, plain.text, colour)}});
      previous_plain_ = plain.text;
      if (steps) steps->push_back({std::string(name), std::move(plain)});
    }
  }
  last_ = Clock::now();
}

std::string PassLog::text(const SourceMap& sources) const {
  std::string text;
  for (const auto& [heading, listing, loc] : entries_) {
    if (loc) {
      text += fmt::format("{}: {}\n", location_text(sources, *loc), heading);
      continue;
    }
    const bool colour = uses_colour(settings_.colour, STDERR_FILENO);
    text += fmt::format("{}\n{}\n", styled("// " + heading, Style::strong, colour),
                        settings_.interleave ? interleaved(listing, sources, colour) : listing.text);
  }
  if (times_.empty()) return text;

  const auto row = [](std::string_view step, Clock::duration time) {
    return fmt::format("{:10.3f} ms  {}\n", std::chrono::duration<double, std::milli>(time).count(), step);
  };
  text += printable(sources.files[0].name) + ":\n";
  Clock::duration total{};
  for (const auto& [step, time] : times_) {
    text += row(step, time);
    total += time;
  }
  return text + row("total", total);
}

}  // namespace mezzo::cli
