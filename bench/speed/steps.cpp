#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <sstream>

#include "bench/speed/benchmarks.h"

namespace mezzo::bench {
namespace {

struct Split {
  double parse = 0;
  double total = 0;
};

Split time_steps(const Setup& setup, const Batch& batch) {
  std::istringstream lines(
      output_of(setup.mezzo_command(batch.kind) + Words{"-j1", "-w", "--time-passes"} + batch.paths));
  Split split;
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with(" ms  parse")) split.parse += std::stod(line);
    if (line.ends_with(" ms  total")) split.total += std::stod(line);
  }
  return split;
}

/// Its total time in milliseconds, and the number of modules that it compiles.
std::string time_aco(const Setup& setup, const Batch& batch) {
  Words command = {setup.aco_stats};
  for (const std::string& path : batch.paths)
    command.push_back(std::filesystem::path(path).filename().string() + ".spv");
  const std::string output = output_of(command);
  constexpr std::string_view key = "\"compile_ms\":";
  double total = 0;
  size_t count = 0;
  for (size_t at = output.find(key); at != output.npos; at = output.find(key, at + 1), ++count)
    total += std::strtod(&output[at + key.size()], nullptr);
  return fmt::format("{:.1f} for {}", total, count);
}

}  // namespace

void measure_steps(const Setup& setup, const std::vector<Batch>& batches) {
  fmt::print(
      "\nWhere the time of one thread goes.\n\n"
      "| Output | Parse ms | After the parse ms | Ratio | ACO ms, from SPIR-V |\n|---|--:|--:|--:|--:|\n");
  for (const Batch& batch : batches) {
    const std::string aco = batch.kind == "isa" && !setup.aco_stats.empty() ? time_aco(setup, batch) : "";
    Split best{.total = std::numeric_limits<double>::infinity()};
    for (int run = 0; run < setup.runs; ++run)
      best = std::ranges::min(best, time_steps(setup, batch), {}, &Split::total);
    const double after = best.total - best.parse;
    fmt::print("| {} | {:.1f} | {:.1f} | {:.2f} | {} |\n", batch.kind, best.parse, after, after / best.parse,
               aco);
  }
}

}  // namespace mezzo::bench
