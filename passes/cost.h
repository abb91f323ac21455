// A rough price for each instruction, for decisions that trade code size against branches.
#pragma once

#include "ir/function.h"

namespace mezzo::passes {

/// About how many scalar machine instructions it becomes.
unsigned machine_cost(const ir::Function& function, const ir::Inst& inst);

/// Whether it passes lanes on unchanged, without computing with them.
constexpr bool only_moves(ir::Op op) {
  return op == ir::Op::vec || op == ir::Op::select || op == ir::Op::phi;
}

/// Whether it may run where the source would not: it has no effect, and no operand can make it fault.
bool can_speculate(const ir::Function& function, const ir::Inst& inst);

}  // namespace mezzo::passes
