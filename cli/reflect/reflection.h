// `--emit=reflect`: a shader's interface as JSON. docs/reflection.md describes it.
#pragma once

#include "cli/driver/compilation.h"

namespace mezzo::cli {

std::string emit_reflection(Compilation& compilation);

}  // namespace mezzo::cli
