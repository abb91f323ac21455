// Builds GLSL text from patterns.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace mezzo::test {

/// Replaces `$0` to `$9` by `parts`. Unlike a format call's arguments, these are evaluated in order, so
/// parts that draw random numbers give the same text with every compiler.
inline std::string fill(std::string_view pattern, std::initializer_list<std::string> parts) {
  std::string text;
  for (size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '$')
      text += parts.begin()[pattern[++at] - '0'];
    else
      text += pattern[at];
  }
  return text;
}

inline void append_item(std::string& list, std::string_view item) {
  if (!list.empty()) list += ", ";
  list += item;
}

}  // namespace mezzo::test
