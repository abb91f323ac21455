// The values of options.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "cli/arguments/arguments.h"
#include "frontend/read_file.h"

namespace mezzo::cli {

int64_t parse_integer(std::string_view text, int64_t lowest, int64_t highest) {
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value < lowest || value > highest)
    throw UsageError(fmt::format("'{}' is not a whole number from {} to {}", text, lowest, highest));
  return value;
}

size_t parse_choice(std::string_view text, const std::vector<std::string_view>& choices) {
  if (const auto found = std::ranges::find(choices, text); found != choices.end())
    return found - choices.begin();
  std::string list;
  for (const std::string_view choice : choices) list.append(list.empty() ? "" : ", ").append(choice);
  throw UsageError(fmt::format("'{}' is not one of {}", text, list));
}

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (!quote && std::string_view(" \t\r\n").contains(letter)) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (letter == '\\' && quote != '\'' && at + 1 < text.size())
      words.back() += text[++at];
    else if (quote ? letter == quote : letter == '"' || letter == '\'')
      quote = quote ? 0 : letter;
    else
      words.back() += letter;
  }
  if (quote) throw UsageError("a quotation is not closed");
  return words;
}

std::string read_option_file(const std::string& path) {
  std::string text = frontend::read_file(path, 64 << 20);
  frontend::drop_byte_order_mark(text);
  return text;
}

}  // namespace mezzo::cli
