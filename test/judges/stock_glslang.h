// The SPIR-V that glslang's own generator makes of a shader, without optimization.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ir/stage.h"

namespace mezzo::test {

struct StockModule {
  std::vector<uint32_t> words;  ///< Empty when glslang rejects the shader.
  std::string log;
};

/// As `glslangValidator -V -R --amb --aml`, or `-G --amb --aml` for OpenGL. Includes are found beside `path`.
StockModule compile_with_glslang(const std::string& source, Stage stage, TargetEnv env = TargetEnv::vulkan1_0,
                                 const std::string& path = "");

}  // namespace mezzo::test
