#include "cli/run/flush_denormals.h"

#include "ir/evaluate.h"

namespace mezzo::cli {
namespace {

ir::Value flushed(ir::Value value) {
  if (value.type.scalar() == ir::Scalar::f16)
    std::ranges::transform(value.bits, value.bits.begin(), flushed_half);
  return value;
}

}  // namespace

void DenormalFlusher::computed(const exec::Step& step, ir::Value& value) {
  // Results are flushed as they arise, so only a constant operand can still be denormal.
  if (std::ranges::any_of(step.operands,
                          [](const ir::Value& operand) { return flushed(operand) != operand; })) {
    std::vector<ir::Value> operands;
    std::ranges::transform(step.operands, std::back_inserter(operands), flushed);
    value = evaluate(step.inst().op, step.inst().type, operands, step.inst().imm);
  }
  value = flushed(value);
}

}  // namespace mezzo::cli
