// Precision inference: the width of each operation, its explanation, and the warnings.
#include <catch2/catch.hpp>

#include "test/frontend/translate/translated.h"
#include "test/support/files.h"
#include "test/support/process.h"

namespace mezzo::test {
namespace {

using frontend::PrecisionDecision;
using frontend::PrecisionReason;

/// `body` is line 12.
std::string fragment(const std::string& body, const std::string& globals = "",
                     const std::string& version = "310 es") {
  return "#version " + version + R"(
precision mediump float; precision mediump int;
layout(location = 0) in mediump vec4 m;
layout(location = 1) in highp vec4 h;
layout(location = 2) flat in mediump ivec4 mi;
layout(location = 3) flat in highp ivec4 hi;
layout(location = 0) out highp vec4 o;
const highp vec2 K = vec2(3.0, 5.0);
const highp int KI = 7;
)" + globals +
         "\nvoid main() {\n" + body + "\n}\n";
}

/// The last multiplication of the shader.
PrecisionDecision product(const Translated& translated) {
  REQUIRE(translated.error == "");
  for (size_t i = translated.report.decisions.size(); i-- > 0;)
    if (translated.report.decisions[i].operation == "*") return translated.report.decisions[i];
  throw std::runtime_error("no multiplication");
}

bool lowers(const std::string& factor, const std::string& globals = "",
            const std::string& version = "310 es") {
  return product({"a.frag", fragment("o = m * " + factor + ";", globals, version)}).lowered;
}

std::vector<Diagnostic> warnings(const std::string& body, const std::string& globals = "") {
  const Translated translated("a.frag", fragment(body, globals));
  REQUIRE(translated.error == "");
  return translated.diagnostics.all();
}

}  // namespace

TEST_CASE("each precision case gets its width") {
  const auto folder = shared_path("precision-cases");
  if (!folder) return;
  for (const std::string& path : files_under(*folder, {".frag", ".vert", ".comp"})) {
    const std::string source = read_file(path);
    for (const auto dialect : {frontend::Dialect::vulkan, frontend::Dialect::opengl}) {
      if (path.contains(dialect == frontend::Dialect::vulkan ? "/gl-" : "/vk-")) continue;
      INFO(path);
      frontend::Options options;
      options.dialect = dialect;
      CHECK((Translated(path, source, options).narrow_arithmetic() > 0) == source.contains("expect: 16"));
      for (const auto mode : {MediumpMode::relaxed, MediumpMode::bits32}) {
        options.mediump = mode;
        CHECK(Translated(path, source, options).narrow_arithmetic() == 0);
      }
    }
  }
}

TEST_CASE("highp survives constant folding") {
  for (const char* factor :
       {"K.y", "K[1]", "-K.x", "vec4(K, K)", "vec4(K.x)", "float(KI)", "sqrt(K.x)", "max(K.x, 1.0)",
        "(2.0 * K.x)", "(true ? 1.0 : K.x)", "(M * K.x)", "S.high", "T[1]", "float(KI + 1)",
        "vec4(KI, 1, 2, 3)", "vec4(m.x, KI, 0, 0)", "SCALE", "float(uint(KI))"}) {
    INFO(factor);
    CHECK_FALSE(lowers(factor,
                       "const float M = 2.0; const highp float T[2] = float[](1.0, 2.0);"
                       "struct P { highp float high; mediump float low; }; const P S = P(1.0, 2.0);\n"
                       "#define SCALE (float(KI) + 1.0)"));
  }
  CHECK_FALSE(product({"a.frag", fragment("const highp float L = 2.0; o = m * vec4(L);")}).lowered);
  CHECK_FALSE(lowers("KI", "", "450"));
}

TEST_CASE("a highp const raises only the expressions that it is in") {
  const std::string globals =
      "const float M = K.x; struct P { highp float high; mediump float low; }; const P S = P(1.0, 2.0);";
  for (const char* factor : {"vec4(2.0)", "-2.0", "(1.0 / 3.0)", "M", "S.low", "vec2(1.0, 2.0)[KI - 6]"}) {
    INFO(factor);
    CHECK(lowers(factor, globals));
  }
  CHECK(product({"a.frag", fragment("o = vec4(K, K) + m * vec4(0.5);")}).lowered);
}

TEST_CASE("what glslang leaves without precision is highp") {
  CHECK_FALSE(lowers("max(m, hi)", "", "450"));
  CHECK_FALSE(lowers("gl_PrimitiveID", "", "450"));
  CHECK_FALSE(lowers("float(d)", "uniform double d;", "450"));
  CHECK_FALSE(lowers("textureSize(t, 0).x", "uniform mediump sampler2D t;", "450"));
  const std::string sample = "texture(sampler2D(t, s), m.xy)";
  CHECK_FALSE(lowers(sample, "uniform highp texture2D t; uniform mediump sampler s;"));
  CHECK(lowers(sample, "uniform mediump texture2D t; uniform mediump sampler s;"));
  CHECK(lowers("float(bitCount(hi.x))"));
  CHECK_FALSE(lowers("float(bitCount(mi.x))", "", "450"));
}

TEST_CASE("a decision names its cause") {
  const Translated by_variable("a.frag", fragment("o = m * h;"));
  const PrecisionDecision decision = product(by_variable);
  CHECK(decision.loc.line == 12);
  CHECK(decision.cause.text == "'h' is highp");
  CHECK(decision.cause.loc.line == 4);
  CHECK(by_variable.report.declarations.at(*decision.cause.declaration).name.name == "h");

  CHECK(product({"a.frag", fragment("o = m * vec4(K.y);")}).cause.text == "'K' is highp");
  CHECK(product({"a.frag", fragment("o = m * f();", "highp float f() { return 1.0; }")}).cause.text ==
        "'f' returns highp");
  CHECK(product({"a.frag", fragment("o = m * 1e5;")}).cause.reason == PrecisionReason::constant);
  CHECK(product({"a.frag", fragment("o = m * ldexp(m, mi);")}).cause.text == "'ldexp' is highp");
}

TEST_CASE("declarations can be read as mediump") {
  const std::string source =
      fragment("highp vec4 t = m; o = t * f(h) * K.x * u.y;",
               "uniform U { highp vec2 u; }; highp vec4 f(highp vec4 p) { return p + p; }");
  const Translated as_written("a.frag", source);
  CHECK(as_written.narrow_arithmetic() == 0);
  frontend::Options options;
  for (const auto& declaration : as_written.report.declarations) {
    const std::string& name = declaration.name.name;
    if (name != "t" && name != "f" && name != "p" && name != "K" && name != "u") continue;
    CHECK(declaration.declared_highp);
    CHECK(Translated("a.frag", source, options).narrow_arithmetic() < 4);
    options.as_mediump.push_back(declaration.name);
  }
  CHECK(Translated("a.frag", source, options).narrow_arithmetic() == 4);
}

TEST_CASE("private storage is lowered, and interfaces are not") {
  const Translated translated(
      "a.frag", fragment("S s = u; vec4 list[2]; list[mi.x] = s.low; g = list[0]; o = g + s.high;",
                         "struct S { highp vec4 high; vec4 low; }; uniform U { S u; }; vec4 g;"));
  const ir::Types& types = translated.shader.types;
  const auto width = [&](ir::TypeId type) { return types[types.without_arrays(type)].value.width(); };
  CHECK(width(translated.variable("g").type) == 16);
  CHECK(width(translated.variable("list").type) == 16);
  CHECK(width(translated.member("s", "low").type) == 16);
  CHECK(width(translated.member("s", "high").type) == 32);
  CHECK(width(types.child(translated.member("U", "u").type, 1)) == 32);
  CHECK(width(translated.variable("m").type) == 32);
  CHECK(translated.variable("m").qualifiers.mediump);
}

TEST_CASE("optimized shaders lower integers only where that pays") {
  const auto narrow_operations = [](const std::string& body, const std::string& globals = "") {
    return Translated("a.frag", fragment(body, globals), {}).narrow_arithmetic();
  };
  const std::string vector_sums = "o = vec4((mi * mi + mi) * (mi - 3));";
  CHECK(narrow_operations(vector_sums) == 4);
  CHECK(narrow_operations(vector_sums, "invariant o;") == 0);
  CHECK(narrow_operations("o = vec4(mi + 1);") == 0);
  CHECK(narrow_operations("for (int i = 0; i < mi.x; ++i) o += h;") == 0);
  CHECK(narrow_operations("for (int i = 0; i < 9; ++i) " + vector_sums) == 4);
  CHECK(product({"a.frag", fragment("o = vec4(mi.x * mi.y);"), {}}).cause.reason == PrecisionReason::cost);
}

TEST_CASE("relaxed mode marks mediump operations and rounds nothing") {
  const Translated translated("a.frag", fragment("o = (m * 0.1) + h;"), with_mediump(MediumpMode::relaxed));
  REQUIRE(translated.count(ir::Op::fmul) == 1);
  const ir::Function& main = translated.shader.entry();
  for (const ir::Inst& inst : main.insts) {
    if (inst.op == ir::Op::fadd) CHECK_FALSE(inst.is(ir::flag::mediump));
    if (inst.op != ir::Op::fmul) continue;
    CHECK(inst.is(ir::flag::mediump));
    CHECK(translated.shader.constants[main.operands(inst)[1]].as_float() == double(0.1f));
  }
}

TEST_CASE("a constant that does not fit keeps what it reaches at 32 bits") {
  for (const char* body : {"o = m / (m + 1e-9) * m;", "float big = 1e9; o = m * big;", "o = f(1e-9) * m;",
                           "float x = 1.0; for (int i = 0; i < mi.x; ++i) { o = m * x; x = 1e6; }",
                           "S s = S(1e6); o = m * s.x;", "o = vec4(mi * 70000);"}) {
    INFO(body);
    const auto decision =
        product({"a.frag", fragment(body, "float f(float p) { return p; } struct S { float x; };")});
    CHECK_FALSE(decision.lowered);
    CHECK(decision.cause.reason == PrecisionReason::constant);
  }
  CHECK(lowers("65504.0"));
  CHECK(lowers("1e-7"));
}

TEST_CASE("provable hazards are reported once, with the declaration to change") {
  const auto [body, name, text,
              declaration] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"o = m + 1e-9;", "mediump-constant", "1e-09 becomes zero", "m"},
      {"o = m * 250000.0 * m;", "mediump-constant", "250000 becomes infinite", "m"},
      {"float far = 1e6; o = m * far + far;", "mediump-constant", "1000000", "far"},
      {"const float far = 1e6; o = h * far;", "mediump-constant", "1000000", "far"},
      {"o = vec4(mi + 40000);", "mediump-constant", "40000 does not fit", "mi"},
      {"o = vec4(mi >> 16);", "mediump-shift", "more than 15 bits", "mi"},
      {"int count = 20; o = vec4(mi << count);", "mediump-shift", "more than 15 bits", "mi"},
      {"for (int i = 0; i < 32; i++) o += float(mi >> i & 1);", "mediump-shift", "more than 15 bits", "mi"},
      {"for (float t = 0.0; t < 4096.0; t += 1.0) o += h;", "mediump-counter", "stops advancing at 2048",
       "t"},
      {"for (float t = 0.0; t < 1.0; t += 0.0001) o += h;", "mediump-counter", "stops advancing at 0.25",
       "t"},
      {"float t = 5000.0; while (t > 0.0) { o += h; t--; }", "mediump-counter", "stops advancing", "t"},
      {"for (int i = 0; i < 100000; i++) o += h;", "mediump-counter", "wraps at 32767", "i"},
      {"o = exp(m * m + 12.0) * 2.0;", "mediump-overflow", "'exp' always overflows", "m"},
      {"float size = 512.0; o = vec4(size * size);", "mediump-overflow", "at least 262144", "size"},
      {"highp float a = 300.0; float b = a * a; o = vec4(b);", "mediump-overflow", "stored in mediump 'b'",
       "b"},
  }));
  INFO(body);
  const std::vector<Diagnostic> found = warnings(body);
  REQUIRE(found.size() == 2);
  CHECK(found[0].name == name);
  CHECK(found[0].loc.line == 12);
  CHECK(found[0].message.contains(text));
  CHECK(found[1].message == "declare '" + declaration + "' highp");
}

TEST_CASE("ordinary mediump code draws no warning") {
  for (const char* body : {"o = m * m * 0.5 + vec4(0.001);", "o = h * 1e6 + m;", "o = vec4(hi >> 16) * m;",
                           "o = pow(max(m, 0.0001), vec4(128.0));", "o = vec4(mi & 0xffff);",
                           "o = clamp(m, h.x, 1e9);", "for (int i = 0; i < 16; i++) o += float(mi >> i & 1);",
                           "for (int i = 0; i < 32; i++) if (i < 16) o += float(mi >> i & 1);",
                           "for (float t = 0.0; t < 2048.0; t += 1.0) o += m;",
                           "for (highp float t = 0.0; t < 1e5; t += 1.0) o += m;",
                           "float a = 300.0; if (m.x > 0.0) a = 1.0; o = vec4(a * a);"}) {
    INFO(body);
    CHECK(warnings(body).empty());
  }
}

TEST_CASE("the annotated tree shows each decision") {
  SourceMap sources{{{"a.frag", fragment("o = (m * m.x) + h;")}}};
  Diagnostics diagnostics;
  const std::string text =
      frontend::annotated_ast(*frontend::parse(sources, {}, diagnostics), {}, diagnostics);
  CHECK(text.contains("+ : vec4  [32: 'h' is highp]"));
  CHECK(text.contains("* : vec4  [16: 'm' is mediump]"));
  CHECK(text.contains(".x : float  [16]"));
}

}  // namespace mezzo::test
