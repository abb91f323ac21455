// `--emit=dot`: the control flow of a shader, for Graphviz.
#pragma once

#include <string>

#include "ir/shader.h"

namespace mezzo::cli {

/// A box for each run of instructions in the entry point, with an arrow for each branch.
std::string control_flow_graph(const ir::Shader& shader);

}  // namespace mezzo::cli
