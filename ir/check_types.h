// The validator's check of one instruction's types.
#pragma once

#include <string>

#include "ir/shader.h"

namespace mezzo::ir {

/// What is wrong with the types or immediates of `inst`, or nothing. Its operands must exist.
std::string check_types(const Shader& shader, const Function& function, const Inst& inst);

}  // namespace mezzo::ir
