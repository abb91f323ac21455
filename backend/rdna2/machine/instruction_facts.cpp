#include "backend/rdna2/machine/instruction_facts.h"

#include "backend/rdna2/isa/operands.h"

namespace mezzo::rdna2::machine {

bool depends_on_effects(const Program& program, const Inst& inst) {
  const OpcodeInfo& row = info(inst.opcode);
  if (inst.pseudo == Pseudo::live_lanes || (inst.flags & flag::quad) ||
      inst.fields.shuffle != LaneShuffle::none)
    return true;
  if (row.has(property::crosses_lanes) || (row.has(property::loads) && !(inst.flags & flag::read_only)))
    return true;
  for (Value source : program.sources(inst))
    if (source.kind == Kind::exec) return true;
  return false;
}

std::optional<unsigned> tied_slot(const Program& program, const Inst& inst) {
  if (!inst.is_hardware() || inst.result_count == 0) return {};
  const OpcodeInfo& row = info(inst.opcode);
  if (row.has(property::tied)) return row.source_count - 1;
  if (row.is_atomic() && row.format == Format::mubuf) return 3;
  if ((row.is_atomic() || inst.fields.tfe) && row.format == Format::mimg) return 2;
  const bool keeps_lanes = inst.fields.shuffle != LaneShuffle::none || row.has(property::crosses_lanes) ||
                           inst.fields.unused_bits == UnusedBits::preserve;
  if (keeps_lanes && inst.source_count > row.source_count &&
      program.sources(inst)[row.source_count].is_vgpr())
    return row.source_count;
  return {};
}

OperandType constant_type(Opcode opcode, unsigned slot, Value constant) {
  const OpcodeInfo& row = info(opcode);
  const OperandType type = row.sources[slot];
  if (type == OperandType::mask) return constant.halves > 2 ? OperandType::u64 : OperandType::u32;
  if (constant.halves != 1) return type;
  if (row.has(property::mixes) || type == OperandType::f16x2) return OperandType::f16;
  return is_packed(type) ? OperandType::u16 : type;
}

bool is_literal(Opcode opcode, unsigned slot, Value source) {
  return source.is_constant() && !inline_constant(source.bits(), constant_type(opcode, slot, source));
}

std::optional<Opcode> three_source_form(Opcode opcode) {
  using enum Opcode;
  switch (opcode) {
    case v_add_f16:
    case v_sub_f16:
    case v_mul_f16: return v_fma_f16;
    case v_min_f16: return v_min3_f16;
    case v_max_f16: return v_max3_f16;

    default: return {};
  }
}

std::optional<Opcode> high_half_form(Opcode opcode) {
  // The table lists each such opcode straight after its low form; among the memory opcodes, that is once per
  // address space.
  const OpcodeInfo& row = info(opcode);
  for (unsigned next = unsigned(opcode) + 1; next < opcode_count && next <= unsigned(opcode) + 3; ++next)
    if (opcode_table[next].format == row.format)
      return opcode_table[next].has(property::high_half) && !row.has(property::high_half)
                 ? std::optional(Opcode(next))
                 : std::nullopt;
  return {};
}

void CleanMasks::pass(const Inst& inst) {
  if (inst.pseudo == Pseudo::copy) return;
  if (!inst.is_hardware() || (inst.result_count != 0 && program_.results(inst)[0].kind == Kind::exec)) {
    ++stretch_;
    return;
  }
  if (!gives_clean_mask(inst)) return;
  const Value mask = program_.results(inst)[0];
  if (mask.kind != Kind::sgpr || program_.temps[mask.id].reassigned) return;
  if (mask.id >= stretch_of_.size()) stretch_of_.resize(program_.temps.size());
  stretch_of_[mask.id] = stretch_;
}

bool CleanMasks::gives_clean_mask(const Inst& inst) const {
  const OpcodeInfo& row = info(inst.opcode);
  if (row.format != Format::sop2) return row.format == Format::vopc;
  const std::span<const Value> sources = program_.sources(inst);
  const auto is = [&](Opcode narrow) { return inst.opcode == program_.mask_opcode(narrow); };
  if (is(Opcode::s_and_b32)) return contains(sources[0]) || contains(sources[1]);
  if (is(Opcode::s_andn2_b32)) return contains(sources[0]);
  return (is(Opcode::s_or_b32) || is(Opcode::s_xor_b32)) && contains(sources[0]) && contains(sources[1]);
}

}  // namespace mezzo::rdna2::machine
