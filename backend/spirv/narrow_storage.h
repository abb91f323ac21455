// Keeps a shader that only stores 8- and 16-bit values from needing the features for arithmetic on them.
#pragma once

#include "ir/shader.h"

namespace mezzo::spirv {

/// The storage capabilities allow these on whole values of narrow types, and nothing else.
inline constexpr ir::OpSet narrow_moves = {ir::Op::load, ir::Op::store, ir::Op::f2f,
                                           ir::Op::sext, ir::Op::zext,  ir::Op::itrunc};

constexpr bool is_narrow(ir::ValueType type) { return type.width() == 8 || type.width() == 16; }

/// Optimization leaves narrow constants, swizzles and joined vectors where the source had them at 32 bits.
/// If the shader does nothing else with narrow types, this moves them back. No pass may fold after it.
/// Returns whether it changed anything.
bool keep_to_narrow_storage(ir::Shader& shader);

}  // namespace mezzo::spirv
