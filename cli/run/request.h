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
  std::vector<std::string> inputs_files;
  std::optional<std::vector<uint8_t>> words;
  std::optional<uint64_t> seed;
  std::optional<std::array<uint32_t, 3>> size, groups;
  std::optional<uint32_t> vertices;
  std::optional<uint64_t> step_limit;
  bool back_facing = false;
  bool flushes = false;
  bool as_json = false;
  std::vector<Drawing> drawings;
};

/// Up to `most` numbers such as `64x32`; the rest are 1. Throws UsageError.
std::array<uint32_t, 3> parse_extent(std::string_view text, size_t most);

/// Returns nothing when the command line has been answered, as `--help` is.
std::optional<RunRequest> parse_run_request(Arguments arguments);

}  // namespace mezzo::cli
