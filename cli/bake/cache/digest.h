// Content hashes. They are 128-bit XXH3: safe against chance, not against someone who crafts a collision.
#pragma once

#include <string>
#include <string_view>

namespace mezzo::cli {

inline constexpr size_t digest_length = 32;

/// In lower-case hexadecimal.
std::string digest_of(std::string_view bytes);

bool is_digest(std::string_view text);

/// Differs between any two builds of this program, or of the libraries that it has loaded.
std::string build_digest();

}  // namespace mezzo::cli
