// Real shaders on seeded inputs: the passes, the simulator and both modules on lavapipe all agree with the
// interpreter on the front end's IR, to within what rounding explains.
#include <catch2/catch.hpp>

#include "ir/exec/seeded.h"
#include "test/execution/harness/checks.h"
#include "test/execution/harness/trial.h"
#include "test/support/files.h"

namespace mezzo::test {
namespace {

constexpr uint32_t lavapipe_wave_size = 8;

/// Lavapipe takes minutes to compile more than this.
constexpr size_t most_lavapipe_instructions = 6000;

class ShaderCheck {
 public:
  ShaderCheck(const std::string& path, const Report& report)
      : program_(path, read_file(path)), report_(report) {}

  /// Returns why the shader cannot be run, if it cannot.
  std::optional<std::string> prepare() {
    program_.env = TargetEnv::vulkan1_1;
    try {
      if (!trial_for({})) return "no seeded input ends and stays in range";
    } catch (const Rejected&) {
      return "the front end rejects it";
    } catch (const exec::ExecutionError& error) {
      return error.what();
    }
    const Trial& trial = *trial_for({});
    const auto [written, pinned] = trial.expected.coverage(trial.job);
    report_.count("words written at 16 bits", written);
    report_.count("words pinned to within 5%", pinned);
    return std::nullopt;
  }

  /// Whether the simulator has code to run, and no reason to stop it.
  bool suits_simulator(bool may_be_refused) try {
    program_.compile({Executor::isa});
    return !trial_for({})->expected.loads_astray();
  } catch (const Rejected&) {
    return !may_be_refused;
  }

  Fault check(const Setup& setup) {
    using Cause = exec::ExecutionError::Cause;
    if (setup.on_lavapipe() && instruction_count() > most_lavapipe_instructions)
      throw exec::ExecutionError(Cause::unsupported, "too large for lavapipe");
    if (setup.on == Executor::glslang) require_stock_module(setup);
    Trial* trial = trial_for(setup);
    if (!trial) return "no seeded input ends at this precision";
    Fault fault = trial->expected.difference(program_.run(setup, trial->roomy_job()));
    // It may then be a NaN there, where mezzo gives a number.
    if (fault && setup.on == Executor::glslang && trial->expected.reads_unwritten())
      throw exec::ExecutionError(Cause::unsupported, "glslang's module reads an unwritten variable");
    return fault;
  }

 private:
  size_t instruction_count() {
    size_t count = 0;
    for (const ir::Function& function : program_.shader().functions) count += function.size();
    return count;
  }

  void require_stock_module(const Setup& setup) try { program_.compile(setup); } catch (const Rejected&) {
    throw exec::ExecutionError(exec::ExecutionError::Cause::unsupported, "glslang makes no valid module");
  }

  Trial* trial_for(const Setup& setup) {
    const uint32_t wave_size = setup.on_lavapipe() ? lavapipe_wave_size : setup.wave_size;
    const auto [entry, is_new] = trials_.try_emplace({setup.mediump, setup.level, wave_size});
    if (is_new)
      entry->second =
          Trial::find(program_.shader(setup.mediump, setup.level), {wave_size, setup.on_lavapipe()});
    return entry->second.get();
  }

  Program program_;
  const Report& report_;
  std::map<std::tuple<MediumpMode, OptLevel, uint32_t>, std::unique_ptr<Trial>> trials_;
};

enum class Contents : uint8_t {
  runnable,
  mostly_runnable,  ///< Some are invalid, or need ray queries.
  compiler_tests,   ///< Never meant to run: lavapipe crashes on many, and some use what gfx1030 lacks.
};

void check_folder(const std::string& folder, size_t quick_count, Contents contents) {
  const bool are_tests = contents == Contents::compiler_tests;
  std::vector<std::string> paths = files_under(folder, {".vert", ".frag", ".comp"});
  std::erase_if(paths, [&](const std::string& path) {
    const bool binds_two_images_in_one_slot = path.ends_with("/spv.memoryQualifier.frag");
    return are_tests && (!path.contains("/spv.") || binds_two_images_in_one_slot);
  });
  REQUIRE(!paths.empty());
  std::vector<Setup> setups = usual_setups();
  setups.insert(setups.begin(), {Executor::glslang, MediumpMode::bits32});
  setups.push_back({Executor::isa, MediumpMode::bits16, OptLevel::none});
  std::erase_if(setups, [&](const Setup& setup) {
    return setup.on == Executor::source || (are_tests && setup.on_lavapipe());
  });

  const Tally tally = sweep(paths, quick_count, [&](size_t index, const Report& report) {
    ShaderCheck shader(paths[index], report);
    report.doing("reference");
    if (const std::optional<std::string> obstacle = shader.prepare())
      return contents == Contents::runnable ? report.fail(*obstacle) : report.count("not run: " + *obstacle);
    if (contents != Contents::runnable && !shader.suits_simulator(are_tests))
      return report.count("not run: refused by the RDNA2 back end, or reads out of range");
    check_setups(setups, report, [&](const Setup& setup) { return shader.check(setup); });
  });
  CHECK(tally.failed == 0);
}

}  // namespace

TEST_CASE("the comparison lets rounding through, and no more", "[comparison]") {
  const auto program = [](const std::string& value) {
    return Program("a.vert", "#version 450\nlayout(location = 0) in vec3 v;\nvoid main() { gl_Position.x = " +
                                 value + "; }");
  };
  Program reference = program("fract((v.x + v.y) * v.z * 1000.0)");
  const exec::Job job = exec::seeded_job(exec::Interface(reference.shader()), {});
  Expectation expected(reference.shader(), job, 1);
  CHECK(!expected.difference(program("fract(v.z * 1000.0 * v.x + v.y * 1000.0 * v.z)").run({}, job)));
  CHECK(expected.difference(program("fract((v.x + v.y) * v.z * 1000.02)").run({}, job)));
  CHECK(expected.difference(
      program("fract((v.x + v.y) * v.z * 1000.0) + float(gl_VertexIndex == 70) * 0.1").run({}, job)));
}

TEST_CASE("shaders that cover the language agree everywhere", "[features]") {
  check_folder(source_path("test/execution/corpus/shaders"), 100, Contents::runnable);
}

TEST_CASE("the corpus agrees everywhere", "[corpus]") {
  if (const std::optional<std::string> folder = shared_path("corpus"))
    check_folder(*folder, 30, Contents::runnable);
}

TEST_CASE("the Vulkan examples agree everywhere", "[examples]") {
  if (const std::optional<std::string> folder = outside_folder("MEZZO_VULKAN_EXAMPLES"))
    check_folder(*folder, 25, Contents::mostly_runnable);
}

TEST_CASE("glslang's SPIR-V tests agree everywhere", "[glslang]") {
  if (const std::optional<std::string> folder = outside_folder("MEZZO_GLSLANG_TESTS"))
    check_folder(*folder, 25, Contents::compiler_tests);
}

}  // namespace mezzo::test
