// Drives the front end, the passes and the back ends as the program does.
#include "test/execution/harness/program.h"

#include <fmt/format.h>

#include "backend/rdna2/sim/simulate.h"
#include "cli/driver/emit_isa.h"
#include "cli/driver/emit_spirv.h"
#include "ir/exec/interpreter.h"
#include "passes/pipeline.h"
#include "test/judges/lavapipe.h"
#include "test/judges/spirv_tools.h"
#include "test/judges/stock_glslang.h"

namespace mezzo::test {
namespace {

constexpr unsigned spill_vgprs = 8, spill_sgprs = 16;
constexpr const char* executor_names[] = {"source", "ir", "isa", "spirv", "glslang"};

}  // namespace

std::string Setup::name() const {
  constexpr const char* modes[] = {"16", "relaxed", "32"};
  if (on == Executor::glslang) return "glslang";
  return fmt::format("{} --mediump={}{}{}{}", executor_names[size_t(on)], modes[size_t(mediump)],
                     level == OptLevel::none   ? " -O0"
                     : level == OptLevel::size ? " -Os"
                                               : "",
                     wave_size == 32 ? " --wave=32" : "",
                     spills ? fmt::format(" --max-vgprs={} --max-sgprs={}", spill_vgprs, spill_sgprs) : "");
}

bool Setup::is_wanted() const {
  const char* wanted = std::getenv("MEZZO_TEST_ON");
  if (wanted && !fmt::format(",{},", wanted).contains(fmt::format(",{},", executor_names[size_t(on)])))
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
  // Only SPIR-V is written differently for size.
  setups.push_back({Executor::spirv, MediumpMode::relaxed, OptLevel::size});
  return setups;
}

std::vector<Setup> all_setups() {
  std::vector<Setup> setups = usual_setups();
  for (Executor on : {Executor::ir, Executor::isa, Executor::spirv})
    setups.push_back({on, MediumpMode::relaxed});
  for (Setup setup : std::vector(setups)) {
    if (setup.level == OptLevel::size) continue;
    setup.level = OptLevel::none;
    setups.push_back(setup);
  }
  return setups;
}

void Program::compile_with(const Setup& setup, const std::function<void(cli::Compilation&)>& steps) const {
  cli::Settings settings{.mediump = setup.mediump, .wave_size = setup.wave_size};
  settings.no_warnings = true;
  settings.source.opt_level = setup.level;
  settings.source.target_env = env;
  // A mediump constant may or may not get rounded, so the reference keeps its narrowing where jitter can
  // reach it.
  settings.source.folds = setup.on != Executor::source || setup.mediump != MediumpMode::bits16;
  if (setup.spills) {
    settings.max_vgprs = spill_vgprs;
    settings.max_sgprs = spill_sgprs;
  }
  cli::Compilation compilation(path_, text_, settings);
  if (!compilation.run([&] { steps(compilation); })) throw Rejected(compilation.messages());
}

const ir::Shader& Program::shader(MediumpMode mediump, OptLevel level) {
  const std::pair key(mediump, level);
  if (!translated_.contains(key))
    compile_with({Executor::source, mediump, level},
                 [&](cli::Compilation& compilation) { translated_[key] = compilation.translate(mediump); });
  return translated_[key];
}

std::vector<uint32_t> Program::module(const Setup& setup) {
  std::vector<uint32_t> words;
  if (setup.on == Executor::spirv) {
    compile_with(setup, [&](cli::Compilation& compilation) { words = cli::compile_to_spirv(compilation); });
  } else {
    StockModule stock = compile_with_glslang(text_, shader().stage, env, path_);
    if (stock.words.empty()) throw Rejected(stock.log);
    words = std::move(stock.words);
  }
  if (const std::string errors = validation_errors(words, env, true); !errors.empty())
    throw Rejected("invalid SPIR-V: " + errors);
  return words;
}

rdna2::Compiled Program::machine_code(const Setup& setup) const {
  rdna2::Compiled compiled;
  compile_with(setup, [&](cli::Compilation& compilation) { compiled = cli::compile_to_isa(compilation); });
  return compiled;
}

Program::Runner Program::make_runner(const Setup& setup) {
  if (setup.on_lavapipe())
    return [words = module(setup)](const exec::Job& job) { return run_on_lavapipe(words, job); };
  if (setup.on == Executor::isa) {
    const rdna2::Compiled compiled = machine_code(setup);
    return [code = encode(compiled.assembly), metadata = compiled.metadata](const exec::Job& job) {
      return rdna2::simulate(code, metadata, job);
    };
  }
  ir::Shader compiled;
  if (setup.on == Executor::source)
    compiled = shader(setup.mediump, setup.level);
  else
    compile_with(setup, [&](cli::Compilation& compilation) {
      compiled = compilation.translate(setup.mediump);
      passes::optimize(compiled, {setup.level});
    });
  return [compiled](const exec::Job& job) { return exec::interpret(compiled, job); };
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
