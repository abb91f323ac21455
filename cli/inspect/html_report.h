// `--emit=html`: one self-contained page with GLSL, IR and ISA side by side.
#pragma once

#include <string>

#include "cli/driver/compilation.h"

namespace mezzo::cli {

/// Call it inside `Compilation::run`. A shader that has no ISA gets a page that says why.
std::string html_report(Compilation& compilation);

}  // namespace mezzo::cli
