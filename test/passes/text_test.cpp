// Each file in data/ names passes in a `// run:` line, and holds a shader and, after `// expect:`, what they
// make of it. Both must also compute the same. Set MEZZO_REGENERATE=1 to rewrite the second halves.
#include <catch2/catch.hpp>
#include <fstream>
#include <sstream>

#include "ir/exec/interpreter.h"
#include "ir/exec/seeded.h"
#include "ir/liveness.h"
#include "ir/text.h"
#include "ir/validate.h"
#include "passes/registry.h"
#include "test/support/files.h"

namespace mezzo::passes {
namespace {

constexpr std::string_view run_mark = "// run:", expect_mark = "// expect:\n";

void run_listed_passes(ir::Shader& shader, const std::string& text) {
  REQUIRE(text.starts_with(run_mark));
  std::istringstream names(text.substr(run_mark.size(), text.find('\n') - run_mark.size()));
  for (std::string name; names >> name;) {
    REQUIRE(find_pass(name));
    run_named_pass(shader, *find_pass(name), {});
    REQUIRE(!ir::validate(shader));
  }
  ir::remove_dead_code(shader.entry());
}

std::vector<uint32_t> observed(exec::Result result) {
  std::vector<uint32_t> words(result.discarded.begin(), result.discarded.end());
  std::ranges::sort(result.outputs, {}, &exec::Output::location);
  for (const exec::Output& output : result.outputs)
    for (size_t pixel = 0; pixel < output.values.size(); ++pixel)
      if (!result.discarded[pixel]) words.append_range(output.values[pixel]);
  REQUIRE(!result.outputs.empty());
  return words;
}

TEST_CASE("passes give the expected text and keep the results") {
  for (const std::string& path : test::files_under(test::source_path("test/passes/data"), {".ir"})) {
    INFO(path);
    const std::string text = test::read_file(path);
    const std::string input = text.substr(0, text.find(expect_mark));
    const ir::Shader before = ir::parse(input);
    ir::Shader after = before;
    run_listed_passes(after, input);

    const std::string actual = input + std::string(expect_mark) + ir::print(after);
    if (std::getenv("MEZZO_REGENERATE"))
      std::ofstream(path) << actual;
    else
      CHECK(actual == text);

    for (uint64_t seed = 0; seed < 8; ++seed) {
      const exec::Job job = exec::seeded_job(exec::Interface(before), {.seed = seed});
      CHECK(observed(exec::interpret(before, job)) == observed(exec::interpret(after, job)));
    }
  }
}

}  // namespace
}  // namespace mezzo::passes
