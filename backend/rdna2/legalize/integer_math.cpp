// Integer operations that gfx1030 lacks at 8, 16 and 32 bits. Narrow ones run in 32 bits on extended
// operands.
#include "backend/rdna2/legalize/math.h"
#include "ir/ranges.h"

namespace mezzo::rdna2 {

using namespace ir;

namespace {

constexpr OpSet native_at_16_bits = {Op::ineg, Op::iabs, Op::inot, Op::iadd, Op::isub,   Op::imul,
                                     Op::imin, Op::imax, Op::umin, Op::umax, Op::iand,   Op::ior,
                                     Op::ixor, Op::ishl, Op::ishr, Op::ushr, Op::ieq,    Op::ine,
                                     Op::ilt,  Op::ile,  Op::ult,  Op::ule,  Op::iclamp, Op::uclamp};
constexpr OpSet signed_operations = {Op::iabs, Op::isign,     Op::imul_high,        Op::idiv, Op::imod,
                                     Op::imin, Op::imax,      Op::iclamp,           Op::ishr, Op::ilt,
                                     Op::ile,  Op::ifind_msb, Op::ibitfield_extract};

bool is_shift(Op op) { return op == Op::ishl || op == Op::ishr || op == Op::ushr; }

Ref in_32_bits(Math& m, Op op, Scalar type, Refs operands) {
  const unsigned width = m.width_of(operands[0]);
  RefList wide;
  for (Ref operand : operands) wide.push_back(m.resize(operand, 32, signed_operations.contains(op)));
  if (is_shift(op)) wide[1] = m.iand(wide[1], width - 1);
  const bool gives_high_half = op == Op::imul_high || op == Op::umul_high;
  Ref result = m.apply(gives_high_half ? Op::imul : op, type == Scalar::bool_ ? type : Scalar::i32, wide);
  if (gives_high_half) result = m.ushr(result, width);
  if (op == Op::bit_reverse) result = m.ushr(result, 32 - width);
  return type == Scalar::bool_ ? result : m.resize(result, bit_width(type), false);
}

/// The hardware reads a field's length modulo 32, so a whole word needs `whole` in place of `field`.
Ref unless_whole_word(Math& m, Ref count, Ref whole, Ref field) {
  if (integer_bits(m.b.shader(), m.b.function(), count).most < 32) return field;
  return m.select(m.ult(count, 32), field, whole);
}

Ref extract_field(Math& m, bool is_signed, Ref value, Ref offset, Ref count) {
  const Opcode extract = is_signed ? Opcode::v_bfe_i32 : Opcode::v_bfe_u32;
  return unless_whole_word(m, count, value,
                           emit_instruction(m.b, extract, Scalar::i32, {value, offset, count}));
}

Ref insert_field(Math& m, Ref base, Ref field, Ref offset, Ref count) {
  const Ref mask = offset.is_constant() && count.is_constant()
                       ? m.ishl(m.isub(m.ishl(1, count), 1), offset)
                       : emit_instruction(m.b, Opcode::v_bfm_b32, Scalar::i32, {count, offset});
  const Ref merged =
      emit_instruction(m.b, Opcode::v_bfi_b32, Scalar::i32, {mask, m.ishl(field, offset), base});
  return unless_whole_word(m, count, field, merged);
}

/// The hardware counts from the top, and gives -1 when there is no such bit.
Ref find_highest_bit(Math& m, bool is_signed, Ref value) {
  const Ref from_top =
      emit_instruction(m.b, is_signed ? Opcode::v_ffbh_i32 : Opcode::v_ffbh_u32, Scalar::i32, {value});
  return m.imax(m.ixor(from_top, 31), -1);
}

}  // namespace

Ref expand_integer(Math& m, Op op, Scalar type, Refs operands) {
  const Ref a = operands[0], b = optional_operand(operands, 1);
  const unsigned width = m.width_of(a);
  if (width == 8 || (width == 16 && !native_at_16_bits.contains(op)))
    return in_32_bits(m, op, type, operands);
  switch (op) {
    case Op::idiv:
    case Op::udiv:
    case Op::imod:
    case Op::umod: return expand_division(m, op, a, b);
    case Op::isign: return m.iclamp(a, -1, 1);
    case Op::iclamp: return m.imin(m.imax(a, b), operands[2]);
    case Op::uclamp: return m.umin(m.umax(a, b), operands[2]);
    case Op::ishl:
    case Op::ishr:
    case Op::ushr: return m.b.op(op, {a, m.resize(b, std::min(width, 32u), false)});
    default: break;
  }
  if (width == 64) return expand_wide_integer(m, op, operands);
  switch (op) {
    case Op::ibitfield_extract:
    case Op::ubitfield_extract: return extract_field(m, op == Op::ibitfield_extract, a, b, operands[2]);
    case Op::bitfield_insert: return insert_field(m, a, b, operands[2], operands[3]);
    case Op::ifind_msb:
    case Op::ufind_msb: return find_highest_bit(m, op == Op::ifind_msb, a);
    default: return {};
  }
}

}  // namespace mezzo::rdna2
