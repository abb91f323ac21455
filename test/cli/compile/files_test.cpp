// Inputs, includes, outputs, batches and dependency files.
#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "test/cli/compile/workspace.h"

namespace mezzo::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* uses_header =
    "#version 450\n#include \"tint.glsl\"\nlayout(location = 0) out vec4 color;\nvoid main() { color = "
    "vec4(TINT); }\n";

std::string with_crlf(std::string text) {
  for (size_t at = 0; (at = text.find('\n', at)) != text.npos; at += 2) text.insert(at, "\r");
  return text;
}

TEST_CASE("the stage comes from the option, the pragma or the name, in that order") {
  const Workspace folder;
  const std::string plain = "#version 450\nvoid main() {}\n",
                    marked = "#version 450\n#pragma shader_stage(compute)\nvoid main() {}\n";
  const auto stage = [&](std::string_view name, const std::string& text,
                         std::vector<std::string> arguments = {}) {
    folder.write(name, text);
    arguments.insert(arguments.end(), {"--emit=ir", std::string(name)});
    const ProcessResult result = folder.mezzo(arguments);
    return result.status == 0 ? result.out.substr(7, 4) : result.err;
  };
  CHECK(stage("a.frag", plain) == "frag");
  CHECK(stage("a.vert.glsl", plain) == "vert");
  CHECK(stage("a.glsl", marked) == "comp");
  CHECK(stage("b.frag", marked) == "comp");
  CHECK(stage("c.frag", marked, {"-fshader-stage=vertex"}) == "vert");
  CHECK(stage("d.glsl",
              "#version 450\n#ifdef F\n#pragma shader_stage(frag)\n#else\n#pragma "
              "shader_stage(vert)\n#endif\nvoid main() {}\n",
              {"-DF"}) == "frag");
  CHECK(stage("e.glsl", plain).contains("cannot tell the shader stage"));
  CHECK(stage("f.glsl", "#version 450\n#pragma shader_stage(pixel)\n")
            .contains("f.glsl:2:2: error: #pragma shader_stage expects"));
  CHECK(folder.mezzo({"--emit=ir", "-fshader-stage=frag", "-"}, plain).out.starts_with("shader frag"));
}

TEST_CASE("a byte order mark, CRLF, a missing last newline and non-ASCII text change nothing") {
  const Workspace folder;
  folder.write("plain/a.frag", uses_header);
  folder.write("plain/tint.glsl", "#define TINT \\\n  0.75\n#pragma once\n");
  folder.write("öde 目/a.frag", "\xef\xbb\xbf" + with_crlf(uses_header) + "// größe");
  folder.write("öde 目/tint.glsl",
               "\xef\xbb\xbf" + with_crlf("#define TINT \\\n  0.75 /* 色 */\n#pragma once"));
  const ProcessResult plain = folder.mezzo({"--emit=ir", "plain/a.frag"});
  CHECK(plain.out.contains("0.75"));
  CHECK(folder.shell("LC_ALL=de_DE.UTF-8 \"$0\" --emit=ir 'öde 目/a.frag'").out == plain.out);
}

TEST_CASE("includes are found beside the includer, then in the folders in order") {
  const Workspace folder;
  folder.write("src/a.frag", uses_header);
  folder.write("one/tint.glsl", "#define TINT 0.125\n");
  folder.write("two/tint.glsl", "#define TINT 0.375\n");
  CHECK(folder.mezzo({"--emit=ir", "src/a.frag"})
            .err.contains("src/a.frag:2:2: error: cannot find the include file 'tint.glsl'"));
  CHECK(folder.mezzo({"--emit=ir", "-Itwo", "-I", "one", "src/a.frag"}).out.contains("0.375"));
  folder.write("src/tint.glsl", "#include <tint.glsl>\n");
  CHECK(folder.mezzo({"--emit=ir", "-Ione/", "src/a.frag"}).out.contains("0.125"));
}

TEST_CASE("#pragma once knows a file under any name, and guards end cycles") {
  const Workspace folder;
  folder.write("a.frag", uses_header);
  folder.write("tint.glsl",
               "#ifndef TINT\n#define TINT half_of(1.0)\n#include \"lib/f.glsl\"\n#include "
               "\"lib/../lib/f.glsl\"\n#endif\n");
  folder.write("lib/f.glsl",
               "#pragma once\n#include \"../tint.glsl\"\nfloat half_of(float x) { return x / 2.0; }\n");
  const ProcessResult result = folder.mezzo({"--emit=ir", "a.frag"});
  CHECK(result.err == "");
  CHECK(result.out.contains("0.5"));
}

TEST_CASE("an include cycle is reported once, with its chain") {
  const Workspace folder;
  folder.write("a.frag", uses_header);
  folder.write("tint.glsl", "#include \"b.glsl\"\n#include \"b.glsl\"\n");
  folder.write("b.glsl", "#include \"tint.glsl\"\n");
  const ProcessResult result = folder.mezzo({"--emit=ir", "a.frag"});
  CHECK(result.status == 1);
  CHECK(
      result.err.starts_with("In file included from a.frag:2:\nIn file included from tint.glsl:1:\n"
                             "b.glsl:1:2: error: #include cycle: tint.glsl -> b.glsl -> tint.glsl\n"));
}

TEST_CASE("preprocessed text compiles to the same shader") {
  const Workspace folder;
  folder.write("tint.glsl",
               "#extension GL_EXT_control_flow_attributes : enable\n#pragma optimize(on)\n#define NEG(x) "
               "-x\n#define TINT -NEG(SCALE) + 1 .x + __LINE__\n");
  std::vector<std::string> inputs = {folder.write("a.frag", uses_header)};
  if (const auto corpus = shared_path("corpus/mobile")) {
    const auto more = files_under(*corpus, {".frag"});
    for (size_t i = 0; i < more.size(); i += 8) inputs.push_back(more[i]);
  }
  for (const std::string& input : inputs) {
    INFO(input);
    REQUIRE(folder.mezzo({"-E", "-DSCALE=2.", input, "-o", "flat.frag"}).status == 0);
    const ProcessResult direct = folder.mezzo({"--emit=ir", "-DSCALE=2.", input});
    CHECK(direct.status == 0);
    CHECK(folder.mezzo({"--emit=ir", "flat.frag"}).out == direct.out);
  }
}

TEST_CASE("the output's extension picks its kind, and a folder gets one file for each input") {
  const Workspace folder;
  folder.write("in/a.frag", plain_shader);
  folder.write("in/b.frag.glsl", plain_shader);
  REQUIRE(folder.mezzo({"in/a.frag", "-o", "x.ir"}).status == 0);
  CHECK(folder.read("x.ir").starts_with("shader frag"));
  REQUIRE(folder.mezzo({"--emit=ir", "in/a.frag", "in/b.frag.glsl", "-o", "out/deep/"}).status == 0);
  CHECK(folder.read("out/deep/a.frag.ir") == folder.read("x.ir"));
  CHECK(folder.read("out/deep/b.frag.ir") == folder.read("x.ir"));
}

TEST_CASE("wrong usage has status 2 and writes nothing") {
  const Workspace folder;
  folder.write("a.frag", plain_shader);
  folder.write("b/a.frag", plain_shader);
  folder.write("loop", "@loop");
  const std::vector<std::pair<std::vector<std::string>, std::string_view>> cases = {
      {{}, "no input files"},
      {{"--frobnicate", "a.frag"}, "unknown option '--frobnicate'"},
      {{"a.frag", "-o"}, "-o needs a value"},
      {{"--emit=", "a.frag"}, "--emit needs a value"},
      {{"--mediump=8", "a.frag"}, "--mediump: '8' is not one of 16, relaxed, 32"},
      {{"-j0", "a.frag"}, "not a whole number from 1"},
      {{"--emit=ir", "a.frag", "b/a.frag", "-o", "out/"}, "would both be written to 'out/a.frag.ir'"},
      {{"--emit=ir", "a.frag", "b/a.frag", "-o", "out"}, "would both be written"},
      {{"--emit=ir", "a.frag", "-o", "./a.frag"}, "is also an input"},
      {{"-MF", "out", "a.frag"}, "need -M or -MD"},
      {{"-S", "-mfmt=c", "a.frag"}, "only to binary SPIR-V"},
      {{"-flimit=MaxThings 3", "a.frag"}, "not a limit"},
      {{"-x", "hlsl", "a.frag"}, "HLSL is not supported"},
      {{"@loop"}, "nested too deeply"},
  };
  for (const auto& [arguments, message] : cases) {
    const ProcessResult result = folder.mezzo(arguments);
    INFO(message << " / " << result.err);
    CHECK(result.status == 2);
    CHECK(result.err.contains(message));
    CHECK(!folder.has("out"));
  }
}

TEST_CASE("a failed compile or write leaves the old output whole") {
  const Workspace folder;
  folder.write("good.frag", plain_shader);
  folder.write("bad.frag", "#version 450\nvoid main() { x; }\n");
  folder.write("out/x.ir", "old");
  CHECK(folder.mezzo({"bad.frag", "-o", "out/x.ir"}).status == 1);
  const ProcessResult no_room =
      folder.shell("set -o pipefail; (ulimit -f 0; \"$0\" good.frag -o out/x.ir 2>&1) | cat");
  CHECK(no_room.status == 1);
  CHECK(no_room.out.contains("cannot write 'out/x.ir'"));
  CHECK(folder.read("out/x.ir") == "old");
  CHECK(files_under(folder.path("out"), {""}).size() == 1);

  CHECK(folder.mezzo({"good.frag", "-o", "absent/x.ir"})
            .err.contains("cannot write 'absent/x.ir': No such file"));
  CHECK(folder.mezzo({"--emit=ir", "good.frag", "-o", "out"}).err.contains("Is a directory"));
  const ProcessResult full = folder.mezzo({"--emit=ir", "good.frag", "-o", "/dev/full"});
  CHECK(full.status == 1);
  CHECK(full.err.contains("No space left"));
  const ProcessResult closed = folder.shell("exec 3> >(:); wait $!; \"$0\" --emit=ir good.frag >&3");
  CHECK(closed.status == 1);
  CHECK(closed.err.contains("cannot write to standard output: Broken pipe"));
}

TEST_CASE("devices, pipes and links are written through") {
  const Workspace folder;
  folder.write("a.frag", plain_shader);
  const std::string expected = folder.mezzo({"--emit=ir", "a.frag"}).out;
  CHECK(folder.mezzo({"--emit=ir", "a.frag", "a.frag", "-o", "/dev/null"}).status == 0);
  CHECK(folder.shell("mkfifo pipe; cat pipe & \"$0\" --emit=ir a.frag -o pipe; wait").out == expected);
  CHECK(folder.shell("echo first; \"$0\" --emit=ir a.frag -o /dev/stdout").out == "first\n" + expected);

  folder.write("real/x.ir", "old");
  fs::permissions(folder.path("real/x.ir"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real/x.ir", folder.path("link.ir"));
  REQUIRE(folder.mezzo({"a.frag", "-o", "link.ir"}).status == 0);
  CHECK(fs::is_symlink(folder.path("link.ir")));
  CHECK(folder.read("real/x.ir") == expected);
  CHECK(fs::status(folder.path("real/x.ir")).permissions() ==
        (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE("a batch gives what its files give alone, in order, on any number of threads") {
  const Workspace folder;
  std::vector<std::string> arguments = {"--emit=ir"};
  ProcessResult alone;
  for (int i = 0; i < 24; ++i) {
    const std::string name = fmt::format("{}.frag", i);
    const char* versions[] = {"450", "310 es", "330 compatibility"};
    if (i != 7)
      folder.write(
          name,
          fmt::format(
              "#version {}\nout highp vec4 color;\nvoid main() {{ color = {}(gl_FragCoord * {}.0); }}\n",
              versions[i % 3], i % 5 ? "sin" : "sine", i));
    const ProcessResult result = folder.mezzo({"--emit=ir", name});
    alone.out += result.out;
    alone.err += result.err;
    arguments.push_back(name);
  }
  for (const char* threads : {"-j1", "-j5"}) {
    arguments.emplace_back(threads);
    const ProcessResult batch = folder.mezzo(arguments);
    CHECK(batch.status == 1);
    CHECK(batch.out == alone.out);
    CHECK(batch.err == alone.err);
  }
}

TEST_CASE("response files hold quoted arguments and other response files") {
  const Workspace folder;
  folder.write("my shader.frag", "#version 450\nout float o;\nvoid main() { o = VALUE; }\n");
  folder.write("outer", "\xef\xbb\xbf--emit=ir\r\n'-DVALUE=1.0 / 8.0'\r\n@inner");
  folder.write("inner", "my\\ shader.frag");
  CHECK(folder.mezzo({"@outer"}).out.contains("0.125"));
}

TEST_CASE("Make and Ninja settle on awkward names, and rebuild when a header changes") {
  const Workspace folder;
  const std::string header = "my lib/t#1 $x.glsl";
  folder.write("a b.frag", fmt::format("#version 450\n#include \"{}\"\nvoid main() {{}}\n", header));
  folder.write(
      "Makefile",
      fmt::format("make\\ out.ir:\n\t'{}' -MD -MF make.d 'a b.frag' -o 'make out.ir'\n-include make.d\n",
                  build_path("mezzo")));
  folder.write("build.ninja",
               fmt::format("rule glsl\n  command = '{}' -MD -MF ninja.d $in -o $out\n  depfile = ninja.d\n"
                           "build ninja$ out.ir: glsl a$ b.frag\n",
                           build_path("mezzo")));
  for (const std::string tool : {"make", "ninja"}) {
    const auto compiles = [&] {
      const ProcessResult result = folder.run({tool});
      CHECK(result.status == 0);
      return result.out.contains("-MD");
    };
    INFO(tool);
    fs::last_write_time(folder.write(header, "\n"),
                        fs::file_time_type::clock::now() - std::chrono::minutes(1));
    CHECK(compiles());
    CHECK_FALSE(compiles());
    fs::last_write_time(folder.path(header), fs::file_time_type::clock::now() + std::chrono::seconds(2));
    CHECK(compiles());
  }
}

}  // namespace
}  // namespace mezzo::test
