// The instructions for one move of a parallel copy, between any two of SGPRs, VGPRs, their slots and
// constants.
#include "backend/rdna2/isa/operands.h"
#include "backend/rdna2/machine/parallel_copy.h"

namespace mezzo::rdna2::machine {
namespace {

/// The largest offset that a scratch instruction holds.
constexpr uint32_t max_scratch_offset = 2047;

void set_source(Instruction& instruction, unsigned slot, Place source) {
  if (source.file != Kind::constant) {
    instruction.sources[slot] = Output::registers(source);
    instruction.fields.op_sel |= unsigned(source.is_high()) << slot;
    return;
  }
  [[maybe_unused]] const bool fits = set_constant(instruction, slot, source.half);
  assert(fits);
}

/// Widens an s_mov_b32 to the aligned pair that it forms with the next, if one s_mov_b64 does both.
bool join_scalar_moves(Instruction& first, const Instruction& second) {
  if (first.opcode != Opcode::s_mov_b32 || (first.results[0].code ^ second.results[0].code) != 1)
    return false;
  if (first.results[0].code >= operand_code::m0) return false;
  const bool in_order = first.results[0].code % 2 == 0;
  const Operand low = (in_order ? first : second).sources[0];
  const Operand high = (in_order ? second : first).sources[0];
  const bool is_register_pair = low.is_scalar_register() && low.code % 2 == 0 && high.code == low.code + 1;
  const bool is_integer = low.is_inline_constant() && low.code < operand_code::first_float;
  const bool is_extended =
      is_integer && high == Operand::integer(low.code >= operand_code::minus_one ? -1 : 0);
  if (!is_register_pair && !is_extended) return false;
  first.opcode = Opcode::s_mov_b64;
  first.results[0] = Operand::from_code(first.results[0].code & ~1u, 2);
  first.sources[0] = is_register_pair ? Operand::from_code(low.code, 2) : low;
  return true;
}

}  // namespace

/// The first spare of a file carries one move, and the second holds the value that opens a cycle.
Place ParallelCopy::spare(Kind file, unsigned which) const {
  if (file == Kind::sgpr) return {file, 2 * (out_.allocation.first_spare_sgpr + 2 + which)};
  assert(out_.allocation.vgpr_slots != 0);
  return {file, 2 * (out_.allocation.first_spare_vgpr + which)};
}

void ParallelCopy::emit_move(const Move& move) {
  const auto [low, high] = move.sources;
  if (move.is_whole())
    return move_dword(move.target,
                      low.file == Kind::constant ? Place{low.file, low.half | high.half << 16} : low);
  if (low.file == Kind::none) return move_half(move.target + 1, high);
  if (high.file == Kind::none) return move_half(move.target, low);
  if (move.target.file == Kind::vgpr) {
    Instruction& pack = out_.add(Opcode::v_pack_b32_f16, Output::registers(move.target));
    set_source(pack, 0, low);
    return set_source(pack, 1, high);
  }

  // A scalar target that takes a high half, which goes to its low half.
  const Place scalar = spare(Kind::sgpr, 0);
  move_dword(scalar, {low.file, low.half - 1});
  out_.add(Opcode::s_pack_hh_b32_b16, Output::registers(scalar),
           {Output::registers(scalar), Output::registers(scalar)});
  move_dword(move.target, scalar);
}

/// Brings a source in a slot to a spare register.
Place ParallelCopy::readable(Place source) {
  if (source.file != Kind::sgpr_slot && source.file != Kind::vgpr_slot) return source;
  const Place carrier = spare(source.file == Kind::sgpr_slot ? Kind::sgpr : Kind::vgpr, 0);
  move_dword(carrier, {source.file, source.half & ~1u});
  return carrier + source.is_high();
}

void ParallelCopy::move_dword(Place target, Place source) {
  if (target.file == Kind::sgpr && source.file == Kind::sgpr_slot) return access_lane(source, target, false);
  if (target.file == Kind::vgpr && source.file == Kind::vgpr_slot)
    return access_scratch(Opcode::scratch_load_dword, source, target);
  source = readable(source);
  if (target.file == Kind::sgpr) return move_scalar(target, source);
  if (target.file == Kind::vgpr)
    return set_source(out_.add(Opcode::v_mov_b32, Output::registers(target)), 0, source);

  const Kind data_file = target.file == Kind::sgpr_slot ? Kind::sgpr : Kind::vgpr;
  if (source.file != data_file) {
    move_dword(spare(data_file, 0), source);
    source = spare(data_file, 0);
  }
  if (data_file == Kind::sgpr)
    access_lane(target, source, true);
  else
    access_scratch(Opcode::scratch_store_dword, target, source);
}

void ParallelCopy::move_scalar(Place target, Place source) {
  const Opcode opcode = source.file == Kind::vgpr ? Opcode::v_readfirstlane_b32 : Opcode::s_mov_b32;
  std::vector<Instruction>& code = out_.code;
  set_source(out_.add(opcode, Output::registers(target)), 0, source);
  if (opcode == Opcode::s_mov_b32 && code.size() > 1 && join_scalar_moves(code[code.size() - 2], code.back()))
    code.pop_back();
}

void ParallelCopy::move_half(Place target, Place source) {
  if (source.file == Kind::vgpr_slot) {
    const Place data = target.file == Kind::vgpr ? target : spare(Kind::vgpr, 0);
    access_scratch(data.is_high() ? Opcode::scratch_load_short_d16_hi : Opcode::scratch_load_short_d16,
                   source, data);
    if (data == target) return;
    source = data;
  }
  if (target.file == Kind::vgpr) {
    // Unlike a move with SDWA, this takes a literal.
    source = readable(source);
    Instruction& move = out_.add(Opcode::v_add_nc_u16, Output::registers(target), {Operand::integer(0)});
    move.fields.op_sel = target.is_high() ? result_half_bit : 0;
    return set_source(move, 1, source);
  }
  assert(target.file == Kind::vgpr_slot);
  if (source.file != Kind::vgpr) {
    move_half(spare(Kind::vgpr, 0), source);
    source = spare(Kind::vgpr, 0);
  }
  access_scratch(source.is_high() ? Opcode::scratch_store_short_d16_hi : Opcode::scratch_store_short, target,
                 source);
}

void ParallelCopy::exchange(Place a, Place b, bool whole) {
  if (whole) {
    out_.add(Opcode::v_swap_b32, Output::registers(a), {Output::registers(b), Output::registers(a)})
        .results[1] = Output::registers(b);
    return;
  }
  const auto part = [](Place half) { return half.is_high() ? Part::word1 : Part::word0; };
  for (int step = 0; step < 3; ++step, std::swap(a, b)) {
    Fields& fields =
        out_.add(Opcode::v_xor_b32, Output::registers(a), {Output::registers(a), Output::registers(b)})
            .fields;
    fields.result_part = fields.source0_part = part(a);
    fields.source1_part = part(b);
    fields.unused_bits = UnusedBits::preserve;
  }
}

void ParallelCopy::access_scratch(Opcode opcode, Place slot, Place data) {
  uint32_t offset = out_.first_spill_byte + 2 * slot.half;
  Operand base;
  if (offset > max_scratch_offset) {
    base = Output::registers(spare(Kind::sgpr, 0));
    set_source(out_.add(Opcode::s_mov_b32, base), 0, {Kind::constant, offset});
    offset = 0;
  }
  Instruction& access = out_.add(opcode, {}, {Operand(), base});
  (info(opcode).has(property::loads) ? access.results[0] : access.sources[2]) = Output::registers(data);
  access.fields.immediate = int32_t(offset);
}

void ParallelCopy::access_lane(Place slot, Place sgpr, bool writes) {
  const unsigned wave_size = out_.program.wave_size;
  const Operand lanes = Operand::vgpr(out_.allocation.first_lane_vgpr + slot.index() / wave_size);
  const Operand lane = Operand::integer(int(slot.index() % wave_size));
  if (writes)
    out_.add(Opcode::v_writelane_b32, lanes, {Output::registers(sgpr), lane, lanes});
  else
    out_.add(Opcode::v_readlane_b32, Output::registers(sgpr), {lanes, lane});
}

}  // namespace mezzo::rdna2::machine
