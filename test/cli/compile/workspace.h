// A scratch folder in which mezzo and its peers are run.
#pragma once

#include <filesystem>

#include "test/support/files.h"
#include "test/support/process.h"

namespace mezzo::test {

inline constexpr const char* plain_shader =
    "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(0.25); }\n";

struct Workspace : ScratchFolder {
  ProcessResult mezzo(std::vector<std::string> arguments, std::string_view input = "") const {
    return run_mezzo(std::move(arguments), input, path());
  }
  ProcessResult run(const std::vector<std::string>& command) const {
    return run_process(command, "", path());
  }
  /// Runs a shell script in which `$0` is mezzo.
  ProcessResult shell(const std::string& script) const {
    return run({"bash", "-c", script, build_path("mezzo")});
  }

  std::string read(std::string_view name) const { return read_file(path(name)); }
  bool has(std::string_view name) const { return std::filesystem::exists(path(name)); }
};

}  // namespace mezzo::test
