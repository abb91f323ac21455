// Operations across lanes. DPP moves data within a row of 16 lanes, v_permlanex16 between the two rows of a
// group of 32, and only v_readlane between the two groups of a wave64.
#include <cmath>

#include "backend/rdna2/select/selector.h"

namespace mezzo::rdna2 {

using ir::Op;
using ir::Reduction;
using machine::Value;

namespace {

constexpr int in_place = dpp::quad_permute(0, 1, 2, 3);

Fields lane_pattern(int pattern, unsigned rows_off = 0) {
  Fields fields = with_immediate(pattern);
  fields.shuffle = LaneShuffle::dpp16;
  fields.rows_off = rows_off & 15;
  return fields;
}

/// Every lane of a quad has a source, so the result needs no old value.
Fields quad_pattern(uint32_t pattern) {
  Fields fields = lane_pattern(int(pattern));
  fields.bound_control = true;
  return fields;
}

struct ReductionRow {
  Op op;
  Opcode on_words;  ///< s_nop if it has no DPP form.
  Opcode on_doubles = Opcode::s_nop;
};

/// In the order of Reduction.
constexpr ReductionRow reduction_rows[] = {{Op::iadd, Opcode::v_add_nc_u32},
                                           {Op::imul, Opcode::s_nop},
                                           {Op::imin, Opcode::v_min_i32},
                                           {Op::umin, Opcode::v_min_u32},
                                           {Op::imax, Opcode::v_max_i32},
                                           {Op::umax, Opcode::v_max_u32},
                                           {Op::iand, Opcode::v_and_b32},
                                           {Op::ior, Opcode::v_or_b32},
                                           {Op::ixor, Opcode::v_xor_b32},
                                           {Op::fadd, Opcode::v_add_f32, Opcode::v_add_f64},
                                           {Op::fmul, Opcode::v_mul_f32, Opcode::v_mul_f64},
                                           {Op::fmin, Opcode::v_min_f32, Opcode::v_min_f64},
                                           {Op::fmax, Opcode::v_max_f32, Opcode::v_max_f64}};

uint64_t identity_bits(Reduction reduction, ir::Scalar type) {
  switch (reduction) {
    case Reduction::imul: return 1;
    case Reduction::imin: return bit_mask(type) / 2;
    case Reduction::imax: return bit_mask(type) / 2 + 1;
    case Reduction::umin:
    case Reduction::iand: return bit_mask(type);
    case Reduction::fmul: return float_to_bits(1, type);
    case Reduction::fmin: return float_to_bits(INFINITY, type);
    case Reduction::fmax: return float_to_bits(-INFINITY, type);
    default: return 0;
  }
}

}  // namespace

Value Selector::across_lanes(const ir::Inst& inst, Refs operands) {
  if (target_op(inst) == TargetOp::ballot) return mask_logic(Op::band, b.exec(), mask(operands[0]));
  const Value word = value(operands[0]), other = value(ir::optional_operand(operands, 1));
  switch (target_op(inst)) {
    case TargetOp::quad_permute:
      return b.emit(Opcode::v_mov_b32, {word}, quad_pattern(inst.aux), machine::flag::quad);
    case TargetOp::quad_difference:
      return b.emit(Opcode::v_sub_f32, {word, other}, quad_pattern(inst.aux), machine::flag::quad);
    case TargetOp::lanes_below: return lanes_below(word);
    case TargetOp::read_first_lane:
      return word.is_vgpr() ? b.emit(Opcode::v_readfirstlane_b32, {word}) : word;
    case TargetOp::read_lane: return word.is_vgpr() ? b.emit(Opcode::v_readlane_b32, {word, other}) : word;
    case TargetOp::shuffle: return word.is_vgpr() ? shuffle(word, other, inst.aux != 0) : word;
    default: return scan(inst, word);
  }
}

Value Selector::lanes_below(Value mask) {
  const Value low = b.emit(Opcode::v_mbcnt_lo_u32_b32, {mask.dword(0), Value::constant(0)});
  return metadata_.wave_size == 32 ? low : b.emit(Opcode::v_mbcnt_hi_u32_b32, {mask.dword(1), low});
}

/// ds_bpermute stays within 32 lanes. Lanes that read beyond are served by a loop, one source at a time.
Value Selector::shuffle(Value word, Value index, bool is_near) {
  if (!index.is_vgpr()) return b.emit(Opcode::v_readlane_b32, {word, index});
  const Value near =
      b.emit(Opcode::ds_bpermute_b32, {word_operation(Op::ishl, index, Value::constant(2)), word});
  if (is_near || metadata_.wave_size == 32) return near;

  const auto leave_if = [&](Value condition, Value result) {
    b.begin_if(condition, true);
    b.break_loop({result});
    b.begin_else();
    b.yield({});
    b.end_if({});
  };
  // The lanes that are read may have left the loop.
  const Value kept = b.to(Kind::wave_vgpr, word);
  const Value distance = word_operation(Op::ixor, index, lanes_below(b.mask_constant(true)));
  const Value is_far = b.emit(vector_compare(Condition::equal, OperandType::u32),
                              {word_operation(Op::ushr, distance, Value::constant(5)), Value::constant(1)});
  b.begin_loop({}, {});
  leave_if(is_far.negated(), near);
  const Value first = b.emit(Opcode::v_readfirstlane_b32, {index});
  const Value far = b.emit(Opcode::v_readlane_b32, {kept, first});
  leave_if(b.emit(vector_compare(Condition::equal, OperandType::u32), {first, index}), far);
  b.repeat({});
  const machine::RegClass result = machine::RegClass::vgpr();
  return b.end_loop({&result, 1})[0];
}

Value Selector::combine(Reduction reduction, Value x, Value y) {
  const ReductionRow& row = reduction_rows[unsigned(reduction)];
  const bool is_wide = x.halves > 2;
  if (reduction >= Reduction::fadd) return b.emit(is_wide ? row.on_doubles : row.on_words, {x, y});
  if (!is_wide) return word_operation(row.op, x, y);
  if (reduction < Reduction::imin || reduction > Reduction::umax) return wide_operation(row.op, x, y);
  const bool is_signed = reduction == Reduction::imin || reduction == Reduction::imax;
  const Condition wins = reduction <= Reduction::umin ? Condition::less : Condition::greater;
  const Value picks_x = b.emit(vector_compare(wins, is_signed ? OperandType::i64 : OperandType::u64), {x, y});
  return each_dword(
      x, [&](unsigned i) { return b.emit(Opcode::v_cndmask_b32, {y.dword(i), x.dword(i), picks_x}); });
}

/// Combines `own` with what the pattern takes from `other`. A lane for which it has nothing keeps its value.
Value Selector::combine_shuffled(Reduction reduction, Value own, Value other, Value identity,
                                 Fields pattern) {
  const Opcode fused = reduction_rows[unsigned(reduction)].on_words;
  if (own.halves == 2 && fused != Opcode::s_nop) return b.emit(fused, {other, own, own}, pattern);
  return combine(reduction, own, each_dword(own, [&](unsigned i) {
                   return b.emit(Opcode::v_mov_b32, {other.dword(i), identity.dword(i)}, pattern);
                 }));
}

/// Leaves the total of each cluster in all its lanes; for a whole wave64, in the upper 32.
Value Selector::reduce(ScanOp scan, Value lanes, Value identity) {
  constexpr int patterns[] = {dpp::quad_permute(1, 0, 3, 2), dpp::quad_permute(2, 3, 0, 1),
                              dpp::row_half_mirror, dpp::row_mirror};
  for (unsigned step = 0; step < 4 && 2u << step <= scan.cluster; ++step)
    lanes = combine_shuffled(scan.reduction, lanes, lanes, identity, lane_pattern(patterns[step]));
  if (scan.cluster >= 32) lanes = combine(scan.reduction, lanes, from_other_row(lanes));
  if (scan.cluster == 64) lanes = combine(scan.reduction, lanes, read_lane(lanes, 31));
  return lanes;
}

Value Selector::prefix(ScanOp scan, Value lanes, Value identity) {
  if (scan.kind == ScanOp::exclusive) {
    lanes = each_dword(lanes, [&](unsigned i) {
      Value shifted = b.emit(Opcode::v_mov_b32, {lanes.dword(i), identity.dword(i)},
                             lane_pattern(dpp::row_shift_right + 1));
      for (unsigned first = 16; first < metadata_.wave_size; first += 16)
        shifted = b.emit(Opcode::v_writelane_b32,
                         {read_lane(lanes.dword(i), first - 1), Value::constant(first), shifted});
      return shifted;
    });
  }
  for (int distance = 1; distance < 16; distance *= 2)
    lanes = combine_shuffled(scan.reduction, lanes, lanes, identity,
                             lane_pattern(dpp::row_shift_right + distance));
  lanes = combine_shuffled(scan.reduction, lanes, from_other_row(lanes), identity,
                           lane_pattern(in_place, 0b0101));
  if (metadata_.wave_size == 32) return lanes;
  return combine_shuffled(scan.reduction, lanes, read_lane(lanes, 31), identity,
                          lane_pattern(in_place, 0b0011));
}

/// The last lane of the neighbouring row.
Value Selector::from_other_row(Value lanes) {
  const Value last = Value::constant(~0u);
  return each_dword(
      lanes, [&](unsigned i) { return b.emit(Opcode::v_permlanex16_b32, {lanes.dword(i), last, last}); });
}

Value Selector::read_lane(Value lanes, unsigned lane) {
  return each_dword(lanes, [&](unsigned i) {
    return b.emit(Opcode::v_readlane_b32, {lanes.dword(i), Value::constant(lane)});
  });
}

/// Runs in all lanes, with the inactive ones holding the identity.
Value Selector::scan(const ir::Inst& inst, Value operand) {
  const auto scan = details<ScanOp>(inst);
  const uint64_t bits = identity_bits(scan.reduction, inst.type.scalar());
  const Value identity = operand.halves == 2 ? Value::constant(uint32_t(bits)) : b.constant64(bits);
  operand = b.to(Kind::wave_vgpr, operand);
  const Value active = b.begin_whole_wave();
  Value lanes = each_dword(operand, [&](unsigned i) {
    return b.emit(Opcode::v_cndmask_b32, {identity.dword(i), operand.dword(i), active});
  });
  lanes = scan.kind <= ScanOp::clustered ? reduce(scan, lanes, identity) : prefix(scan, lanes, identity);
  const bool is_uniform = scan.kind == ScanOp::total;
  if (is_uniform) lanes = read_lane(lanes, metadata_.wave_size - 1);
  b.end_whole_wave();
  return is_uniform ? lanes : b.to(Kind::vgpr, lanes);
}

}  // namespace mezzo::rdna2
