// glslang's preprocessor, with our includes, a bound on macro expansion, and predefined macros made on
// demand.
#pragma once

#include <glslang/MachineIndependent/preprocessor/PpContext.h>

#include "frontend/parse/budget.h"
#include "frontend/parse/context.h"

namespace mezzo::frontend {

class Preprocessor final : glslang::TShader::Includer, public glslang::TPpContext {
 public:
  Preprocessor(Context& context, SourceMap& sources, Includes& includes, Messages& messages);
  ~Preprocessor() override;

  /// Defines those of glslang's predefined macros that `text` could name. Call it before `text` is read.
  void predefine_for(std::string_view text);

  /// The next token after directives and macros, or EndOfInput once the messages have stopped.
  int next(glslang::TPpToken& token);

 private:
  IncludeResult* includeLocal(const char* name, const char*, size_t) override { return include(name, true); }
  IncludeResult* includeSystem(const char* name, const char*, size_t) override {
    return include(name, false);
  }
  void releaseInclude(IncludeResult* result) override;
  IncludeResult* include(const char* name, bool is_quoted);
  void predefine(std::string_view prefix);

  Context& context_;
  SourceMap& sources_;
  Includes& includes_;
  Messages& messages_;
  std::string predefined_;  ///< Lines of the form `#define NAME NUMBER`; empty once all are defined.
  Budget budget_;
  size_t tokens_ = 0;
};

}  // namespace mezzo::frontend
