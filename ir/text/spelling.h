// How types, constants and strings are written.
#pragma once

#include <string>

#include "ir/value.h"

namespace mezzo::ir {

/// "f32", "i16x2".
std::string to_string(ValueType type);

/// "1.0", "7", "true", "0.5:f16x3", "(1, 2):i16x2", "undef:f32". It reads back to the same bits.
std::string to_string(const Value& value);

/// ".zyx", or nothing for all `source_lanes` lanes in order.
std::string swizzle_suffix(Ref operand, unsigned source_lanes);

/// In double quotes, with `\xHH` for quotes, backslashes and control characters.
std::string quoted(std::string_view text);

constexpr bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

}  // namespace mezzo::ir
