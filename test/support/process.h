// Runs mezzo and the outside judges as child processes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mezzo::test {

struct ProcessResult {
  int status = 0;  ///< The exit status, or 128 plus the signal that ended the process.
  std::string out;
  std::string err;
};

/// Runs `command` (found on PATH, with no shell) in `folder`, or in the current one.
ProcessResult run_process(const std::vector<std::string>& command, std::string_view input = "",
                          const std::string& folder = "");

/// Runs the mezzo program of this build.
ProcessResult run_mezzo(std::vector<std::string> arguments, std::string_view input = "",
                        const std::string& folder = "");

}  // namespace mezzo::test
