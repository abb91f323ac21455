#include "frontend/parse/context.h"

#include <cstdarg>
#include <cstdio>

#include "frontend/parse/source_text.h"
#include "frontend/stage_names.h"

namespace mezzo::frontend {

using namespace glslang;

Context::Context(builtins::LazyTable& table, TIntermediate& tree, const LanguageRules& rules, TInfoSink& log,
                 Messages& messages, Includes& includes)
    : TParseContext(table, tree, /*parsingBuiltins=*/false, rules.environment.version,
                    rules.environment.profile(), rules.spirv, rules.environment.stage, log,
                    /*forwardCompatible=*/false, EShMsgCascadingErrors),
      table_(table),
      messages_(messages),
      includes_(includes) {
  // It would say of every desktop shader with a precision qualifier that the other types stay highp.
  precisionManager.defaultWarningGiven();
}

void Context::drain_log(SourceLoc fallback) {
  messages_.add_log(infoSink.info.c_str(), fallback);
  infoSink.info.erase();
}

void Context::outputMessage(const TSourceLoc& loc, const char* reason, const char* token, const char* format,
                            TPrefixType prefix, va_list arguments) {
  drain_log(locate(last_token));
  char detail[MaxTokenLength + 200];
  std::vsnprintf(detail, sizeof detail, format, arguments);
  // GLSL ES has no initializers for uniforms, which glslang forgets when it gathers loose ones.
  const bool is_es_initializer =
      isEsProfile() && std::string_view(reason) == "Ignoring initializer for uniform";
  if (is_es_initializer) reason = "a uniform cannot have an initializer in GLSL ES";
  const bool is_error = prefix == EPrefixError || is_es_initializer;
  numErrors += is_error;
  // A syntax error comes with the scanner's position, past the token at fault. Some nodes have no position.
  const bool is_syntax_error = !*reason && !*token;
  SourceLoc where = locate(is_syntax_error || loc.line <= 0 ? last_token : loc);
  if (!where.known()) where = {1, 1, 0};
  messages_.add(is_error ? Severity::error : Severity::warning, where, token, reason, detail);
}

void Context::handlePragma(const TSourceLoc& loc, const TVector<TString>& words) {
  const std::string_view name = words.empty() ? std::string_view() : words[0];
  if (name == "once") return includes_.include_only_once();
  if (name == "shader_stage") handle_stage_pragma(loc, words);
  if (name == "STDGL") {
    if (words.size() < 4) return;  // glslang would read past the last word.
    table_.declare_all("gl_");     // `invariant(all)` changes outputs that the shader has not named yet.
  }
  TParseContext::handlePragma(loc, words);
}

void Context::handle_stage_pragma(const TSourceLoc& loc, const TVector<TString>& words) {
  const bool is_well_formed = words.size() == 4 && words[1] == "(" && words[3] == ")";
  const std::optional<Stage> stage = is_well_formed ? stage_from_name(words[2]) : std::nullopt;
  if (!stage)
    return messages_.fail(locate(loc),
                          "#pragma shader_stage expects a stage in parentheses, such as (fragment)");
  if (pragma_stage && pragma_stage != stage)
    return messages_.fail(locate(loc), "#pragma shader_stage conflicts with an earlier one");
  pragma_stage = stage;
  if (assumed_stage && assumed_stage != stage)
    messages_.fail(locate(loc), "the stage is not the one assumed");
}

/// The command line, which glslang reads as the text before number 0, may set any macro.
void Context::reservedPpErrorCheck(const TSourceLoc& loc, const char* name, const char* directive) {
  if (loc.string >= 0) TParseContext::reservedPpErrorCheck(loc, name, directive);
}

/// glslang drops a loose uniform whose name is taken, or crashes if the types differ.
void Context::growGlobalUniformBlock(const TSourceLoc& loc, TType& type, const TString& name,
                                     TTypeList* members) {
  if (!symbolTable.find(name)) return TParseContext::growGlobalUniformBlock(loc, type, name, members);
  error(loc, "redefinition", name.c_str(), "");
  // The caller expects the block to exist.
  TParseContext::growGlobalUniformBlock(loc, type, name + '@' + String(numErrors), members);
}

/// glslang has already renamed and renumbered its scanner, and has read the end of the directive's line.
void Context::notifyLineDirective(int line, int number, bool has_source, int source, const char* name) {
  if (name && labelled_file(name)) return;  // One of those that glslang puts around an included file.
  const std::string numbered = std::to_string(source);
  if (has_source && !name && source != 0) name = numbered.c_str();
  const int64_t next_line = int64_t(number) + !lineDirectiveShouldSetNextLine();
  const uint16_t file = includes_.renumber(line, next_line, name);
  setCurrentSourceName(file_label(file).c_str());
}

/// `#include` and `#line "file"` need no extension.
void Context::ppRequireExtensions(const TSourceLoc& loc, int count, const char* const extensions[],
                                  const char* feature) {
  const std::string_view extension = extensions[0];
  if (extension == E_GL_GOOGLE_include_directive)
    last_include = locate(loc);
  else if (extension != E_GL_GOOGLE_cpp_style_line_directive)
    TParseContext::ppRequireExtensions(loc, count, extensions, feature);
}

// Every extension is off until the first `#extension`, so the table of them can wait until then.
TExtensionBehavior Context::getExtensionBehavior(const char* extension) {
  return extensionBehavior.empty() ? EBhDisable : TParseContext::getExtensionBehavior(extension);
}

void Context::updateExtensionBehavior(int line, const char* extension, const char* behavior) {
  if (extensionBehavior.empty()) initializeExtensionBehavior();
  TParseContext::updateExtensionBehavior(line, extension, behavior);
}

}  // namespace mezzo::frontend
