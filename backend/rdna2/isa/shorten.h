// Picks the shortest of the instructions that do the same thing.
#pragma once

#include "backend/rdna2/isa/instruction.h"

namespace mezzo::rdna2 {

/// Keeps every result, scc included, and the number of instructions; needs a legal instruction and leaves
/// one.
void shorten(Instruction& instruction);

}  // namespace mezzo::rdna2
