// The inputs file of `mezzo run`: a JSON object of values by their GLSL names (docs/run.md).
#pragma once

#include "cli/run/json_tree.h"
#include "ir/exec/interface.h"

namespace mezzo::cli {

/// Writes the values of `inputs` into `job`.
/// File names are relative to `folder`, which is empty or ends in a slash. Throws CompileError.
void read_inputs(const Json& inputs, const std::string& folder, const exec::Interface& interface,
                 exec::Job& job);

/// Makes a varying leaf take these values at the top left, top right and bottom left corners of the viewport.
void set_viewport_corners(const exec::Interface& interface, exec::Job& job, const exec::Place& leaf,
                          std::array<ir::Value, 3> corners);

}  // namespace mezzo::cli
