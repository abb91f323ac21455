// Runs translated shaders in the interpreter, against values worked out from the language specification.
#include <catch2/catch.hpp>
#include <random>

#include "test/frontend/translate/translated.h"

namespace mezzo::test {
namespace {

using Words = std::vector<uint32_t>;

std::string compute(const std::string& globals, const std::string& body) {
  return R"(#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
precision mediump float; precision mediump int;
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { highp int one; highp int two; highp int result; };
)" + globals +
         "\nvoid main() {\n" + body + "\n}\n";
}

void check(const std::string& globals, const std::string& body, int expected) {
  INFO(globals << "\n" << body);
  for (const auto mode : {MediumpMode::bits16, MediumpMode::relaxed, MediumpMode::bits32})
    CHECK(int(Translated("a.comp", compute(globals, body), with_mediump(mode)).run({1, 2, 0})[2]) ==
          expected);
}

/// A random nest of statements that can print itself and run itself.
struct Statement {
  enum Kind { mark, break_, continue_, return_, if_, for_, do_, switch_, block } kind;
  uint32_t number = 0;
  std::vector<std::vector<Statement>> parts;
};
using Block = std::vector<Statement>;

Block random_block(std::mt19937& random, int depth, bool can_break, bool can_continue) {
  Block block;
  for (uint32_t count = random() % 4; count > 0; --count) {
    constexpr Statement::Kind kinds[] = {Statement::mark,      Statement::mark,    Statement::break_,
                                         Statement::continue_, Statement::return_, Statement::if_,
                                         Statement::if_,       Statement::if_,     Statement::for_,
                                         Statement::do_,       Statement::switch_, Statement::block};
    Statement next{kinds[random() % (depth > 0 ? std::size(kinds) : 5)], uint32_t(random() % 1000)};
    if ((next.kind == Statement::break_ && !can_break) ||
        (next.kind == Statement::continue_ && !can_continue))
      next.kind = Statement::mark;
    const bool is_loop = next.kind == Statement::for_ || next.kind == Statement::do_;
    const int parts = next.kind == Statement::switch_ ? 3
                      : next.kind == Statement::if_   ? 2
                                                      : next.kind > Statement::if_;
    for (int i = 0; i < parts; ++i)
      next.parts.push_back(
          random_block(random, depth - 1, can_break || is_loop || parts == 3, can_continue || is_loop));
    block.push_back(next);
  }
  return block;
}

std::string print(const Block& block) {
  std::string text;
  for (const Statement& each : block) {
    const std::string n = std::to_string(each.number) + "u";
    const auto part = [&](int i) {
      const bool is_bare = each.parts[i].size() == 1 && each.parts[i][0].kind == Statement::if_ && i == 1;
      return is_bare ? print(each.parts[i]) : "{ " + print(each.parts[i]) + "} ";
    };
    switch (each.kind) {
      case Statement::mark: text += "s = s * 31u + " + n + "; "; break;
      case Statement::break_: text += "break; "; break;
      case Statement::continue_: text += "continue; "; break;
      case Statement::return_: text += "return s + " + n + "; "; break;
      case Statement::if_: text += "if ((s + " + n + ") % 3u == 0u) " + part(0) + "else " + part(1); break;
      case Statement::for_: text += "for (int i = 0; i < 2; ++i, ++s) " + part(0); break;
      case Statement::do_: text += "{ int j = 0; do " + part(0) + "while (++j < 2); } "; break;
      case Statement::block: text += part(0); break;
      case Statement::switch_:
        text += "switch (s % 5u) { ";
        for (uint32_t i = 0; i < 3; ++i)
          text += (i == each.number % 4 ? "default" : "case " + std::to_string(i) + "u") + ": s ^= 1u; " +
                  print(each.parts[i]);
        text += "} ";
    }
  }
  return text;
}

/// The jump that leaves `block`, or `mark` if none does.
Statement::Kind execute(const Block& block, uint32_t& s) {
  for (const Statement& each : block) {
    Statement::Kind jump = Statement::mark;
    if (each.kind == Statement::mark) s = s * 31 + each.number;
    if (each.kind == Statement::return_) s += each.number;
    if (each.kind < Statement::if_) jump = each.kind;
    if (each.kind == Statement::if_) jump = execute(each.parts[(s + each.number) % 3 != 0], s);
    if (each.kind == Statement::block) jump = execute(each.parts[0], s);
    for (int i = 0; i < 2 && (each.kind == Statement::for_ || each.kind == Statement::do_); ++i) {
      const Statement::Kind inner = execute(each.parts[0], s);
      if (inner == Statement::return_) return inner;
      if (inner == Statement::break_) break;
      s += each.kind == Statement::for_;
    }
    if (each.kind == Statement::switch_) {
      for (uint32_t i = s % 5 < 3 ? s % 5 : each.number % 4; i < 3 && jump == Statement::mark; ++i)
        jump = execute(each.parts[i], s ^= 1);
      if (jump == Statement::break_) jump = Statement::mark;
    }
    if (jump != Statement::mark) return jump;
  }
  return Statement::mark;
}

}  // namespace

TEST_CASE("random nests of jumps do what the source says") {
  for (uint32_t seed = 0; seed < 1500; ++seed) {
    std::mt19937 random(seed);
    const Block block = random_block(random, 4, false, false);
    const std::string function = "highp uint f(highp uint s) { " + print(block) + "return s; }";
    const Translated translated("a.comp", compute(function, "result = int(f(uint(one)));"));
    for (uint32_t input = 0; input < 8; ++input) {
      uint32_t expected = input;
      execute(block, expected);
      if (translated.run({input, 0, 0})[2] != expected) FAIL("input " << input << " of " << function);
    }
  }
}

TEST_CASE("jumps in tail position cost no loop") {
  const std::string function = R"(int f(int x) {
    if (x < 0) return 1; else if (x > 9) return 2;
    switch (x) { case 1: return 3; case 2: x = 4; break; default: x = 5; }
    return x; })";
  CHECK(Translated("a.comp", compute(function, "result = f(one);")).count(ir::Op::loop) == 1);
  const std::string loop =
      "for (int i = 0; i < two; ++i) { if (i == one) continue; switch (i) { case 0: ++result; break; "
      "default: --result; } }";
  CHECK(Translated("a.comp", compute("", loop)).count(ir::Op::loop) == 1);
  CHECK(Translated("a.comp", compute("", "if (one < 0) return; if (two < 0) return; result = 1;"))
            .count(ir::Op::loop) == 0);
}

TEST_CASE("operands are evaluated in order, and only when reached") {
  const std::string bump = "int bump(inout int x) { return ++x; }";
  check(bump, "int x = one; result = x * 10 + bump(x);", 12);
  check(bump, "int a[3] = int[](0, 0, 0), i = 0; a[i++] = bump(i); result = a[0] * 10 + i;", 22);
  check(bump,
        "int x = 0; bool b = one > 1 && bump(x) > 0 || one > 0 || bump(x) > 0; result = x * 10 + int(b);", 1);
  check(bump, "int x = 0, y = 0; int z = one > 0 ? bump(x) : bump(y); result = x * 100 + y * 10 + z;", 101);
  check("int g = 5; int f(int a, int b) { return a * 10 + b; }", "result = f(g, g = two);", 52);
  check("void f(out int a, out int b) { a = 1; b = a + 1; }", "int x; f(x, x); result = x;", 2);
  check("int g; void f(inout int a) { a = 3; g = 7; }", "f(g); result = g;", 3);
}

TEST_CASE("lanes, columns and aggregates") {
  check("", "ivec4 v = ivec4(1, 2, 3, 4); v.wx = v.xw; v.zyx[two] += 5; result = v.x * 10 + v.w;", 91);
  check("void f(out ivec2 p) { p = ivec2(7, 8); }", "ivec3 v = ivec3(one); f(v.zx); result = v.x * 10 + v.z;",
        87);
  check("",
        "mat2 m = mat2(one, 2, 3, 4); m[one][0] = 5.0; m *= m; result = int(m[one].x + (vec2(1, 0) * m).y);",
        50);
  check("", "mat3 m = mat3(mat2(two)); result = int(m[1][1] * 100.0 + m[2][2] * 10.0 + m[0][1]);", 210);
  check("", "result = int(transpose(outerProduct(vec2(one, 2), vec3(3, 4, 5)))[1].z);", 10);
  check("struct S { int a, b; };", "S s = S(one, two); s = S(s.b, s.a); result = s.a * 10 + s.b;", 21);
  check("struct S { float x; bool b[2]; };",
        "S s = S(0.1, bool[](true, one > 0)); result = int(s == S(0.1, bool[](true, true)));", 1);
  check("int[2] f(int a[2]) { a[0] += 1; return a; }",
        "int a[2] = int[](one, two); result = f(a)[0] * 10 + a[0];", 21);
  check("",
        "int a[300], b[300]; for (int i = 0; i < 300; ++i) a[i] = i; b = a; a[0] = 9; result = b[299] + "
        "int(a != b);",
        300);
  check("const mat2 M = mat2(1, 2, 3, 4);",
        "result = int(M[one][one]) + (one > 0 ? int[](5, 6) : int[](7, 8))[one];", 10);
}

TEST_CASE("arrays that never change are not copied") {
  const std::string globals = "int T[3] = int[](4, 5, 6); int pick(int a[3], int i) { return a[i]; }";
  const std::string body = "result = pick(T, two) * 10 + pick(int[](1, 2, 3), one);";
  check(globals, body, 62);
  const Translated translated("a.comp", compute(globals, body));
  CHECK(translated.variable("T").mode == ir::Mode::table);
  for (const ir::Variable& variable : translated.shader.variables)
    CHECK((variable.mode == ir::Mode::table ||
           translated.shader.types[variable.type].kind != ir::TypeKind::array));
  check("int T[2] = int[](4, 5); void f(inout int x) { x = 9; }", "f(T[0]); result = T[one - 1];", 9);
  check("struct S { int a[2]; }; int f(S s) { s.a[0] = 9; return s.a[one - 1]; }",
        "result = f(S(int[](1, 2)));", 9);
}

TEST_CASE("null initializers give zeros") {
  const std::string extension = "#extension GL_EXT_null_initializer : require\n";
  check(extension + "const int zeros[2] = {};", "result = zeros[one] + zeros[0] + 1;", 1);
  check(extension, "for (int i = 0; i < 3; ++i) { ivec2 v = {}; v.y += two; result += v.y; }", 6);
  CHECK(Translated("a.comp", compute(extension + "shared int cleared[2] = {};", "")).count(ir::Op::store) ==
        2);
}

TEST_CASE("widths convert at calls, keeping the sign") {
  check("highp int f(highp int x) { return x * 1000; }", "int x = -two * 100; result = f(x);", -200000);
  check("void f(out uint x) { x = 65000u + uint(one); }", "highp uint y; f(y); result = int(y);", 65001);
  check("", "int i = -one; highp int a[3] = int[](7, 8, 9); result = a[i + two];", 8);
  check("", "highp int n = 0; for (float t = 0.0; t < 3000.0; t += 1.0) ++n; result = n;", 3000);
}

TEST_CASE("built-in functions with outputs") {
  check(
      "",
      "float whole; float part = modf(-2.75 * float(one), whole); result = int(whole * 100.0 + part * 4.0);",
      -203);
  check("", "highp int e; highp float m = frexp(12.0 * float(one), e); result = e * 100 + int(m * 100.0);",
        475);
  check("", "uint c; highp uint s = uaddCarry(0xffffffffu, uint(two), c); result = int(s * 10u + c);", 11);
  check("", "uint b; highp uint d = usubBorrow(uint(one), uint(two), b); result = int(d) * 10 + int(b);", -9);
  check("", "highp int high, low; imulExtended(-two, 0x40000001, high, low); result = high * 10 + (low & 3);",
        -8);
  check("shared highp ivec2 v;",
        "v = ivec2(3); int old = atomicCompSwap(v.y, 3, 8); result = old * 100 + v.x * 10 + v.y;", 338);
}

TEST_CASE("constants hold only the bits of their type") {
  check("", "result = int(16777217.0) & 1;", 0);
  check("", "result = int(float(16777217)) & 1;", 0);
  check("", "result = int(16777216.0 + 1.0 - 16777216.0);", 0);
  check("", "result = int(16777217 - 16777216.0);", 0);
  check("", "result = int(0.1 + 0.2 == 0.3) + int(equal(vec2(1.00000001), vec2(1)).x);", 2);
  check("", "result = int(isinf(1e30 * 1e30 / 1e30)) + int(isinf(1e39));", 2);
  check("", "result = int(floor(0.999999999)) * 10 + int(round(2.5));", 12);
  check("const float16_t coarse = 2048.0hf + 0.75hf + 0.75hf;", "result = int(coarse);", 2048);
  check("", "result = int(16777217.0lf) & 1;", 1);
  check("", "result = int(abs(-5l) + sign(-(1l << 40)) + abs(-3s));", 7);
}

TEST_CASE("specialization constants stay symbolic, with the right defaults") {
  const std::string globals =
      "layout(constant_id = 4) const highp int N = 3; const highp int M = N * 2 + 1; shared int list[M];";
  check(globals, "list[M - 1] = 5; result = list.length() * 10 + list[5 + one];", 75);
  const Translated translated("a.comp", compute(globals, "result = M;"));
  const ir::Type& list = translated.shader.types[translated.variable("list").type];
  CHECK(list.length == 7);
  CHECK(list.length_expression.is_value());
  CHECK(translated.count(ir::Op::spec_constant) == 1);
}

}  // namespace mezzo::test
