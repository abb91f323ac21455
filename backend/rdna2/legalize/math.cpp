#include "backend/rdna2/legalize/math.h"

#include <algorithm>

namespace mezzo::rdna2 {

using namespace ir;

namespace {

constexpr size_t max_operands = 5;

bool is_within(Op op, Op first, Op last) { return op >= first && op <= last; }
bool is_float_arithmetic(Op op) { return is_within(op, Op::fneg, Op::fisinf); }
bool is_geometry(Op op) { return is_within(op, Op::fdot, Op::inverse_column); }
bool is_integer_arithmetic(Op op) { return is_within(op, Op::ineg, Op::ule); }
bool is_conversion(Op op) { return is_within(op, Op::f2f, Op::itrunc); }

}  // namespace

Ref Math::op(Op code, std::initializer_list<Term> terms) {
  Scalar common = Scalar::bool_;
  unsigned lanes = 1;
  for (const Term& term : terms) {
    if (!term.ref) continue;
    if (common == Scalar::bool_) common = scalar_of(term.ref);
    lanes = std::max(lanes, term.ref.lanes());
  }
  Ref operands[max_operands];
  size_t count = 0;
  for (const Term& term : terms) {
    const Ref operand = term.ref           ? term.ref
                        : is_float(common) ? b.real(common, term.number)
                                           : b.integer(common, int64_t(term.number));
    operands[count++] = operand.lanes() == lanes ? operand : operand.splat(lanes);
  }
  const TypePattern& result = ir::info(code).signature.result;
  const ValueType type(result.is_tied() ? common : result.scalar, result.lanes ? result.lanes : lanes);
  return apply(code, type, Refs(operands, count));
}

Ref Math::convert(Op conversion, Scalar to, Ref value) {
  return scalar_of(value) == to ? value : apply(conversion, {to, value.lanes()}, {&value, 1});
}

Ref Math::resize(Ref integer, unsigned bits, bool is_signed) {
  const Op conversion = bits < width_of(integer) ? Op::itrunc : is_signed ? Op::sext : Op::zext;
  return convert(conversion, int_of_width(bits), integer);
}

Ref Math::join(Ref low, Ref high, Scalar type) {
  const Ref halves[] = {low, high};
  return apply(Op::join_halves, {type, low.lanes()}, halves);
}

void Math::mark_lane(Ref value, unsigned lane, unsigned count) {
  if (lane % 2 == 0 && lane + 1 == count) return;
  b.function().insts[value.id()].flags |= lane % 2 ? lane_flag::odd : lane_flag::even;
}

Ref Math::apply(Op code, ValueType type, Refs operands, uint32_t imm) {
  // The exact value of a constant is better than that of its expansion.
  if (std::ranges::all_of(operands, &Ref::is_constant)) return b.op(code, type, operands, imm);
  if (is_float_arithmetic(code) || is_geometry(code)) {
    if (scalar_of(operands[0]) == Scalar::f16 && needs_single_precision(code))
      return in_single_precision(code, type, operands, imm);
    if (is_geometry(code)) return expand_geometry(*this, code, operands, imm);
    if (const Ref expanded = expand_float(*this, code, operands)) return expanded;
  }
  return has(code, ir::property::lanewise) ? lanewise(code, type, operands)
                                           : across_lanes(code, type, operands, imm);
}

Ref Math::in_single_precision(Op code, ValueType type, Refs operands, uint32_t imm) {
  const FullPrecision full(*this);
  RefList wide;
  for (Ref operand : operands)
    wide.push_back(scalar_of(operand) == Scalar::f16 ? convert(Op::f2f, Scalar::f32, operand) : operand);
  if (!type.is_float()) return apply(code, type, wide, imm);
  return convert(Op::f2f, Scalar::f16, apply(code, type.with_width(32), wide, imm));
}

Ref Math::lanewise(Op code, ValueType type, Refs operands) {
  return each_lane(type.lanes(), [&](unsigned lane) {
    Ref picked[max_operands];
    for (size_t i = 0; i < operands.size(); ++i) picked[i] = b.canonical(operands[i][lane]);
    return scalar(code, type.scalar(), Refs(picked, operands.size()));
  });
}

Ref Math::scalar(Op code, Scalar type, Refs operands) {
  Ref expanded;
  if (is_integer_arithmetic(code)) {
    expanded = expand_integer(*this, code, type, operands);
  } else if (is_conversion(code)) {
    expanded = expand_conversion(*this, code, type, operands[0]);
  } else if (code == Op::select && bit_width(type) == 64) {
    const Ref low = select(operands[0], low_half(operands[1]), low_half(operands[2]));
    expanded = join(low, select(operands[0], high_half(operands[1]), high_half(operands[2])), type);
  }
  return expanded ? expanded : b.op(code, type, operands);
}

Ref Math::across_lanes(Op code, ValueType type, Refs operands, uint32_t imm) {
  const Ref first = operands[0];
  Ref result = first[0];
  switch (code) {
    case Op::vec: return b.op(code, type, operands, imm);
    case Op::extract_dynamic:
      for (unsigned lane = 1; lane < first.lanes(); ++lane)
        result = select(ieq(operands[1], lane), first[lane], result);
      return result;
    case Op::insert_dynamic:
      return each_lane(first.lanes(), [&](unsigned lane) {
        return select(ieq(operands[2], lane), operands[1], first[lane]);
      });
    case Op::any:
    case Op::all:
      for (unsigned lane = 1; lane < first.lanes(); ++lane)
        result = op(code == Op::any ? Op::bor : Op::band, {result, first[lane]});
      return result;
    default: return expand_packing(*this, code, type, first);
  }
}

}  // namespace mezzo::rdna2
