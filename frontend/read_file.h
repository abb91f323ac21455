// Reads whole files, with a bound on their size.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace mezzo::frontend {

/// The contents of `path`; "-" is standard input. Throws a std::runtime_error that says why it cannot be
/// read.
std::string read_file(const std::string& path, size_t max_bytes);

/// The same under the limit for a source, where "-" is only a name.
std::string read_source_file(const std::string& path);

/// Equal for two paths that lead to one file.
using FileIdentity = std::pair<uint64_t, uint64_t>;

/// Nothing unless a plain file is there.
std::optional<FileIdentity> identify_file(const std::string& path);

inline void drop_byte_order_mark(std::string& text) {
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
}

}  // namespace mezzo::frontend
