// Regroups vector arithmetic where that saves instructions, as GLSL allows outside `precise`. Each function
// looks at operands that have no other reader and expands them again in a cheaper way; the first expansion is
// left dead.
#include "backend/rdna2/legalize/legalizer.h"

namespace mezzo::rdna2 {

using namespace ir;

/// Absent if there is nothing to gain.
Ref Legalizer::regroup(Id id, Refs operands) {
  const Inst& inst = old[id];
  if (shader_.folding != Folding::inexact || inst.is(flag::precise) || inst.type.scalar() != Scalar::f32)
    return {};
  switch (inst.op) {
    case Op::fadd:
    case Op::fsub: return sum_with_products(inst, operands);
    case Op::fdot: return dot_of_scaled(inst);
    case Op::fmul:
    case Op::fdiv: return product_of_scaled(id, operands);
    default: return {};
  }
}

/// The instruction behind operand `index`, if it has no other reader and is not precise.
const Inst* Legalizer::sole_source(const Inst& reader, unsigned index) const {
  const Ref operand = old.operands(reader)[index];
  if (!operand.is_value() || uses_[operand.id()] != 1 || !operand.is_in_order()) return nullptr;
  return old[operand.id()].is(flag::precise) ? nullptr : &old[operand.id()];
}

/// Operand `index` as a vector times a scalar. The factor is absent if it is no such product.
Legalizer::Scaled Legalizer::as_scaled(const Inst& reader, unsigned index) {
  const Ref whole = old.operands(reader)[index];
  const Inst* source = sole_source(reader, index);
  if (!source || whole.lanes() == 1) return {mapped(whole)};
  const Math::FullPrecision full(m);
  const Refs parts = old.operands(*source);
  if (source->op == Op::fnormalize) {
    const Ref vector = mapped(parts[0]);
    return {vector.slice(0, whole.lanes()), m.frsqrt(m.fdot(vector, vector))};
  }
  if (source->op != Op::fmul && source->op != Op::fdiv) return {mapped(whole)};
  const unsigned side = source->op == Op::fmul && !parts[1].is_splat();
  if (!parts[1 - side].is_splat()) return {mapped(whole)};

  // A run of factors is followed one step at a time, through the record that each step leaves.
  const Scaled& recorded = scaled_[whole.id()];
  if (recorded.factor) return {recorded.vector.slice(0, whole.lanes()), recorded.factor};
  const Ref factor = mapped(parts[1 - side][0]);
  return {mapped(parts[side]).slice(0, whole.lanes()), source->op == Op::fdiv ? m.frcp(factor) : factor};
}

/// `v * s * t` is `v * (s * t)`. The product of the scalars might not fit in 16 bits, where it would gain
/// least.
Ref Legalizer::product_of_scaled(Id id, Refs operands) {
  const Inst& inst = old[id];
  const unsigned side = inst.op == Op::fmul && !old.operands(inst)[1].is_splat();
  if (!old.operands(inst)[1 - side].is_splat() || ((b.flags & flag::mediump) && inst.type.lanes() % 2 == 0))
    return {};
  Scaled scaled = as_scaled(inst, side);
  if (!scaled.factor) return {};
  const Math::FullPrecision full(m);
  scaled.factor = m.op(inst.op, {scaled.factor, operands[1 - side][0]});
  scaled_[id] = scaled;
  return m.fmul(scaled.vector, scaled.factor);
}

/// `dot(v * s, w)` is `dot(v, w) * s`.
Ref Legalizer::dot_of_scaled(const Inst& dot) {
  const Scaled first = as_scaled(dot, 0), second = as_scaled(dot, 1);
  if (!first.factor && !second.factor) return {};
  const Math::FullPrecision full(m);
  Ref result = m.fdot(first.vector, second.vector);
  for (Ref factor : {first.factor, second.factor}) result = factor ? m.fmul(result, factor) : result;
  return result;
}

/// `dot(a, b) + c` and the like start from `c`, which saves the addition.
Ref Legalizer::sum_with_products(const Inst& inst, Refs operands) {
  for (unsigned side = 0; side < 2; ++side) {
    const Inst* products = sole_source(inst, side);
    if (!products || products->flags != inst.flags ||
        (products->op != Op::fdot && products->op != Op::mat_times_vec && products->op != Op::vec_times_mat))
      continue;
    // A dot product that was regrouped ends in a product, which fuses anyway.
    if (products->op == Op::fdot && b.function().is(b.canonical(operands[side]), Op::fmul)) continue;

    const unsigned lanes = inst.type.lanes();
    RefList factors;
    for (Ref factor : old.operands(*products)) {
      const bool is_column = products->op == Op::mat_times_vec && !factors.empty();
      if (products->op == Op::vec_times_mat && factors.size() > lanes) break;
      factors.push_back(is_column ? mapped(factor).slice(0, lanes) : mapped(factor));
    }
    Ref addend = operands[1 - side];
    if (inst.op == Op::fsub) {
      Ref& subtracted = side == 0 ? addend : factors[0];
      subtracted = m.fneg(subtracted);
    }
    return expand_geometry(m, products->op, factors, 0, addend);
  }
  return {};
}

}  // namespace mezzo::rdna2
