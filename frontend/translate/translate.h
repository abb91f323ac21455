// From a parsed shader to IR, or to an annotated tree.
#pragma once

#include <string>

#include "frontend/parse/parse.h"
#include "frontend/precision/report.h"
#include "ir/shader.h"

namespace mezzo::frontend {

/// The shader as unoptimized IR: calls remain, and variables are loaded and stored. Fills `report` if given.
/// Throws CompileError for a construct that is not supported.
ir::Shader translate(const ParsedShader& parsed, const Options& options, Diagnostics& diagnostics,
                     PrecisionReport* report = nullptr);

/// The text of --emit=ast.
std::string annotated_ast(const ParsedShader& parsed, const Options& options, Diagnostics& diagnostics);

}  // namespace mezzo::frontend
