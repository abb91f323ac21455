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

}  // namespace mezzo::rdna2
