// Gives a hardware instruction its registers, and the fields that reach the halves where its operands ended
// up. The builder has made sure that some encoding can.
#include <algorithm>
#include <utility>

#include "backend/rdna2/isa/operands.h"
#include "backend/rdna2/machine/instruction_facts.h"
#include "backend/rdna2/machine/parallel_copy.h"

namespace mezzo::rdna2::machine {
namespace {

/// Which operands are halves, and which of those are high: a bit per source, then `result_half_bit`.
struct Halves {
  unsigned present = 0;
  unsigned high = 0;

  void note(unsigned bit, Value value, const Allocation& allocation) {
    if (value.halves != 1 || !value.is_temp()) return;
    present |= bit;
    if (allocation.place(value).is_high()) high |= bit;
  }
  Part part(unsigned bit) const { return high & bit ? Part::word1 : Part::word0; }
};

void set_source(const Output& out, Instruction& instruction, unsigned slot, Value source) {
  if (!source.is_constant()) {
    instruction.sources[slot] = out.registers(source);
    return;
  }
  const OperandType type = constant_type(instruction.opcode, slot, source);
  const std::optional<Operand> short_form = inline_constant(source.bits(), type);
  instruction.sources[slot] = short_form ? *short_form : Operand::literal();
  if (!short_form) instruction.literal = literal_constant(source.bits(), type).value();
}

void set_modifiers(Fields& fields, const OpcodeInfo& row, unsigned slot, Value source, bool is_high) {
  const unsigned bit = 1u << slot;
  if (source.negate) fields.negate |= bit;
  if (source.absolute) fields.absolute |= bit;
  if (row.has(property::mixes)) {
    if (source.halves == 1) fields.op_sel_hi |= bit;
    if (is_high) fields.op_sel |= bit;
  } else if (row.format == Format::vop3p) {
    const bool is_pair = is_packed(row.sources[slot]);
    if (is_pair && source.negate != source.negate_one) fields.negate_high |= bit;
    if (source.halves == 1 ? is_high : source.swap) fields.op_sel |= bit;
    if (source.halves == 1 ? is_high : !source.swap) fields.op_sel_hi |= bit;
  }
}

/// Rewrites a + b as a * 1 + b, a * b as a * b - 0, and min(a, b) as min(a, b, b), all exactly.
void use_three_sources(Instruction& instruction, Opcode wide, unsigned high) {
  Fields& fields = instruction.fields;
  const Opcode narrow = std::exchange(instruction.opcode, wide);
  const auto with_third_like_second = [](unsigned bits) { return bits | (bits & 2) << 1; };
  if (narrow == Opcode::v_mul_f16) {
    instruction.sources[2] = Operand::integer(0);
    fields.negate |= 4;
    fields.op_sel = high;
    return;
  }
  const unsigned kept = wide == Opcode::v_fma_f16 ? ~2u : ~0u;
  instruction.sources[2] = instruction.sources[1];
  fields.negate = (with_third_like_second(fields.negate) & kept) ^ (narrow == Opcode::v_sub_f16 ? 4 : 0);
  fields.absolute = with_third_like_second(fields.absolute) & kept;
  fields.op_sel = with_third_like_second(high) & kept;
  if (wide == Opcode::v_fma_f16) instruction.sources[1] = *inline_constant(0x3c00, OperandType::f16);
}

void use_sdwa(Fields& fields, Halves halves) {
  if (halves.present & 1) fields.source0_part = halves.part(1);
  if (halves.present & 2) fields.source1_part = halves.part(2);
  if (halves.present & result_half_bit) {
    fields.result_part = halves.part(result_half_bit);
    fields.unused_bits = UnusedBits::preserve;
  }
}

void reach_halves(Instruction& instruction, Halves halves) {
  const OpcodeInfo& row = info(instruction.opcode);
  Fields& fields = instruction.fields;
  if (row.format == Format::vop3p || is_memory_unit(row.unit)) {
    if (halves.high & (row.format == Format::vop3p ? result_half_bit : ~0u))
      instruction.opcode = high_half_form(instruction.opcode).value();
    return;
  }
  if (row.has(property::selects_halves)) {
    fields.op_sel = halves.high;
    return;
  }
  // A select of a whole register has its sources in low halves, and may have its mask anywhere.
  if (instruction.opcode == Opcode::v_cndmask_b32 && !(halves.present & result_half_bit)) return;
  const bool has_literal = instruction.sources[0].is_literal() || instruction.sources[1].is_literal();
  if (has_sdwa_form(instruction.opcode) && !has_literal && fields.shuffle == LaneShuffle::none) {
    const unsigned narrow_slots = is_16bit(row.sources[0]) | is_16bit(row.sources[1]) << 1 |
                                  (is_16bit(row.results[0]) ? result_half_bit : 0);
    if (halves.high || (halves.present & ~narrow_slots) || fields.uses_sdwa()) use_sdwa(fields, halves);
  } else if (halves.high) {
    use_three_sources(instruction, three_source_form(instruction.opcode).value(), halves.high);
  }
}

/// Copies a source to where the instruction must find it, and returns that operand.
Operand bring(Output& out, Place place, Value source) {
  ParallelCopy copy(out);
  copy.add(place, source);
  if (!copy.empty()) copy.emit();
  return Output::registers(place, source.dword_count());
}

/// Whether vcc still holds what the last few instructions copied there from `mask`.
bool vcc_holds(const Output& out, Operand mask) {
  const Operand vcc = Operand::vcc(out.program.wave_size);
  const size_t window = std::min<size_t>(out.code.size(), 32);
  for (auto earlier = out.code.rbegin(); earlier != out.code.rbegin() + ptrdiff_t(window); ++earlier) {
    if (earlier->results[0] == vcc)
      return earlier->opcode == out.program.mask_opcode(Opcode::s_mov_b32) && earlier->sources[0] == mask;
    if (!info(earlier->opcode).is_vector_alu() || !earlier->results[0].is_vgpr() ||
        earlier->results[1].present())
      break;
  }
  return false;
}

}  // namespace

void emit_instruction(Output& out, const Inst& inst) {
  const OpcodeInfo& row = info(inst.opcode);
  const std::span<const Value> results = out.program.results(inst);
  std::span<const Value> sources = out.program.sources(inst);
  const Value live_lanes = inst.flags & flag::masked ? sources.back() : Value();
  if (live_lanes.present()) sources = sources.first(sources.size() - 1);

  Instruction instruction;
  instruction.opcode = inst.opcode;
  instruction.fields = inst.fields;
  instruction.loc = inst.loc;
  Halves halves;
  for (size_t slot = 0; slot < results.size() && results[slot].kind != Kind::scc; ++slot)
    instruction.results[slot] = out.registers(results[slot]);
  if (!results.empty()) halves.note(result_half_bit, results[0], out.allocation);

  const size_t slots = row.format == Format::mimg ? sources.size() : row.source_count;
  for (unsigned slot = 0; slot < slots; ++slot) {
    const Value source = sources[slot];
    if (!source.present()) continue;
    set_source(out, instruction, slot, source);
    if (slot < 4) halves.note(1u << slot, source, out.allocation);
    if (row.format == Format::vop3p || source.has_modifiers())
      set_modifiers(instruction.fields, row, slot, source, halves.high >> slot & 1);
  }

  if (const std::optional<unsigned> slot = tied_slot(out.program, inst)) {
    const Operand old_value = bring(out, out.allocation.place(results[0]), sources[*slot]);
    if (*slot < slots) instruction.sources[*slot] = inst.fields.tfe ? Operand() : old_value;
    // A compare-and-swap returns half as much as it takes.
    if (row.is_atomic())
      instruction.results[0].dwords = row.format == Format::mimg
                                          ? image_result_dwords(inst.opcode, inst.fields)
                                          : dwords_of(row.results[0], out.program.wave_size);
  }
  if (needs_vcc(out.program, inst)) {
    const Operand vcc = Operand::vcc(out.program.wave_size);
    const Operand mask = std::exchange(instruction.sources[2], vcc);
    if (mask != vcc && !vcc_holds(out, mask)) out.mask_logic(Opcode::s_mov_b32, vcc, {mask});
  }
  if (halves.present) reach_halves(instruction, halves);

  if (live_lanes.present())
    out.mask_logic(Opcode::s_and_saveexec_b32, out.spare_mask(0), {out.registers(live_lanes)});
  out.code.push_back(instruction);
  if (live_lanes.present()) out.mask_logic(Opcode::s_mov_b32, out.exec(), {out.spare_mask(0)});
}

}  // namespace mezzo::rdna2::machine
