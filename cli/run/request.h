// What a `mezzo run` command line asks for.
#pragma once

#include "cli/arguments/arguments.h"
#include "cli/driver/settings.h"

namespace mezzo::cli {

struct RunRequest {
  /// A colour output or a storage image, to be written as a PNG. With no name, it is the first of those.
  struct Drawing {
    std::string name, path;
  };

  Settings settings;
  std::string file;
  bool on_isa = false;
  std::optional<std::string> inputs_file;
  std::optional<std::vector<uint8_t>> words;
  std::optional<uint64_t> seed;
  std::optional<std::array<uint32_t, 3>> size, groups;
  std::optional<uint32_t> vertices;
  std::optional<uint64_t> step_limit;
  bool back_facing = false;
  bool as_json = false;
  std::vector<Drawing> drawings;
};

/// Returns nothing when the command line has been answered, as `--help` is.
std::optional<RunRequest> parse_run_request(Arguments arguments);

}  // namespace mezzo::cli
