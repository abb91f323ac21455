// A number with its noun, for messages.
#pragma once

#include <string>
#include <string_view>

namespace mezzo::cli {

/// Such as "1 sample" or "2 samples".
inline std::string counted(size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

}  // namespace mezzo::cli
