// Turns (A * B) * v into A * (B * v), and v * (A * B) into (v * A) * B: two products with a vector in place
// of one for each column and one more. The rounding differs, so precise values stay as written; so do mediump
// ones, whose new intermediate could overflow.
//
// It does not ask whether A * B is needed anyway. Two shaders that transform a position by the same
// expression should get the same result, whatever else they compute.
#include <algorithm>
#include <utility>

#include "ir/liveness.h"
#include "ir/rewriter.h"
#include "passes/passes.h"

namespace mezzo::passes {
namespace {

using namespace ir;

// A matrix that is squared again and again would double the work each time.
constexpr unsigned most_factors = 8;

bool may_reorder(const Inst& inst) { return !inst.is(flag::precise | flag::mediump); }

/// Whether `columns` are the same lanes of products that share their left matrix, all defined from `first`
/// on.
bool is_product(const Function& function, Refs columns, Id first) {
  return std::ranges::all_of(columns, [&](Ref column) {
    return function.is(column, Op::mat_times_vec) && column.id() >= first &&
           may_reorder(function[column.id()]) && column == columns[0].with_id(column.id()) &&
           std::ranges::equal(function.operands(column.id()).subspan(1),
                              function.operands(columns[0].id()).subspan(1));
  });
}

bool is_candidate(const Function& function, const Inst& inst) {
  return (inst.op == Op::mat_times_vec || inst.op == Op::vec_times_mat) && may_reorder(inst) &&
         is_product(function, function.operands(inst).subspan(1), 0);
}

class Reorderer final : public Rewriter {
 public:
  Reorderer(Builder& builder, const Function& source)
      : Rewriter(builder, source), uses_(count_uses(source)) {}

 private:
  // A product made before a loop is paid for once, however often the loop uses it.
  void visit_loop(Id marker) override {
    const Id outer = std::exchange(innermost_loop_, marker);
    Rewriter::visit_loop(marker);
    innermost_loop_ = outer;
  }

  Ref visit(Id id, const Inst& inst, Refs operands) override {
    if (!is_candidate(old, inst)) return b.clone(inst, operands);
    const Refs columns = old.operands(id).subspan(1);
    if (uses_[columns[0].id()] >= columns.size()) return b.clone(inst, operands);
    factors_ = 1;
    return multiply(inst.op, operands[0], columns);
  }

  /// `vector` is a new value, and `columns` are old ones.
  Ref multiply(Op op, Ref vector, Refs columns) {
    if (factors_ == most_factors || !is_product(old, columns, innermost_loop_)) {
      RefList operands{vector};
      for (Ref column : columns) operands.push_back(mapped(column));
      const unsigned lanes = op == Op::mat_times_vec ? columns[0].lanes() : unsigned(columns.size());
      return b.op(op, b.type_of(vector).with_lanes(lanes), operands);
    }
    ++factors_;
    RefList left, right;
    for (Ref column : old.operands(columns[0].id()).subspan(1)) left.push_back(column);
    for (Ref column : columns) right.push_back(old.operands(column.id())[0]);
    if (op == Op::mat_times_vec)
      return multiply(op, multiply(op, vector, right), left).swizzled_like(columns[0]);
    for (Ref& column : left) column = column.swizzled_like(columns[0]);
    return multiply(op, multiply(op, vector, left), right);
  }

  const std::vector<uint32_t> uses_;
  Id innermost_loop_ = 0;
  unsigned factors_ = 0;
};

}  // namespace

bool reorder_products(Shader& shader, const PipelineOptions&) {
  Function& function = shader.entry();
  if (shader.folding != Folding::inexact || !function.ops.contains(Op::mat_times_vec) ||
      std::ranges::none_of(function.insts, [&](const Inst& inst) { return is_candidate(function, inst); }))
    return false;
  rewrite_with<Reorderer>(shader, function);
  return true;
}

}  // namespace mezzo::passes
