// The float built-ins that gfx1030 lacks, within the error bounds of the Vulkan specification. Steps whose
// values can leave the 16-bit range, although arguments and result do not, are never mediump.
#include <cmath>
#include <numbers>

#include "backend/rdna2/legalize/math.h"

namespace mezzo::rdna2 {

using namespace ir;
using std::numbers::ln2;
using std::numbers::log2e;
using std::numbers::pi;

namespace {

// Bits of v_cmp_class.
constexpr int class_infinite = 1 << 2 | 1 << 9;

bool is_constant(Math& m, Ref value) { return m.b.canonical(value).is_constant(); }

/// The value of a constant whose lanes are all the same; NaN for anything else.
double splat_value(Math& m, Ref value) {
  value = m.b.canonical(value);
  return value.is_constant() && value.is_splat() ? m.b.value_of(value).as_float() : NAN;
}

Ref hardware(Math& m, Opcode opcode, Ref first, Ref second = {}, Ref third = {}) {
  return m.each_lane(first.lanes(), [&](unsigned lane) {
    return emit_instruction(m.b, opcode, m.scalar_of(first),
                            {first[lane], second ? second[lane] : Ref(), third ? third[lane] : Ref()});
  });
}

/// Coefficients start with that of the highest power.
Ref polynomial(Math& m, Ref x, std::initializer_list<double> coefficients) {
  Ref sum;
  for (double coefficient : coefficients)
    sum = sum ? m.ffma(sum, x, coefficient) : m.b.real(m.b.type_of(x), coefficient);
  return sum;
}

/// Requires a magnitude that is not negative.
Ref with_sign_of(Math& m, Ref magnitude, Ref sign) {
  const Ref kept = m.b.i32(0x7fffffff).splat(sign.lanes());
  const Ref bits = hardware(m, Opcode::v_bfi_b32, kept, m.convert(Op::bitcast, Scalar::i32, magnitude),
                            m.convert(Op::bitcast, Scalar::i32, sign));
  return m.convert(Op::bitcast, Scalar::f32, bits);
}

/// One Newton step on `quotient`, an estimate of x / y.
Ref refined_quotient(Math& m, Ref x, Ref y, Ref quotient, Ref reciprocal) {
  return m.ffma(m.ffma(m.fneg(y), quotient, x), reciprocal, quotient);
}

/// The hardware's estimate is good to single precision. The last instruction puts zeros and infinities right.
Ref divide_doubles(Math& m, Ref x, Ref y) {
  Ref reciprocal = hardware(m, Opcode::v_rcp_f64, y);
  reciprocal = m.ffma(m.ffma(m.fneg(y), reciprocal, 1.0), reciprocal, reciprocal);
  const Ref quotient = refined_quotient(m, x, y, m.fmul(x, reciprocal), reciprocal);
  return hardware(m, Opcode::v_div_fixup_f64, quotient, y, x);
}

Ref square_root_of_double(Math& m, Ref x) {
  const Ref estimate = hardware(m, Opcode::v_rsq_f64, x);
  const Ref half_reciprocal = m.fmul(estimate, 0.5);
  Ref root = m.fmul(x, estimate);
  for (int step = 0; step < 2; ++step) root = refined_quotient(m, x, root, root, half_reciprocal);
  return m.select(m.bor(m.feq(x, 0.0), m.feq(x, double(INFINITY))), x, root);
}

Ref divide(Math& m, Ref x, Ref y) {
  if (m.width_of(x) == 64) return divide_doubles(m, x, y);
  if (is_constant(m, y)) return m.fmul(x, m.frcp(y));
  const Math::FullPrecision full(m);
  return m.fmul(x, m.frcp(y));
}

/// x * rcp(y) can fall just short of a whole quotient, and then mod(41, 41) would be 41.
Ref modulo(Math& m, Ref x, Ref y) {
  const Math::FullPrecision full(m);
  int exponent = 0;
  Ref quotient = divide(m, x, y);
  if (m.width_of(x) == 32 && std::frexp(std::fabs(splat_value(m, y)), &exponent) != 0.5)
    quotient = refined_quotient(m, x, y, quotient, m.frcp(y));
  return m.fsub(x, m.fmul(y, m.ffloor(quotient)));
}

/// Exact at both ends, which x + (y - x) * a is not unless constants show that little is lost.
Ref mix(Math& m, Ref x, Ref y, Ref a) {
  if (is_constant(m, a)) return m.fadd(m.fmul(x, m.fsub(1.0, a)), m.fmul(y, a));
  if (is_constant(m, x) && is_constant(m, y) && m.width_of(x) != 16) {
    const Ref difference = m.fsub(y, x);
    const Ref error = m.fabs(m.fsub(m.fadd(x, difference), y));
    if (m.b.all(m.fle(error, m.fmul(m.fabs(y), 0x1p-22))) == m.b.boolean(true)) {
      const Math::FullPrecision full(m);
      return m.ffma(difference, a, x);
    }
  }
  return m.ffma(y, a, m.ffma(m.fneg(x), a, x));
}

Ref smoothstep(Math& m, Ref low, Ref high, Ref x) {
  const Ref t = [&] {
    const Math::FullPrecision full(m);
    return m.fsat(divide(m, m.fsub(x, low), m.fsub(high, low)));
  }();
  return m.fmul(m.fmul(t, t), m.ffma(t, -2.0, 3.0));
}

Ref power(Math& m, Ref x, Ref y) {
  const double exponent = m.is_precise() ? NAN : splat_value(m, y);
  if (exponent == 3) return m.fmul(m.fmul(x, x), x);
  if (exponent == 4 || exponent == 5 || exponent == 8) {
    const Math::FullPrecision full(m);
    const Ref square = m.fmul(x, x), fourth = m.fmul(square, square);
    return exponent == 4 ? fourth : m.fmul(fourth, exponent == 5 ? x : fourth);
  }
  const Math::FullPrecision full(m);
  const Ref logarithm = m.flog2(x);
  // The legacy product of 0 and an infinity is 0, so that pow(0, 0) is 1.
  return m.fexp2(is_constant(m, y) || is_constant(m, x)
                     ? m.fmul(logarithm, y)
                     : hardware(m, Opcode::v_mul_legacy_f32, logarithm, y));
}

Ref sign(Math& m, Ref x) {
  const ValueType type = m.b.type_of(x);
  if (type.width() != 32) return m.select(m.flt(0.0, x), 1.0, m.select(m.flt(x, 0.0), -1.0, m.b.zero(type)));
  // Denormals are flushed, so this takes every other number to 1 or beyond.
  const Math::FullPrecision full(m);
  return m.fclamp(m.fmul(x, 0x1p126), -1.0, 1.0);
}

/// acos(|x|), by formula 4.4.46 of Abramowitz and Stegun.
Ref arc_cosine_of_magnitude(Math& m, Ref x) {
  const Ref magnitude = m.fabs(x);
  const Ref series = polynomial(m, magnitude,
                                {-0.0012624911, 0.0066700901, -0.0170881256, 0.0308918810, -0.0501743046,
                                 0.0889789874, -0.2145988016, 1.5707963050});
  return m.fmul(m.fsqrt(m.fsub(1.0, magnitude)), series);
}

/// Near zero the difference from pi / 2 cancels, so the Taylor series takes over.
Ref arc_sine(Math& m, Ref x) {
  const Ref far = with_sign_of(m, m.fsub(pi / 2, arc_cosine_of_magnitude(m, x)), x);
  const Ref near = m.fmul(x, polynomial(m, m.fmul(x, x), {3.0 / 40, 1.0 / 6, 1.0}));
  return m.select(m.flt(m.fabs(x), 0.125), near, far);
}

/// The angle of (|x|, |y|). The polynomial is a minimax fit of atan on 0..1, good to 2e-6.
Ref first_quadrant_angle(Math& m, Ref y, Ref x) {
  y = m.fabs(y);
  x = m.fabs(x);
  const Ref ratio = hardware(m, Opcode::v_mul_legacy_f32, m.fmin(y, x), m.frcp(m.fmax(y, x)));
  const Ref angle =
      m.fmul(ratio, polynomial(m, m.fmul(ratio, ratio),
                               {-0.01172120, 0.05265332, -0.11643287, 0.19354346, -0.33262347, 0.99997726}));
  return m.select(m.flt(x, y), m.fsub(pi / 2, angle), angle);
}

/// `far`, except near zero, where it cancels and x + cubic * x^3 is closer.
Ref odd_function(Math& m, Ref x, double cubic, Ref far) {
  return m.select(m.flt(m.fabs(x), 0x1p-5), m.ffma(m.fmul(m.fmul(x, x), cubic), x, x), far);
}

Ref transcendental(Math& m, Op op, Ref x, Ref y) {
  const Math::FullPrecision full(m);
  // e^x / 2 and e^-x / 2, which stay finite as long as their sum does.
  const auto half_exponential = [&](double sign) { return m.fexp2(m.ffma(x, sign * log2e, -1.0)); };
  switch (op) {
    case Op::fexp: return m.fexp2(m.fmul(x, log2e));
    case Op::fsin: return m.fsin_turns(m.fmul(x, 0.5 / pi));
    case Op::fcos: return m.fcos_turns(m.fmul(x, 0.5 / pi));
    case Op::ftan: return divide(m, m.fsin(x), m.fcos(x));
    case Op::fasin: return arc_sine(m, x);
    case Op::facos: {
      const Ref angle = arc_cosine_of_magnitude(m, x);
      return m.select(m.flt(x, 0.0), m.fsub(pi, angle), angle);
    }
    case Op::fatan: return with_sign_of(m, first_quadrant_angle(m, x, m.b.real(m.b.type_of(x), 1)), x);
    case Op::fatan2: {
      const Ref angle = first_quadrant_angle(m, x, y);
      return with_sign_of(m, m.select(m.flt(y, 0.0), m.fsub(pi, angle), angle), x);
    }
    case Op::fsinh: {
      const Ref rising = half_exponential(1);
      return odd_function(m, x, 1.0 / 6, m.fsub(rising, half_exponential(-1)));
    }
    case Op::fcosh: {
      const Ref rising = half_exponential(1);
      return m.fadd(rising, half_exponential(-1));
    }
    case Op::ftanh:
      return odd_function(m, x, -1.0 / 3,
                          m.ffma(m.frcp(m.fadd(m.fexp2(m.fmul(x, 2 * log2e)), 1.0)), -2.0, 1.0));
    case Op::fasinh: {
      const Ref magnitude = m.flog(m.fadd(m.fabs(x), m.fsqrt(m.ffma(x, x, 1.0))));
      return odd_function(m, x, -1.0 / 6, with_sign_of(m, magnitude, x));
    }
    case Op::facosh: return m.flog(m.fadd(x, m.fsqrt(m.ffma(x, x, -1.0))));
    default: {
      assert(op == Op::fatanh);
      const Ref above = m.fadd(x, 1.0);
      return odd_function(m, x, 1.0 / 3, m.fmul(m.flog2(divide(m, above, m.fsub(1.0, x))), ln2 / 2));
    }
  }
}

Ref is_infinite(Math& m, Ref x) {
  const Opcode test = m.width_of(x) == 64 ? Opcode::v_cmp_class_f64 : Opcode::v_cmp_class_f32;
  return m.each_lane(x.lanes(), [&](unsigned lane) {
    return emit_instruction(m.b, test, Scalar::bool_, {x[lane], m.b.i32(class_infinite)});
  });
}

bool is_transcendental(Op op) {
  return op == Op::fexp || op == Op::fsin || op == Op::fcos || (op >= Op::ftan && op <= Op::fatanh);
}

}  // namespace

bool needs_single_precision(Op op) {
  constexpr OpSet others = {Op::fdiv,   Op::fmod,           Op::fsmoothstep,    Op::flog,  Op::fpow,
                            Op::fldexp, Op::frexp_mantissa, Op::frexp_exponent, Op::fisinf};
  return is_transcendental(op) || others.contains(op) || (op >= Op::fdot && op != Op::ffaceforward);
}

Ref expand_float(Math& m, Op op, Refs operands) {
  const Ref x = operands[0], y = optional_operand(operands, 1), z = optional_operand(operands, 2);
  const bool is_double = m.width_of(x) == 64;
  const auto one = [&] { return m.b.real(m.b.type_of(x), 1); };
  switch (op) {
    case Op::fsign: return sign(m, x);
    case Op::fdiv: return divide(m, x, y);
    case Op::fmod: return modulo(m, x, y);
    // With bounds that are constant and in order, the rules make it a clamp again.
    case Op::fclamp: return m.fmin(m.fmax(x, y), z);
    case Op::fmix: return mix(m, x, y, z);
    case Op::fstep: return m.select(m.flt(y, x), 0.0, one());
    case Op::fsmoothstep: return smoothstep(m, x, y, z);
    case Op::frcp: return is_double ? divide_doubles(m, one(), x) : Ref();
    case Op::fsqrt: return is_double ? square_root_of_double(m, x) : Ref();
    case Op::frsqrt: return is_double ? divide_doubles(m, one(), square_root_of_double(m, x)) : Ref();
    case Op::flog: return m.fmul(m.flog2(x), ln2);
    case Op::fpow: return power(m, x, y);
    case Op::fldexp:
      return hardware(m, is_double ? Opcode::v_ldexp_f64 : Opcode::v_ldexp_f32, x, m.resize(y, 32, true));
    case Op::fisnan: return m.fne(x, x);
    case Op::fisinf: return is_infinite(m, x);
    default: return is_transcendental(op) ? transcendental(m, op, x, y) : Ref();
  }
}

}  // namespace mezzo::rdna2
