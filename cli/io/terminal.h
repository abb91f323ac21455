// Text for a terminal: colour, and keeping a shader's bytes from acting as controls.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace mezzo::cli {

enum class ColourChoice : uint8_t { automatic, always, never };

/// By default there is colour on a terminal, unless NO_COLOR is set or TERM is "dumb".
bool uses_colour(ColourChoice choice, int descriptor);

enum class Style : uint8_t { plain, strong, error, warning, note, added, removed };

std::string styled(std::string_view text, Style style, bool colour);

/// Text from a shader must not move a terminal's cursor or start a line of its own.
std::string printable(std::string_view text);

}  // namespace mezzo::cli
