// Times a bake beside what it replaces: Ninja, running glslc once for each stage of each variant.
#include <fmt/format.h>

#include "bench/speed/benchmarks.h"
#include "cli/bake/variants.h"
#include "cli/driver/parallel.h"
#include "cli/io/folder.h"
#include "cli/io/output.h"
#include "cli/manual/manual.h"

namespace mezzo::bench {
namespace {

/// One word of a shell command in a Ninja file.
std::string ninja_word(std::string_view word) {
  return '\'' + cli::escaped(cli::escaped(word, "'", "'\\'"), "$", "$") + "' ";
}

/// glslc has no -U, but a macro that a matrix leaves out is undefined anyway.
std::string glslc_flags(const cli::OptionUses& options, const cli::SourceTree& tree) {
  std::string flags;
  for (const auto& [name, value, path] : options) {
    if (name == "-U") continue;
    const char* joint = name.size() == 2 || value.empty() ? "" : "=";
    flags += ninja_word(name + joint + (path == cli::OptionUse::Path::none ? value : tree.outer_path(value)));
  }
  return flags;
}

std::string ninja_file(const Setup& setup, const cli::Manifest& manifest,
                       std::span<const cli::Variant> variants, const cli::SourceTree& tree) {
  std::string text = "rule glslc\n  depfile = $out.d\n  deps = gcc\n  command = ";
  for (const std::string& word : setup.glslc_command(setup.glslcs[0])) text += ninja_word(word);
  text += "$flags -MD -MF $out.d -o $out $in\n";
  size_t outputs = 0;
  for (const cli::Variant& variant : variants)
    for (const std::string& source : variant.unit->sources)
      text += fmt::format("build peer/{}.spv: glslc {}\n  flags = {}\n", outputs++,
                          cli::escaped(tree.outer_path(source), "$ :", "$"),
                          glslc_flags(variant.options(manifest, {}), tree));
  return text;
}

Cost cost_of(const Words& command, int runs, const Words& fresh = {}) {
  const std::optional<Cost> cost = measure(command, runs, fresh);
  if (!cost) throw std::runtime_error(command[0] + " failed");
  return *cost;
}

}  // namespace

void measure_bake(const Setup& setup, const std::string& manifest_path, bool with_peer) {
  const cli::Manifest manifest =
      cli::parse_manifest({{{manifest_path, cli::read_option_file(manifest_path)}}});
  const std::vector<cli::Variant> variants = cli::list_variants(manifest, {});
  const Words threads = {"-j", std::to_string(cli::usable_cores())};
  const Words bake =
      Words{setup.mezzo, "bake", manifest_path, "-o", "baked", "--cache", "cache"} + threads + setup.flags;

  const Cost first = cost_of(bake, setup.runs, {"baked", "cache"});
  const auto row = [&](std::string_view what, const Cost& cost) {
    fmt::print("| {} | {:.1f} | {:.3f} | {:.1f} | {:.3f} |\n", what, cost.milliseconds,
               cost.milliseconds / first.milliseconds, cost.processor_milliseconds,
               cost.processor_milliseconds / first.processor_milliseconds);
    std::fflush(stdout);
  };
  fmt::print(
      "| {} variants, {} threads | Wall ms | Over first | CPU ms | Over first |\n|---|---|---|---|---|\n",
      variants.size(), threads[1]);
  row("First bake, empty cache", first);
  row("Again, nothing changed", cost_of(bake, setup.runs));
  row("New output folder, full cache", cost_of(bake, setup.runs, {"baked"}));
  if (!with_peer) return;
  cli::write_output("build.ninja",
                    ninja_file(setup, manifest, variants, cli::SourceTree(cli::folder_of(manifest_path))));
  row("Ninja running `glslc -O`", cost_of(Words{"ninja"} + threads, 1));
  row("Ninja again, nothing changed", cost_of(Words{"ninja"} + threads, setup.runs));
}

}  // namespace mezzo::bench
