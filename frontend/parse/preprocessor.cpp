#include "frontend/parse/preprocessor.h"

#include <fmt/format.h>

#include <cstdlib>

#include "frontend/parse/limits.h"
#include "frontend/parse/source_text.h"

namespace mezzo::frontend {
namespace {

using namespace glslang;

/// Macro arguments are expanded by recursion.
constexpr uintptr_t expansion_stack_bytes = 2 << 20;

bool is_in_name(char letter) {
  return letter == '_' || (letter >= '0' && letter <= '9') || ((letter | 32) >= 'a' && (letter | 32) <= 'z');
}

/// Whether a name can arise that `text` does not hold in one piece.
bool can_join_names(std::string_view text) {
  for (size_t at = 0; (at = text.find('\\', at + 1)) != text.npos;)
    if (is_in_name(text[at - 1]) || text[at - 1] == '#') return true;
  for (size_t at = 0; (at = text.find('#', at)) != text.npos;)
    if (text.substr(++at).starts_with('#')) return true;
  return false;
}

}  // namespace

Preprocessor::Preprocessor(Context& context, SourceMap& sources, Includes& includes, Messages& messages)
    : TPpContext(context, "", *this),
      context_(context),
      sources_(sources),
      includes_(includes),
      messages_(messages),
      budget_{limits::expansion_bytes, uintptr_t(__builtin_frame_address(0)) - expansion_stack_bytes} {
  context.getPreamble(predefined_);
  predefine("VULKAN");
}

Preprocessor::~Preprocessor() {
  while (!inputStack.empty()) popInput();  // Now, while this is still the includer that they call.
}

void Preprocessor::predefine_for(std::string_view text) {
  budget_.bytes_left += text.size() * limits::expansion_bytes_per_byte;
  constexpr size_t most_searches = 32;
  size_t searches = 0, at = 0;
  for (; (at = text.find("GL_", at)) != text.npos && searches < most_searches; ++searches) {
    const size_t start = at;
    while (at < text.size() && is_in_name(text[at])) ++at;
    predefine(text.substr(start, at - start));
  }
  if (at == text.npos && !can_join_names(text)) return;
  predefine("");
  predefined_.clear();
}

void Preprocessor::predefine(std::string_view prefix) {
  constexpr std::string_view directive = "#define ";
  const std::string wanted = std::string(directive).append(prefix);
  for (size_t at = 0; (at = predefined_.find(wanted, at)) != predefined_.npos;) {
    const size_t start = at + directive.size();
    at = predefined_.find(' ', start);
    const int atom = atomStrings.getAddAtom(predefined_.substr(start, at - start).c_str());
    if (lookupMacroDef(atom)) continue;
    TPpToken value;
    value.space = true;
    value.ival = std::atoi(&predefined_[at]);
    *fmt::format_to(value.name, "{}", value.ival) = '\0';
    macroDefs[atom].body.putToken(PpAtomConstInt, &value);
  }
}

int Preprocessor::next(TPpToken& token) {
  if (messages_.stopped()) return EndOfInput;
  const BudgetScope metered(budget_);
  const int kind = tokenize(token);
  if (++tokens_ > limits::expanded_tokens && tokens_ > limits::expanded_tokens + includes_.total_bytes())
    messages_.fail(locate(token.loc),
                   fmt::format("macro expansion passes the limit of {} tokens", limits::expanded_tokens));
  return messages_.stopped() ? EndOfInput : kind;
}

/// An empty result makes glslang go on as if the directive were not there.
Preprocessor::IncludeResult* Preprocessor::include(const char* name, bool is_quoted) {
  try {
    const auto file =
        messages_.stopped() ? std::nullopt : includes_.open(name, is_quoted, context_.last_include);
    if (file) {
      const std::string& text = sources_.files[*file].text;
      predefine_for(text);
      return new IncludeResult(file_label(*file), text.data(), text.size(), nullptr);
    }
  } catch (const CompileError& error) {
    messages_.fail(error.loc, error.what());
  }
  return new IncludeResult(name[0] ? name : "?", nullptr, 0, nullptr);
}

void Preprocessor::releaseInclude(IncludeResult* result) {
  if (result && result->headerData) includes_.close();
  delete result;
}

}  // namespace mezzo::frontend
