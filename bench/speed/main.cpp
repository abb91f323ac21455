// bench_speed: how long mezzo takes, beside glslc and as its input grows.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "bench/speed/benchmarks.h"
#include "cli/arguments/arguments.h"
#include "frontend/stage_names.h"

namespace mezzo::bench {
namespace {

namespace fs = std::filesystem;
using Text = const std::string&;

void add_shaders(const fs::path& folder, Words& shaders) {
  if (!fs::is_directory(folder)) return shaders.push_back(fs::canonical(folder));
  for (const auto& entry : fs::recursive_directory_iterator(fs::absolute(folder)))
    if (entry.is_regular_file() && frontend::stage_from_path(entry.path().native()))
      shaders.push_back(entry.path());
}

/// A path that still holds in the scratch folder. A bare name is looked for on PATH.
std::string program(Text name) { return name.contains('/') ? fs::absolute(name).string() : name; }

struct InScratchFolder {
  InScratchFolder() {
    if (!mkdtemp(path.data())) throw std::runtime_error("cannot create " + path);
    fs::current_path(path);
  }
  ~InScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  std::string path = fs::absolute(fs::temp_directory_path() / "mezzo-bench-XXXXXX");
};

void run(cli::Arguments arguments) {
  Setup setup{fs::canonical("/proc/self/exe").replace_filename("mezzo")};
  Words shaders;
  bool scaling = false, interfaces = false, with_ninja = true;
  std::string manifest;
  const cli::CommandLine command{
      "bench_speed [options] FOLDER...",
      "Times mezzo beside glslc -O on the shaders under each FOLDER.",
      {
          {"--emit", "'KIND ...'", "kinds of output; default: isa spirv",
           [&](Text text) { setup.kinds = cli::split_words(text); }},
          {"--flags", "'FLAG ...'", "for both compilers; default: --target-env=vulkan1.2",
           [&](Text text) { setup.flags = cli::split_words(text); }},
          {"--runs", "N", "runs of each command, of which the best counts; default: 3",
           [&](Text text) { setup.runs = int(cli::parse_integer(text, 1, 1000)); }},
          {"--mezzo", "PATH", "default: the one beside this program",
           [&](Text path) { setup.mezzo = program(path); }},
          {"--glslc", "PATH", "repeat it, and the fastest counts; default: the one on PATH",
           [&](Text path) { setup.glslcs.push_back(program(path)); }},
          {"--aco-stats", "PATH", "add the time that ACO takes to make ISA of glslc's modules",
           [&](Text path) { setup.aco_stats = program(path); }},
          {"--bake", "MANIFEST", "time a bake beside Ninja running glslc",
           [&](Text path) { manifest = fs::canonical(path); }},
          {"--no-ninja", "", "leave Ninja, which takes minutes, out of that",
           [&](Text) { with_ninja = false; }},
          {"--interfaces", "", "time each kind of output and each command on each shader instead",
           [&](Text) { interfaces = true; }},
          {"--scaling", "", "time generated shaders at two sizes", [&](Text) { scaling = true; }},
      },
      [&](Text folder) { add_shaders(folder, shaders); }};
  if (!cli::parse_arguments(command, arguments)) return;
  if (shaders.empty() && !scaling && manifest.empty()) throw std::runtime_error("no shaders; try --help");

  if (setup.glslcs.empty()) setup.glslcs = {"glslc"};
  std::ranges::sort(shaders);
  const InScratchFolder scratch;
  if (!shaders.empty()) interfaces ? measure_interfaces(setup, shaders) : compare_with_glslc(setup, shaders);
  if (!manifest.empty()) measure_bake(setup, manifest, with_ninja);
  if (scaling) measure_scaling(setup);
}

}  // namespace
}  // namespace mezzo::bench

int main(int argc, char** argv) try {
  mezzo::bench::run(std::vector<std::string>(argv + 1, argv + argc));
} catch (const std::exception& error) {
  fmt::print(stderr, "bench_speed: error: {}\n", error.what());
  return 1;
}
