#include "ir/ranges.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "ir/deref.h"

namespace mezzo::ir {
namespace {

// Keeps a query to a few dozen steps.
constexpr unsigned max_depth = 5;
constexpr double infinity = std::numeric_limits<double>::infinity();

bool is_bounded(const FloatRange& range) { return std::isfinite(range.low) && std::isfinite(range.high); }

FloatRange either(const FloatRange& a, const FloatRange& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high), a.may_be_nan || b.may_be_nan,
          a.is_integral && b.is_integral};
}

IntegerBits either(const IntegerBits& a, const IntegerBits& b) {
  return {a.possible | b.possible, std::max(a.most, b.most)};
}

FloatRange negated(const FloatRange& a) { return {-a.high, -a.low, a.may_be_nan, a.is_integral}; }

FloatRange magnitude(const FloatRange& a) {
  return {std::max({0.0, a.low, -a.high}), std::max(a.high, -a.low), a.may_be_nan, a.is_integral};
}

// A NaN operand gives the other one, whose own bound then counts.
FloatRange greater(const FloatRange& a, const FloatRange& b) {
  double low = std::max(a.low, b.low);
  if (a.may_be_nan) low = std::min(low, b.low);
  if (b.may_be_nan) low = std::min(low, a.low);
  return {low, std::max(a.high, b.high), a.may_be_nan && b.may_be_nan, a.is_integral && b.is_integral};
}

FloatRange lesser(const FloatRange& a, const FloatRange& b) {
  return negated(greater(negated(a), negated(b)));
}

FloatRange sum(const FloatRange& a, const FloatRange& b) {
  const double low = a.low + b.low, high = a.high + b.high;
  return {std::isnan(low) ? -infinity : low, std::isnan(high) ? infinity : high,
          a.may_be_nan || b.may_be_nan || (!is_bounded(a) && !is_bounded(b)), a.is_integral && b.is_integral};
}

FloatRange product(const FloatRange& a, const FloatRange& b) {
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  const auto [low, high] =
      std::minmax({times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
  return {low, high, a.may_be_nan || b.may_be_nan || !is_bounded(a) || !is_bounded(b),
          a.is_integral && b.is_integral};
}

// Rounding keeps order, so the rounded bounds hold. A 16-bit mediump operation may yet run wider, and then
// the bounds before rounding hold instead.
FloatRange rounded(FloatRange range, Scalar scalar) {
  const auto widest = [&](double bound, auto pick) {
    for (Scalar width : {scalar, std::max(scalar, Scalar::f32)})
      bound = pick(bound, bits_to_float(float_to_bits(bound, width), width));
    return bound;
  };
  range.low = widest(range.low, [](double x, double y) { return std::min(x, y); });
  range.high = widest(range.high, [](double x, double y) { return std::max(x, y); });
  return range;
}

IntegerBits at_most(uint64_t most) { return {most ? ~uint64_t(0) >> std::countl_zero(most) : 0, most}; }
IntegerBits only(uint64_t possible) { return {possible, possible}; }

class Analysis {
 public:
  Analysis(const Shader& shader, const Function& function) : shader_(shader), function_(function) {}

  FloatRange range(Ref value, unsigned depth) const {
    if (value.is_constant())
      return over_lanes(value, [&](Ref lane) {
        const double number = shader_.constants[lane].as_float();
        return std::isnan(number) ? FloatRange{}
                                  : FloatRange{number, number, false, number == std::floor(number)};
      });
    if (depth > max_depth) return {};
    const Inst& inst = function_[value.id()];
    if (inst.op == Op::vec)
      return over_lanes(
          value, [&](Ref lane) { return range(function_.operands(inst)[lane.source_lane(0)], depth + 2); });
    return rounded(computed_range(inst, value, depth), inst.type.scalar());
  }

  IntegerBits bits(Ref value, unsigned depth) const {
    if (value.is_constant())
      return over_lanes(value, [&](Ref lane) { return only(shader_.constants.bits(lane)); });
    const Inst& inst = function_[value.id()];
    const uint64_t mask = bit_mask(inst.type.scalar());
    if (depth > max_depth) return only(mask);
    if (inst.op == Op::vec)
      return over_lanes(
          value, [&](Ref lane) { return bits(function_.operands(inst)[lane.source_lane(0)], depth + 2); });
    const IntegerBits found = computed_bits(inst, value, depth);
    const uint64_t most = std::min(found.most, found.possible & mask);
    return {found.possible & at_most(most).possible, most};
  }

 private:
  template <class Lane>
  static auto over_lanes(Ref value, Lane lane_fact) -> decltype(lane_fact(value)) {
    auto fact = lane_fact(value[0]);
    for (unsigned lane = 1; lane < value.lanes() && !value.is_splat(); ++lane)
      fact = either(fact, lane_fact(value[lane]));
    return fact;
  }

  Ref operand(const Inst& inst, Ref lanes, size_t index) const {
    const Ref whole = function_.operands(inst)[index];
    return has(inst.op, property::lanewise) ? whole.swizzled_like(lanes) : whole;
  }

  FloatRange computed_range(const Inst& inst, Ref lanes, unsigned depth) const {
    const auto of = [&](size_t index) { return range(operand(inst, lanes, index), depth + 1); };
    const auto is_square = [&] { return operand(inst, lanes, 0) == operand(inst, lanes, 1); };
    switch (inst.op) {
      case Op::fneg: return negated(of(0));
      case Op::fabs: return magnitude(of(0));
      case Op::fsat: return {0, 1, false, false};
      case Op::fstep: return {0, 1, false, true};
      case Op::fsign: return {-1, 1, false, true};
      case Op::ffract:
      case Op::fsmoothstep: return {0, 1};
      case Op::unpack_unorm2x16:
      case Op::unpack_unorm4x8: return {0, 1, false};
      case Op::ffloor:
      case Op::fceil:
      case Op::ftrunc:
      case Op::fround: {
        const FloatRange a = of(0);
        return {std::floor(a.low), std::ceil(a.high), a.may_be_nan, true};
      }
      case Op::fadd: return sum(of(0), of(1));
      case Op::fsub: return sum(of(0), negated(of(1)));
      case Op::fmul: {
        const FloatRange a = is_square() ? magnitude(of(0)) : of(0);
        return product(a, is_square() ? a : of(1));
      }
      case Op::ffma: return sum(product(of(0), of(1)), of(2));
      case Op::fmax: return greater(of(0), of(1));
      case Op::fmin: return lesser(of(0), of(1));
      case Op::fclamp: return lesser(greater(of(0), of(1)), of(2));
      case Op::select: return either(of(1), of(2));
      case Op::fdot: return is_square() ? FloatRange{.low = 0} : FloatRange{};
      case Op::fsqrt:
      case Op::fexp:
      case Op::fexp2:
      case Op::fpow:
      case Op::flength:
      case Op::fdistance: return {.low = 0};
      case Op::narrow:
      case Op::widen:
      case Op::f2f: return of(0);
      case Op::u2f:
        return {0, std::nextafter(double(bits(operand(inst, lanes, 0), depth + 1).most), infinity), false,
                true};
      case Op::i2f: return {-0x1p63, 0x1p63, false, true};
      default: return {};
    }
  }

  IntegerBits built_in_bits(const Inst& load) const {
    const VariableId variable = accessed_variable(function_, load);
    const auto& size = shader_.modes.workgroup_size;
    const bool size_is_known = std::ranges::count(shader_.modes.workgroup_size_spec, unset) == 3;
    switch (variable == unset ? BuiltIn::none : shader_.variables[variable].qualifiers.built_in) {
      case BuiltIn::subgroup_invocation_id: return at_most(127);
      case BuiltIn::local_invocation_id: return at_most(size_is_known ? std::ranges::max(size) - 1 : 0xffff);
      case BuiltIn::local_invocation_index:
        return at_most(size_is_known ? uint64_t(size[0]) * size[1] * size[2] - 1 : 0xffff);
      default: return only(~uint64_t(0));
    }
  }

  IntegerBits computed_bits(const Inst& inst, Ref lanes, unsigned depth) const {
    const auto of = [&](size_t index) { return bits(operand(inst, lanes, index), depth + 1); };
    const auto constant = [&](size_t index) -> std::optional<uint64_t> {
      const Ref value = operand(inst, lanes, index);
      return value.is_constant() && value.is_splat() ? std::optional(shader_.constants.bits(value))
                                                     : std::nullopt;
    };
    const auto is_positive = [](const IntegerBits& a, unsigned width) { return a.most >> (width - 1) == 0; };
    const unsigned width = inst.type.width();
    const uint64_t mask = bit_mask(inst.type.scalar());
    const IntegerBits anything = only(mask);
    switch (inst.op) {
      case Op::iand: {
        const IntegerBits a = of(0), b = of(1);
        return {a.possible & b.possible, std::min(a.most, b.most)};
      }
      case Op::ior:
      case Op::ixor: return only(of(0).possible | of(1).possible);
      case Op::iadd:
      case Op::imul: {
        const IntegerBits a = of(0), b = of(1);
        const bool adds = inst.op == Op::iadd;
        const int zeros = adds ? std::countr_zero(a.possible | b.possible)
                               : std::countr_zero(a.possible) + std::countr_zero(b.possible);
        const __uint128_t most = adds ? __uint128_t(a.most) + b.most : __uint128_t(a.most) * b.most;
        return {zeros >= 64 ? 0 : mask << zeros, most > mask ? mask : uint64_t(most)};
      }
      case Op::ishl: return constant(1) ? only(of(0).possible << (*constant(1) & (width - 1))) : anything;
      case Op::ushr: {
        const IntegerBits a = of(0);
        const unsigned count = constant(1).value_or(0) & (width - 1);
        return constant(1) ? IntegerBits{a.possible >> count, a.most >> count} : at_most(a.most);
      }
      case Op::udiv: return constant(1).value_or(0) ? at_most(of(0).most / *constant(1)) : anything;
      case Op::umod: return at_most(constant(1).value_or(0) ? *constant(1) - 1 : of(0).most);
      case Op::imod:
        return constant(1).value_or(0) && is_positive(of(1), width) ? at_most(*constant(1) - 1) : anything;
      case Op::umin: return at_most(std::min(of(0).most, of(1).most));
      case Op::uclamp: return at_most(of(2).most);
      case Op::iclamp:
        return is_positive(of(1), width) && is_positive(of(2), width) ? at_most(of(2).most) : anything;
      case Op::imax:
        return is_positive(of(1), width) ? at_most(std::min(mask >> 1, std::max(of(0).most, of(1).most)))
                                         : anything;
      case Op::imin:
      case Op::umax: return either(of(0), of(1));
      case Op::select: return either(of(1), of(2));
      case Op::ubitfield_extract:
        return constant(2) && *constant(2) < 64 ? only((uint64_t(1) << *constant(2)) - 1) : anything;
      case Op::bit_count: return at_most(64);
      case Op::zext:
      case Op::uwiden: return of(0);
      case Op::itrunc:
      case Op::inarrow: {
        const IntegerBits a = of(0);
        return a.most <= mask ? a : only(a.possible);
      }
      case Op::sext:
      case Op::iwiden:
        return is_positive(of(0), shader_.type_of(function_, operand(inst, lanes, 0)).width()) ? of(0)
                                                                                               : anything;
      case Op::load: return built_in_bits(inst);
      default: return anything;
    }
  }

  const Shader& shader_;
  const Function& function_;
};

}  // namespace

FloatRange float_range(const Shader& shader, const Function& function, Ref value) {
  return Analysis(shader, function).range(value, 0);
}

IntegerBits integer_bits(const Shader& shader, const Function& function, Ref value) {
  return Analysis(shader, function).bits(value, 0);
}

}  // namespace mezzo::ir
