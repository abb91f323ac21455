// glslang's parse context, with its messages, pragmas and directives turned to our use.
#pragma once

#include <glslang/MachineIndependent/ParseHelper.h>

#include "frontend/builtins/lazy_table.h"
#include "frontend/parse/includes.h"
#include "frontend/parse/language.h"
#include "frontend/parse/messages.h"

namespace mezzo::frontend {

class Context final : public glslang::TParseContext {
 public:
  Context(builtins::LazyTable& table, glslang::TIntermediate& tree, const LanguageRules& rules,
          TInfoSink& log, Messages& messages, Includes& includes);

  /// Moves what glslang has written to its log into the messages.
  void drain_log(SourceLoc fallback);

  glslang::TSourceLoc last_token{};
  SourceLoc last_include;
  std::optional<Stage> pragma_stage;
  /// The stage being read, if `#pragma shader_stage` may overrule it. Reading stops when it does.
  std::optional<Stage> assumed_stage;

 private:
  void outputMessage(const glslang::TSourceLoc& loc, const char* reason, const char* token,
                     const char* format, glslang::TPrefixType prefix, va_list arguments) override;
  void handlePragma(const glslang::TSourceLoc& loc, const glslang::TVector<glslang::TString>& words) override;
  void handle_stage_pragma(const glslang::TSourceLoc& loc, const glslang::TVector<glslang::TString>& words);
  void reservedPpErrorCheck(const glslang::TSourceLoc& loc, const char* name, const char* directive) override;
  void growGlobalUniformBlock(const glslang::TSourceLoc& loc, glslang::TType& type,
                              const glslang::TString& name, glslang::TTypeList* members) override;
  void notifyLineDirective(int line, int number, bool has_source, int source, const char* name) override;
  void ppRequireExtensions(const glslang::TSourceLoc& loc, int count, const char* const extensions[],
                           const char* feature) override;
  glslang::TExtensionBehavior getExtensionBehavior(const char* extension) override;
  void updateExtensionBehavior(int line, const char* extension, const char* behavior) override;
  using TParseContext::updateExtensionBehavior;

  builtins::LazyTable& table_;
  Messages& messages_;
  Includes& includes_;
};

}  // namespace mezzo::frontend
