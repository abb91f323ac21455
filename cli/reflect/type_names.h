// How GLSL spells types.
#pragma once

#include <string>

#include "ir/types.h"

namespace mezzo::cli {

std::string glsl_name(ir::ValueType type, bool is_signed);

/// For any type but an array, a struct or a buffer reference.
std::string glsl_name(const ir::Types& types, ir::TypeId id);

}  // namespace mezzo::cli
