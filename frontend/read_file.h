// Reads whole files, with a bound on their size.
#pragma once

#include <string>

namespace mezzo::frontend {

/// The contents of `path`; "-" is standard input. Throws a std::runtime_error that says why it cannot be
/// read.
std::string read_file(const std::string& path, size_t max_bytes);

inline void drop_byte_order_mark(std::string& text) {
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
}

}  // namespace mezzo::frontend
