// The SPIR-V back end: optimizes a shader and writes it as a module.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "ir/diagnostics.h"
#include "ir/shader.h"

namespace mezzo::spirv {

struct Options {
  TargetEnv env = TargetEnv::vulkan1_0;
  uint32_t version = 0x10000;  ///< As in a module's header: 0x10300 is SPIR-V 1.3.
  OptLevel level = OptLevel::speed;
  /// When set, the module keeps names, source text and lines. Without it, only level `none` keeps names.
  const SourceMap* debug_sources = nullptr;
  uint32_t source_version = 450;  ///< The number on the `#version` line.
  bool source_is_es = false;
  Diagnostics* warnings = nullptr;  ///< Receives those that need data flow, if set.
  bool nan_clamp = false;           ///< `min`, `max` and `clamp` prefer the operand that is not NaN.
  std::string_view entry_point = "main";
};

/// Takes a shader as the front end leaves it, and leaves it optimized. Throws CompileError.
std::vector<uint32_t> compile(ir::Shader& shader, const Options& options);

}  // namespace mezzo::spirv
