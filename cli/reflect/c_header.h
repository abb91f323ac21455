// `--emit=c`: the SPIR-V module as an array, and its blocks as structs. docs/reflection.md describes it.
#pragma once

#include "cli/driver/compilation.h"

namespace mezzo::cli {

std::string emit_c_header(Compilation& compilation);

}  // namespace mezzo::cli
