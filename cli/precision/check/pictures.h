// A fragment shader's first colour output at 32 bits, at 16 bits, and their difference, side by side.
#pragma once

#include "cli/precision/check/trial.h"
#include "cli/run/picture.h"

namespace mezzo::cli {

/// In the difference, grey grows up to the tolerance, red is past it, and magenta is NaN or infinite.
Picture draw_comparison(const Trial& trial, const ir::Shader& lowered, const exec::Job& viewport);

}  // namespace mezzo::cli
