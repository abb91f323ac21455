#include "backend/rdna2/machine/lower.h"

#include <algorithm>

#include "backend/rdna2/machine/output.h"
#include "backend/rdna2/machine/print.h"
#include "backend/rdna2/machine/stages.h"
#include "ir/diagnostics.h"

namespace mezzo::rdna2::machine {
namespace {

/// What the WAVESIZE field of the scratch ring can describe.
constexpr uint64_t max_scratch_bytes_per_wave = 8191 * 1024;

/// Tells the observer of each stage, and prints whichever form the program has reached.
class Progress final : StageObserver::Listing {
 public:
  Progress(const Program& program, StageObserver* observer) : program_(program), observer_(observer) {}

  void finished(std::string_view stage) const {
    if (observer_) observer_->after_stage(stage, *this);
  }

  const Allocation* allocation = nullptr;
  const Assembly* assembly = nullptr;

 private:
  void print(std::string& out) const override {
    if (!assembly) return print_program(program_, allocation, out);
    for (const Instruction& instruction : assembly->instructions) {
      print_instruction(instruction, out);
      out += '\n';
    }
  }

  const Program& program_;
  StageObserver* observer_;
};

/// Points FLAT_SCRATCH at this wave's part of the scratch ring.
void set_up_scratch(Output& out, const Metadata& metadata) {
  const Argument* base = metadata.find_argument(ArgumentKind::scratch_base);
  const Argument* offset = metadata.find_argument(ArgumentKind::scratch_offset);
  assert(base && offset);
  const Operand low = Operand::sgpr(base->reg);
  const Operand high = Operand::sgpr(base->reg + 1);
  out.add(Opcode::s_add_u32, low, {low, Operand::sgpr(offset->reg)});
  out.add(Opcode::s_addc_u32, high, {high, Operand::integer(0)});
  out.add(Opcode::s_setreg_b32, {}, {low}).fields.immediate = hardware_register::scratch_low;
  out.add(Opcode::s_setreg_b32, {}, {high}).fields.immediate = hardware_register::scratch_high;
}

void find_constant_data(Output& out, unsigned sgpr) {
  const Operand low = Operand::sgpr(sgpr);
  const Operand high = Operand::sgpr(sgpr + 1);
  out.add(Opcode::s_getpc_b64, Operand::sgpr(sgpr, 2));
  out.add(Opcode::s_add_u32, low, {low, Operand::literal()}).fields.addresses_data = true;
  out.add(Opcode::s_addc_u32, high, {high, Operand::integer(0)});
}

void count_registers(const Assembly& assembly, Metadata& metadata) {
  metadata.vgprs = metadata.sgprs = 0;
  const auto count = [&](Operand operand) {
    if (operand.is_vgpr())
      metadata.vgprs = std::max(metadata.vgprs, operand.index() + operand.dwords);
    else if (operand.code < operand_code::sgpr_count)
      metadata.sgprs = std::max(metadata.sgprs, operand.index() + operand.dwords);
  };
  // Every register that is read was written, by an instruction or by the launch.
  for (const Instruction& instruction : assembly.instructions)
    for (Operand result : instruction.results) count(result);
  for (const Argument& argument : metadata.arguments) {
    if (argument.kind == ArgumentKind::scratch_offset && metadata.scratch_bytes == 0) continue;
    const unsigned dwords = argument_registers(argument.kind);
    count(is_vector_argument(argument.kind) ? Operand::vgpr(argument.reg, dwords)
                                            : Operand::sgpr(argument.reg, dwords));
  }
}

/// Finds the pressure at each final instruction. While it works, each location stands for the number of a
/// machine instruction, which all later stages carry along as they would a line.
class PressureTrace {
 public:
  explicit PressureTrace(Program& program) {
    const LiveRanges ranges = find_live_ranges(program);
    const std::vector<int32_t> vgprs = find_pressure(program, ranges, Kind::vgpr);
    const std::vector<int32_t> sgprs = find_pressure(program, ranges, Kind::sgpr);
    const auto registers = [](std::span<const int32_t> halves, uint32_t index) {
      return uint16_t((std::max(halves[read_point(index)], halves[write_point(index)]) + 1) / 2);
    };
    for (uint32_t index = 0; index < program.code.size(); ++index) {
      entries_.push_back({program.code[index].loc, {registers(vgprs, index), registers(sgprs, index)}});
      program.code[index].loc = {index};
    }
  }

  void resolve(Assembly& assembly, std::vector<LiveRegisters>& live) const {
    live.clear();
    for (Instruction& instruction : assembly.instructions) {
      live.push_back(entries_[instruction.loc.line].live);
      instruction.loc = entries_[instruction.loc.line].loc;
    }
  }

 private:
  struct Entry {
    SourceLoc loc;
    LiveRegisters live;
  };
  std::vector<Entry> entries_;
};

void prepare_for_allocation(Program& program, const LowerOptions& options, Stage stage,
                            const Progress& progress) {
  progress.finished("select_instructions");
  remove_dead_code(program);
  progress.finished("dead_machine_code");
  if (options.schedule) {
    lower_pressure(program, options.vgpr_limit, options.sgpr_limit);
    progress.finished("sink_instructions");
    hoist_invariants(program, options.vgpr_limit, options.sgpr_limit);
    progress.finished("hoist_invariants");
    batch_loads(program, options.vgpr_limit, options.sgpr_limit);
    progress.finished("batch_loads");
  }
  place_whole_quad_mode(program, stage == Stage::fragment);
  gather_scalar_phis(program);
  plan_exec_saves(program);
  protect_scc(program);
  progress.finished("exec_masks");
}

}  // namespace

Assembly lower(Program program, const LowerOptions& options, Metadata& metadata) {
  Progress progress(program, options.observer);
  prepare_for_allocation(program, options, metadata.stage, progress);

  const Allocation allocation = allocate_registers(program, options.vgpr_limit, options.sgpr_limit);
  progress.allocation = &allocation;
  progress.finished("allocate_registers");
  assert(!find_wrong_read(program, allocation));

  const uint32_t first_spill_byte = (metadata.scratch_bytes + 3) & ~3u;
  if (allocation.vgpr_slots != 0) metadata.scratch_bytes = first_spill_byte + 4 * allocation.vgpr_slots;
  if (uint64_t(metadata.scratch_bytes) * program.wave_size > max_scratch_bytes_per_wave)
    throw CompileError(program.code.back().loc, "too many values are live at once to fit in scratch memory");
  metadata.spilled_vgprs = allocation.vgpr_slots;
  metadata.spilled_sgprs = allocation.sgpr_slots;

  std::optional<PressureTrace> trace;
  if (options.live_registers) trace.emplace(program);
  Output out(program, allocation, first_spill_byte);
  if (metadata.scratch_bytes != 0) set_up_scratch(out, metadata);
  if (!program.constant_data.empty()) find_constant_data(out, program.constant_data_sgpr);
  clear_undefined_registers(out);
  emit_program(out);
  Assembly assembly{.instructions = std::move(out.code),
                    .constant_data = program.constant_data,
                    .wave_size = program.wave_size};
  clean_branches(assembly.instructions);
  if (options.schedule) rotate_loops(assembly.instructions);
  progress.assembly = &assembly;
  progress.finished("emit_instructions");

  insert_waits(assembly.instructions);
  form_clauses(assembly.instructions);
  finish_assembly(assembly);
  if (trace) trace->resolve(assembly, *options.live_registers);
  count_registers(assembly, metadata);
  progress.finished("insert_waits");
  return assembly;
}

}  // namespace mezzo::rdna2::machine
