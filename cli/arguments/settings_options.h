// The options that every command which compiles a shader takes.
#pragma once

#include "cli/arguments/arguments.h"
#include "cli/driver/settings.h"

namespace mezzo::cli {

/// Adds options that write to `settings`.
void add_settings_options(std::vector<Option>& options, Settings& settings);

}  // namespace mezzo::cli
