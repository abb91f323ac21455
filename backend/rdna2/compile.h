// The gfx1030 back end: from an optimized shader to final instructions and what a loader needs to run them.
#pragma once

#include "backend/rdna2/abi.h"
#include "backend/rdna2/isa/assemble.h"
#include "backend/rdna2/machine/lower.h"
#include "ir/shader.h"

namespace mezzo::rdna2 {

struct Options {
  unsigned wave_size = 64;
  /// 32-bit operations that are marked mediump run in 16 bits wherever that costs no instruction.
  bool narrow_mediump = true;
  /// Mediump float varyings travel as 16-bit floats. Both stages must then declare them mediump.
  bool half_varyings = false;
  /// A bit for each vertex input location that advances once per instance.
  uint32_t instanced_attributes = 0;
  machine::LowerOptions machine;  ///< Register limits, scheduling and dumps.
};

struct Compiled {
  Assembly assembly;  ///< Ready for `encode` and `print_assembly`.
  Metadata metadata;
};

/// Takes a shader that has been through `passes::specialize` and `passes::optimize`, and leaves it in the
/// back end's own form. Throws CompileError for a stage, a feature or a size that gfx1030 code cannot have.
Compiled compile(ir::Shader& shader, const Options& options);

}  // namespace mezzo::rdna2
