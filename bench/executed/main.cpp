// bench_executed: the instructions that mezzo's code and ACO's execute in the simulator, on the same inputs.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <regex>

#include "backend/rdna2/sim/simulate.h"
#include "bench/executed/radv_abi.h"
#include "cli/arguments/arguments.h"
#include "test/execution/harness/program.h"
#include "test/execution/harness/trial.h"
#include "test/support/files.h"

namespace mezzo::bench {
namespace {

using test::Executor;
using Text = const std::string&;

constexpr uint64_t step_limit = 2'000'000;

struct Row {
  std::string name;
  uint64_t ours = 0, peer = 0;
  bool has_loops = false;

  double ratio() const { return double(ours) / double(peer); }
};

class Contest {
 public:
  /// Which push constants RADV keeps in registers cannot be told from outside, so both sides get a buffer.
  explicit Contest(Text path)
      : program_(path, std::regex_replace(test::read_file(path),
                                          std::regex(R"((std430\s*,\s*)?\bpush_constant\b(\s*,\s*std430)?)"),
                                          "set = 7, binding = 0")) {
    program_.env = TargetEnv::vulkan1_2;
  }

  /// Throws unless both programs give the interpreter's results.
  Row run(const test::Aco& aco) {
    const spirv::Words module = program_.module({Executor::glslang});
    const test::AcoProgram theirs = compile_with_aco(aco, module);
    const rdna2::Compiled ours =
        program_.machine_code({Executor::isa, MediumpMode::bits32, OptLevel::speed, theirs.wave_size});
    std::unique_ptr<test::Trial>& trial = trials_[theirs.wave_size];
    if (!trial)
      trial = test::Trial::find(program_.shader(), {.wave_size = theirs.wave_size, .step_limit = step_limit});
    if (!trial) throw std::runtime_error("no seeded input ends and stays in range");
    const auto count = [&](std::span<const uint32_t> code, const rdna2::Metadata& metadata, bool is_peer) {
      rdna2::Profile profile;
      const exec::Result result = simulate(code, metadata, trial->roomy_job(), {&profile, is_peer});
      if (const auto difference = trial->expected.difference(result))
        throw std::runtime_error((is_peer ? "from ACO's code, " : "from mezzo's code, ") + *difference);
      return profile.total();
    };
    return {program_.path(), count(encode(ours.assembly), ours.metadata, false),
            count(theirs.words, radv_metadata(ours.metadata, test::ModuleView(module), theirs), true),
            std::ranges::any_of(program_.shader().functions,
                                [](const ir::Function& each) { return each.ops.contains(ir::Op::loop); })};
  }

 private:
  test::Program program_;
  std::map<uint32_t, std::unique_ptr<test::Trial>> trials_;  ///< By wave size.
};

/// The contest that ACO does best in.
std::optional<Row> measure(Text path, const std::vector<test::Aco>& peers) {
  Contest contest(path);
  std::optional<Row> hardest;
  std::string obstacle;
  for (const test::Aco& aco : peers) try {
      const Row row = contest.run(aco);
      if (!hardest || row.ratio() > hardest->ratio()) hardest = row;
    } catch (const std::exception& error) {
      obstacle = error.what();
    }
  if (!hardest) fmt::print(stderr, "{}: left out: {}\n", path, obstacle.substr(0, obstacle.find('\n')));
  return hardest;
}

void print_total(std::string_view which, const std::vector<Row>& rows) {
  Row total;
  double logarithms = 0;
  for (const Row& row : rows)
    total.ours += row.ours, total.peer += row.peer, logarithms += std::log(row.ratio());
  if (!rows.empty())
    fmt::print("| **{} {}** | {} | {} | {:.3f}; geometric mean {:.3f} |\n", rows.size(), which, total.ours,
               total.peer, total.ratio(), std::exp(logarithms / double(rows.size())));
}

void print_table(std::vector<Row> rows) {
  std::ranges::sort(rows, std::greater(), &Row::ratio);
  fmt::print("| Shader | Executed | ACO | Ratio |\n|---|--:|--:|--:|\n");
  for (const Row& row : rows)
    fmt::print("| {} | {} | {} | {:.2f} |\n", row.name, row.ours, row.peer, row.ratio());
  print_total("shaders", rows);
  std::erase_if(rows, [](const Row& row) { return !row.has_loops; });
  print_total("with loops in the source", rows);
}

void run(cli::Arguments arguments) {
  std::string script, match;
  std::vector<std::string> mesa_folders = {""}, paths;
  const cli::CommandLine command{
      "bench_executed --aco-stats PROGRAM [options] FOLDER...",
      "Runs mezzo's code and ACO's for the fragment and compute shaders under each FOLDER, and counts "
      "instructions.",
      {
          {"--aco-stats", "PROGRAM", "the script that runs ACO", [&](Text path) { script = path; }},
          {"--mesa", "FOLDER", "another, unpacked Mesa", [&](Text path) { mesa_folders.push_back(path); }},
          {"--match", "TEXT", "only shaders with this in their path", [&](Text text) { match = text; }},
      },
      [&](Text folder) {
        std::ranges::copy(test::files_under(folder, {".frag", ".comp"}), back_inserter(paths));
      }};
  if (!cli::parse_arguments(command, arguments)) return;
  if (script.empty() || paths.empty()) throw std::runtime_error("needs --aco-stats and shaders; try --help");

  std::vector<test::Aco> peers(mesa_folders.size(), {script});
  for (size_t index = 0; index < peers.size(); ++index) peers[index].mesa_folder = mesa_folders[index];
  std::vector<Row> rows;
  for (Text path : paths)
    if (const std::optional<Row> row = path.contains(match) ? measure(path, peers) : std::nullopt)
      rows.push_back(*row);
  print_table(std::move(rows));
}

}  // namespace
}  // namespace mezzo::bench

int main(int argc, char** argv) try {
  mezzo::bench::run(std::vector<std::string>(argv + 1, argv + argc));
} catch (const std::exception& error) {
  fmt::print(stderr, "bench_executed: error: {}\n", error.what());
  return 1;
}
