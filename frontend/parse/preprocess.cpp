// Prints the preprocessed tokens as source that compiles to the same shader, with lines where they were.
#include <fmt/format.h>

#include "frontend/parse/parse.h"
#include "frontend/parse/reading.h"

namespace mezzo::frontend {
namespace {

using namespace glslang;

bool is_word(int kind) { return kind >= PpAtomConstInt; }

class Printer {
 public:
  explicit Printer(Reading& reading) : reading_(reading) {}

  void token(int kind, const TPpToken& token) {
    const SourceLoc loc = locate(token.loc);
    move_to(loc);
    if (at_line_start())
      text_.append(indentation(loc), ' ');
    else if (needs_space(kind))
      text_ += ' ';
    if (kind == PpAtomConstString)
      append_string(token.name);
    else if (kind == PpAtomConstInt &&
             token.name[0] == '"')  // `__FILE__` is a number with a label for its text.
      text_ += std::to_string(token.ival);
    else
      text_ += token.name;
    previous_ = kind;
  }

  void directive(int line, const std::string& text) {
    move_to({uint32_t(line), 1, locate(reading_.context.getCurrentLoc()).file});
    if (!at_line_start()) end_line();
    text_ += text;
    end_line();
  }

  std::string finish() {
    if (!at_line_start()) end_line();
    return std::move(text_);
  }

 private:
  bool at_line_start() const { return text_.empty() || text_.back() == '\n'; }

  void end_line() {
    text_ += '\n';
    ++line_;
  }

  static size_t indentation(SourceLoc loc) { return std::clamp<size_t>(loc.column, 1, 64) - 1; }

  /// Only brackets and separators can touch their neighbours without becoming another token.
  bool needs_space(int kind) const {
    const auto is_one_of = [](int token, std::string_view set) {
      return token < 128 && set.contains(char(token));
    };
    if (is_one_of(previous_, "([") || is_one_of(kind, ")],;")) return false;
    if (is_one_of(kind, "([")) return !is_word(previous_) && previous_ != ']';
    if (kind == '.') return previous_ != PpAtomIdentifier && !is_one_of(previous_, ")]");
    return previous_ != '.' || kind != PpAtomIdentifier;
  }

  void append_string(std::string_view value) {
    text_ += '"';
    for (const char letter : value) {
      if (letter == '"' || letter == '\\' || (letter >= 0 && letter < ' '))
        text_ += fmt::format("\\{:03o}", int(letter));
      else
        text_ += letter;
    }
    text_ += '"';
  }

  void move_to(SourceLoc loc) {
    constexpr uint32_t most_empty_lines = 1000;
    if (loc.file == file_ && loc.line <= line_ + most_empty_lines) {
      while (line_ < loc.line) end_line();
      return;
    }
    if (!at_line_start()) end_line();
    if (!std::exchange(has_named_lines_, true))
      text_ += "#extension GL_GOOGLE_cpp_style_line_directive : enable\n";
    text_ += fmt::format("#line {} \"{}\"\n", loc.line - !reading_.context.lineDirectiveShouldSetNextLine(),
                         reading_.sources.files[loc.file].name);
    file_ = loc.file;
    line_ = loc.line;
  }

  Reading& reading_;
  std::string text_;
  uint16_t file_ = 0;
  uint32_t line_ = 1;
  int previous_ = 0;
  bool has_named_lines_ = false;
};

std::string pragma_text(const TVector<TString>& words) {
  std::string text = "#pragma ";
  for (const TString& word : words) {
    const auto is_in_word = [](char letter) { return std::isalnum(uint8_t(letter)) || letter == '_'; };
    if (is_in_word(text.back()) && is_in_word(word[0])) text += ' ';
    text += word;
  }
  return text;
}

std::string print_tokens(Reading& reading) {
  Printer printer(reading);
  reading.context.setVersionCallback([&](int line, int version, const char* profile) {
    printer.directive(line,
                      fmt::format("#version {}{}{}", version, profile ? " " : "", profile ? profile : ""));
  });
  reading.context.setExtensionCallback([&](int line, const char* extension, const char* behavior) {
    printer.directive(line, fmt::format("#extension {} : {}", extension, behavior));
  });
  reading.context.setPragmaCallback(
      [&](int line, const TVector<TString>& words) { printer.directive(line, pragma_text(words)); });

  reading.preprocessor.setInput(reading.open_input("\n"), reading.version_is_misplaced);
  TPpToken token;
  for (int kind; (kind = reading.preprocessor.next(token)) != EndOfInput;) printer.token(kind, token);
  return printer.finish();
}

}  // namespace

std::optional<std::string> preprocess(SourceMap& sources, const Options& options, Diagnostics& diagnostics) {
  std::string text;
  const auto print = [&](Reading& reading) { text = print_tokens(reading); };
  if (!read_shader(sources, options, diagnostics, /*needs_stage=*/false, print)) return std::nullopt;
  return text;
}

}  // namespace mezzo::frontend
