// Compute shaders that state the contents of their one buffer before and after, in `// words-in:` and
// `// words-out:` lines. There, `_` is any word and `1.5~0.01` a float with a tolerance.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <cstring>

#include "cli/arguments/arguments.h"
#include "cli/run/values.h"
#include "test/execution/harness/checks.h"
#include "test/support/files.h"
#include "test/support/process.h"

namespace mezzo::test {
namespace {

/// The rest of every line that starts with `label`.
std::string header(const std::string& source, const std::string& label) {
  std::string text;
  for (size_t at = 0; (at = source.find("// " + label, at)) != std::string::npos;) {
    at += label.size() + 3;
    text += source.substr(at, source.find('\n', at) - at);
  }
  return text;
}

bool matches(const std::string& expected, const uint8_t* word) {
  if (expected == "_") return true;
  const size_t tilde = expected.find('~');
  if (tilde == std::string::npos) return std::memcmp(cli::read_words(expected).data(), word, 4) == 0;
  float actual = 0;
  std::memcpy(&actual, word, 4);
  return std::fabs(actual - std::stod(expected)) <= std::stod(expected.substr(tilde + 1));
}

Fault check_words(Program& program, const Setup& setup) {
  exec::Job job;
  job.resources.buffers.push_back(
      {{}, exec::BufferUse::storage, cli::read_words(header(program.text(), "words-in:"))});
  const std::vector<uint8_t> bytes = program.run(setup, job).resources.buffers[0].bytes;
  const std::vector<std::string> expected = cli::split_words(header(program.text(), "words-out:"));
  if (expected.size() * 4 != bytes.size()) return "the two lists differ in length";
  for (size_t index = 0; index < expected.size(); ++index)
    if (!matches(expected[index], &bytes[index * 4]))
      return fmt::format("word {} is not {}: {}", index, expected[index], cli::show_words(bytes));
  return std::nullopt;
}

void check_folder(const std::string& folder, const std::vector<Setup>& setups) {
  std::vector<std::string> paths = files_under(folder, {".comp"});
  std::erase_if(paths, [](const std::string& path) { return !read_file(path).contains("// words-in:"); });
  REQUIRE(!paths.empty());
  const Tally tally = sweep(paths, paths.size(), [&](size_t index, const Report& report) {
    Program program(paths[index], read_file(paths[index]));
    program.env = TargetEnv::vulkan1_1;
    check_setups(setups, report, [&](const Setup& setup) { return check_words(program, setup); });
  });
  CHECK(tally.failed == 0);
}

}  // namespace

TEST_CASE("faults reported against other compilers are absent") {
  if (const std::optional<std::string> folder = shared_path("reported")) check_folder(*folder, all_setups());
}

TEST_CASE("shaders with known answers give them") {
  std::vector<Setup> setups = all_setups();
  setups.insert(setups.begin(), {Executor::glslang});
  check_folder(source_path("test/execution/words/cases"), setups);
}

}  // namespace mezzo::test
