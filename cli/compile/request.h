// What a compile command line asks for.
#pragma once

#include "cli/arguments/arguments.h"
#include "cli/driver/emit.h"
#include "cli/stats/stats_request.h"

namespace mezzo::cli {

struct Input {
  std::string path;
  std::optional<Stage> stage;  ///< From the last `-fshader-stage` before it.
};

enum class Dependencies : uint8_t { none, only, also };

struct Request {
  Settings settings;
  std::vector<Input> inputs;
  std::optional<std::string> output;
  const EmitKind* kind = nullptr;  ///< Null unless an option names it.
  unsigned threads = 0;            ///< 0 for one on each core.

  std::optional<std::string> sarif;  ///< Where the diagnostics also go.

  bool link = false;  ///< The inputs are the stages of one program.
  StatsRequest stats;

  bool as_glslc = false;
  bool has_c_flag = false;  ///< `-c` or `-S`: SPIR-V, and a file for each input in the current folder.
  bool has_word_format = false;

  Dependencies dependencies = Dependencies::none;
  std::optional<std::string> depfile;
  std::optional<std::string> dependency_target;
  bool phony_dependencies = false;
};

/// Applies the arguments to `request`, which holds the defaults.
/// Returns nothing when the command line has been answered, as `--help` is.
std::optional<Request> parse_request(Arguments arguments, Request request);

}  // namespace mezzo::cli
