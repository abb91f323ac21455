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

/// What the shader needs locations and bindings for. `assign_numbers` on those of all the stages of a program
/// gives Options::program.
InterfacePlan declared_interface(const ParsedShader& parsed, const Options& options);

/// The text of --emit=ast.
std::string annotated_ast(const ParsedShader& parsed, const Options& options, Diagnostics& diagnostics);

}  // namespace mezzo::frontend
