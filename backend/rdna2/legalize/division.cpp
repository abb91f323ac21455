// Integer division, which gfx1030 lacks. Constant divisors become multiplications (Granlund and Montgomery,
// "Division by invariant integers using multiplication"). Other 32-bit ones start from a float reciprocal
// (Rodeheffer, "Software integer division"), and 64-bit ones are done a bit at a time.
#include <algorithm>

#include "backend/rdna2/legalize/math.h"
#include "ir/ranges.h"

namespace mezzo::rdna2 {

using namespace ir;

namespace {

using Wide = unsigned __int128;

struct Division {
  Ref quotient;
  Ref remainder;
};

struct Reciprocal {
  Wide multiplier;
  unsigned shift;
};

/// The smallest multiplier for which `n * multiplier >> (width + shift)` is `n / divisor` for all n up to
/// `most`. It may need one bit more than `width`. Requires a divisor below 2^(width - 1).
Reciprocal reciprocal_of(uint64_t divisor, uint64_t most, unsigned width) {
  for (unsigned shift = 0;; ++shift) {
    const Wide power = Wide(1) << (width + shift);
    const Wide multiplier = power / divisor + 1;
    if ((multiplier * divisor - power) * most < power) return {multiplier, shift};
  }
}

Ref quotient_by_constant(Math& m, Ref dividend, uint64_t divisor) {
  const ValueType type = m.b.type_of(dividend);
  const auto constant = [&](uint64_t bits) { return m.b.integer(type, int64_t(bits)); };
  if (std::has_single_bit(divisor)) return m.ushr(dividend, std::countr_zero(divisor));
  if (divisor >> (type.width() - 1)) return m.select(m.ult(dividend, constant(divisor)), 0, constant(1));
  const uint64_t most = integer_bits(m.b.shader(), m.b.function(), dividend).most;
  const auto [multiplier, shift] = reciprocal_of(divisor, most, type.width());
  const Ref high = m.umul_high(dividend, constant(uint64_t(multiplier)));
  if (multiplier >> type.width() == 0) return m.ushr(high, shift);
  return m.ushr(m.iadd(m.ushr(m.isub(dividend, high), 1), high), shift - 1);
}

/// Requires a divisor above 1.
Ref signed_quotient_by_constant(Math& m, Ref dividend, uint64_t divisor) {
  const unsigned width = m.width_of(dividend);
  if (std::has_single_bit(divisor)) {
    const int shift = std::countr_zero(divisor);
    const Ref bias = m.ushr(shift == 1 ? dividend : m.ishr(dividend, width - 1), width - shift);
    return m.ishr(m.iadd(dividend, bias), shift);
  }
  const auto [multiplier, shift] = reciprocal_of(divisor, uint64_t(1) << (width - 1), width);
  Ref high = m.imul_high(dividend, m.b.integer(m.b.type_of(dividend), int64_t(multiplier)));
  if (multiplier >> (width - 1)) high = m.iadd(high, dividend);
  const Ref rounded_down = m.ishr(high, shift);
  return m.iadd(rounded_down, m.ushr(dividend, width - 1));
}

/// The estimate of the quotient is short by two at most.
Division divide_words(Math& m, Ref dividend, Ref divisor) {
  const Math::FullPrecision full(m);
  const Ref reciprocal = m.frcp(m.convert(Op::u2f, Scalar::f32, divisor));
  Ref inverse = m.convert(Op::f2u, Scalar::i32, m.fmul(reciprocal, 0x1p32 - 512));
  inverse = m.iadd(inverse, m.umul_high(inverse, m.imul(m.ineg(divisor), inverse)));
  Ref quotient = m.umul_high(dividend, inverse);
  Ref remainder = m.isub(dividend, m.imul(quotient, divisor));
  for (int step = 0; step < 2; ++step) {
    const Ref is_short = m.ule(divisor, remainder);
    quotient = m.select(is_short, m.iadd(quotient, 1), quotient);
    remainder = m.umin(remainder, m.isub(remainder, divisor));
  }
  return {quotient, remainder};
}

/// Bits leave the top of the dividend for the remainder, while those of the quotient enter from below.
Division divide_bit_by_bit(Math& m, Ref dividend, Ref divisor) {
  const Ref start[] = {m.b.i32(64), dividend, m.b.zero(Scalar::i64)};
  const RefList phis = m.b.begin_loop(start);
  const Ref left = phis[0], bits = phis[1], remainder = phis[2];
  m.b.begin_if(m.ieq(left, 0));
  m.b.break_(Refs(phis).subspan(1));
  m.b.end_if();
  const Ref top = m.ushr(bits, 63);
  const Ref grown = m.ior(m.ishl(remainder, 1), top);
  const Ref overflows = m.ilt(m.high_half(remainder), 0);
  const Ref fits = m.bor(overflows, m.ule(divisor, grown));
  const Ref digit = m.resize(m.select(fits, 1, m.b.i32(0)), 64, false);
  const Ref next[] = {m.isub(left, 1), m.ior(m.ishl(bits, 1), digit),
                      m.select(fits, m.isub(grown, divisor), grown)};
  m.b.repeat(next);
  const RefList results = m.b.end_loop();
  return {results[0], results[1]};
}

Division divide_unsigned(Math& m, Ref dividend, Ref divisor) {
  if (divisor.is_constant() && m.b.value_of(divisor).bits[0] != 0) {
    const Ref quotient = quotient_by_constant(m, dividend, m.b.value_of(divisor).bits[0]);
    return {quotient, m.isub(dividend, m.imul(quotient, divisor))};
  }
  return m.width_of(dividend) == 64 ? divide_bit_by_bit(m, dividend, divisor)
                                    : divide_words(m, dividend, divisor);
}

/// `sign` is 0 or -1.
Ref with_sign(Math& m, Ref magnitude, Ref sign) { return m.isub(m.ixor(magnitude, sign), sign); }

Ref signed_quotient(Math& m, Ref dividend, Ref divisor) {
  const int64_t known = divisor.is_constant() ? m.b.value_of(divisor).as_signed() : 0;
  if (known > 1) return signed_quotient_by_constant(m, dividend, uint64_t(known));
  if (known < -1) return m.ineg(signed_quotient_by_constant(m, dividend, -uint64_t(known)));
  const Ref sign = m.ishr(m.ixor(dividend, divisor), m.width_of(dividend) - 1);
  const Ref magnitude = m.iabs(dividend);
  return with_sign(m, divide_unsigned(m, magnitude, m.iabs(divisor)).quotient, sign);
}

/// Has the sign of the divisor.
Ref signed_modulo(Math& m, Ref dividend, Ref divisor) {
  const unsigned top = m.width_of(dividend) - 1;
  if (divisor.is_constant() && m.b.value_of(divisor).as_signed() > 0) {
    const Ref remainder = m.isub(dividend, m.imul(signed_quotient(m, dividend, divisor), divisor));
    return m.umin(remainder, m.iadd(remainder, divisor));
  }
  const Ref magnitude = m.iabs(dividend);
  const Ref left = divide_unsigned(m, magnitude, m.iabs(divisor)).remainder;
  const Ref remainder = with_sign(m, left, m.ishr(dividend, top));
  const Ref signs_differ = m.ilt(m.ixor(dividend, divisor), 0);
  const Ref wraps = m.band(signs_differ, m.ine(left, 0));
  return m.select(wraps, m.iadd(remainder, divisor), remainder);
}

}  // namespace

Ref expand_division(Math& m, Op op, Ref dividend, Ref divisor) {
  switch (op) {
    case Op::udiv: return divide_unsigned(m, dividend, divisor).quotient;
    case Op::umod: return divide_unsigned(m, dividend, divisor).remainder;
    case Op::idiv: return signed_quotient(m, dividend, divisor);
    default: return signed_modulo(m, dividend, divisor);
  }
}

}  // namespace mezzo::rdna2
