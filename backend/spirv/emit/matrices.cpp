// Matrix operations. The IR works a column at a time; where neighbouring instructions do the same to each
// column, one SPIR-V instruction makes the whole matrix, and each of them takes its column from it.

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "backend/spirv/emit/emitter.h"

namespace mezzo::spirv {

using ir::Op;
using ir::Ref;

namespace {

/// Results that differ in these flags need different decorations.
uint32_t variant_of(const ir::Inst& inst) { return inst.flags & (ir::flag::mediump | ir::flag::precise); }

}  // namespace

ir::Id Emitter::next_loud(ir::Id id) const {
  do ++id;
  while (is_silent(id));
  return id;
}

Id Emitter::shared_matrix(ir::Id id, spv::Op opcode, unsigned columns, WordSpan operands) {
  const ir::Inst& inst = function_[id];
  const Id type = declarations_.matrix_type(inst.type, columns);
  if (const Id known = code_.find(opcode, type, operands, variant_of(inst))) return known;
  return describe(id, code_.reuse(opcode, type, operands, variant_of(inst)), true);
}

void Emitter::multiply_matrix(ir::Id id) {
  const ir::Inst& inst = function_[id];
  if (values_[id].id || (inst.op == Op::mat_times_vec && multiply_matrices(id))) return;
  const ir::Refs operands = function_.operands(inst), columns = operands.subspan(1);
  const ir::RefList rows = values_.transposed(columns);
  const Id matrix = values_.matrix(rows.empty() ? columns : rows), vector = values_.get(operands[0]);
  if ((inst.op == Op::mat_times_vec) == rows.empty())
    define(id, spv::OpMatrixTimesVector, WordList{matrix, vector});
  else
    define(id, spv::OpVectorTimesMatrix, WordList{vector, matrix});
}

// Defines the run of products with one left matrix that starts at `id`, if that is shorter as one product.
bool Emitter::multiply_matrices(ir::Id id) {
  const ir::Inst& first = function_[id];
  const ir::Refs left = function_.operands(first).subspan(1);
  SmallVector<ir::Id, 4> products;
  ir::RefList right;
  for (ir::Id next = id; products.size() < 4; next = next_loud(next)) {
    const ir::Refs operands = function_.operands(next);
    if (function_[next].op != first.op || variant_of(function_[next]) != variant_of(first) ||
        !std::ranges::equal(operands.subspan(1), left) || !values_.is_defined(operands[0]))
      break;
    products.push_back(next);
    right.push_back(operands[0]);
  }
  if (products.size() < 2) return false;

  // Columns of one matrix are multiplied all at once, even if some of its others are not wanted.
  const Place* column = values_.as_column(right[0]);
  const auto is_sibling = [&](Ref other) {
    return values_.as_column(other) && values_.as_column(other)->id == column->id;
  };
  const bool are_siblings = column && std::ranges::all_of(right, is_sibling);
  if (!are_siblings && !usage_[id].is_column) return false;
  const unsigned count = are_siblings ? column->columns : unsigned(right.size());
  const Id factors[] = {values_.matrix(left), are_siblings ? column->id : values_.matrix(right)};
  const Id product = shared_matrix(id, spv::OpMatrixTimesMatrix, count, factors);
  for (unsigned index = 0; index < products.size(); ++index)
    values_.define_column(products[index], product, count,
                          are_siblings ? values_.as_column(right[index])->path[0] : index);
  return true;
}

bool Emitter::scale_matrix(ir::Id id, Ref scaled, Ref factor) {
  const Place* column = values_.as_column(scaled);
  if (!column || !factor.is_splat()) return false;
  const auto scales_sibling = [&](ir::Id other) {
    if (function_[other].op != Op::fmul) return false;
    const ir::Refs operands = function_.operands(other);
    const Place* sibling = values_.as_column(operands[operands[0] == factor]);
    return sibling && sibling->id == column->id && operands[operands[0] != factor] == factor;
  };
  const Id operands[] = {column->id, values_.get(factor[0])};
  const Id type = declarations_.matrix_type(function_[id].type, column->columns);
  if (!code_.find(spv::OpMatrixTimesScalar, type, operands, variant_of(function_[id])) &&
      !scales_sibling(next_loud(id)))
    return false;
  values_.define_column(id, shared_matrix(id, spv::OpMatrixTimesScalar, column->columns, operands),
                        column->columns, column->path[0]);
  return true;
}

void Emitter::invert_matrix(ir::Id id) {
  const ir::Inst& inst = function_[id];
  const Id matrix = values_.matrix(function_.operands(inst));
  if (inst.op == Op::determinant)
    return define(id, spv::OpExtInst, code_.glsl_call(GLSLstd450Determinant, {&matrix, 1}));
  const Id inverse = shared_matrix(id, spv::OpExtInst, inst.operand_count,
                                   code_.glsl_call(GLSLstd450MatrixInverse, {&matrix, 1}));
  values_.define_column(id, inverse, inst.operand_count, inst.imm);
}

}  // namespace mezzo::spirv
