// Widening a narrow value and narrowing it again gives the same value, so lanes can be arranged in between.

#include "backend/spirv/narrow_storage.h"

#include <algorithm>

#include "ir/evaluate.h"
#include "ir/rewriter.h"

namespace mezzo::spirv {
namespace {

using ir::Op;
using ir::Ref;

class WideLanes final : public ir::Rewriter {
 public:
  using Rewriter::Rewriter;

 private:
  /// For an operand of the source.
  Ref widened(Ref operand, Op conversion) {
    const ir::ValueType type = b.shader().type_of(old, operand).with_width(32);
    if (operand.is_constant()) return b.constant(evaluate(conversion, type, {{b.value_of(operand)}}, 0));
    if (!old.is(operand, Op::vec))
      return b.convert(conversion, type.scalar(), mapped(old.ref(operand.id()))).swizzled_like(operand);
    ir::RefList lanes;
    for (unsigned lane = 0; lane < operand.lanes(); ++lane)
      lanes.push_back(widened(old.operands(operand.id())[operand.source_lane(lane)], conversion));
    return b.vec(lanes);
  }

  Ref visit(ir::Id id, const ir::Inst& inst, ir::Refs operands) override {
    if (!narrow_moves.contains(inst.op)) return b.clone(inst, operands);
    const Ref data = old.operands(id).back();
    const ir::ValueType type = b.type_of(operands.back());
    if (!is_narrow(type) || (old.is_whole(data) && !old.is(data, Op::vec))) return b.clone(inst, operands);

    const Ref wide = widened(data, type.is_float() ? Op::f2f : inst.op == Op::zext ? Op::zext : Op::sext);
    const auto convert = [&](ir::ValueType to) {
      return type.is_float() ? b.convert(Op::f2f, to.scalar(), wide)
                             : b.resize(wide, to.width(), inst.op != Op::zext);
    };
    return inst.op == Op::store ? b.clone(inst, {{operands[0], convert(type)}}) : convert(inst.type);
  }
};

}  // namespace

bool keep_to_narrow_storage(ir::Shader& shader) {
  ir::Function& function = shader.entry();
  bool has_narrow_values = false;
  for (const ir::Inst& inst : function.insts) {
    const auto is_narrow_operand = [&](Ref operand) {
      return operand && is_narrow(shader.type_of(function, operand));
    };
    if (!is_narrow(inst.type) && std::ranges::none_of(function.operands(inst), is_narrow_operand)) continue;
    if (!narrow_moves.contains(inst.op) && inst.op != Op::vec) return false;
    has_narrow_values = true;
  }
  if (!has_narrow_values) return false;
  shader.folding = ir::Folding::none;
  ir::rewrite_with<WideLanes>(shader, function);
  return true;
}

}  // namespace mezzo::spirv
