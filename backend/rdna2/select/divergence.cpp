#include "backend/rdna2/select/divergence.h"

#include "backend/rdna2/legalize/target_ops.h"
#include "passes/divergence.h"

namespace mezzo::rdna2 {
namespace {

passes::Variation variation_of(const ir::Shader&, const ir::Function&, const ir::Inst& inst) {
  using enum passes::Variation;
  switch (target_op(inst)) {
    case TargetOp::argument: return is_vector_argument(details<ArgumentOp>(inst).kind) ? divergent : uniform;
    case TargetOp::load: return details<MemoryOp>(inst).space == Space::scratch ? divergent : like_operands;
    case TargetOp::image: return inst.op == ir::Op::target_write ? divergent : like_operands;
    case TargetOp::scan: return details<ScanOp>(inst).kind == ScanOp::total ? uniform : divergent;
    case TargetOp::ballot:
    case TargetOp::read_first_lane:
    case TargetOp::read_lane: return uniform;
    case TargetOp::atomic:
    case TargetOp::interpolate:
    case TargetOp::quad_permute:
    case TargetOp::quad_difference:
    case TargetOp::lanes_below:
    case TargetOp::shuffle: return divergent;
    default: return inst.op == ir::Op::is_helper ? divergent : like_operands;
  }
}

}  // namespace

Divergence::Divergence(const ir::Shader& shader)
    : divergent_(passes::find_divergent(shader, shader.entry(), variation_of)) {}

std::vector<uint8_t> find_scalar_work(const ir::Function& function, const Divergence& divergence) {
  using ir::Op;
  std::vector<uint8_t> work(function.size());
  for (ir::Id id = function.size(); id-- > 0;) {
    const ir::Inst& inst = function[id];
    const bool compares = inst.op >= Op::ieq && inst.op <= Op::ule;
    const bool is_on_words =
        compares || (inst.type == ir::Scalar::i32 &&
                     (inst.op == Op::select || (inst.op >= Op::ineg && inst.op < Op::ieq)));
    work[id] = is_on_words && !divergence.of(id) ? std::min(work[id] + 1, 100) : 0;
    if (work[id] == 0) continue;
    for (ir::Ref operand : function.operands(inst))
      if (operand.is_value()) work[operand.id()] = uint8_t(std::min(work[operand.id()] + work[id], 100));
  }
  return work;
}

}  // namespace mezzo::rdna2
