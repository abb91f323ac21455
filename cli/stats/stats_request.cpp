#include "cli/stats/stats_request.h"

#include <charconv>
#include <cmath>

namespace mezzo::cli {
namespace {

Threshold parse_threshold(std::string_view text) {
  Threshold threshold;
  if (const size_t equals = text.find('='); equals != text.npos) {
    std::vector<std::string_view> names;
    for (const Figure& figure : figures()) names.push_back(figure.name);
    threshold.figure = &figures()[parse_choice(text.substr(0, equals), names)];
    text.remove_prefix(equals + 1);
  }
  if (text.ends_with('%')) text.remove_suffix(1);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), threshold.percent);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(threshold.percent) ||
      threshold.percent < 0)
    throw UsageError("expected a percentage of 0 or more, not '" + std::string(text) + "'");
  return threshold;
}

}  // namespace

std::optional<double> StatsRequest::threshold_for(const Figure& figure) const {
  std::optional<double> general, named;
  for (const Threshold& threshold : thresholds) {
    if (threshold.figure == &figure) named = threshold.percent;
    if (!threshold.figure && !figure.is_part) general = threshold.percent;
  }
  return named ? named : general;
}

void add_stats_options(std::vector<Option>& options, StatsRequest& request) {
  using Text = const std::string&;
  options.push_back(
      {"--stats", "[=json]", "show instruction counts, registers, occupancy and cycles", [&](Text text) {
         request.format =
             text.empty() ? StatsFormat::table : StatsFormat(parse_choice(text, {"table", "json"}));
       }});
  options.push_back({"--save-baseline", "FILE", "save the statistics for later comparison",
                     [&](Text path) { request.save_baseline = path; }});
  options.push_back({"--baseline", "FILE", "show how the statistics differ from those saved",
                     [&](Text path) { request.baseline = path; }});
  options.push_back({"--threshold", "PERCENT|FIGURE=PERCENT",
                     "fail if a figure is this much worse than the baseline",
                     [&](Text text) { request.thresholds.push_back(parse_threshold(text)); }});
}

}  // namespace mezzo::cli
