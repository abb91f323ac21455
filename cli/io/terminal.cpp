#include "cli/io/terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace mezzo::cli {

bool uses_colour(ColourChoice choice, int descriptor) {
  if (choice != ColourChoice::automatic) return choice == ColourChoice::always;
  const auto variable = [](const char* name) {
    return std::string_view(std::getenv(name) ? std::getenv(name) : "");
  };
  return variable("NO_COLOR").empty() && variable("TERM") != "dumb" && isatty(descriptor);
}

std::string styled(std::string_view text, Style style, bool colour) {
  constexpr const char* codes[] = {"", "1", "1;31", "1;35", "36", "32", "31"};
  return colour && style != Style::plain ? fmt::format("\x1b[{}m{}\x1b[0m", codes[size_t(style)], text)
                                         : std::string(text);
}

std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(
      shown, [](char byte) { return (uint8_t(byte) < ' ' && byte != '\t') || byte == 0x7f; }, '?');
  return shown;
}

}  // namespace mezzo::cli
