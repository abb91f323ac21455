// What every part of translation reads: the parsed shader, the options and the precision decisions.
#pragma once

#include <glslang/MachineIndependent/localintermediate.h>

#include "frontend/parse/parse.h"
#include "frontend/precision/table.h"
#include "ir/shader.h"

namespace mezzo::frontend {

struct Context {
  const ParsedShader& parsed;
  const glslang::TIntermediate& tree;
  const Options& options;
  const PrecisionTable& precision;
  Diagnostics& diagnostics;
  ir::Shader& shader;
  /// bits32 also for a source whose precision qualifiers mean nothing.
  MediumpMode mode;

  /// Whether mediump values are told from highp ones at all.
  bool marks() const { return mode != MediumpMode::bits32; }
  /// Whether mediump values of this type get 16-bit types.
  bool narrows(const glslang::TType& type) const {
    return mode == MediumpMode::bits16 && precision.is_worth_narrowing(type);
  }
  bool targets_vulkan() const { return options.target_env != TargetEnv::opengl; }
};

/// Ends the compile with "`what` is not supported".
[[noreturn]] inline void unsupported(SourceLoc loc, std::string_view what) {
  throw CompileError(loc, std::string(what) + " is not supported");
}

}  // namespace mezzo::frontend
