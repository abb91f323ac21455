// SPIR-V as a kind of output.
#pragma once

#include "cli/driver/compilation.h"

namespace mezzo::cli {

struct SpirvProgram {
  ir::Shader shader;  ///< Optimized.
  std::vector<uint32_t> words;
};

SpirvProgram spirv_program(Compilation& compilation);
inline std::vector<uint32_t> compile_to_spirv(Compilation& compilation) {
  return spirv_program(compilation).words;
}

/// Hexadecimal words with commas, four to a line.
std::string word_list(const std::vector<uint32_t>& words);
/// One line that names the device features that the program needs.
std::string feature_summary(const SpirvProgram& program);

/// In the settings' word format.
std::string emit_spirv(Compilation& compilation);
std::string emit_spirv_assembly(Compilation& compilation);

}  // namespace mezzo::cli
