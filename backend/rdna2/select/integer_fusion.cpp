// 32-bit integer instructions that do the work of two. The inner operation has been selected already; with no
// reader left, it is removed later.
#include <algorithm>

#include "backend/rdna2/select/selector.h"
#include "ir/ranges.h"

namespace mezzo::rdna2 {

using ir::Op;
using machine::Value;

namespace {

struct ExtremeRow {
  Op op;
  Op opposite;
  Opcode of_three;
  Opcode median;
};

constexpr ExtremeRow extreme_rows[] = {{Op::imin, Op::imax, Opcode::v_min3_i32, Opcode::v_med3_i32},
                                       {Op::imax, Op::imin, Opcode::v_max3_i32, Opcode::v_med3_i32},
                                       {Op::umin, Op::umax, Opcode::v_min3_u32, Opcode::v_med3_u32},
                                       {Op::umax, Op::umin, Opcode::v_max3_u32, Opcode::v_med3_u32}};

/// A vector instruction reads at most one literal, and two scalars in all.
bool fits_vector_instruction(Value x, Value y, Value z) {
  unsigned literals = 0;
  for (Value source : {x, y, z}) literals += is_literal_word(source);
  return literals <= 1 && (x.is_vgpr() || y.is_vgpr() || z.is_vgpr());
}

}  // namespace

bool Selector::fits_in_24_bits(Ref operand) const {
  return ir::integer_bits(shader_, function_, operand).most < 1 << 24;
}

/// Absent if nothing fuses; so are the others here.
Value Selector::fused_integer(const ir::Inst& inst, Refs operands) {
  if (operands.size() != 2) return {};
  const std::optional<uint64_t> constant = constant_bits(operands[1]);
  if (inst.op == Op::umin && constant && operands[0].is_value()) {
    const ir::Inst& bounded = function_[operands[0].id()];
    if (target_op(bounded) == TargetOp::argument && bounded.aux <= *constant) return value(operands[0]);
  }
  if (inst.op == Op::iand && constant)
    if (const Value field = fused_field(operands[0], uint32_t(*constant)); field.present()) return field;
  if (inst.op == Op::imul) {
    const Value x = value(operands[0]), y = value(operands[1]);
    const bool is_short = !are_scalar(x, y) && fits_in_24_bits(operands[0]) && fits_in_24_bits(operands[1]);
    if (is_short) return b.emit(Opcode::v_mul_u32_u24, {x, y});
    // A full multiplication takes four times as long as a shift and an addition.
    if (!x.is_vgpr() || !constant || !std::has_single_bit(uint32_t(*constant - 1))) return {};
    return b.emit(Opcode::v_lshl_add_u32, {x, Value::constant(std::countr_zero(*constant - 1)), x});
  }
  if (const Refs masked = foldable(operands[1], Op::iand);
      inst.op >= Op::ishl && inst.op <= Op::ushr && !masked.empty() && constant_bits(masked[1]) == 31) {
    const Value shifted = value(operands[0]);
    return word_operation(inst.op, shifted, value(masked[0]));
  }
  if (const Refs sum = foldable(operands[0], Op::iadd); inst.op == Op::ishl && !sum.empty()) {
    // A sum that fused with something else is no cheaper to repeat.
    const auto fuses = [&](Ref term) {
      return !foldable(term, Op::ishl).empty() || !foldable(term, Op::iadd).empty();
    };
    const Value sources[] = {value(sum[0]), value(sum[1]), value(operands[1])};
    const bool fits =
        fits_vector_instruction(sources[0], sources[1], sources[2]) && !fuses(sum[0]) && !fuses(sum[1]);
    return fits ? b.emit(Opcode::v_add_lshl_u32, sources) : Value();
  }
  for (unsigned side = 0; side < 2 && has(inst.op, ir::property::commutes); ++side) {
    const Ref term = operands[side], other = operands[1 - side];
    if (!forms_.has_one_use(term)) continue;
    const Value fused = inst.op == Op::iadd ? fused_sum(term, value(other))
                        : inst.op >= Op::imin && inst.op <= Op::umax
                            ? fused_extreme(inst.op, term, other)
                            : fused_logic(inst.op, term, value(other));
    if (fused.present()) return fused;
  }
  return {};
}

Value Selector::fused_field(Ref word, uint32_t mask) {
  if (!std::has_single_bit(mask + 1)) return {};
  if (is_extended_load(word, unsigned(std::popcount(mask)), false)) return value(word);
  const Refs shifted = foldable(word, Op::ushr);
  if (shifted.empty() || !shifted[1].is_constant()) return {};
  return extract_bits(false, value(shifted[0]), *constant_bits(shifted[1]) % 32,
                      unsigned(std::popcount(mask)));
}

Value Selector::fused_sum(Ref term, Value other) {
  using enum Opcode;
  const Op op = function_[term.id()].op;
  const Refs inner = function_.operands(term.id());
  const bool is_short_product = op == Op::imul && fits_in_24_bits(inner[0]) && fits_in_24_bits(inner[1]);
  if (op != Op::ishl && op != Op::iadd && op != Op::ixor && op != Op::bit_count && !is_short_product)
    return {};
  const Value x = value(inner[0]);
  if (op == Op::bit_count) return are_scalar(x, other) ? Value() : b.emit(v_bcnt_u32_b32, {x, other});
  const Value y = value(inner[1]);
  if (fits_vector_instruction(x, y, other))
    return b.emit(op == Op::ishl   ? v_lshl_add_u32
                  : op == Op::iadd ? v_add3_u32
                  : op == Op::ixor ? v_xad_u32
                                   : v_mad_u32_u24,
                  {x, y, other});
  constexpr Opcode shift_and_add[] = {s_lshl1_add_u32, s_lshl2_add_u32, s_lshl3_add_u32, s_lshl4_add_u32};
  if (op != Op::ishl || !are_scalar(x, other) || !y.is_constant() || y.id - 1 >= 4) return {};
  return b.emit(shift_and_add[y.id - 1], {x, other});
}

Value Selector::fused_logic(Op op, Ref term, Value other) {
  using enum Opcode;
  const Op inner_op = function_[term.id()].op;
  const Refs inner = function_.operands(term.id());
  if (inner_op == Op::inot && (op == Op::iand || op == Op::ior)) {
    const Value inverted = value(inner[0]);
    if (are_scalar(inverted, other))
      return b.emit(op == Op::iand ? s_andn2_b32 : s_orn2_b32, {other, inverted});
    return op == Op::iand ? b.emit(v_bfi_b32, {inverted, Value::constant(0), other})
                          : b.emit(v_bfi_b32, {inverted, other, Value::constant(~0u)});
  }
  const Opcode fused = op == Op::ixor         ? (inner_op == Op::ixor ? v_xor3_b32 : s_nop)
                       : op != Op::ior        ? s_nop
                       : inner_op == Op::ior  ? v_or3_b32
                       : inner_op == Op::iand ? v_and_or_b32
                       : inner_op == Op::ishl ? v_lshl_or_b32
                                              : s_nop;
  if (fused == s_nop) return {};
  const Value x = value(inner[0]), y = value(inner[1]);
  return fits_vector_instruction(x, y, other) ? b.emit(fused, {x, y, other}) : Value();
}

Value Selector::fused_extreme(Op op, Ref term, Ref other) {
  const ExtremeRow& row = *std::ranges::find(extreme_rows, op, &ExtremeRow::op);
  const Op inner_op = function_[term.id()].op;
  const Refs inner = function_.operands(term.id());
  if (inner_op == row.opposite) {
    // A clamp is a median if its bounds are in order.
    if (!inner[1].is_constant() || !other.is_constant()) return {};
    const auto bound = [&](Ref constant) {
      const uint64_t bits = *constant_bits(constant);
      return row.median == Opcode::v_med3_i32 ? ir::sign_extend(bits, 32) : int64_t(bits);
    };
    if (op == Op::imin || op == Op::umin ? bound(inner[1]) > bound(other) : bound(inner[1]) < bound(other))
      return {};
  } else if (inner_op != op) {
    return {};
  }
  const Value sources[] = {value(inner[0]), value(inner[1]), value(other)};
  if (!fits_vector_instruction(sources[0], sources[1], sources[2])) return {};
  return b.emit(inner_op == op ? row.of_three : row.median, sources);
}

}  // namespace mezzo::rdna2
