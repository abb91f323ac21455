// Settles the version, profile and dialect of a shader before it is read.
#pragma once

#include "frontend/builtins/environment.h"
#include "frontend/parse/parse.h"

namespace mezzo::frontend {

struct LanguageRules {
  Language language;
  builtins::Environment environment;
  glslang::SpvVersion spirv;
  /// Whether a `#version` directive, should one turn up, is out of place.
  bool version_is_misplaced = false;
};

/// Throws a CompileError when the version is unknown, or lacks the stage or the dialect.
LanguageRules settle_language(std::string_view text, Stage stage, const Options& options);

}  // namespace mezzo::frontend
