// The man page and shell completion, written from the commands' own option tables.
#pragma once

#include "cli/arguments/arguments.h"

namespace mezzo::cli {

struct CommandManual {
  std::string_view name;  ///< Empty for the compile command, which comes first.
  std::string_view summary;
  Description description;
};

using Manual = std::vector<CommandManual>;

std::string man_page(const Manual& manual);

std::string bash_completion(const Manual& manual);
std::string zsh_completion(const Manual& manual);
std::string fish_completion(const Manual& manual);

/// `text`, with `escape` in front of each of the `special` characters.
std::string escaped(std::string_view text, std::string_view special, std::string_view escape = "\\");

}  // namespace mezzo::cli
