#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "bench/speed/benchmarks.h"
#include "cli/arguments/arguments.h"

namespace mezzo::bench {
namespace {

namespace fs = std::filesystem;

struct Sample {
  std::string path;
  Cost ours;
  Cost glslc;
};

std::optional<Cost> measure_glslc(const Setup& setup, const Words& paths) {
  std::optional<Cost> best;
  for (const std::string& glslc : setup.glslcs) {
    const std::optional<Cost> cost = measure(setup.glslc_command(glslc) + paths, setup.runs);
    if (cost && (!best || cost->milliseconds < best->milliseconds)) best = cost;
  }
  return best;
}

template <typename Figure>
double quantile(const std::vector<Sample>& samples, double fraction, Figure figure) {
  std::vector<double> values(samples.size());
  std::ranges::transform(samples, values.begin(), figure);
  std::ranges::sort(values);
  return values[size_t(std::lround(fraction * double(values.size() - 1)))];
}

void print_single_row(const std::string& kind, const std::vector<Sample>& samples) {
  const auto speedup = [](const Sample& each) { return each.glslc.milliseconds / each.ours.milliseconds; };
  fmt::print("| {} | {} | {:.2f} | {:.1f} | {:.1f}x | {:.1f}x | {:.1f} | {:.1f} |\n", kind, samples.size(),
             quantile(samples, 0.5, [](const Sample& each) { return each.ours.milliseconds; }),
             quantile(samples, 0.5, [](const Sample& each) { return each.glslc.milliseconds; }),
             quantile(samples, 0.5, speedup), quantile(samples, 0, speedup),
             quantile(samples, 1, [](const Sample& each) { return each.ours.megabytes; }),
             quantile(samples, 1, [](const Sample& each) { return each.glslc.megabytes; }));
}

/// Outputs are named after inputs, so a batch needs distinct names. A link gives one, unless the shader finds
/// its includes by where it lies; such a shader is left out.
Words distinctly_named(const std::vector<Sample>& samples, const std::string& links) {
  fs::create_directory(links);
  std::set<std::string> taken;
  Words paths;
  for (const Sample& sample : samples) {
    const std::string name = fs::path(sample.path).filename();
    if (taken.insert(name).second) {
      paths.push_back(sample.path);
    } else if (!cli::read_option_file(sample.path).contains("#include")) {
      paths.push_back(fmt::format("{}/{}-{}", links, paths.size(), name));
      fs::create_symlink(sample.path, paths.back());
    }
  }
  return paths;
}

void print_batch_row(const Setup& setup, const std::string& kind, const Words& paths) {
  const auto required = [](const std::optional<Cost>& cost) {
    if (!cost)
      throw std::runtime_error("a compiler failed on a batch of shaders that it compiles one by one");
    return *cost;
  };
  const auto batch = [&](const Words& command) { return required(measure(command + paths, setup.runs)); };
  const Cost one = batch(setup.mezzo_command(kind) + Words{"-j1"}),
             two = batch(setup.mezzo_command(kind) + Words{"-j2"});
  const Cost glslc = required(measure_glslc(setup, paths));
  fmt::print("| {} | {} | {:.1f} | {:.1f} | {:.1f}x | {:.1f} | {:.2f}x | {:.1f} | {:.1f} |\n", kind,
             paths.size(), one.milliseconds, glslc.milliseconds, glslc.milliseconds / one.milliseconds,
             two.milliseconds, one.milliseconds / two.milliseconds, two.megabytes, glslc.megabytes);
}

}  // namespace

void compare_with_glslc(const Setup& setup, const Words& shaders) {
  // The compilers take turns on each shader, so that a change in the machine's load meets both.
  std::vector<std::vector<Sample>> samples(setup.kinds.size());
  size_t comparable = 0;
  for (const std::string& path : shaders) {
    const std::optional<Cost> glslc = measure_glslc(setup, {path});
    comparable += glslc.has_value();
    for (size_t kind = 0; glslc && kind < samples.size(); ++kind)
      if (const auto ours = measure(setup.mezzo_command(setup.kinds[kind]) + Words{path}, setup.runs))
        samples[kind].push_back({path, *ours, *glslc});
  }
  fmt::print("glslc compiles {} of {} shaders. Each row has those of them that mezzo compiles.\n", comparable,
             shaders.size());
  if (std::ranges::all_of(samples, &std::vector<Sample>::empty))
    throw std::runtime_error("there is nothing to compare");

  fmt::print(
      "\nOne process for each shader: medians, and the largest peak memory.\n\n"
      "| Output | Shaders | mezzo ms | glslc ms | Speed-up | Least speed-up | mezzo MB | glslc MB |\n"
      "|---|--:|--:|--:|--:|--:|--:|--:|\n");
  for (size_t kind = 0; kind < samples.size(); ++kind)
    if (!samples[kind].empty()) print_single_row(setup.kinds[kind], samples[kind]);

  fmt::print(
      "\nAll shaders in one process.\n\n"
      "| Output | Shaders | mezzo -j1 ms | glslc ms | Speed-up | -j2 ms | Gain of -j2 | mezzo MB | glslc MB "
      "|\n"
      "|---|--:|--:|--:|--:|--:|--:|--:|--:|\n");
  std::vector<Batch> batches;
  for (size_t kind = 0; kind < samples.size(); ++kind)
    if (!samples[kind].empty())
      batches.push_back({setup.kinds[kind], distinctly_named(samples[kind], "links-" + setup.kinds[kind])});
  for (const Batch& batch : batches) print_batch_row(setup, batch.kind, batch.paths);
  measure_steps(setup, batches);
}

}  // namespace mezzo::bench
