// The parts of glslang that read one shader, put together as `TShader::parse` would, but for the built-ins.
#pragma once

#include <functional>

#include "frontend/parse/preprocessor.h"

namespace mezzo::frontend {

class Reading {
 public:
  /// `result` holds the current pool, and the tree to be filled.
  Reading(ParsedShader& result, SourceMap& sources, const Options& options, const LanguageRules& rules,
          Messages& messages);

  /// The command line's macros, the main file and `ending`, as the preprocessor's input.
  glslang::TInputScanner& open_input(std::string_view ending);

  ParsedShader& shader;
  Messages& messages;
  SourceMap& sources;
  const Options& options;
  const bool version_is_misplaced;

 private:
  std::optional<TBuiltInResource> resources_;
  TInfoSink log_;
  Includes includes_;
  std::string macros_;
  std::array<const char*, 3> texts_{};
  std::array<size_t, 3> lengths_{};
  std::optional<glslang::TInputScanner> input_;

 public:
  builtins::LazyTable table;
  Context context;
  Preprocessor preprocessor;
};

/// Calls `read` on a Reading of `sources.files[0]`, and again for another stage if `#pragma shader_stage`
/// asks for one. Returns null after an error.
std::unique_ptr<ParsedShader> read_shader(SourceMap& sources, const Options& options,
                                          Diagnostics& diagnostics, bool needs_stage,
                                          const std::function<void(Reading&)>& read);

}  // namespace mezzo::frontend
