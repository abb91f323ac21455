#include "ir/evaluate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "ir/evaluate_vector.h"

namespace mezzo::ir {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;

// Unlike std::fmin, the hardware orders -0 below +0 and passes over signalling NaNs too.
double minimum(double a, double b) { return a < b || std::isnan(b) || (a == b && std::signbit(a)) ? a : b; }
double maximum(double a, double b) { return -minimum(-a, -b); }
double saturate(double a) { return a > 0 ? std::min(a, 1.0) : 0.0; }

double round_to(double number, Scalar scalar) { return bits_to_float(float_to_bits(number, scalar), scalar); }

double fraction(double a, Scalar scalar) {
  const double below_one = bits_to_float(float_to_bits(1.0, scalar) - 1, scalar);
  return std::isinf(a) ? NAN : std::min(a - std::floor(a), below_one);
}

// GLSL defines it by this formula, and shaders depend on the rounding of the quotient. Halves get 32-bit
// steps.
double modulo(double a, double b, Scalar scalar) {
  const Scalar steps = scalar == Scalar::f64 ? Scalar::f64 : Scalar::f32;
  return a - round_to(b * std::floor(round_to(a / b, steps)), steps);
}

// A double holds the exact result of + - * / sqrt on narrower types closely enough to round it correctly.
double float_result(Op op, Scalar scalar, double a, double b, double c) {
  switch (op) {
    case Op::fsign: return a > 0 ? 1.0 : a < 0 ? -1.0 : 0.0;
    case Op::fsat: return saturate(a);
    case Op::ffloor: return std::floor(a);
    case Op::fceil: return std::ceil(a);
    case Op::ftrunc: return std::trunc(a);
    case Op::fround: return std::nearbyint(a);
    case Op::ffract: return fraction(a, scalar);
    case Op::fadd: return a + b;
    case Op::fsub: return a - b;
    case Op::fmul: return a * b;
    case Op::fdiv: return a / b;
    case Op::fmod: return modulo(a, b, scalar);
    case Op::fmin: return minimum(a, b);
    case Op::fmax: return maximum(a, b);
    case Op::ffma: return scalar == Scalar::f32 ? std::fmaf(float(a), float(b), float(c)) : std::fma(a, b, c);
    case Op::fclamp: return minimum(maximum(a, b), c);
    case Op::fmix: return a * (1 - c) + b * c;
    case Op::fstep: return b < a ? 0.0 : 1.0;
    case Op::fsmoothstep: {
      const double t = saturate((c - a) / (b - a));
      return t * t * (3 - 2 * t);
    }
    case Op::frcp: return 1 / a;
    case Op::fsqrt: return std::sqrt(a);
    case Op::frsqrt: return 1 / std::sqrt(a);
    case Op::fexp: return std::exp(a);
    case Op::fexp2: return std::exp2(a);
    case Op::flog: return std::log(a);
    case Op::flog2: return std::log2(a);
    case Op::fpow: return a < 0 ? NAN : std::pow(std::fabs(a), b);
    case Op::fsin: return std::sin(a);
    case Op::fcos: return std::cos(a);
    case Op::fsin_turns: return std::sin(two_pi * std::remainder(a, 1.0));
    case Op::fcos_turns: return std::cos(two_pi * std::remainder(a, 1.0));
    case Op::ftan: return std::tan(a);
    case Op::fasin: return std::asin(a);
    case Op::facos: return std::acos(a);
    case Op::fatan: return std::atan(a);
    case Op::fatan2: return std::atan2(a, b);
    case Op::fsinh: return std::sinh(a);
    case Op::fcosh: return std::cosh(a);
    case Op::ftanh: return std::tanh(a);
    case Op::fasinh: return std::asinh(a);
    case Op::facosh: return std::acosh(a);
    case Op::fatanh: return std::atanh(a);
    case Op::frexp_mantissa: {
      int exponent = 0;
      return std::frexp(a, &exponent);
    }
    default: return a;  // a conversion between floats
  }
}

uint64_t float_to_integer(double a, Scalar to, bool is_signed) {
  const double limit = std::ldexp(1.0, int(bit_width(to)) - is_signed);
  if (std::isnan(a) || (!is_signed && a <= 0)) return 0;
  if (a >= limit) return bit_mask(to) >> unsigned(is_signed);
  return is_signed ? uint64_t(int64_t(std::max(a, -limit))) : uint64_t(a);
}

// One lane of an operation whose first operand is a float.
uint64_t float_lane(Op op, Scalar result, std::span<const Value> operands, unsigned lane) {
  const double a = operands[0].as_float(lane);
  const double b = operands.size() > 1 && op != Op::fldexp ? operands[1].as_float(lane) : 0;
  const uint64_t sign = uint64_t(1) << (operands[0].type.width() - 1);
  switch (op) {
    case Op::fneg: return operands[0].bits[lane] ^ sign;
    case Op::fabs: return operands[0].bits[lane] & ~sign;
    case Op::feq: return a == b;
    case Op::fne: return a != b;
    case Op::flt: return a < b;
    case Op::fle: return a <= b;
    case Op::fisnan: return std::isnan(a);
    case Op::fisinf: return std::isinf(a);
    case Op::f2i: return float_to_integer(a, result, true);
    case Op::f2u: return float_to_integer(a, result, false);
    case Op::fldexp:
      return float_to_bits(std::ldexp(a, int(std::clamp<int64_t>(operands[1].as_signed(lane), -4096, 4096))),
                           result);
    case Op::frexp_exponent: {
      int exponent = 0;
      if (std::isfinite(a)) std::frexp(a, &exponent);
      return uint64_t(exponent);
    }
    default:
      return float_to_bits(
          float_result(op, result, a, b, operands.size() > 2 ? operands[2].as_float(lane) : 0), result);
  }
}

uint64_t low_bits(uint64_t count) { return count >= 64 ? ~uint64_t(0) : (uint64_t(1) << count) - 1; }

uint64_t reversed(uint64_t bits, unsigned width) {
  uint64_t result = 0;
  for (unsigned i = 0; i < width; ++i) result |= (bits >> i & 1) << (width - 1 - i);
  return result;
}

uint64_t signed_modulo(int64_t a, int64_t b) {
  if (b == 0 || b == -1) return b == 0 ? uint64_t(a) : 0;
  const int64_t remainder = a % b;
  return uint64_t(remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder);
}

// Straight to the result's type: a 64-bit integer would round twice on its way through a double.
template <class Integer>
uint64_t integer_to_float(Integer number, Scalar to) {
  return float_to_bits(to == Scalar::f32 ? float(number) : double(number), to);
}

// One lane of an operation on integers, bools or plain bits. The caller masks the result.
uint64_t integer_lane(Op op, Scalar result, std::span<const Value> operands, unsigned lane) {
  const unsigned width = operands[0].type.width();
  const auto operand = [&](size_t i) { return i < operands.size() ? operands[i].bits[lane] : 0; };
  const uint64_t a = operand(0), b = operand(1), c = operand(2);
  const int64_t sa = sign_extend(a, width), sb = sign_extend(b, width);
  const unsigned shift = b & (width - 1);
  switch (op) {
    case Op::select: return a ? b : c;
    case Op::ineg: return -a;
    case Op::iabs: return sa < 0 ? -a : a;
    case Op::isign: return uint64_t((sa > 0) - (sa < 0));
    case Op::inot:
    case Op::bnot: return ~a;
    case Op::iadd: return a + b;
    case Op::isub: return a - b;
    case Op::imul: return a * b;
    case Op::imul_high: return uint64_t(__int128_t(sa) * sb >> width);
    case Op::umul_high: return uint64_t(__uint128_t(a) * b >> width);
    case Op::idiv: return sb == 0 ? ~uint64_t(0) : sb == -1 ? -a : uint64_t(sa / sb);
    case Op::udiv: return b == 0 ? ~uint64_t(0) : a / b;
    case Op::imod: return signed_modulo(sa, sb);
    case Op::umod: return b == 0 ? a : a % b;
    case Op::imin: return uint64_t(std::min(sa, sb));
    case Op::imax: return uint64_t(std::max(sa, sb));
    case Op::umin: return std::min(a, b);
    case Op::umax: return std::max(a, b);
    case Op::iclamp: return uint64_t(std::min(std::max(sa, sb), sign_extend(c, width)));
    case Op::uclamp: return std::min(std::max(a, b), c);
    case Op::iand:
    case Op::band: return a & b;
    case Op::ior:
    case Op::bor: return a | b;
    case Op::ixor:
    case Op::bxor: return a ^ b;
    case Op::ishl: return a << shift;
    case Op::ishr: return uint64_t(sa >> shift);
    case Op::ushr: return a >> shift;
    case Op::ibitfield_extract:
      return c == 0 ? 0
                    : uint64_t(sign_extend(uint64_t(sa >> shift), unsigned(std::min<uint64_t>(c, width))));
    case Op::ubitfield_extract: return a >> shift & low_bits(c);
    case Op::bitfield_insert: {
      const unsigned offset = c & (width - 1);
      const uint64_t field = low_bits(operand(3)) << offset;
      return (a & ~field) | (b << offset & field);
    }
    case Op::bit_reverse: return reversed(a, width);
    case Op::bit_count: return uint64_t(std::popcount(a));
    case Op::find_lsb: return a == 0 ? ~uint64_t(0) : uint64_t(std::countr_zero(a));
    case Op::ifind_msb: return uint64_t(std::bit_width(uint64_t(sa < 0 ? ~sa : sa))) - 1;
    case Op::ufind_msb: return uint64_t(std::bit_width(a)) - 1;
    case Op::ieq: return a == b;
    case Op::ine: return a != b;
    case Op::ilt: return sa < sb;
    case Op::ile: return sa <= sb;
    case Op::ult: return a < b;
    case Op::ule: return a <= b;
    case Op::i2f: return integer_to_float(sa, result);
    case Op::u2f: return integer_to_float(a, result);
    case Op::sext:
    case Op::iwiden: return uint64_t(sa);
    case Op::high_half: return a >> 32;
    case Op::join_halves: return a | b << 32;
    default: return a;  // the same bits, cut or padded with zeros
  }
}

}  // namespace

bool can_evaluate(Op op) { return op >= Op::vec && op < Op::deref_var && op != Op::spec_constant; }

Value evaluate(Op op, ValueType type, std::span<const Value> operands, uint32_t imm) {
  if (!has(op, property::lanewise)) return evaluate_across_lanes(op, type, operands, imm);
  const TypePattern& first = info(op).signature.operands[0];
  const bool on_floats = first.kind == TypePattern::tied_float || is_float(first.scalar);
  Value result{type};
  for (unsigned lane = 0; lane < type.lanes(); ++lane)
    result.set_int(lane, on_floats ? float_lane(op, type.scalar(), operands, lane)
                                   : integer_lane(op, type.scalar(), operands, lane));
  return result;
}

}  // namespace mezzo::ir
