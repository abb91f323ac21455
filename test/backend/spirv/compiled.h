// Compiles GLSL to SPIR-V in this process.
#pragma once

#include <string>

#include "cli/driver/emit_spirv.h"
#include "test/judges/module_view.h"

namespace mezzo::test {

struct Compiled {
  /// `flags` are those of the command line; the stage comes from the extension of `path`.
  Compiled(const std::string& path, const std::string& text, const std::string& flags = "");

  /// How many instructions of the function have this opcode.
  size_t count(spv::Op opcode) const;
  std::string text() const;

  TargetEnv env;
  cli::SpirvProgram program;  ///< Its words are empty after an error.
  std::string messages;
  bool error_is_located = false;
};

}  // namespace mezzo::test
