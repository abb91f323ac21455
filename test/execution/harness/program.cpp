// Drives the front end, the passes and the back ends as the program does.
#include "test/execution/harness/program.h"

#include <fmt/core.h>

#include "backend/spirv/compile.h"
#include "ir/exec/interpreter.h"
#include "passes/pipeline.h"
#include "test/judges/lavapipe.h"
#include "test/judges/spirv_tools.h"
#include "test/judges/stock_glslang.h"

namespace mezzo::test {
namespace {

constexpr const char* executor_names[] = {"source", "ir", "isa", "spirv", "glslang"};

}  // namespace

std::string Setup::name() const {
  constexpr const char* modes[] = {"16", "relaxed", "32"};
  if (on == Executor::glslang) return "glslang";
  return fmt::format("{} --mediump={}{}{}{}", executor_names[size_t(on)], modes[size_t(mediump)],
                     level == OptLevel::none ? " -O0" : "", wave_size == 32 ? " --wave=32" : "",
                     spills ? " SPILL_OPTIONS" : "");
}

bool Setup::is_wanted() const {
  if (on == Executor::isa) return false;  // ISA_HOOK
  const char* wanted = std::getenv("MEZZO_TEST_ON");
  if (wanted &&
      std::string_view(fmt::format(",{},", wanted)).find(fmt::format(",{},", executor_names[size_t(on)])) ==
          std::string::npos)
    return false;
  return !on_lavapipe() || lavapipe_available();
}

std::vector<Setup> usual_setups() {
  std::vector<Setup> setups;
  for (MediumpMode mediump : {MediumpMode::bits32, MediumpMode::bits16}) {
    for (Executor on : {Executor::source, Executor::ir, Executor::spirv}) setups.push_back({on, mediump});
    for (uint32_t wave_size : {64, 32})
      for (bool spills : {false, true})
        setups.push_back({Executor::isa, mediump, OptLevel::speed, wave_size, spills});
  }
  return setups;
}

std::vector<Setup> all_setups() {
  std::vector<Setup> setups = usual_setups();
  for (Executor on : {Executor::ir, Executor::isa, Executor::spirv})
    setups.push_back({on, MediumpMode::relaxed});
  for (Setup setup : std::vector(setups)) {
    setup.level = OptLevel::none;
    setups.push_back(setup);
  }
  return setups;
}

const ir::Shader& Program::shader(MediumpMode mediump, OptLevel level) {
  const std::pair key(mediump, level);
  if (!translated_.contains(key)) {
    cli::Settings settings{.mediump = mediump, .no_warnings = true};
    settings.source.opt_level = level;
    settings.source.target_env = env;
    cli::Compilation compilation(path_, text_, settings);
    if (!compilation.run([&] { translated_[key] = compilation.translate(mediump); }))
      throw Rejected(compilation.messages());
  }
  return translated_[key];
}

Program::Runner Program::make_runner(const Setup& setup) {
  ir::Shader compiled = shader(setup.mediump, setup.level);
  if (setup.on == Executor::ir) passes::optimize(compiled, {setup.level});
  if (setup.on <= Executor::ir)
    return [compiled](const exec::Job& job) { return exec::interpret(compiled, job); };

  std::vector<uint32_t> module;
  if (setup.on == Executor::spirv) {
    module = spirv::compile(
        compiled, {env, frontend::Options{.target_env = env}.effective_spirv_version(), setup.level});
  } else {
    StockModule stock = compile_with_glslang(text_, compiled.stage, env, path_);
    if (stock.words.empty()) throw Rejected(stock.log);
    module = std::move(stock.words);
  }
  if (const std::string errors = validation_errors(module, env, true); !errors.empty())
    throw Rejected("invalid SPIR-V: " + errors);
  return [module](const exec::Job& job) { return run_on_lavapipe(module, job); };
}

void Program::compile(const Setup& setup) try {
  if (compiled_for_ != setup) runner_ = make_runner(setup);
  compiled_for_ = setup;
} catch (const CompileError& error) {
  throw Rejected(fmt::format("line {}: {}", error.loc.line, error.what()));
}

exec::Result Program::run(const Setup& setup, exec::Job job) {
  compile(setup);
  job.wave_size = setup.wave_size;
  return runner_(job);
}

}  // namespace mezzo::test
