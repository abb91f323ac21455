// Rewrites the operations that SPIR-V lacks, or lacks at their width, into ones that it has.
#pragma once

#include "ir/shader.h"

namespace mezzo::spirv {

void legalize(ir::Shader& shader);

}  // namespace mezzo::spirv
