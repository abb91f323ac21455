// The instruction loop: program control (RDNA2 manual, chapter 4), and the hazards between neighbouring
// instructions.
#include <fmt/format.h>

#include <algorithm>

#include "backend/rdna2/isa/assemble.h"
#include "backend/rdna2/sim/units.h"

namespace mezzo::rdna2::sim {
namespace {

using namespace property;

/// Waves take turns of this many instructions, so that one may spin on another's store.
constexpr unsigned turn_length = 1 << 16;

bool branch_is_taken(const Wave& wave, Opcode opcode) {
  switch (opcode) {
    case Opcode::s_cbranch_scc0: return !wave.scc();
    case Opcode::s_cbranch_scc1: return wave.scc();
    case Opcode::s_cbranch_vccz: return wave.scalar(Operand::vcc(wave.size)) == 0;
    case Opcode::s_cbranch_vccnz: return wave.scalar(Operand::vcc(wave.size)) != 0;
    case Opcode::s_cbranch_execz: return wave.exec() == 0;
    case Opcode::s_cbranch_execnz: return wave.exec() != 0;
    default: return true;
  }
}

void end_program(Wave& wave) {
  const Stage stage = wave.device.metadata.stage;
  if (stage != Stage::compute && !wave.exports_done) fault("the shader ends without an export marked done");
  if (stage == Stage::fragment && !wave.valid_pixels)
    fault("the shader ends without exporting its valid mask");
  wave.state = WaveState::ended;
}

void set_hardware_register(Wave& wave, const Instruction& instruction) {
  const int which = instruction.fields.immediate;
  if (which != hardware_register::scratch_low && which != hardware_register::scratch_high)
    unsupported("this hardware register");
  wave.scratch_register[which == hardware_register::scratch_high] =
      uint32_t(wave.scalar(instruction.sources[0]));
}

void execute_control(Wave& wave, const Instruction& instruction) {
  const int immediate = instruction.fields.immediate;
  switch (instruction.opcode) {
    case Opcode::s_endpgm: return end_program(wave);
    case Opcode::s_waitcnt: return wave.scoreboard.wait(WaitCounts::unpack(immediate));
    case Opcode::s_setreg_b32: return set_hardware_register(wave, instruction);
    case Opcode::s_barrier: wave.state = WaveState::at_barrier; return;
    case Opcode::s_clause: wave.clause_left = (immediate & 63) + 1; return;
    case Opcode::s_denorm_mode: wave.denormal_mode = immediate & 15; return;
    case Opcode::s_round_mode: wave.round_mode = immediate & 15; return;
    case Opcode::s_code_end: fault("execution leaves the code");
    case Opcode::s_getreg_b32: unsupported("this hardware register");
    default: return;  // Hints, and waits for stores, which take effect at once here.
  }
}

/// Buffer, image, global and scratch instructions may share a clause.
Unit clause_kind(Opcode opcode) {
  return info(opcode).unit == Unit::texture ? Unit::vector_memory : info(opcode).unit;
}

void check_clause(Wave& wave, Opcode opcode) {
  if (wave.clause_left == 0) return;
  --wave.clause_left;
  const Unit kind = clause_kind(opcode);
  const bool may_start = kind == Unit::scalar_memory || kind == Unit::vector_memory ||
                         kind == Unit::shared_memory || kind == Unit::vector_alu;
  if (wave.previous == Opcode::s_clause ? !may_start : kind != clause_kind(wave.previous))
    fault("a clause must hold instructions of one kind");
}

/// Section 6.10.
void check_permlane(const Wave& wave, Opcode opcode) {
  if ((opcode == Opcode::v_permlane16_b32 || opcode == Opcode::v_permlanex16_b32) &&
      info(wave.previous).format == Format::vopc && info(wave.previous).has(writes_exec))
    fault("v_permlane may not directly follow v_cmpx");
}

void execute(Wave& wave, const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  check_clause(wave, instruction.opcode);
  check_permlane(wave, instruction.opcode);
  switch (row.unit) {
    case Unit::control: return execute_control(wave, instruction);
    case Unit::branch:
      wave.pc += branch_is_taken(wave, instruction.opcode) ? instruction.fields.immediate : 0;
      return;
    case Unit::scalar_alu: return execute_scalar_alu(wave, instruction);
    case Unit::scalar_memory: return execute_scalar_memory(wave, instruction);
    case Unit::interpolation: return execute_interpolation(wave, instruction);
    case Unit::vector_memory: return execute_vector_memory(wave, instruction);
    case Unit::texture: return execute_image(wave, instruction);
    case Unit::exports: return execute_export(wave, instruction);
    case Unit::shared_memory:
      return row.has(crosses_lanes) ? execute_lane_move(wave, instruction)
                                    : execute_vector_memory(wave, instruction);
    case Unit::vector_alu:
      return row.has(crosses_lanes | effect) || instruction.opcode == Opcode::v_swap_b32
                 ? execute_lane_move(wave, instruction)
                 : execute_vector_alu(wave, instruction);
  }
}

void step(Wave& wave, bool has_siblings) {
  const uint32_t pc = wave.pc;
  const Device::Decoded& decoded = wave.device.fetch(pc);
  const Instruction& instruction = decoded.instruction;
  if (++wave.steps > wave.device.step_limit)
    throw exec::ExecutionError(exec::ExecutionError::Cause::step_limit, "the shader runs too long");
  if (Profile* profile = wave.device.options.profile) ++profile->by_opcode[unsigned(instruction.opcode)];
  wave.pc += decoded.words;
  try {
    execute(wave, instruction);
    if (wave.state == WaveState::at_barrier && has_siblings) wave.scoreboard.check_barrier();
  } catch (const exec::ExecutionError& error) {
    std::string text;
    print_instruction(instruction, text);
    throw exec::ExecutionError(error.cause, fmt::format("{}, at byte {:#x}: {}", error.what(), pc * 4, text));
  }
  wave.previous = instruction.opcode;
}

}  // namespace

void run_waves(std::span<Wave> waves) {
  const auto any_is = [&](WaveState state) {
    return std::ranges::any_of(waves, [&](const Wave& wave) { return wave.state == state; });
  };
  while (any_is(WaveState::running)) {
    for (Wave& wave : waves)
      for (unsigned count = 0; count < turn_length && wave.state == WaveState::running; ++count)
        step(wave, waves.size() > 1);
    if (any_is(WaveState::running)) continue;
    // A wave that has ended no longer holds up a barrier.
    for (Wave& wave : waves)
      if (wave.state == WaveState::at_barrier) wave.state = WaveState::running;
  }
}

}  // namespace mezzo::rdna2::sim
