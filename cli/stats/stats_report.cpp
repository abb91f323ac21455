#include "cli/stats/stats_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/io/diagnostic_text.h"
#include "cli/io/output.h"
#include "cli/stats/stats_json.h"

namespace mezzo::cli {
namespace {

std::string remark_on(const Figure& figure, const rdna2::Statistics& statistics) {
  if (figure.name == "occupancy") return fmt::format("  of {} waves per SIMD", rdna2::max_waves_per_simd);
  if (!figure.name.ends_with("_cycles")) return "";
  const rdna2::PathCycles& cycles = statistics.cycles;
  return fmt::format(
      "  limited by {}{}",
      name_of((figure.name.starts_with("shortest") ? cycles.shortest : cycles.longest).limit()),
      cycles.has_loops ? "; each loop counted once" : "");
}

std::string table_of(std::span<const ShaderStatistics> shaders) {
  std::string text;
  for (const auto& [path, statistics] : shaders) {
    text += fmt::format("{}{} (gfx1030, wave{})\n", text.empty() ? "" : "\n", path, statistics.wave_size);
    for (const Figure& figure : figures())
      text += fmt::format("  {:22}{:7}{}\n", (figure.is_part ? "  " : "") + std::string(figure.name),
                          figure.of(statistics), remark_on(figure, statistics));
  }
  return text;
}

/// `./a.frag` and `a.frag` are the same shader.
std::string_view plain_path(std::string_view path) {
  while (path.starts_with("./")) path.remove_prefix(2);
  return path;
}

std::string_view saved_path(const SavedFigures& saved) { return plain_path(saved.path); }

}  // namespace

StatsReport::StatsReport(const StatsRequest& request) : request_(request) {
  if (request.baseline) baseline_ = parse_baseline(read_option_file(*request.baseline), *request.baseline);
  std::ranges::stable_sort(baseline_, {}, saved_path);
}

void StatsReport::compare_shader(const ShaderStatistics& shader, const SavedFigures& saved,
                                 Comparison& comparison) const {
  for (size_t index = 0; index < figures().size(); ++index) {
    const Figure& figure = figures()[index];
    const uint32_t now = figure.of(shader.statistics), before = saved.values[index].value_or(now);
    if (now == before) continue;
    const double percent = before ? (double(now) - before) * 100 / before : INFINITY;
    const std::string change = fmt::format("{}: {} {} -> {}{}", shader.path, figure.name, before, now,
                                           before ? fmt::format(" ({:+.1f}%)", percent) : "");
    comparison.changes += change + '\n';
    const std::optional<double> threshold = request_.threshold_for(figure);
    if (threshold && (figure.better == Better::lower ? percent : -percent) > *threshold)
      comparison.errors += program_error(fmt::format("{} passes the threshold of {}%", change, *threshold));
  }
}

StatsReport::Comparison StatsReport::compare(std::span<const ShaderStatistics> shaders) const {
  Comparison comparison;
  size_t known = 0, changed = 0;
  for (const ShaderStatistics& shader : shaders) {
    const auto saved = std::ranges::equal_range(baseline_, plain_path(shader.path), {}, saved_path);
    if (saved.empty()) {
      comparison.changes += shader.path + ": not in the baseline\n";
      continue;
    }
    const size_t length = comparison.changes.size();
    compare_shader(shader, saved.front(), comparison);
    ++known;
    changed += comparison.changes.size() != length;
  }
  comparison.changes += fmt::format("{} of {} shaders differ from the baseline\n", changed, known);
  // Otherwise a build run from another folder would pass every threshold.
  if (known == 0 && !shaders.empty() && !request_.thresholds.empty())
    comparison.errors += program_error(
        fmt::format("'{}' has none of these shaders; they are matched by path", *request_.baseline));
  return comparison;
}

bool StatsReport::deliver(std::span<const ShaderStatistics> shaders, bool all_compiled,
                          bool standard_output_is_free) const {
  const auto show = [&](const std::string& text, bool on_standard_output) {
    on_standard_output ? write_output("-", text) : write_messages(text);
  };
  const bool is_json = request_.format == StatsFormat::json;
  if (request_.format)
    show(is_json ? statistics_to_json(shaders) : table_of(shaders), standard_output_is_free);
  if (request_.baseline) {
    const Comparison comparison = compare(shaders);
    show(comparison.changes, standard_output_is_free && !is_json);
    write_messages(comparison.errors);
    if (!comparison.errors.empty()) return false;
  }
  if (request_.save_baseline && all_compiled)
    write_output(*request_.save_baseline, statistics_to_json(shaders));
  return true;
}

}  // namespace mezzo::cli
