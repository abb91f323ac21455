// SPIR-V as a kind of output.
#pragma once

#include "cli/driver/compilation.h"

namespace mezzo::cli {

std::vector<uint32_t> compile_to_spirv(Compilation& compilation);

/// In the settings' word format.
std::string emit_spirv(Compilation& compilation);
std::string emit_spirv_assembly(Compilation& compilation);

}  // namespace mezzo::cli
