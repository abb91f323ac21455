// Values, the text form, the validator, cloning and variable indices.
#include <catch2/catch.hpp>
#include <cmath>
#include <random>

#include "ir/builder.h"
#include "ir/deref.h"
#include "ir/diagnostics.h"
#include "ir/evaluate.h"
#include "ir/text.h"
#include "ir/text/scanner.h"
#include "ir/text/spelling.h"
#include "ir/validate.h"
#include "test/support/files.h"
#include "test/support/process.h"

namespace mezzo::ir {
namespace {

const std::string sample = R"(shader frag folding=exact early_fragment_tests
spec @count id=3 is_signed default 4

spec_code {
  %t-1 = spec_constant i32 [0]
  %t-2 = iadd i32 %t-1, 1
}
reference $Node
struct $Scene is_block {
  view: matrix<f32x4, 4 stride=16 row_major> offset=0
  head: $Node offset=64
}
struct $Node~2 is_block {
  next: $Node offset=0
}
point $Node to $Node~2
var uniform @scene: $Scene set=0 binding=1
var resource @"odd name": sampled_image<f32 dim=cube shadow> set=0 binding=2
var input @uv: f32x3 location=0 interpolation=flat mediump
var private @pile: array<u32, 5 from %t-2>
var table @weights: array<f16, 2> holds 0.1:f16, -inf:f16
var input @tint: f32 location=1

func @main {
  %uv-1 = deref_var @uv
  %uv-2 = load unchanging f32x3 %uv-1
  %"odd name"-1 = deref_var @"odd name"
  %lit = sample mediump f32 %"odd name"-1, _, %uv-2.zyx, _, 0.5
  %t-1 = call f32 %lit [@twice]
  debug_printf %t-1 ["%f\x0a"]
  return
}

func @twice {
  var local @scratch: f32
  %x = param f32 [0]
  %scratch-1 = deref_var @scratch
  store %scratch-1, %x [1]
  loop %x [unroll] {
    %x~2 = phi f32
    %t-1 = flt bool 2.0, %x~2
    if %t-1 {
      break %x~2
    } else {
      yield
    }
    %t-2 = fadd precise f32 %x~2, %x~2
    repeat %t-2
  }
  %t-3 = phi f32
  return %t-3
}
)";

Value half(double number) { return Value::splat(Scalar::f16, float_to_bits(number, Scalar::f16)); }

TEST_CASE("halves round to nearest even") {
  unsigned wrong = 0;
  for (uint64_t bits = 0; bits < 0x7c00; ++bits) {
    const double number = bits_to_float(bits, Scalar::f16),
                 next = bits == 0x7bff ? 65536 : bits_to_float(bits + 1, Scalar::f16);
    const double middle = (number + next) / 2;
    wrong += float_to_bits(-number, Scalar::f16) != (bits | 0x8000);
    wrong += float_to_bits(middle, Scalar::f16) != bits + (bits & 1);
    wrong += float_to_bits(std::nextafter(middle, 0), Scalar::f16) != bits;
    wrong += float_to_bits(std::nextafter(middle, next), Scalar::f16) != bits + 1;
  }
  CHECK(wrong == 0);
  CHECK(bits_to_float(0x3c01, Scalar::f16) == 1.0009765625);
  CHECK(float_to_bits(1 + 0x1p-11 + 0x1p-30, Scalar::f16) == 0x3c01);
}

TEST_CASE("16-bit results are rounded at each step, and built-ins only once") {
  const auto apply = [](Op op, std::vector<Value> operands) {
    return evaluate(op, Scalar::f16, operands).as_float();
  };
  CHECK(apply(Op::fadd, {half(2048), half(1)}) == 2048);
  CHECK(apply(Op::fmul, {half(300), half(300)}) == INFINITY);
  CHECK(apply(Op::flength, {Value::splat({Scalar::f16, 4}, half(300).bits[0])}) == 600);
  CHECK(apply(Op::fmod, {half(5000), half(1.5)}) == 0.5);
  CHECK(apply(Op::ffract, {half(-1e-4)}) < 1);
}

TEST_CASE("any constant reads back to the same bits") {
  std::mt19937_64 random(3);
  for (int i = 0; i < 3000; ++i) {
    Value value{{Scalar(1 + random() % 8), unsigned(1 + random() % 4)}};
    for (unsigned lane = 0; lane < value.type.lanes(); ++lane) value.set_int(lane, random() >> random() % 64);
    const std::string text = to_string(value);
    if (text::Scanner(text).constant() != value) FAIL(text);
  }
  CHECK(to_string(half(0.1)) == "0.099975586:f16");
  CHECK(text::Scanner("0.1:f16").constant().widened().as_float() == double(0.1f));
}

TEST_CASE("text reads back unchanged") {
  CHECK(print(parse(sample)) == sample);
  const std::string located = print(parse(sample), {.locations = true});
  CHECK(print(parse(located), {.locations = true}) == located);
}

TEST_CASE("ill-formed text gets a located error") {
  const auto [from, to, line, message] = GENERATE(table<std::string, std::string, uint32_t, std::string>({
      {"flt bool 2.0", "flt bool 2", 41, "operand 1 cannot have type i32"},
      {"return %t-3", "return %t-2", 51, "outside its region"},
      {"break %x~2", "break", 43, "one value for each phi"},
      {"%uv-2.zyx", "%uv-2.zyw", 28, "lanes 'xyz'"},
      {"load unchanging f32x3", "load f16x3", 26, "does not suit"},
      {"[@twice]", "[@thrice]", 29, "no such function"},
      {"      yield\n", "", 45, "must end in a jump"},
      {"fadd precise", "fad", 47, "expected an operation"},
      {"0.1:f16, ", "", 53, "a constant for each leaf"},
  }));
  std::string text = sample;
  text.replace(text.find(from), from.size(), to);
  try {
    parse(text);
    FAIL("accepted " << to);
  } catch (const CompileError& error) {
    INFO(error.what());
    CHECK(std::string_view(error.what()).contains(message));
    CHECK(error.loc.line == line);
  }
}

TEST_CASE("damaged text is rejected or valid, and never crashes the parser") {
  std::mt19937 random(4);
  unsigned rejected = 0;
  for (int i = 0; i < 3000; ++i) {
    std::string text = sample;
    text.replace(random() % text.size(), random() % 12,
                 sample.substr(random() % sample.size(), random() % 12));
    try {
      const std::string printed = print(parse(text));
      if (print(parse(printed)) != printed) FAIL(printed);
    } catch (const CompileError&) {
      ++rejected;
    }
  }
  CHECK(rejected > 2000);
}

TEST_CASE("variables are numbered for each mode, and locals for each function") {
  Shader shader = parse(sample);
  clone_function(shader, 1);
  index_variables(shader, {Mode::input, Mode::local});
  std::vector<uint32_t> indices;
  for (const Variable& variable : shader.variables) indices.push_back(variable.index);
  CHECK(indices == std::vector<uint32_t>{unset, unset, 0, unset, unset, 1, 0, 0});
}

TEST_CASE("clones share nothing that they could change") {
  Shader shader = parse(sample);
  const Shader whole = shader;
  const Function& clone = shader.functions[clone_function(shader, 1)];
  CHECK(!validate(shader));
  CHECK(print(whole) == sample);
  CHECK(accessed_variable(clone, clone[2]) == 7);
  CHECK(accessed_variable(shader.functions[1], shader.functions[1][2]) == 6);
  CHECK(accessed_variable(shader.entry(), shader.entry()[3]) == 1);
  CHECK(accessed_variable(shader.entry(), shader.entry()[3], TextureSlot::sampler) == unset);
}

TEST_CASE("a cloned instruction keeps its operands and flags, and is a new value") {
  Shader shader{.folding = Folding::none};
  Function function;
  Builder b(shader, function);
  const Ref x = b.op(Op::param, {Scalar::f32, 2}, Refs());
  b.flags = flag::precise;
  const Ref sum = b.fadd(x.swizzle("yx"), x);
  b.flags = 0;
  const Ref copy = b.clone(function[sum.id()], function.operands(sum.id()));
  CHECK(copy != sum);
  CHECK(function[copy.id()].is(flag::precise));
  CHECK(function.operands(copy.id())[0] == x.swizzle("yx"));
}

TEST_CASE("includes run one way between the folders") {
  const std::vector<std::pair<std::string, std::vector<std::string>>> forbidden = {
      {"ir", {"\"passes/", "\"frontend/", "\"backend/", "\"cli/", "<glslang/", "<spirv"}},
      {"passes", {"\"frontend/", "\"backend/", "\"cli/", "<glslang/", "<spirv"}},
      {"frontend", {"\"passes/", "\"backend/", "\"cli/", "<spirv"}},
      {"backend/spirv", {"\"frontend/", "\"backend/rdna2/", "\"cli/", "<glslang/", "<spirv-tools"}},
      {"backend/rdna2", {"\"frontend/", "\"backend/spirv/", "\"cli/", "<glslang/", "<spirv"}},
      {"cli", {"<glslang/", "<spirv"}},
  };
  for (const auto& [folder, prefixes] : forbidden)
    for (const std::string& path : test::files_under(test::source_path(folder), {".cpp", ".h"})) {
      const std::string text = test::read_file(path);
      INFO(path);
      CHECK(std::ranges::none_of(
          prefixes, [&](const std::string& prefix) { return text.contains("#include " + prefix); }));
    }
}

}  // namespace
}  // namespace mezzo::ir
