// The value of each pure operation, for the constant folder and the interpreter alike.
#pragma once

#include <optional>

#include "ir/ops.h"

namespace mezzo::ir {

/// Whether `evaluate` knows the opcode: a pure one whose result follows from its operands' values alone.
bool can_evaluate(Op op);

/// The result, of type `type`. Every input is defined. Basic float operations are correctly rounded to the
/// result's width; built-in functions are computed with wider intermediates and rounded once.
Value evaluate(Op op, ValueType type, std::span<const Value> operands, uint32_t imm = 0);

}  // namespace mezzo::ir
