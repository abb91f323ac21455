// Generated programs give the same bits on every executor, and as glslang compiles them.
#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "test/execution/generated/program.h"
#include "test/execution/generated/reduce.h"
#include "test/execution/harness/agreement.h"
#include "test/execution/harness/checks.h"

namespace mezzo::test {
namespace {

/// A driver's compile takes most of the time, so each program meets only some setups, in rotation.
std::vector<Setup> setups_for(uint64_t seed) {
  const auto bit = [&](unsigned position) { return bool(seed >> position & 1); };
  const auto width = [](bool narrow) { return narrow ? MediumpMode::bits16 : MediumpMode::bits32; };
  const OptLevel level = seed % 5 == 0 ? OptLevel::none : OptLevel::speed;
  std::vector<Setup> setups = {
      {Executor::glslang},
      {Executor::source, MediumpMode::bits16, level},
      {Executor::ir, width(bit(0)), level},
      {Executor::isa, MediumpMode::bits16, level, bit(1) ? 32u : 64u, bit(2)},
      {Executor::isa, width(bit(3)), OptLevel::speed, bit(1) ? 64u : 32u, !bit(2)},
  };
  if (seed % 3 == 0)
    setups.push_back({Executor::spirv, bit(0) ? MediumpMode::relaxed : MediumpMode::bits16, level});
  if (seed % 3 == 1) setups.push_back({Executor::spirv, width(bit(0)), OptLevel::size});
  return setups;
}

constexpr Setup reference{Executor::source, MediumpMode::bits32};

class Trial {
 public:
  Trial(const std::string& path, const std::string& source, const exec::Job& job)
      : program_(path, source), job_(job), expected_(program_.run(reference, job)) {}

  Fault check(const Setup& setup) {
    const Fault fault = expected_.difference(program_.run(setup, job_));
    return fault && setup.on_lavapipe() ? check_without_divergence(setup) : fault;
  }

 private:
  /// Mesa 22.3's lavapipe lets a loop change values of lanes that have left it. SPIR-V knows nothing of
  /// lanes, so a fault of ours or of glslang's shows just as well when each input is run by itself.
  Fault check_without_divergence(const Setup& setup) {
    constexpr uint32_t lanes_to_try = 84;
    std::vector<Expectation> expected;
    for (uint32_t lane = 0; lane < lanes_to_try; ++lane)
      expected.emplace_back(program_.run(reference, with_lanes_alike(job_, lane)));
    for (uint32_t lane = 0; lane < lanes_to_try; ++lane)
      if (Fault fault = expected[lane].difference(program_.run(setup, with_lanes_alike(job_, lane))))
        return fault;
    return std::nullopt;
  }

  Program program_;
  const exec::Job& job_;
  Expectation expected_;
};

bool fails(const std::string& path, const std::string& source, const exec::Job& job, const Setup& setup) {
  std::optional<Trial> trial;
  try {
    trial.emplace(path, source, job);
    return trial->check(setup).has_value();
  } catch (const std::exception&) {
    return trial.has_value();
  }
}

/// Replaces the program in the failures folder by the least of it that fails the first setup that it fails.
void reduce_program(const std::string& path, const GeneratedProgram& program,
                    const std::vector<Setup>& setups, const Report& report) {
  for (const Setup& setup : setups) {
    const auto still_fails = [&](const std::string& source) {
      report.doing(setup.name());
      const auto test = [&] { return fails(path, source, program.job, setup); };
      return setup.on_lavapipe() ? test() : holds_or_crashes(test);
    };
    if (!setup.is_wanted() || !still_fails(program.source)) continue;
    const std::string reduced = reduce(program.source, still_fails);
    report.fail("reduced to " + keep_file(path, reduced));
    return report.fail(*Trial(path, reduced, program.job).check(setup));
  }
}

void check_program(uint64_t seed, const Report& report) {
  const GeneratedProgram program = generate_program(seed);
  const std::string path = fmt::format("program-{}.{}", seed, stage_extension(program.job.stage));
  if (std::getenv("MEZZO_TEST_ONLY")) keep_file(path, program.source);
  if (std::getenv("MEZZO_TEST_REDUCE")) return reduce_program(path, program, setups_for(seed), report);
  report.doing("reference");
  Trial trial(path, program.source, program.job);
  if (check_setups(setups_for(seed), report, [&](const Setup& setup) { return trial.check(setup); }))
    report.fail("see " + keep_file(path, program.source));
}

}  // namespace

TEST_CASE("generated programs agree everywhere") {
  const size_t first = number_setting("MEZZO_TEST_FIRST_PROGRAM", 0);
  const size_t count = number_setting(
      "MEZZO_TEST_PROGRAMS", std::getenv("MEZZO_TEST_FULL") || std::getenv("MEZZO_TEST_ONLY") ? 20000 : 100);
  std::vector<std::string> names;
  for (size_t index = 0; index < count; ++index) names.push_back(fmt::format("program-{}", first + index));
  CHECK(sweep(names, count, [&](size_t index, const Report& report) {
          check_program(first + index, report);
        }).failed == 0);
}

}  // namespace mezzo::test
