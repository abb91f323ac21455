#include "cli/driver/emit_isa.h"

#include "backend/rdna2/isa/elf.h"
#include "passes/pipeline.h"

namespace mezzo::cli {
namespace {

/// Lets `--print-after` and `--time-passes` see the stages that follow instruction selection.
class MachineLog final : public rdna2::machine::StageObserver {
 public:
  explicit MachineLog(PassLog& log) : log_(log) {}

  void after_stage(std::string_view name, const Listing& listing) override {
    log_.after_step(name, [&](bool) {
      cli::Listing printed;
      listing.print(printed.text);
      return printed;
    });
  }

 private:
  PassLog& log_;
};

}  // namespace

rdna2::Compiled compile_to_isa(Compilation& compilation, const IsaDetails& details) {
  const Settings& settings = compilation.settings;
  const MediumpMode mediump = settings.mediump.value_or(MediumpMode::bits16);
  ir::Shader shader = compilation.translate(mediump, details.precision);
  passes::specialize(shader, settings.specializations);
  passes::optimize(shader, compilation.pipeline_options());

  MachineLog log(compilation.log);
  rdna2::Options options;
  options.wave_size = settings.wave_size;
  options.narrow_mediump = mediump == MediumpMode::bits16;
  options.half_varyings = settings.half_varyings;
  options.instanced_attributes = settings.instanced_attributes;
  options.machine.vgpr_limit = settings.max_vgprs.value_or(options.machine.vgpr_limit);
  options.machine.sgpr_limit = settings.max_sgprs.value_or(options.machine.sgpr_limit);
  options.machine.observer = compilation.log.is_wanted() ? &log : nullptr;
  options.machine.live_registers = details.live_registers;
  rdna2::Compiled compiled = rdna2::compile(shader, options);
  if (settings.measure_isa) compilation.statistics = measure(compiled.assembly, compiled.metadata);
  return compiled;
}

std::string emit_isa(Compilation& compilation) {
  std::vector<rdna2::machine::LiveRegisters> live;
  const rdna2::Compiled compiled =
      compile_to_isa(compilation, {.live_registers = compilation.settings.live_registers ? &live : nullptr});
  return compilation.present(list_isa(compiled.assembly, live));
}

std::string emit_elf(Compilation& compilation) {
  const rdna2::Compiled compiled = compile_to_isa(compilation);
  return write_elf(compiled.assembly, compiled.metadata);
}

}  // namespace mezzo::cli
