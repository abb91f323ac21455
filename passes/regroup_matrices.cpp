// `projection * view * model * position` groups to the left in GLSL, so it multiplies whole matrices for each vertex.
// Grouped to the right it is three products of a matrix and a vector, a third of the work. Only the rounding differs.
#include "ir/liveness.h"
#include "ir/rewriter.h"
#include "passes/passes.h"

namespace mezzo::passes {
namespace {

using namespace ir;

// Each vector then costs two products where it cost one, and the matrix product cost four.
constexpr uint32_t max_vectors = 4;

bool is_product(const Function& function, Ref operand) { return function.is(operand, Op::mat_times_vec); }

// A flag for each column of a matrix product that only a few more products need, none of them in a loop of its own.
std::vector<uint8_t> find_avoidable(const Function& function) {
  const std::vector<uint8_t> live = find_live(function);
  std::vector<uint32_t> uses(function.size());
  std::vector<Id> loops{0};
  for (Id id = 0; id < function.size(); ++id) {
    const Inst& inst = function[id];
    if (inst.op == Op::loop) loops.push_back(id);
    if (inst.op == Op::end_loop) loops.pop_back();
    const Refs operands = function.operands(inst);
    for (size_t i = 0; live[id] && i < operands.size(); ++i) {
      if (!is_product(function, operands[i])) continue;
      const bool is_column = inst.op == Op::mat_times_vec && i > 0 && !inst.is(flag::precise) && operands[i].id() >= loops.back();
      uses[operands[i].id()] += is_column ? 1 : max_vectors + 1;
    }
  }
  std::vector<uint8_t> avoidable(function.size());
  for (Id id = 0; id < function.size(); ++id) avoidable[id] = uses[id] > 0 && uses[id] <= max_vectors && !function[id].is(flag::precise);
  return avoidable;
}

class Regrouper final : public Rewriter {
 public:
  Regrouper(Builder& builder, const Function& source, const std::vector<uint8_t>& avoidable) : Rewriter(builder, source), avoidable_(avoidable) {}

 private:
  // Whether the columns are the same rows of one matrix times several vectors, at the precision of `user`.
  bool is_matrix_product(Refs columns, const Inst& user) const {
    return std::ranges::all_of(columns, [&](Ref column) {
      return is_product(old, column) && avoidable_[column.id()] && old[column.id()].flags == user.flags &&
             column == columns[0].with_id(column.id()) &&
             std::ranges::equal(old.operands(column.id()).subspan(1), old.operands(columns[0].id()).subspan(1));
    });
  }

  Ref visit(Id id, const Inst& inst, Refs operands) override {
    if (inst.op != Op::mat_times_vec || avoidable_[id]) return b.clone(inst, operands);
    RefList product{operands[0]};
    RefList columns(old.operands(inst).subspan(1));
    while (is_matrix_product(columns, inst)) {
      for (Ref column : columns) product.push_back(mapped(old.operands(column.id())[0]));
      product = {b.op(Op::mat_times_vec, product)};
      const Ref rows = columns[0];
      columns.clear();
      for (Ref column : old.operands(rows.id()).subspan(1)) columns.push_back(column.swizzled_like(rows));
    }
    for (Ref column : columns) product.push_back(mapped(column));
    return b.clone(inst, product);
  }

  const std::vector<uint8_t>& avoidable_;
};

}  // namespace

void regroup_matrices(Shader& shader) {
  Function& function = shader.entry();
  if (!function.ops.contains(Op::mat_times_vec) || shader.folding != Folding::inexact) return;
  const std::vector<uint8_t> avoidable = find_avoidable(function);
  if (std::ranges::count(avoidable, 1)) rewrite_with<Regrouper>(shader, function, avoidable);
}

}  // namespace mezzo::passes
