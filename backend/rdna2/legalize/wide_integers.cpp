// 64-bit integer operations in terms of 32-bit halves. Addition, subtraction, shifts and comparisons are left
// whole, since the hardware has carries and instructions for them.
#include "backend/rdna2/legalize/math.h"

namespace mezzo::rdna2 {

using namespace ir;

namespace {

struct Halves {
  Halves(Math& m, Ref value) : low(m.low_half(value)), high(m.high_half(value)) {}

  Ref low;
  Ref high;
};

Ref full_product(Math& m, Ref a, Ref b) {
  const Ref low = m.imul(a, b);
  return m.join(low, m.umul_high(a, b));
}

Ref multiply(Math& m, Halves a, Halves b) {
  const Halves product(m, full_product(m, a.low, b.low));
  const Ref partial = m.iadd(product.high, m.imul(a.low, b.high));
  return m.join(product.low, m.iadd(partial, m.imul(a.high, b.low)));
}

/// Long multiplication in base 2^32. No partial sum passes 64 bits.
Ref multiply_high(Math& m, Halves a, Halves b) {
  const auto plus = [&](Ref sum, Ref digit) { return m.iadd(sum, m.resize(digit, 64, false)); };
  const Ref carry = m.umul_high(a.low, b.low);
  const Halves first(m, plus(full_product(m, a.high, b.low), carry));
  const Halves second(m, plus(full_product(m, a.low, b.high), first.low));
  return plus(plus(full_product(m, a.high, b.high), first.high), second.high);
}

Ref low_bits(Math& m, Ref count) {
  const Ref one = m.b.integer(Scalar::i64, 1);
  const Ref mask = m.isub(m.ishl(one, count), one);
  return m.select(m.ult(count, 64), mask, -1);
}

Ref extract_wide_field(Math& m, bool is_signed, Ref value, Ref offset, Ref count) {
  const Ref shifted = m.ushr(value, offset);
  if (!is_signed) return m.iand(shifted, low_bits(m, count));
  const Ref spare = m.isub(64, count);
  const Ref field = m.ishr(m.ishl(shifted, spare), spare);
  return m.select(m.ieq(count, 0), 0, field);
}

}  // namespace

Ref expand_wide_integer(Math& m, Op op, Refs operands) {
  const Ref a = operands[0], b = optional_operand(operands, 1), c = optional_operand(operands, 2);
  // Not a plain `select`, which the rules would turn back into the minimum.
  const auto pick = [&](Op less, Ref if_less, Ref otherwise) {
    return m.select(m.op(less, {a, b}), if_less, otherwise);
  };
  const Halves first(m, a);
  switch (op) {
    case Op::ineg: return m.isub(0, a);
    case Op::iabs: {
      const Ref negated = m.ineg(a);
      return m.select(m.ilt(first.high, 0), negated, a);
    }
    case Op::inot: return m.ixor(a, -1);
    case Op::iand:
    case Op::ior:
    case Op::ixor: {
      const Halves second(m, b);
      const Ref low = m.op(op, {first.low, second.low});
      return m.join(low, m.op(op, {first.high, second.high}));
    }
    case Op::imul: return multiply(m, first, {m, b});
    case Op::umul_high: return multiply_high(m, first, {m, b});
    case Op::imul_high: {
      Ref high = m.umul_high(a, b);
      high = m.isub(high, m.iand(m.ishr(a, 63), b));
      return m.isub(high, m.iand(m.ishr(b, 63), a));
    }
    case Op::imin: return pick(Op::ilt, a, b);
    case Op::imax: return pick(Op::ilt, b, a);
    case Op::umin: return pick(Op::ult, a, b);
    case Op::umax: return pick(Op::ult, b, a);
    case Op::ibitfield_extract:
    case Op::ubitfield_extract: return extract_wide_field(m, op == Op::ibitfield_extract, a, b, c);
    case Op::bitfield_insert: {
      const Ref mask = m.ishl(low_bits(m, operands[3]), c);
      return m.ixor(a, m.iand(m.ixor(a, m.ishl(b, c)), mask));
    }
    case Op::bit_reverse: {
      const Ref low = m.bit_reverse(first.high);
      return m.join(low, m.bit_reverse(first.low));
    }
    case Op::bit_count: {
      const Ref low = m.bit_count(first.low);
      return m.iadd(low, m.bit_count(first.high));
    }
    // Setting bit 5 adds 32 to a position, and leaves the -1 that stands for none.
    case Op::find_lsb: {
      const Ref low = m.find_lsb(first.low);
      return m.umin(low, m.ior(m.find_lsb(first.high), 32));
    }
    case Op::ufind_msb: {
      const Ref low = m.ufind_msb(first.low);
      return m.imax(low, m.ior(m.ufind_msb(first.high), 32));
    }
    case Op::ifind_msb: return m.ufind_msb(m.ixor(a, m.ishr(a, 63)));
    default: return {};
  }
}

}  // namespace mezzo::rdna2
