// Writes outputs so that a reader sees the old file or the new one, never a part.
#pragma once

#include <string>
#include <string_view>

namespace mezzo::cli {

/// Replaces the file at `path` in one step. "-" is standard output; devices and pipes are written in place.
/// Throws a std::runtime_error that says why it failed, and then leaves an existing file as it was.
void write_output(const std::string& path, std::string_view contents);

/// Whether `write_output` could have left a file of this name behind, had it been killed.
bool is_temporary_name(std::string_view name);

/// Creates a folder and those above it, unless they exist. Throws as `write_output` does.
void create_folders(const std::string& path);

/// Writes to standard error, where there is no one left to tell of a failure.
void write_messages(std::string_view text);

}  // namespace mezzo::cli
