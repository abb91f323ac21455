// The options that show what the compiler does.
#pragma once

#include "cli/arguments/arguments.h"
#include "cli/driver/settings.h"

namespace mezzo::cli {

void add_dump_options(std::vector<Option>& options, Settings& settings);

/// `--passes`, for `mezzo opt`.
Option passes_option(std::vector<std::string>& passes);

/// The text of `--list-passes`.
std::string pass_list();

}  // namespace mezzo::cli
