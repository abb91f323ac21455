// Takes GLSL text through the front end alone.
#pragma once

#include <string>
#include <vector>

#include "frontend/translate/translate.h"

namespace mezzo::test {

/// At -O0, where all that may be lowered is.
frontend::Options with_mediump(MediumpMode mode);

struct Translated {
  /// `name` gives the stage. An error of either step is in `error`, and invalid IR fails the test.
  Translated(const std::string& name, const std::string& source,
             const frontend::Options& options = with_mediump(MediumpMode::bits16));

  ir::Shader shader;
  frontend::PrecisionReport report;
  Diagnostics diagnostics;
  bool parsed = false;
  std::string error;
  SourceLoc error_loc;

  /// A variable by its name, or by that of its block; the test fails if there is none.
  const ir::Variable& variable(std::string_view name) const;
  const ir::Member& member(std::string_view block, std::string_view name) const;
  /// How many instructions compute in 16 bits, conversions and moves aside.
  int narrow_arithmetic() const;
  int count(ir::Op op) const;
  /// Runs one invocation with `words` in the buffer at binding 0, and returns that buffer.
  std::vector<uint32_t> run(std::vector<uint32_t> words) const;
};

}  // namespace mezzo::test
