// Dumps, traces, `mezzo opt`, listings and graphs, through the program.
#include <algorithm>
#include <catch2/catch.hpp>
#include <random>

#include "cli/inspect/line_diff.h"
#include "test/support/files.h"
#include "test/support/process.h"

namespace mezzo::test {
namespace {

const std::string forward = source_path("examples/forward.frag");

std::string output_of(const std::vector<std::string>& arguments, std::string_view input = "") {
  const ProcessResult result = run_mezzo(arguments, input);
  INFO(result.err);
  REQUIRE(result.status == 0);
  return result.out;
}

std::string dumps_of(std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {forward, "-o", "/dev/null"});
  return run_mezzo(arguments).err;
}

size_t count_lines(std::string_view text, std::string_view start) {
  return size_t(std::ranges::count_if(cli::split_lines(text),
                                      [&](std::string_view line) { return line.starts_with(start); }));
}

std::string assembled(const std::string& text) {
  const ProcessResult result = run_process(
      {"llvm-mc-19", "-triple=amdgcn", "-mcpu=gfx1030", "-mattr=+wavefrontsize64", "-filetype=obj"}, text);
  INFO(result.err);
  REQUIRE(result.status == 0);
  return result.out;
}

TEST_CASE("a diff, applied by patch, gives the second text") {
  std::mt19937 random(1);
  const ScratchFolder folder;
  for (int round = 0; round < 40; ++round) {
    std::string before = "first\n", after = before;
    for (int line = 0; line < 40; ++line) {
      const std::string text = std::to_string(random() % 50) + '\n';
      if (random() % 8) before += text;
      if (random() % 8) after += text;
    }
    const std::string file = folder.write("text", before);
    REQUIRE(run_process({"patch", "--fuzz=0", file}, cli::line_diff(before, after, false)).status == 0);
    REQUIRE(read_file(file) == after);
  }
}

TEST_CASE("every step that runs is listed, and can be named") {
  const std::string listed = output_of({"--list-passes"});
  for (const char* kind : {"--emit=isa", "--emit=spirv"}) {
    const std::string dumps = dumps_of({kind, "--print-after=all"});
    CHECK(count_lines(dumps, "// after ") > 8);
    for (const std::string_view line : cli::split_lines(dumps))
      if (line.starts_with("// after ")) CHECK(listed.contains("  " + std::string(line.substr(9)) + ' '));
  }
  CHECK(run_mezzo({"--print-after=no_such_pass", forward}).status == 2);
}

TEST_CASE("what comes before a pass is what came after the one before") {
  const std::string after = dumps_of({"--print-after=inline_calls"}),
                    before = dumps_of({"--print-before=promote_variables"});
  CHECK(after.substr(after.find('\n')) == before.substr(before.find('\n')));
  CHECK(dumps_of({"--print-before=allocate_registers"}).contains("image_sample"));
  CHECK(dumps_of({"--time-passes"}).contains(" ms  allocate_registers\n"));
}

TEST_CASE("changes show only what a pass did") {
  const std::string changes = dumps_of({"--print-changes=flatten_branches"});
  CHECK(changes.contains("\n+  discard %"));
  CHECK(count_lines(changes, "+") + count_lines(changes, "-") < 20);
}

TEST_CASE("a one-line edit gives a small diff") {
  const ScratchFolder folder;
  std::string edited = read_file(forward);
  edited.insert(edited.find("  if (base.a"), "  base.rgb *= base.a;\n");
  const std::string after =
      output_of({"--emit=ir", "-I", source_path("examples"), folder.write("edited.frag", edited)});
  const std::string diff = cli::line_diff(output_of({"--emit=ir", forward}), after, false);
  CHECK(count_lines(after, "") > 100);
  CHECK(count_lines(diff, "+") < 10);
}

TEST_CASE("the trace names each rule and its line") {
  const ProcessResult result =
      run_mezzo({"--trace-rules", "-fshader-stage=frag", "--emit=ir", "-"},
                "#version 450\nin float x;\nout float y;\nvoid main() {\n  y = pow(x, 2.0);\n}\n");
  CHECK(result.err.contains("<stdin>:5:"));
  CHECK(result.err.contains("inexact rule: fpow(a, 2) -> fmul(a, a)"));
}

TEST_CASE("colour appears on a terminal, unless NO_COLOR is set") {
  const auto on_terminal = [](const std::string& variable) {
    return run_process({"env", "TERM=xterm", variable, "PROGRAM=" + build_path("mezzo"), "SHADER=" + forward,
                        "script", "-qec", R"("$PROGRAM" --emit=ir "$SHADER")", "/dev/null"})
        .out;
  };
  CHECK(on_terminal("NO_COLOR=").contains("\x1b["));
  CHECK(on_terminal("NO_COLOR=1").contains("func @main"));
  CHECK(!on_terminal("NO_COLOR=1").contains("\x1b["));
  CHECK(!output_of({"--emit=ir", forward}).contains("\x1b["));
}

TEST_CASE("source lines and live registers are comments in the listings") {
  const std::string isa = output_of({forward, "--interleave", "--live-registers"});
  CHECK(isa.contains("forward.frag:28: vec4 base = texture(base_colour, uv);\n"));
  CHECK(isa.contains("lighting.glsl:22: "));
  CHECK(isa.contains("// live: "));
  CHECK(assembled(isa) == assembled(output_of({forward})));

  const std::string ir = output_of({forward, "--emit=ir", "--interleave"});
  CHECK(ir.contains("lighting.glsl:22: "));
  CHECK(output_of({"opt", "-"}, ir) == output_of({forward, "--emit=ir"}));
}

TEST_CASE("Graphviz reads the control flow graph") {
  const ProcessResult drawn = run_process({"dot", "-Tplain"}, output_of({forward, "--emit=dot"}));
  CHECK(drawn.err.empty());
  CHECK(count_lines(drawn.out, "node ") == 9);
  CHECK(count_lines(drawn.out, "edge ") == 10);
}

TEST_CASE("opt runs the named passes, and locates faults") {
  const std::string dump = dumps_of({"--print-after=translate"});
  CHECK(output_of({"opt", "-"}, dump).contains(" call "));
  CHECK(!output_of({"opt", "-", "--passes=inline_calls,promote_variables,remove_dead_code"}, dump)
             .contains("var local"));
  CHECK(output_of({"opt", "-", "--emit=isa"}, dump) == output_of({forward}));
  CHECK(run_mezzo({"opt", "-", "--passes=simplify,nothing"}, dump).status == 2);

  const ProcessResult bad =
      run_mezzo({"opt", "-"}, "shader frag\nfunc @main {\n  %x = fadd f32 1.0, 2\n  return\n}\n");
  CHECK(bad.status == 1);
  CHECK(bad.err.contains("<stdin>:3:3: error: fadd: operand 2 cannot have type i32\n  %x = fadd"));
}

TEST_CASE("opt reads back each dump of the shared IR") {
  const std::string dumps = dumps_of({"--print-after=all", "-g"});
  size_t count = 0;
  for (size_t begin = 0; (begin = dumps.find("\nshader ", begin)) != dumps.npos; ++count) {
    ++begin;
    const std::string dump = dumps.substr(begin, dumps.find("\n// after ", begin) - begin);
    CHECK(output_of({"opt", "-"}, dump) == dump);
  }
  CHECK(count > 8);
}

TEST_CASE("the IR of each corpus shader reads back unchanged, and gives the same ISA") {
  const std::optional<std::string> corpus = shared_path("corpus");
  const ScratchFolder folder;
  for (const std::string& part :
       corpus ? std::vector<std::string>{"desktop", "mobile", "mobile-vulkan"} : std::vector<std::string>()) {
    const auto convert = [&](std::vector<std::string> command, std::vector<std::string> files,
                             const std::string& to) {
      command.insert(command.end(), {"-w", "-o", folder.path(part + to + '/')});
      command.append_range(files);
      output_of(command);
      return files_under(folder.path(part + to), {""});
    };
    const std::vector<std::string> sources = files_under(*corpus + '/' + part, {".vert", ".frag"});
    const auto ir = convert({"--emit=ir"}, sources, "ir"), isa = convert({"--emit=isa"}, sources, "isa");
    const auto ir_again = convert({"opt"}, ir, "ir-again"),
               isa_again = convert({"opt", "--emit=isa"}, ir, "isa-again");
    REQUIRE(isa_again.size() == sources.size());
    for (size_t i = 0; i < sources.size(); ++i) {
      INFO(ir[i]);
      CHECK((read_file(ir[i]) == read_file(ir_again[i])));
      CHECK((read_file(isa[i]) == read_file(isa_again[i])));
    }
  }
}

TEST_CASE("the walk-through's commands print what it shows") {
  const std::string page = read_file(source_path("docs/walkthrough.md"));
  const ScratchFolder folder;
  REQUIRE(run_process({"cp", "-r", source_path("examples"), folder.path()}).status == 0);
  std::string printed;
  size_t commands = 0;
  bool is_console = false;
  for (const std::string_view line : cli::split_lines(page)) {
    if (line.starts_with("```")) {
      is_console = line == "```console";
    } else if (is_console && line.starts_with("$ ")) {
      const ProcessResult result = run_process(
          {"sh", "-c", "PATH=$0:$PATH; " + std::string(line.substr(2)), build_path("")}, "", folder.path());
      printed = result.out + result.err;
      CHECK(result.status == 0);
      ++commands;
    } else if (is_console && line != "...") {
      INFO(printed);
      CHECK(printed.contains(line));
    }
  }
  CHECK(commands > 3);
}

}  // namespace
}  // namespace mezzo::test
