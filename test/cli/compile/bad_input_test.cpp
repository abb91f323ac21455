// Bad input gets a located message and status 1, quickly and within bounded memory.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <functional>

#include "test/cli/compile/workspace.h"

namespace mezzo::test {
namespace {

std::string repeated(size_t count, const std::function<std::string(size_t)>& part) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += part(i);
  return text;
}

std::string repeated(size_t count, std::string_view part) {
  return repeated(count, [&](size_t) { return std::string(part); });
}

std::string shader(std::string_view globals, std::string_view body) {
  return fmt::format(
      "#version 450\nlayout(location = 0) in float x;\nlayout(location = 0) out float o;\n{}\nvoid main() "
      "{{\n{}\n}}\n",
      globals, body);
}

/// Runs mezzo beside a.frag, under caps on processor time and, unless a sanitizer needs the address space, on
/// memory.
ProcessResult run_capped(std::string_view source, const std::string& arguments) {
  const Workspace folder;
  folder.write("a.frag", source);
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
  const std::string caps = "ulimit -t 120";
#else
  const std::string caps = "ulimit -t 20 -v 1500000";
#endif
  return folder.shell(caps + "; exec \"$0\" " + arguments);
}

ProcessResult compile_capped(std::string_view source, const std::string& options = "") {
  return run_capped(source, "--emit=ir a.frag " + options);
}

void check_refused(std::string_view source, std::string_view message) {
  const ProcessResult result = compile_capped(source);
  INFO(result.err.substr(0, 500));
  CHECK(result.status == 1);
  CHECK(result.err.starts_with("a.frag:"));
  CHECK(result.err.contains(message));
  CHECK(result.err.size() < 10'000);
}

void check_accepted(std::string_view source) {
  const ProcessResult result = compile_capped(source);
  INFO(result.err.substr(0, 500));
  CHECK(result.status == 0);
}

std::string doubling_macros(std::string_view first) {
  return fmt::format("#define M0 {}\n", first) +
         repeated(40, [](size_t i) { return fmt::format("#define M{} M{} M{}\n", i + 1, i, i); });
}

TEST_CASE("runaway macros name the limit") {
  check_refused(shader(doubling_macros("o += x;"), "M40"), "macro expansion passes the limit");
  check_refused(shader(doubling_macros(""), "M40"), "macro expansion passes the limit");
  check_refused(shader(doubling_macros("+ 1") + "#if 1 M40\n#endif", ""), "macro expansion passes the limit");
  check_refused(shader("#define TWICE(a) a a", repeated(40, "TWICE(") + ";" + repeated(40, ")")),
                "macro expansion passes the limit");
  check_refused(shader("#define F0(a) a\n" +
                           repeated(50'000,
                                    [](size_t i) {
                                      return fmt::format("#define F{}(a) F0(G{}(a))\n#define G{}(a) F{}(a)\n",
                                                         i + 1, i, i, i);
                                    }),
                       "o = F50000(x);"),
                "macro expansion passes the limit");
  check_refused(shader("#if " + repeated(200'000, "(") + "\n#endif", ""),
                "directive is longer than the limit");
  check_refused(shader("#if 0\n" + repeated(1'000'000, "#elif 0\n") + "#endif", ""), "limit of 50000 #elif");
  check_accepted(shader("#if 0\n" + repeated(50'000, "#elif 0\n") + "#endif", ""));
  check_refused(shader("#if " + repeated(130'000, "(") + "\n#endif", ""), "passes the limit on its depth");
}

TEST_CASE("deep expressions and statements name the limit") {
  check_refused(shader("", "o = x" + repeated(300'000, " + x") + ";"), "nesting limit");
  check_refused(shader("", "o = (x" + repeated(300'000, ", x") + ");"), "nesting limit");
  check_refused(shader("", "o = x" + repeated(300'000, ".x") + ";"), "nesting limit");
  check_refused(
      shader("", "o = " + repeated(100, "(") + "x" + repeated(100, repeated(1000, " + x") + ")") + ";"),
      "nesting limit");
  check_refused(shader("", "o = " + repeated(100'000, "(") + "x" + repeated(100'000, ")") + ";"),
                "nested past the limit");
  check_refused(shader("", repeated(100'000, "{") + repeated(100'000, "}")), "nested past the limit");
  check_refused(shader("", repeated(100'000, "if (x > o) o = x; else ") + ";"), "nested past the limit");
}

TEST_CASE("source just within the limits compiles") {
  check_accepted(shader("", "o = x" + repeated(16'000, " + x") + ";"));
  check_accepted(shader("", repeated(1000, "if (x > o) { o -= x; ") + repeated(1000, "}")));
  check_accepted(
      shader("const float table[] = float[](0.5" + repeated(40'000, ", -1.5") + ");", "o = table[int(x)];"));
}

TEST_CASE("huge types name the limit") {
  check_refused(
      shader(
          "struct S0 { float a; };\n" +
              repeated(40, [](size_t i) { return fmt::format("struct S{} {{ S{} a, b; }};\n", i + 1, i); }),
          "S40 s;"),
      "passes the limit");
  check_refused(shader("", "float a[2000000000]; a[int(x)] = x; o = a[1];"), "limit of 268435456 elements");
  check_refused(shader("uniform sampler2D s[60000][60000];", "o = texture(s[1][int(x)], vec2(x)).x;"),
                "limit of 268435456 elements");
  check_refused(shader("struct A { float a[60000]; };\nA many[60000];", "o = many[1].a[int(x)];"),
                "limit of 268435456 elements");
  check_refused(shader("layout(location = 1) in float a[100000];", "o = a[int(x)];"),
                "'a' passes the limit of 4096 locations");
  check_accepted(shader("layout(binding = 0) buffer B { float a[268435456]; };", "o = a[int(x)];"));
}

TEST_CASE("code that doubles at each call names the limit") {
  check_refused(shader("float f0(float a) { return sin(a); }" +
                           repeated(40,
                                    [](size_t i) {
                                      return fmt::format("float f{}(float a) {{ return f{}(f{}(a)); }}",
                                                         i + 1, i, i);
                                    }),
                       "o = f40(x);"),
                "after inlining");
}

TEST_CASE("a run past its limits names them") {
  const auto check_run = [](std::string_view globals, std::string_view body, std::string_view message) {
    const ProcessResult result = run_capped(shader(globals, body), "run a.frag --seed=1");
    CHECK(result.status == 1);
    CHECK(result.err.contains(message));
  };
  check_run("uniform sampler2D s[100000];", "o = texture(s[int(x)], vec2(x)).x;",
            "limit of 4096 descriptors");
  check_run("buffer B { float a[200000000]; };", "o = a[int(x)];", "limit of 256 MiB");
  check_run("buffer B { float a[50000000]; };", "o = a[int(x)];", "limit of 2097152 values");
  check_run("", "uint n = 0u; while (n != 1u) n += 2u; o = float(n);", "--max-steps");
}

TEST_CASE("a manifest with too many variants names the limit") {
  const std::string axes = repeated(40, [](size_t i) { return fmt::format("D{} = [0, 1]\n", i); });
  const ProcessResult result = run_capped(
      "version = 1\n[[shader]]\nsource = 'b.frag'\n[shader.matrix]\n" + axes, "bake a.frag -o out");
  CHECK(result.status == 1);
  CHECK(result.err.contains("limit of 1000000 variants"));
}

TEST_CASE("files that are not shaders get a clear message") {
  check_refused("", "the file is empty");
  check_refused(std::string("\x03\x02\x23\x07\0\0\1\0", 8), "binary");
  check_refused(std::string("\xff\xfe#\0v\0", 6), "UTF-16");
  check_refused("#version 450\nvoid main() { if (", "syntax error");
  check_refused("#version 450\n/* cut off", "comment");
  check_refused("#version 450\n", "no main function");
  check_refused("#version 451\n", "not a version of GLSL");
  check_refused("#version 450\n#include \"a.frag\"\n", "#include cycle: a.frag -> a.frag");
  check_refused("#version 450\n#include \"/dev/zero\"\n", "cannot find");

  const Workspace folder;
  folder.write("folder.frag/a", "");
  folder.write("huge.frag", std::string(17 << 20, ' '));
  for (const auto& [input, message] : {std::pair{"folder.frag", "it is a folder"},
                                       {"absent.frag", "No such file"},
                                       {"huge.frag", "limit of 16 MiB"},
                                       {"/dev/zero", "limit of 16 MiB"}}) {
    const ProcessResult result = folder.mezzo({"--emit=ir", input});
    CHECK(result.status == 1);
    CHECK(result.err.contains(message));
  }
}

TEST_CASE("source on which stock glslang crashes gets an error") {
  check_refused(shader("uniform float u;\nuniform vec2 u;", ""), "'u': redefinition");
  check_refused(shader("in gl_PerFragment { vec4 gl_PerFragment; };", ""), "can only start a block");
  check_refused(shader("uniform B { float m; } b;\nuniform vec2 b;\nuniform vec2 B;", ""),
                "'B': redefinition");
  check_accepted(shader("#pragma STDGL", ""));
}

TEST_CASE("accepting loose uniforms lets no invalid source through") {
  check_refused(shader("float u;\nuniform float u;", ""), "'u': redefinition");
  check_refused(shader("uniform B { layout(packed) float m; };", ""), "cannot have a packing layout");
  check_refused("#version 310 es\nuniform int u = 1;\nvoid main() {}\n", "cannot have an initializer");
  check_accepted(shader("layout(shared) uniform B { float m; };", "float packed = m; o = max(x, packed);"));
}

TEST_CASE("an error shows its place, its line and the include chain") {
  const Workspace folder;
  folder.write("a.frag", shader("#include \"lib/outer.glsl\"", "o = second;"));
  folder.write("lib/outer.glsl", "\n#include \"inner.glsl\"");
  folder.write("lib/inner.glsl", "float f() {\n\treturn /* é */ first + 1.0;\n}\n");
  const ProcessResult result = folder.mezzo({"--emit=ir", "a.frag"});
  CHECK(result.status == 1);
  CHECK(result.err ==
        "In file included from a.frag:4:\n"
        "In file included from lib/outer.glsl:2:\n"
        "lib/inner.glsl:2:18: error: 'first': undeclared identifier\n"
        "\treturn /* é */ first + 1.0;\n"
        "\t               ^\n"
        "a.frag:6:5: error: 'second': undeclared identifier\n"
        "o = second;\n"
        "    ^\n");
}

TEST_CASE("a syntax error points at the token at fault") {
  CHECK(compile_capped(shader("", "float y = 1.0 other;"))
            .err.starts_with("a.frag:6:15: error: syntax error, unexpected name, expecting ',' or ';'\n"));
}

TEST_CASE("#line renumbers messages, which still show the true line") {
  CHECK(compile_capped(shader("#line 100 \"made.glsl\"", "o = y;"))
            .err.starts_with("made.glsl:101:5: error: 'y': undeclared identifier\no = y;\n"));
  CHECK(compile_capped("#version 120\n#line 7\n#line 20\nint a = y;\n")
            .err.starts_with("a.frag:21:9: error: 'y': undeclared identifier\nint a = y;\n"));
}

TEST_CASE("faults in calls are located") {
  check_refused(shader("void f();\nvoid g() { f(); }\nvoid f() { g(); }", "f();"),
                "a.frag:5:8: error: recursion is not allowed: f -> g -> f");
  check_refused(shader("void f();", "f();"), "'main' calls 'f', which has no definition");
}

TEST_CASE("a label may not come twice in one switch") {
  check_refused(shader("uniform int i;", "switch (i) { case 1: case 2: break; case 2 - 1: break; }"),
                "duplicated value");
  check_refused(shader("uniform int i;", "switch (i) { default: case 2: break; default: break; }"),
                "duplicate label");
  CHECK(compile_capped(shader("uniform int i;",
                              "switch (i) { case 1: switch (i) { case 1: case 2: break; } case 2: break; } "
                              "switch (i) { case 1: break; }"))
            .status == 0);
}

TEST_CASE("a shader that only OpenGL accepts is told the option") {
  const std::string source =
      "#version 150\nuniform sampler2D sampler;\nvoid main() { gl_FragColor = texture(sampler, vec2(0)); }\n";
  check_refused(source, "note: this is OpenGL's GLSL, not Vulkan's; it compiles with --dialect=opengl");
  CHECK(compile_capped(source, "--dialect=opengl").status == 0);
}

TEST_CASE("errors stop after twenty") {
  check_refused(shader("", repeated(1000, [](size_t i) { return fmt::format("o = y{};\n", i); })),
                "stopping after 20 errors");
}

TEST_CASE("warnings can be hidden, named or made errors") {
  const std::string source = shader("#extension GL_made_up : enable", "o = x;");
  CHECK(compile_capped(source).err.contains(
      "warning: '#extension': extension not supported: GL_made_up [-Wlanguage]"));
  CHECK(compile_capped(source).status == 0);
  CHECK(compile_capped(source, "-w").err.empty());
  CHECK(compile_capped(source, "-Wno-language -Werror").status == 0);
  CHECK(compile_capped(source, "-Werror").status == 1);
}

}  // namespace
}  // namespace mezzo::test
