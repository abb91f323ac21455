// What a `mezzo precision` command line asks for.
#pragma once

#include "cli/arguments/arguments.h"
#include "cli/driver/settings.h"
#include "cli/precision/check/options.h"

namespace mezzo::cli {

struct PrecisionRequest {
  struct File {
    std::string path;
    std::optional<Stage> stage;
  };

  Settings settings;
  std::vector<std::string> compile_arguments;  ///< The words that gave `settings`.
  std::vector<File> files;
  bool checks = false;
  bool suggests = false;
  bool as_json = false;

  SampleOptions sampling;
  std::optional<std::string> inputs_file;
  std::optional<std::string> saved_inputs;
  std::optional<std::string> picture;
  std::array<uint32_t, 3> picture_size{256, 256, 1};
};

/// Returns nothing when the command line has been answered, as `--help` is.
std::optional<PrecisionRequest> parse_precision_request(Arguments arguments);

}  // namespace mezzo::cli
