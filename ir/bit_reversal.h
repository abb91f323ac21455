// Recognizes a reversal of bits that is spelled with masks and shifts, as shaders written for GLSL versions
// without `bitfieldReverse` do.
#pragma once

#include "ir/shader.h"

namespace mezzo::ir {

/// The 32-bit scalar whose reversal is `first | second`; absent if there is none.
Ref reversed_by(const Shader& shader, const Function& function, Ref first, Ref second);

}  // namespace mezzo::ir
