// glslang's constants as those of the IR.
#pragma once

#include "frontend/ast/tree.h"
#include "ir/shader.h"

namespace mezzo::frontend {

/// The next lanes of a glslang constant, from component `next` on, as a constant of `type`.
ir::Ref take_constant(ir::Shader& shader, const glslang::TConstUnionArray& values, int& next,
                      ir::ValueType type);

/// A whole constant, leaf by leaf, as Variable::initializer holds it.
std::vector<ir::Ref> constant_leaves(ir::Shader& shader, ir::TypeId type,
                                     const glslang::TConstUnionArray& values);

}  // namespace mezzo::frontend
