// Diagnostics as text, in the form that editors know from GCC and Clang.
#pragma once

#include <string>

#include "ir/diagnostics.h"

namespace mezzo::cli {

/// Each as `file:line:column: error: text`, after its include chain and above its source line.
std::string diagnostic_text(const Diagnostics& diagnostics, const SourceMap& sources, bool colour = false);

/// `file:line:column`, or the file alone.
std::string location_text(const SourceMap& sources, SourceLoc loc);

/// The line for a message that belongs to no place in a source.
std::string program_message(Severity severity, std::string_view message);
inline std::string program_error(std::string_view message) {
  return program_message(Severity::error, message);
}

}  // namespace mezzo::cli
