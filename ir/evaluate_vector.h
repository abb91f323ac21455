// The part of the evaluator whose operations mix lanes: geometry, matrices and packing.
#pragma once

#include "ir/ops.h"

namespace mezzo::ir {

Value evaluate_across_lanes(Op op, ValueType type, std::span<const Value> operands, uint32_t imm);

}  // namespace mezzo::ir
