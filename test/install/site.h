// A folder outside the checkout, with this build of mezzo installed in it.
#pragma once

#include <catch2/catch.hpp>

#include "test/cli/compile/workspace.h"

namespace mezzo::test {

struct Site : Workspace {
  /// The prefix is moved after the install, which must not matter.
  Site() {
    succeed("\"" MEZZO_CMAKE "\" --install \"$BUILD\" --prefix \"$PWD/first\" && mv first 'my prefix'");
  }

  /// Runs a script with the installed mezzo on PATH. `$SOURCE` is the checkout, and `$BUILD` its build
  /// folder.
  ProcessResult script(const std::string& text) const {
    return run({"env", "SOURCE=" + source_path(""), "BUILD=" + build_path(""),
                "MEZZO_CACHE_DIR=" + path("cache"), "CMAKE_PREFIX_PATH=" + path("my prefix"),
                "MAKEFLAGS=", "bash", "-ec", "PATH=\"$PWD/my prefix/bin:$PATH\"\n" + text});
  }

  /// Returns all that it printed.
  std::string succeed(const std::string& text) const {
    const ProcessResult result = script(text);
    INFO(text + '\n' + result.out + result.err);
    REQUIRE(result.status == 0);
    return result.out + result.err;
  }

  /// Reports a skip when it is absent.
  bool has_tool(const std::string& name) const {
    const bool is_there = script("command -v " + name).status == 0;
    if (!is_there) std::printf("SKIPPED: %s is not installed\n", name.c_str());
    return is_there;
  }
};

}  // namespace mezzo::test
