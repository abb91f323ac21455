// The quick start must accept, reject and parse exactly as stock glslang does.
#include <fmt/format.h>
#include <glslang/Include/InfoSink.h>

#include <catch2/catch.hpp>
#include <cstdlib>
#include <thread>

#include "frontend/builtins/lazy_table.h"
#include "frontend/parse/language.h"
#include "frontend/stage_names.h"
#include "test/frontend/parse/stock.h"
#include "test/support/files.h"

namespace mezzo::test {
namespace {

using frontend::Dialect;
using frontend::Options;

bool is_full_run() { return std::getenv("MEZZO_TEST_FULL") != nullptr; }

std::string first_difference(const std::string& ours, const std::string& stock) {
  if (ours == stock) return "";
  const size_t at = std::ranges::mismatch(ours, stock).in1 - ours.begin(),
               line = ours.rfind('\n', at - 1) + 1;
  return fmt::format("ours:\n{}\nstock:\n{}", ours.substr(line, at - line + 200),
                     stock.substr(line, at - line + 200));
}

/// Returns whether the shader was accepted.
bool check_same(const std::string& path, const std::string& text, const Options& options = {}) {
  const Parsed ours = parse_with_mezzo(path, text, options), stock = parse_with_stock(path, text, options);
  INFO(path << "\nours: " << ours.messages.substr(0, 400) << "\nstock: " << stock.messages.substr(0, 400));
  CHECK(ours.accepted == stock.accepted);
  if (ours.accepted && stock.accepted) CHECK(first_difference(ours.tree, stock.tree) == "");
  CHECK((ours.accepted || !ours.messages.empty()));
  return ours.accepted;
}

void check_folder(const std::string& folder, const std::vector<Options>& variants, size_t sample_step) {
  size_t seen = 0, accepted = 0;
  for (const std::string& path : files_under(folder, {stage_extensions.begin(), stage_extensions.end()})) {
    if (path.contains("/hlsl.") || (seen++ % sample_step && !is_full_run())) continue;
    const std::string text = read_file(path);
    if (text.starts_with("\xef\xbb\xbf")) continue;  // Stock glslang refuses a byte order mark.
    // It crashes on a repeated uniform in the first of these, and on a short pragma in the second.
    if (path.ends_with("/specExamples.frag") || path.ends_with("/cppSimple.vert")) continue;
    for (const Options& options : variants) accepted += check_same(path, text, options);
  }
  CHECK(accepted > 0);
}

std::string all_builtins(const frontend::builtins::Environment& environment) {
  const frontend::Pool pool;
  frontend::builtins::LazyTable table(environment, nullptr);
  table.declare_all("");
  table.pop(nullptr);
  TInfoSink sink;
  table.dump(sink, true);
  return fmt::format("BuiltinSymbolTable {{\n{}}}\n", sink.debug.c_str());
}

TEST_CASE("the generated table holds the built-ins of stock glslang") {
  std::vector<std::string> versions = {"100", "320 es", "120", "460", "150 compatibility"};
  if (is_full_run())
    versions.insert(versions.end(), {"300 es", "310 es", "110", "130", "140", "150", "330", "400", "410",
                                     "420", "430", "440", "450", "450 compatibility"});
  size_t compared = 0;
  for (const std::string& version : versions) {
    const std::string text = fmt::format("#version {}\n", version);
    for (Options options : {Options{.dialect = Dialect::vulkan}, Options{.dialect = Dialect::opengl},
                            Options{.target_env = TargetEnv::opengl}}) {
      for (size_t stage = 0; stage < stage_extensions.size(); ++stage) try {
          options.stage = Stage(stage);
          const auto rules = frontend::settle_language(text, Stage(stage), options);
          INFO(version << " " << stage_extensions[stage] << " client " << int(rules.environment.client));
          CHECK(first_difference(all_builtins(rules.environment),
                                 parse_with_stock("a", text, options, true).tree) == "");
          ++compared;
        } catch (const CompileError&) {
          // This version lacks the stage or the dialect.
        }
    }
  }
  CHECK(compared > 80);
}

TEST_CASE("built-ins are found under names that only preprocessing gives") {
  const ScratchFolder folder;
  folder.write("noise.glsl", "float noise(vec2 p) { return fract(sin(dot(p, gl_FragCoord.xy))); }\n");
  const auto shader = [](std::string_view lines, std::string_view value) {
    return fmt::format("#version 450\n{}\nlayout(location = 0) out float o;\nvoid main() {{ o = {}; }}\n",
                       lines, value);
  };
  const std::string path = folder.path("a.frag");
  CHECK(check_same(path, shader("#include \"noise.glsl\"", "noise(vec2(o))")));
  CHECK(check_same(path, shader("", "WAVE(o)"), {.macros = {{"WAVE", "cosh"}}}));
  CHECK(check_same(path, shader("#define JOIN(a, b) a##b", "JOIN(inverse, sqrt)(JOIN(gl_Frag, Coord).x)")));
  CHECK(check_same(path, shader("#define JOIN(a, b) a##b", "JOIN(G, L_EXT_multiview)")));
  CHECK(check_same(path, shader("", "smooth\\\nstep(0.0, 1.0, o) + GL_EXT_multi\\\nview")));
  CHECK(check_same(path, shader("", "GL_core_profile + GL_FRAGMENT_SHADER + VULKAN")));
  CHECK(check_same(path, shader("", "PREDEFINED"), {.macros = {{"PREDEFINED", "GL_EXT_multiview"}}}));
  CHECK_FALSE(check_same(path, shader("", "GL_ES")));
  CHECK_FALSE(check_same(path, shader("#define JOIN(a, b) a##b", "JOIN(inverse, cbrt)(o)")));
}

TEST_CASE("built-ins that the shader never names still take effect") {
  CHECK(check_same("a.vert", "#version 330\nvoid main() {}\n", {.dialect = Dialect::opengl}));
  CHECK(check_same("a.vert",
                   "#version 450\n#pragma STDGL invariant(all)\nvoid main() { gl_Position = vec4(1); }\n"));
  CHECK(check_same(
      "a.comp",
      "#version 450\nlayout(local_size_x = 4) in;\nvoid main() { float a[gl_WorkGroupSize.x]; }\n"));
  CHECK(check_same("a.frag",
                   "#version 450\nlayout(binding = 0) uniform atomic_uint n;\nvoid main() { "
                   "atomicCounterIncrement(n); }\n"));
  CHECK_FALSE(check_same("a.vert", "#version 450\nout float gl_ClipDistance[9];\nvoid main() {}\n"));
  CHECK_FALSE(check_same("a.vert", "#version 300 es\nfloat sin(int x) { return 0.0; }\nvoid main() {}\n"));
}

TEST_CASE("changed resource limits reach the built-ins") {
  const std::string text =
      "#version 120\nvoid main() { gl_FragData[9] = gl_LightSource[11].diffuse * float(gl_MaxLights); }\n";
  CHECK_FALSE(check_same("a.frag", text));
  CHECK(check_same("a.frag", text, {.resource_limits = {{"MaxDrawBuffers", 10}, {"MaxLights", 12}}}));
}

TEST_CASE("calls are checked as at link time") {
  CHECK(check_same("a.vert", "#version 450\nvoid f();\nvoid unused() { f(); }\nvoid main() {}\n"));
  CHECK(check_same("a.vert", "#version 450\nfloat f() { return 1; }\nfloat x = f();\nvoid main() {}\n"));
  CHECK_FALSE(check_same("a.vert", "#version 450\nvoid f();\nvoid main() { f(); }\n"));
  CHECK_FALSE(check_same("a.vert", "#version 450\nvoid unused() { unused(); }\nvoid main() {}\n"));
  CHECK_FALSE(check_same("a.vert", "#version 450\nvoid f() {}\n"));
}

TEST_CASE("threads that parse at once get the same trees") {
  const std::string text =
      "#version 450\nlayout(location = 0) out vec4 o;\nvoid main() { o = sin(gl_FragCoord) * dFdx(o); }\n";
  const std::string expected = parse_with_stock("a.frag", text).tree;
  std::array<int, 4> matches{};
  {
    std::vector<std::jthread> threads;
    for (int& count : matches)
      threads.emplace_back([&] {
        for (int i = 0; i < 50; ++i) count += parse_with_mezzo("a.frag", text).tree == expected;
      });
  }
  CHECK(matches == std::array{50, 50, 50, 50});
}

TEST_CASE("real shaders parse as with stock glslang") {
  if (const auto corpus = shared_path("corpus")) check_folder(*corpus, {{}}, 3);
}

TEST_CASE("the Vulkan examples parse as with stock glslang") {
  const char* folder = std::getenv("MEZZO_VULKAN_EXAMPLES");
  if (!folder) return fmt::print("SKIPPED: MEZZO_VULKAN_EXAMPLES is not set\n");
  check_folder(folder, {{.target_env = TargetEnv::vulkan1_2}}, 1);
}

TEST_CASE("glslang's tests are accepted and rejected as by stock glslang") {
  const char* folder = std::getenv("MEZZO_GLSLANG_TESTS");
  if (!folder) return fmt::print("SKIPPED: MEZZO_GLSLANG_TESTS is not set\n");
  check_folder(
      folder,
      {{.target_env = TargetEnv::vulkan1_3}, {.dialect = Dialect::opengl}, {.target_env = TargetEnv::opengl}},
      4);
}

}  // namespace
}  // namespace mezzo::test
