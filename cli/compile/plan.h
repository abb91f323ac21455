// Decides which files a compile command writes, before any is written.
#pragma once

#include "cli/compile/request.h"

namespace mezzo::cli {

struct Job {
  Input input;
  std::optional<std::string> output;   ///< Absent when only the dependencies are wanted.
  std::optional<std::string> depfile;  ///< Where the dependency rule goes.
  std::string target;                  ///< Of that rule, escaped.
};

struct Plan {
  const EmitKind* kind = nullptr;
  std::vector<Job> jobs;
  std::optional<std::string> folder;  ///< To be created first.
};

/// Throws a UsageError for options that contradict each other, and for outputs that would overwrite each
/// other or an input.
Plan make_plan(const Request& request);

}  // namespace mezzo::cli
