// The text form of the IR. What `print` writes, `parse` reads back unchanged.
#pragma once

#include <string>
#include <string_view>

#include "ir/shader.h"

namespace mezzo::ir {

struct PrintOptions {
  bool locations = false;  ///< Ends each line with its source position.
  bool colour = false;
  std::vector<SourceLoc>* line_origins = nullptr;  ///< Receives the source position of each printed line.
  std::vector<size_t>* entry_lines =
      nullptr;  ///< Receives the line, from 0, of each instruction of the entry point.
};

std::string print(const Shader& shader, const PrintOptions& options = {});

/// Where parsed instructions are said to come from: the positions that the text states, or the text itself.
enum class Origins : uint8_t { stated, text };

/// Throws CompileError, located in `text`, when it is malformed or ill-typed.
Shader parse(std::string_view text, Origins origins = Origins::stated);

}  // namespace mezzo::ir
