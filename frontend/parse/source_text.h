// Source files as glslang gets them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/source.h"

namespace mezzo::frontend {

/// Drops a byte order mark from a file, and gives its text an address that stays when `sources` grows. Throws
/// a CompileError for a file that is not text, or that passes a limit.
void prepare_text(SourceMap& sources, uint16_t file);

/// The name under which glslang knows a file. It holds the file's number, so a position needs no search.
std::string file_label(uint16_t file);

/// The inverse of `file_label`, for text that starts with a label.
std::optional<uint16_t> labelled_file(std::string_view text);

}  // namespace mezzo::frontend
