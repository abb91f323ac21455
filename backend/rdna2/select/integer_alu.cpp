// Integer operations one at a time, on the scalar unit where their operands allow it.
#include <algorithm>

#include "backend/rdna2/select/selector.h"

namespace mezzo::rdna2 {

using ir::Inst;
using ir::Op;
using machine::Value;

namespace {

struct WordRow {
  Op op;
  Opcode scalar;
  Opcode vector;
};

constexpr WordRow word_rows[] = {
    {Op::iadd, Opcode::s_add_i32, Opcode::v_add_nc_u32},
    {Op::isub, Opcode::s_sub_i32, Opcode::v_sub_nc_u32},
    {Op::ishl, Opcode::s_lshl_b32, Opcode::v_lshlrev_b32},
    {Op::ushr, Opcode::s_lshr_b32, Opcode::v_lshrrev_b32},
    {Op::ishr, Opcode::s_ashr_i32, Opcode::v_ashrrev_i32},
    {Op::iand, Opcode::s_and_b32, Opcode::v_and_b32},
    {Op::ior, Opcode::s_or_b32, Opcode::v_or_b32},
    {Op::ixor, Opcode::s_xor_b32, Opcode::v_xor_b32},
    {Op::inot, Opcode::s_not_b32, Opcode::v_not_b32},
    {Op::imul, Opcode::s_mul_i32, Opcode::v_mul_lo_u32},
    {Op::imul_high, Opcode::s_mul_hi_i32, Opcode::v_mul_hi_i32},
    {Op::umul_high, Opcode::s_mul_hi_u32, Opcode::v_mul_hi_u32},
    {Op::imin, Opcode::s_min_i32, Opcode::v_min_i32},
    {Op::imax, Opcode::s_max_i32, Opcode::v_max_i32},
    {Op::umin, Opcode::s_min_u32, Opcode::v_min_u32},
    {Op::umax, Opcode::s_max_u32, Opcode::v_max_u32},
    {Op::bit_reverse, Opcode::s_brev_b32, Opcode::v_bfrev_b32},
    {Op::bit_count, Opcode::s_bcnt1_i32_b32, Opcode::v_bcnt_u32_b32},
    {Op::find_lsb, Opcode::s_ff1_i32_b32, Opcode::v_ffbl_b32},
};

constexpr Value zero = Value::constant(0);

bool is_shift(Op op) { return op == Op::ishl || op == Op::ushr || op == Op::ishr; }
bool is_bitwise(Op op) { return op == Op::iand || op == Op::ior || op == Op::ixor || op == Op::inot; }

}  // namespace

Value Selector::integer(const Inst& inst, Refs operands) {
  const unsigned width = type_of(operands[0]).width();
  if (width == 32)
    if (const Value fused = fused_integer(inst, operands); fused.present()) return fused;
  const Value a = value(operands[0]), second = value(ir::optional_operand(operands, 1));
  return width == 64   ? wide_operation(inst.op, a, second)
         : width == 32 ? word_operation(inst.op, a, second)
                       : short_operation(inst.op, a, second);
}

/// Brings uniform operands that are in VGPRs to SGPRs.
void Selector::prefer_scalar_unit(Id id) {
  for (Ref operand : function_.operands(id)) {
    const Ref lane = forms_.lane_of(operand);
    if (lane.is_value() && type_of(lane) == ir::Scalar::i32 && defined(lane).is_vgpr())
      remember(lane, &Held::full, b.to(Kind::sgpr, defined(lane)));
  }
}

/// Absent for an operation that the hardware lacks; so are the next two.
Value Selector::word_operation(Op op, Value x, Value y) {
  if (op == Op::ineg) return word_operation(Op::isub, zero, x);
  if (op == Op::iabs)
    return are_scalar(x) ? b.emit(Opcode::s_abs_i32, {x})
                         : word_operation(Op::imax, x, word_operation(Op::ineg, x));
  const WordRow* row = std::ranges::find(word_rows, op, &WordRow::op);
  if (row == std::end(word_rows)) return {};
  const Opcode opcode = are_scalar(x, y) ? row->scalar : row->vector;
  if (info(opcode).source_count == 1) return b.emit(opcode, {x});
  if (is_shift(op) && opcode == row->vector) std::swap(x, y);
  return b.emit(opcode, {x, y.present() ? y : zero});
}

Value Selector::wide_operation(Op op, Value x, Value y) {
  using enum Opcode;
  const bool is_scalar = are_scalar(x, y);
  if (op == Op::ineg) return wide_operation(Op::isub, b.constant64(0), x);
  if (is_bitwise(op))
    return each_dword(
        x, [&](unsigned i) { return word_operation(op, x.dword(i), y.present() ? y.dword(i) : y); });
  if (is_shift(op)) {
    if (is_scalar)
      return b.emit(op == Op::ishl ? s_lshl_b64 : op == Op::ushr ? s_lshr_b64 : s_ashr_i64, {x, y});
    return b.emit(op == Op::ishl ? v_lshlrev_b64 : op == Op::ushr ? v_lshrrev_b64 : v_ashrrev_i64, {y, x});
  }
  if (op == Op::imul) {
    const auto times = [&](Op product, unsigned i, unsigned j) {
      return word_operation(product, x.dword(i), y.dword(j));
    };
    Value high = times(Op::umul_high, 0, 0);
    for (unsigned i = 0; i < 2; ++i) high = word_operation(Op::iadd, high, times(Op::imul, i, 1 - i));
    return join(times(Op::imul, 0, 0), high);
  }
  if (op != Op::iadd && op != Op::isub) return {};
  const bool adds = op == Op::iadd;
  const Value low = b.emit(is_scalar ? (adds ? s_add_u32 : s_sub_u32) : (adds ? v_add_co_u32 : v_sub_co_u32),
                           {x.dword(0), y.dword(0)});
  const Opcode with_carry =
      is_scalar ? (adds ? s_addc_u32 : s_subb_u32) : (adds ? v_add_co_ci_u32 : v_sub_co_ci_u32);
  return join(low, b.emit(with_carry, {x.dword(1), y.dword(1), b.second_result()}));
}

/// Those that are not forms.
Value Selector::short_operation(Op op, Value x, Value y) {
  if (op == Op::ineg) return b.emit(Opcode::v_sub_nc_u16, {Value::constant16(0), x});
  if (op == Op::iabs) return b.emit(Opcode::v_max_i16, {x, short_operation(Op::ineg, x, {})});
  if (!is_bitwise(op)) return {};
  return word_operation(op, b.to(Kind::vgpr, x), y);
}

Value Selector::extract_bits(bool is_signed, Value word, unsigned offset, unsigned count) {
  if (are_scalar(word))
    return b.emit(is_signed ? Opcode::s_bfe_i32 : Opcode::s_bfe_u32,
                  {word, Value::constant(count << 16 | offset)});
  return b.emit(is_signed ? Opcode::v_bfe_i32 : Opcode::v_bfe_u32,
                {word, Value::constant(offset), Value::constant(count)});
}

bool Selector::is_extended_load(Ref word, unsigned bits, bool is_signed) const {
  if (!word.is_value() || target_op(function_[word.id()]) != TargetOp::load) return false;
  const auto access = details<MemoryOp>(function_[word.id()]);
  return 8u * access.bytes == bits && access.is_signed == is_signed &&
         function_[word.id()].type.width() == 32;
}

Value Selector::resize(const Inst& inst, Ref operand) {
  const unsigned from = type_of(operand).width(), to = inst.type.width();
  if (to <= from) {
    const Refs shifted = from == 32 ? foldable(operand, Op::ushr) : Refs();
    if (!shifted.empty() && constant_bits(shifted[1]) == 16) return value(shifted[0]).half(1);
    return value(operand).part(0, (to + 15) / 16);
  }
  const bool is_signed = inst.op == Op::sext || inst.op == Op::iwiden;
  Value word = value(operand);
  if (is_signed && to == 32 && function_.is(operand, Op::itrunc) &&
      is_extended_load(function_.operands(operand.id())[0], from, true))
    return value(function_.operands(operand.id())[0]);
  if (from < 32 && word.is_sgpr()) {
    const Value whole{word.id, word.kind, uint8_t(word.offset & ~1), 2};
    word = extract_bits(is_signed, whole, 16 * (word.offset % 2), from);
  } else if (from == 16) {
    word =
        b.emit(is_signed ? Opcode::v_mad_i32_i16 : Opcode::v_mad_u32_u16, {word, Value::constant16(1), zero});
  } else if (from == 8) {
    word = extract_bits(is_signed, word, 0, 8);
  }
  if (to == 64) return join(word, is_signed ? word_operation(Op::ishr, word, Value::constant(31)) : zero);
  return to == 16 ? word.half(0) : word;
}

}  // namespace mezzo::rdna2
