// Rewrites the shared IR into the subset that instruction selection takes: scalar arithmetic that gfx1030
// has, scalar phis of 32 bits or fewer, and the operations of target_ops.h in place of variables and
// textures.
#pragma once

#include <vector>

#include "backend/rdna2/compile.h"

namespace mezzo::rdna2 {

/// Replaces dynamic indices by selects where the variable has no address: in inputs and outputs, and in
/// arrays that are small enough to stay in registers. Returns whether it found any.
bool expand_indices(ir::Shader& shader);

/// Fills in the metadata that follows from the declarations, and returns the constants to put after the code.
std::vector<uint32_t> legalize(ir::Shader& shader, const Options& options, Metadata& metadata);

}  // namespace mezzo::rdna2
