// The kinds of output. To add one, write its function in a file of its own and give it a row in emit.cpp.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cli/driver/compilation.h"

namespace mezzo::cli {

struct EmitKind {
  std::string_view name;       ///< For `--emit`.
  std::string_view extension;  ///< With its dot.
  bool is_binary = false;
  /// Call it inside `Compilation::run`.
  std::string (*produce)(Compilation&) = nullptr;
};

std::span<const EmitKind> emit_kinds();

/// Throws a std::invalid_argument for a name that no kind has.
const EmitKind& emit_kind(std::string_view name);

/// The output, or nothing after an error.
std::optional<std::string> emit(const EmitKind& kind, Compilation& compilation);

}  // namespace mezzo::cli
