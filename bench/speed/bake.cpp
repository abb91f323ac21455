// Times a bake beside what it replaces: Ninja, running glslc once for each stage of each variant.
#include <fmt/core.h>

#include <filesystem>

#include "bench/speed/benchmarks.h"
#include "cli/bake/variants.h"
#include "cli/driver/parallel.h"
#include "cli/io/folder.h"
#include "cli/io/output.h"
#include "cli/manual/manual.h"

namespace mezzo::bench {
namespace {

namespace fs = std::filesystem;

/// One word of a shell command in a Ninja file.
std::string quoted(std::string_view word) {
  return '\'' + cli::escaped(cli::escaped(word, "'", "'\\'"), "$", "$") + "' ";
}

/// glslc has no -U, but a macro that a matrix leaves out is undefined anyway.
std::string glslc_flags(const cli::OptionUses& options, const cli::SourceTree& tree) {
  std::string flags;
  for (const auto& [name, value, path] : options) {
    if (name == "-U") continue;
    const char* joint = name.size() == 2 || value.empty() ? "" : "=";
    flags += quoted(name + joint + (path == cli::OptionUse::Path::none ? value : tree.outer_path(value)));
  }
  return flags;
}

std::string ninja_file(const Setup& setup, const cli::Manifest& manifest,
                       std::span<const cli::Variant> variants, const cli::SourceTree& tree) {
  std::string text = "rule glslc\n  depfile = $out.d\n  deps = gcc\n  command = ";
  for (const std::string& word : setup.glslc_command()) text += quoted(word);
  text += "$flags -MD -MF $out.d -o $out $in\n";
  size_t outputs = 0;
  for (const cli::Variant& variant : variants)
    for (const std::string& source : variant.unit->sources)
      text += fmt::format("build peer/{}.spv: glslc {}\n  flags = {}\n", outputs++,
                          cli::escaped(tree.outer_path(source), "$ :", "$"),
                          glslc_flags(variant.options(manifest, {}), tree));
  return text;
}

/// The best of the runs, each after the `fresh` folders have been deleted.
double milliseconds(const Words& command, int runs, const Words& fresh = {}) {
  double best = 0;
  for (int run = 0; run < runs; ++run) {
    for (const std::string& folder : fresh) fs::remove_all(folder);
    const std::optional<Cost> cost = measure(command, 1);
    if (!cost) throw std::runtime_error(command[0] + " failed");
    best = run == 0 ? cost->milliseconds : std::min(best, cost->milliseconds);
  }
  return best;
}

}  // namespace

void measure_bake(const Setup& setup, const std::string& manifest_path, bool with_peer) {
  const cli::Manifest manifest =
      cli::parse_manifest({{{manifest_path, cli::read_option_file(manifest_path)}}});
  const std::vector<cli::Variant> variants = cli::list_variants(manifest, {});
  const Words threads = {"-j", std::to_string(cli::usable_cores())};
  const Words bake =
      Words{setup.mezzo, "bake", manifest_path, "-o", "baked", "--cache", "cache"} + threads + setup.flags;

  const double first = milliseconds(bake, setup.runs, {"baked", "cache"});
  const auto row = [&](std::string_view what, double time) {
    fmt::print("| {} | {:.1f} | {:.3f} |\n", what, time, time / first);
    std::fflush(stdout);
  };
  fmt::print("| {} variants, {} threads | ms | Over the first bake |\n|---|---|---|\n", variants.size(),
             threads[1]);
  row("First bake, empty cache", first);
  row("Again, nothing changed", milliseconds(bake, setup.runs));
  row("New output folder, full cache", milliseconds(bake, setup.runs, {"baked"}));
  if (!with_peer) return;
  cli::write_output("build.ninja",
                    ninja_file(setup, manifest, variants, cli::SourceTree(cli::folder_of(manifest_path))));
  row("Ninja running `glslc -O`", milliseconds(Words{"ninja"} + threads, 1));
  row("Ninja again, nothing changed", milliseconds(Words{"ninja"} + threads, setup.runs));
}

}  // namespace mezzo::bench
