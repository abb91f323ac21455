// Reads the signatures of ir/ops.def at compile time.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "ir/ops.h"

namespace mezzo::ir {

constexpr TypePattern parse_type_pattern(std::string_view text) {
  TypePattern pattern;
  if (text.ends_with('?')) {
    pattern.optional = true;
    text.remove_suffix(1);
  }
  if (text.ends_with('*')) {
    pattern.lanes = TypePattern::free_lanes;
    text.remove_suffix(1);
  } else if (text.size() > 2 && text[text.size() - 2] == 'x') {
    pattern.lanes = uint8_t(text.back() - '0');
    text.remove_suffix(2);
  }
  constexpr std::string_view kinds[] = {"", "F", "I", "T", "float", "int", "any"};
  constexpr std::string_view scalars[] = {"", "bool", "i8", "i16", "i32", "i64", "f16", "f32", "f64", "ptr"};
  if (const auto* kind = std::find(kinds, std::end(kinds), text); kind != std::end(kinds))
    pattern.kind = TypePattern::Kind(kind - kinds);
  else if (const auto* scalar = std::find(scalars, std::end(scalars), text); scalar != std::end(scalars))
    pattern.scalar = Scalar(scalar - scalars);
  else
    throw std::logic_error("unknown type in a signature");
  if (pattern.kind == TypePattern::anything) pattern.lanes = TypePattern::free_lanes;
  if (text.empty() || pattern.scalar == Scalar::ptr) pattern.lanes = 1;
  return pattern;
}

constexpr Signature parse_signature(std::string_view text) {
  Signature signature;
  while (!text.starts_with("->")) {
    std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(word.size() + 1);
    signature.repeats = word.ends_with("...");
    word.remove_suffix(signature.repeats ? 3 : word.ends_with(','));
    signature.operands[signature.count++] = parse_type_pattern(word);
  }
  signature.result = parse_type_pattern(text.substr(std::min<size_t>(3, text.size())));
  return signature;
}

}  // namespace mezzo::ir
