// Checks the invariants of docs/ir.md: structure, scoping and types.
#pragma once

#include <optional>
#include <string>

#include "ir/shader.h"

namespace mezzo::ir {

struct Violation {
  uint32_t function = unset;  ///< `unset` for Shader::spec_code and for declarations.
  Id inst = unset;
  std::string message;
};

/// The first broken invariant, if any. It is safe on any shader, however malformed.
std::optional<Violation> validate(const Shader& shader);

}  // namespace mezzo::ir
