// Compares our parse with glslang's own `TShader::parse` and `TProgram::link`.
#pragma once

#include <string>

#include "frontend/parse/parse.h"

namespace mezzo::test {

struct Parsed {
  bool accepted = false;
  std::string tree;      ///< glslang's dump.
  std::string messages;  ///< Ours come as `file:line:column: text` lines.
};

Parsed parse_with_mezzo(const std::string& path, const std::string& text,
                        const frontend::Options& options = {});

/// Parses under the rules that mezzo would settle on. With `dump_builtins`, `tree` holds the built-ins.
Parsed parse_with_stock(const std::string& path, const std::string& text,
                        const frontend::Options& options = {}, bool dump_builtins = false);

}  // namespace mezzo::test
