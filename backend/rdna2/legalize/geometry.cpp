// Vector and matrix built-ins as products and sums, which instruction selection fuses. Squared lengths and
// determinants overflow 16 bits long before their users do, so they are never mediump.
#include <algorithm>

#include "backend/rdna2/legalize/math.h"

namespace mezzo::rdna2 {

using namespace ir;

namespace {

/// Starts from a term that is no product, where there is one, so that every product fuses with an addition.
Ref sum(Math& m, RefList terms, Ref addend) {
  const auto is_plain = [&](Ref term) { return !m.b.function().is(m.b.canonical(term[0]), Op::fmul); };
  Ref* const plain = m.is_precise() ? terms.end() : std::ranges::find_if(terms, is_plain);
  if (plain != terms.end()) std::rotate(terms.begin(), plain, plain + 1);
  Ref total = addend;
  for (Ref term : terms) total = total ? m.fadd(total, term) : term;
  return total;
}

bool is_negation(Math& m, Ref vector) {
  for (unsigned lane = 0; lane < vector.lanes(); ++lane)
    if (!m.b.function().is(m.b.canonical(vector[lane]), Op::fneg)) return false;
  return true;
}

/// A sign is moved to the result, so that `reflect(-l, n)` shares its product with `dot(n, l)`.
Ref dot(Math& m, Ref a, Ref b, Ref addend = {}) {
  if (!addend && !m.is_precise() && is_negation(m, a) != is_negation(m, b) &&
      m.b.shader().folding == Folding::inexact)
    return m.fneg(is_negation(m, a) ? dot(m, m.fneg(a), b) : dot(m, a, m.fneg(b)));
  RefList products;
  for (unsigned lane = 0; lane < a.lanes(); ++lane) products.push_back(m.fmul(a[lane], b[lane]));
  return sum(m, products, addend);
}

Ref length(Math& m, Ref a) {
  const Math::FullPrecision full(m);
  return a.lanes() == 1 ? m.fabs(a) : m.fsqrt(dot(m, a, a));
}

Ref refract(Math& m, Ref incident, Ref normal, Ref eta) {
  const Math::FullPrecision full(m);
  const Ref cosine = dot(m, normal, incident);
  const Ref sine_squared = m.fsub(1.0, m.fmul(cosine, cosine));
  const Ref k = m.fsub(1.0, m.fmul(m.fmul(eta, eta), sine_squared));
  const Ref root = m.fsqrt(k);
  const Ref along_normal = m.fmul(normal, m.fadd(m.fmul(eta, cosine), root));
  const Ref refracted = m.fsub(m.fmul(incident, eta), along_normal);
  return m.select(m.flt(k, 0.0), 0.0, refracted);
}

/// The determinant of what is left without the columns and rows in the masks. Value numbering shares the
/// small minors among the large ones.
Ref minor_of(Math& m, Refs columns, unsigned skipped_columns, unsigned skipped_rows) {
  const auto column = unsigned(std::countr_one(skipped_columns));
  const bool is_last = unsigned(std::popcount(skipped_columns)) + 1 == columns.size();
  Ref total;
  bool subtracts = false;
  for (unsigned row = 0; row < columns.size(); ++row) {
    if (skipped_rows >> row & 1) continue;
    if (is_last) return columns[column][row];
    const Ref rest = minor_of(m, columns, skipped_columns | 1 << column, skipped_rows | 1 << row);
    const Ref term = m.fmul(columns[column][row], rest);
    total = !total ? term : subtracts ? m.fsub(total, term) : m.fadd(total, term);
    subtracts = !subtracts;
  }
  return total;
}

Ref inverse_column(Math& m, Refs columns, unsigned column) {
  const Math::FullPrecision full(m);
  const Ref scale = m.frcp(minor_of(m, columns, 0, 0));
  return m.each_lane(unsigned(columns.size()), [&](unsigned row) {
    const Ref minor = minor_of(m, columns, 1 << row, 1 << column);
    return m.fmul(minor, (row + column) % 2 ? m.fneg(scale) : scale);
  });
}

}  // namespace

Ref expand_geometry(Math& m, Op op, Refs operands, uint32_t imm, Ref addend) {
  const Ref a = operands[0], b = optional_operand(operands, 1);
  switch (op) {
    case Op::fdot: return dot(m, a, b, addend);
    case Op::flength: return length(m, a);
    case Op::fdistance: return length(m, m.fsub(a, b));
    case Op::fnormalize: {
      const Math::FullPrecision full(m);
      return m.fmul(a, m.frsqrt(dot(m, a, a)));
    }
    case Op::fcross: {
      const Ref forward = m.fmul(a.swizzle("yzx"), b.swizzle("zxy"));
      return m.fsub(forward, m.fmul(a.swizzle("zxy"), b.swizzle("yzx")));
    }
    case Op::freflect: return m.fsub(a, m.fmul(b, m.fmul(dot(m, a, b), 2.0)));
    case Op::frefract: return refract(m, a, b, operands[2]);
    case Op::ffaceforward: {
      const Ref faces = m.flt(m.fdot(operands[2], b), 0.0);
      return m.select(faces, a, m.fneg(a));
    }
    case Op::mat_times_vec: {
      RefList products;
      for (unsigned column = 0; column < a.lanes(); ++column)
        products.push_back(m.fmul(operands[1 + column], a[column]));
      return sum(m, products, addend);
    }
    case Op::vec_times_mat:
      return m.each_lane(unsigned(operands.size() - 1), [&](unsigned column) {
        return dot(m, a, operands[1 + column], addend ? addend[column] : Ref());
      });
    case Op::determinant: {
      const Math::FullPrecision full(m);
      return minor_of(m, operands, 0, 0);
    }
    default: assert(op == Op::inverse_column); return inverse_column(m, operands, imm);
  }
}

}  // namespace mezzo::rdna2
