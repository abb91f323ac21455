// A shader compiled to RDNA2, for tests that read the instructions.
#pragma once

#include "cli/driver/emit_isa.h"

namespace mezzo::test {

struct Code {
  rdna2::Compiled compiled;
  std::string text;
  std::string errors;

  size_t count(std::string_view word) const {
    size_t found = 0;
    for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++found;
    return found;
  }
};

inline Code compile(const std::string& name, const std::string& source, const cli::Settings& settings = {}) {
  cli::Compilation compilation(name, source, settings);
  Code code;
  if (compilation.run([&] { code.compiled = cli::compile_to_isa(compilation); }))
    rdna2::print_assembly(code.compiled.assembly, code.text);
  else
    code.errors = compilation.messages();
  return code;
}

}  // namespace mezzo::test
