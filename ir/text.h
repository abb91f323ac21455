// The text form of the IR. What `print` writes, `parse` reads back unchanged.
#pragma once

#include <string>
#include <string_view>

#include "ir/shader.h"

namespace mezzo::ir {

struct PrintOptions {
  bool locations = false;  ///< Ends each line with its source position.
  bool colour = false;
  const SourceMap* interleave = nullptr;  ///< Shows each source line, as a comment, above what came from it.
  std::vector<SourceLoc>* line_origins = nullptr;  ///< Receives the source position of each printed line.
};

std::string print(const Shader& shader, const PrintOptions& options = {});

/// Throws CompileError, located in `text`, when it is malformed or ill-typed.
Shader parse(std::string_view text);

}  // namespace mezzo::ir
