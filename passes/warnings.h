// Warnings that need data flow. Each names a place once, however often inlining or unrolling has copied it.
#pragma once

#include "ir/diagnostics.h"
#include "ir/shader.h"

namespace mezzo::passes {

/// `uninitialized`: a variable is read before it is written on some path, and the value matters.
/// Expects calls to be inlined and variables not yet promoted.
void warn_of_uninitialized_reads(const ir::Shader& shader, Diagnostics& diagnostics);

/// `unwritten-output`. Expects calls to be inlined.
void warn_of_unwritten_outputs(const ir::Shader& shader, Diagnostics& diagnostics);

/// `divergent-derivative`: a derivative, or a sample with an implicit level, where neighbouring pixels may
/// not run. Expects promoted variables and no dead code.
void warn_of_divergent_derivatives(const ir::Shader& shader, Diagnostics& diagnostics);

}  // namespace mezzo::passes
