#include "frontend/parse/messages.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "frontend/parse/limits.h"
#include "frontend/parse/source_text.h"

namespace mezzo::frontend {
namespace {

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

bool skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Removes the text up to `separator` from `text`, and returns it.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

/// A terminal of glslang's grammar as the user writes it; any other word stays as it is.
std::string spelled(std::string_view word) {
  constexpr std::pair<std::string_view, std::string_view> spellings[] = {{"SEMICOLON", "';'"},
                                                                         {"COMMA", "','"},
                                                                         {"COLON", "':'"},
                                                                         {"DOT", "'.'"},
                                                                         {"EQUAL", "'='"},
                                                                         {"QUESTION", "'?'"},
                                                                         {"LEFT_PAREN", "'('"},
                                                                         {"RIGHT_PAREN", "')'"},
                                                                         {"LEFT_BRACE", "'{'"},
                                                                         {"RIGHT_BRACE", "'}'"},
                                                                         {"LEFT_BRACKET", "'['"},
                                                                         {"RIGHT_BRACKET", "']'"},
                                                                         {"LEFT_ANGLE", "'<'"},
                                                                         {"RIGHT_ANGLE", "'>'"},
                                                                         {"PLUS", "'+'"},
                                                                         {"DASH", "'-'"},
                                                                         {"STAR", "'*'"},
                                                                         {"SLASH", "'/'"},
                                                                         {"IDENTIFIER", "name"},
                                                                         {"TYPE_NAME", "type name"},
                                                                         {"INTCONSTANT", "integer"},
                                                                         {"UINTCONSTANT", "integer"},
                                                                         {"FLOATCONSTANT", "number"},
                                                                         {"$end", "end of file"}};
  for (const auto& [terminal, spelling] : spellings)
    if (word == terminal) return std::string(spelling);
  return std::string(word);
}

std::string reworded_syntax_error(std::string_view text) {
  std::string message;
  while (!text.empty()) {
    const std::string_view word = take_until(text, ' ');
    const size_t length = word.size() - word.ends_with(',');
    message.append(message.empty() ? "" : " ")
        .append(spelled(word.substr(0, length)))
        .append(word.substr(length));
  }
  return message;
}

}  // namespace

void Messages::add(Severity severity, SourceLoc loc, std::string_view token, std::string_view reason,
                   std::string_view detail) {
  reason = trimmed(reason), detail = trimmed(detail);
  // The parser's own errors come as a detail with no reason, and it does not go on after them.
  if (reason.empty() && detail == "memory exhausted")
    return fail(loc,
                "statements or expressions are nested past the limit of the parser (10000 open symbols)");
  if (reason.empty() && detail.starts_with("syntax error")) {
    add(severity, loc, reworded_syntax_error(detail));
    stopped_ = true;
  } else if (reason != "compilation terminated") {
    add(severity, loc,
        fmt::format("{}{}{}{}", token.empty() ? "" : fmt::format("'{}': ", token), reason,
                    reason.empty() || detail.empty() ? "" : " ", detail));
  }
}

void Messages::add(Severity severity, SourceLoc loc, std::string message) {
  const bool is_error = severity == Severity::error;
  const bool follows = has_errors() && loc.line == last_error_.line && loc.file == last_error_.file;
  kept_last_ = !stopped_ && !follows;
  if (!kept_last_) return;
  all_.push_back({severity, loc, std::move(message), is_error ? "" : "language"});
  if (!is_error) return;
  last_error_ = loc;
  if (++errors_ < limits::errors) return;
  all_.push_back({Severity::note, loc, fmt::format("stopping after {} errors", errors_), {}});
  kept_last_ = false;
  stopped_ = true;
}

void Messages::add_log(std::string_view log, SourceLoc fallback) {
  while (!log.empty()) {
    std::string_view line = take_until(log, '\n');
    const bool is_warning = skip(line, "WARNING: ");
    const bool is_error =
        skip(line, "ERROR: ") || skip(line, "INTERNAL ERROR: ") || skip(line, "UNIMPLEMENTED: ");
    if ((!is_warning && !is_error) || line.starts_with(' ')) {
      if (kept_last_) all_.back().message.append(" ").append(trimmed(line));
      continue;
    }
    SourceLoc loc = fallback;
    if (const auto file = labelled_file(line)) {
      take_until(line, ':');
      const std::string_view number = take_until(line, ':');
      std::from_chars(number.data(), number.data() + number.size(), loc.line);
      loc.file = *file;
      if (loc.line != fallback.line) loc.column = 1;
    } else if (line.starts_with("Linking ")) {
      take_until(line, ':');
      last_error_ = {};  // These share a location, but not a cause.
    }
    add(is_error ? Severity::error : Severity::warning, loc, std::string(trimmed(line)));
  }
}

void Messages::fail(SourceLoc loc, std::string message) {
  last_error_ = {};
  add(Severity::error, loc, std::move(message));
  kept_last_ = false;
  stopped_ = true;
}

void Messages::report(Diagnostics& diagnostics) {
  for (Diagnostic& each : all_) {
    switch (each.severity) {
      case Severity::error: diagnostics.error(each.loc, std::move(each.message)); break;
      case Severity::warning: diagnostics.warning(each.loc, each.name, std::move(each.message)); break;
      case Severity::note: diagnostics.note(each.loc, std::move(each.message)); break;
    }
  }
  all_.clear();
}

}  // namespace mezzo::frontend
