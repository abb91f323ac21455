// What the modules say and do: precision, features, specialization, debug information and the shape of the
// code.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <catch2/catch.hpp>
#include <cstring>

#include "backend/spirv/needs.h"
#include "test/backend/spirv/compiled.h"
#include "test/backend/spirv/interface.h"
#include "test/judges/lavapipe.h"
#include "test/judges/spirv_tools.h"
#include "test/support/process.h"

namespace mezzo::test {
namespace {

using Names = std::vector<std::string_view>;

Compiled valid(const std::string& path, const std::string& text, const std::string& flags = "") {
  Compiled compiled(path, text, flags);
  INFO(compiled.messages);
  REQUIRE(!compiled.program.words.empty());
  INFO(compiled.text());
  REQUIRE(validation_errors(compiled.program.words, compiled.env, text.contains("scalar")) == "");
  return compiled;
}

/// An ES fragment shader with mediump inputs `m` and `n`, highp inputs `h` and `k`, and the output `result`.
Compiled fragment(const std::string& code, const std::string& flags = "") {
  return valid("a.frag", R"(#version 320 es
    precision mediump float;
    layout(location = 0) in vec4 m; layout(location = 1) in vec4 n;
    layout(location = 2) in highp vec4 h; layout(location = 3) in highp vec4 k;
    layout(location = 0) out highp vec4 result;
    )" + code,
               flags);
}

/// For each instruction with this opcode, 'y' if it has the decoration and 'n' if not.
std::string decorated(const Compiled& compiled, spv::Op opcode,
                      spv::Decoration decoration = spv::DecorationRelaxedPrecision) {
  const ModuleView module(compiled.program.words);
  std::string marks;
  for (const WordSpan instruction : module.all(opcode))
    marks += module.decoration({instruction[2]}, decoration) ? 'y' : 'n';
  return marks;
}

Names features(const Compiled& compiled) {
  return spirv::find_needs(compiled.program.shader, compiled.program.words).device_features;
}

Names compute_features(const std::string& code, const std::string& flags = "") {
  return features(valid("a.comp", "#version 460\n" + code, flags));
}

/// Runs one workgroup on a buffer of 16 zero words, and returns the first `count`.
Words run_words(const Compiled& compiled, std::vector<exec::Specialization> values, size_t count) {
  exec::Job job{.specializations = std::move(values)};
  job.resources.buffers = {{.bytes = std::vector<uint8_t>(64)}};
  const exec::Result result = run_on_lavapipe(compiled.program.words, job);
  Words words(count);
  std::memcpy(words.data(), result.resources.buffers[0].bytes.data(), 4 * count);
  return words;
}

TEST_CASE("RelaxedPrecision marks mediump operations, through inlining and unrolling") {
  const std::string code = R"(
    highp vec4 exact(highp vec4 a, highp vec4 b) { return a - b; }
    vec4 rough(vec4 a, vec4 b) { return a / b; }
    void main() {
      vec4 product = m;
      for (int i = 0; i < 2; ++i) product *= n;
      result = exact(product, n) + rough(h, k);
    })";
  const Compiled relaxed = fragment(code);
  CHECK(decorated(relaxed, spv::OpFMul) == "yy");
  CHECK(decorated(relaxed, spv::OpFSub) == "n");
  CHECK(decorated(relaxed, spv::OpFDiv) == "y");
  CHECK(decorated(relaxed, spv::OpFAdd) == "n");
  CHECK(decorated(relaxed, spv::OpVariable) == "yynnn");
  CHECK(features(relaxed).empty());
  CHECK(!fragment(code, "--mediump=32").text().contains("RelaxedPrecision"));
}

TEST_CASE("moving lanes keeps them relaxed only if all of them are") {
  CHECK(decorated(fragment("void main() { result = vec4(m.xy, n.zw); }"), spv::OpVectorShuffle) == "y");
  CHECK(decorated(fragment("void main() { result = vec4(m.xy, h.zw); }"), spv::OpVectorShuffle) == "n");
  CHECK(decorated(fragment("void main() { result.xyz = m.xyz; result.w = 0.1234567; }"),
                  spv::OpVectorShuffle) == "n");
  const Compiled chosen =
      fragment("void main() { result = vec4(0.1234567); if (h.x < k.x) result = m * n; }");
  CHECK(decorated(chosen, spv::OpSelect) + decorated(chosen, spv::OpPhi) == "n");
}

TEST_CASE("a relaxed integer has the sign of its source type") {
  const Compiled compiled = valid("a.comp", R"(#version 310 es
    layout(binding = 0) buffer Data { mediump int i; mediump uint u; highp uint from_int; highp int from_uint; };
    void main() { highp int a = i - i * i; from_int = uint(a); highp uint b = u + u * u; from_uint = int(b); })");
  const ModuleView module(compiled.program.words);
  CHECK(decorated(compiled, spv::OpISub) + decorated(compiled, spv::OpIAdd) == "yy");
  CHECK(module.definition(module.all(spv::OpISub)[0][1])[3] == 1);
  CHECK(module.definition(module.all(spv::OpIAdd)[0][1])[3] == 0);
}

TEST_CASE("16-bit arithmetic leaves the interface alone and names its features") {
  const std::string code = R"(
    layout(binding = 0) uniform Light { vec4 colour; mat3 turn; };
    layout(binding = 1) uniform sampler2D image;
    void main() { result = dFdx(texture(image, m.xy * n.zw) * colour + m) * vec4(normalize(turn * n.xyz), 1); })";
  const Compiled half = fragment(code, "--mediump=16 -O0"), full = fragment(code, "--mediump=32");
  CHECK(half.text().contains("OpFMul %v4half"));
  CHECK(half.text().contains("OpDPdx %v4float"));
  CHECK(half.text().contains("OpExtInst %v3float %glsl Normalize"));
  CHECK(InterfaceText(ModuleView(half.program.words)).lines ==
        InterfaceText(ModuleView(full.program.words)).lines);
  CHECK(features(half) == Names{"shaderFloat16"});
}

TEST_CASE("a module needs only the features that its source asks for") {
  CHECK(compute_features(R"(#extension GL_EXT_shader_16bit_storage : require
    layout(binding = 0) buffer Data { f16vec4 stored; vec2 wide; int16_t small; };
    void main() { wide = vec4(stored).zx; stored = f16vec4(vec4(wide.xyx, 1)); small = int16_t(-3); })") ==
        Names{"storageBuffer16BitAccess"});
  CHECK(compute_features(R"(#extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Cell { float value; };
    layout(push_constant) uniform Push { Cell cell; };
    void main() { cell.value = 1; })") == Names{"bufferDeviceAddress"});
  CHECK(compute_features(R"(#extension GL_EXT_scalar_block_layout : require
    layout(binding = 0, scalar) buffer Data { vec3 points[]; };
    layout(binding = 1, std430) uniform Weights { float weights[4]; };
    layout(binding = 2) uniform sampler2D images[2];
    void main() { points[0] = textureLod(images[int(weights[1])], vec2(0), 0).xyz; })") ==
        Names{"scalarBlockLayout", "shaderSampledImageArrayDynamicIndexing", "uniformBufferStandardLayout"});
  CHECK(compute_features(R"(#extension GL_EXT_shader_atomic_float : require
    shared float sum;
    void main() { atomicAdd(sum, 1.0); })") == Names{"shaderSharedFloat32AtomicAdd"});
  CHECK(features(valid("a.vert", "#version 450\nvoid main() { gl_Position = vec4(1); }")).empty());
  CHECK(features(valid("a.vert", "#version 450\nvoid main() { gl_ClipDistance[0] = 1; }")) ==
        Names{"shaderClipDistance"});
}

TEST_CASE("an array length may convert specialization constants") {
  for (const char* length :
       {"int(count & 15u)", "1 << int(count)", "int(uint64_t(count) + 1ul)", "int(int16_t(count))"})
    valid("a.comp", fmt::format(R"(#version 450
      #extension GL_EXT_shader_explicit_arithmetic_types : require
      layout(constant_id = 0) const uint count = 3;
      shared float kept[{}];
      layout(binding = 0) buffer Data {{ float result; int index; }};
      void main() {{ kept[index] = 1.0; result = kept[index + 1]; }})",
                                length));
}

TEST_CASE("specialization constants stay specializable") {
  const Compiled compiled = valid("a.comp", R"(#version 450
    layout(local_size_x_id = 0) in;
    layout(constant_id = 1) const int count = 2;
    layout(constant_id = 2) const bool doubles = false;
    layout(constant_id = 3) const float scale = 1.0;
    layout(binding = 0) buffer Data { uint words[]; };
    int table[count > 3 ? count * 2 : 3];
    void main() {
      for (int i = 0; i < table.length(); ++i) table[i] = i * i;
      atomicAdd(words[0], 1u);
      words[1] = table[table.length() - 1];
      words[2] = uint(doubles ? scale * 2 : scale) + gl_WorkGroupSize.x;
    })",
                                  GENERATE("-O0", "-O", "-Os"));
  if (!lavapipe_available()) return;
  CHECK(run_words(compiled, {}, 3) == Words{1, 4, 2});
  CHECK(run_words(compiled, {{0, 5}, {1, 4}, {2, 1}, {3, std::bit_cast<uint32_t>(3.0f)}}, 3) ==
        Words{5, 49, 11});
}

TEST_CASE("multiply-add is fused only where the source says so, and precise forbids it") {
  const Compiled plain = fragment("void main() { result = h * k + h; }");
  CHECK(plain.count(spv::OpExtInst) == 0);
  CHECK(decorated(plain, spv::OpFMul, spv::DecorationNoContraction) == "n");
  CHECK(fragment("void main() { result = fma(h, k, h); }").text().contains(" Fma "));
  const Compiled exact = fragment("void main() { precise highp vec4 sum = h * k + h; result = sum; }");
  CHECK(decorated(exact, spv::OpFMul, spv::DecorationNoContraction) +
            decorated(exact, spv::OpFAdd, spv::DecorationNoContraction) ==
        "yy");
}

TEST_CASE("-g keeps names and lines, and changes no code") {
  const std::string code = "void main() {\n highp vec4 product = h * k;\n result = product + h; }";
  const Compiled debug = fragment(code, "-g"), plain = fragment(code);
  CHECK(debug.text().contains("%product = OpFMul"));
  CHECK(debug.text().contains("product + h;"));
  const ModuleView module(debug.program.words);
  uint32_t line = 0;
  for (const WordSpan instruction : module.instructions()) {
    if (spirv::opcode_of(instruction) == spv::OpLine) line = instruction[2];
    if (spirv::opcode_of(instruction) == spv::OpFMul) CHECK(line == 7);
    if (spirv::opcode_of(instruction) == spv::OpFAdd) CHECK(line == 8);
  }
  CHECK(debug.count(spv::OpLoad) == plain.count(spv::OpLoad));
  CHECK(plain.count(spv::OpLine) + plain.count(spv::OpName) == 0);
  CHECK(fragment(code, "-O0").count(spv::OpName) > 0);
  CHECK(fragment("//" + std::string(300'000, 'x') + "\n" + code, "-g").count(spv::OpSourceContinued) == 1);
}

TEST_CASE("matrices are loaded, multiplied and stored whole") {
  const Compiled compiled = valid("a.comp", R"(#version 450
    layout(binding = 0) buffer Data { mat4 a, b, product; layout(row_major) mat3 turn; vec3 v; float s; };
    void main() { product = a * (b * s); v = transpose(inverse(turn)) * v; })");
  CHECK(compiled.count(spv::OpLoad) == 5);
  CHECK(compiled.count(spv::OpStore) == 2);
  CHECK(compiled.count(spv::OpMatrixTimesMatrix) == 1);
  CHECK(compiled.count(spv::OpMatrixTimesScalar) == 1);
  CHECK(compiled.count(spv::OpVectorTimesMatrix) == 1);
  CHECK(compiled.count(spv::OpCompositeExtract) + compiled.count(spv::OpCompositeConstruct) == 0);
}

TEST_CASE("a vector meets the factors of a matrix product in turn") {
  const std::string code = R"(#version 450
    layout(binding = 0) buffer Data { ivec2 right, left; int first_row; float zero; };
    void main() {
      const mat2 a = mat2(1, 2, 3, 4) + zero, b = mat2(0, 1, 5, 2) + zero, c = mat2(2, 0, 1, 3) + zero;
      const vec2 v = vec2(1, 2) + zero;
      QUALIFIER vec2 product = a * b * c * v;
      right = ivec2(product);
      left = ivec2(v * (b * a));
      first_row = int((mat2(c * a) * v).x);
    })";
  for (const bool is_precise : {false, true}) {
    const Compiled compiled = valid("a.comp", code, is_precise ? "-DQUALIFIER=precise" : "-DQUALIFIER");
    CHECK((compiled.count(spv::OpMatrixTimesMatrix) > 0) == is_precise);
    if (lavapipe_available()) CHECK(run_words(compiled, {}, 5) == Words{78, 124, 20, 42, 24});
  }
}

TEST_CASE("-Os reads a small uniform block once, and copies an array whole") {
  const Compiled uniforms = fragment(R"(
    layout(binding = 0) uniform Light { highp vec4 colour; float gain; highp float unused; };
    void main() { result = colour * gain; })",
                                     "-Os");
  CHECK(uniforms.count(spv::OpAccessChain) == 0);
  CHECK(decorated(uniforms, spv::OpLoad) == "n");
  CHECK(decorated(uniforms, spv::OpCompositeExtract) == "ny");

  const Compiled copied = valid("a.comp", R"(#version 450
    layout(binding = 0) buffer Data { uint zero, result; };
    void main() {
      uint first[3] = uint[](zero + 5, zero + 6, zero + 7);
      first[zero] = 1;
      uint second[3] = first;
      second[zero + 1] = 2;
      result = second[zero] * 100 + first[zero + 1] * 10 + second[zero + 2];
    })",
                                "-Os");
  CHECK(copied.count(spv::OpStore) == 5);
  if (lavapipe_available()) CHECK(run_words(copied, {}, 2) == Words{0, 167});
}

TEST_CASE("-Os picks lanes once, after the arithmetic") {
  const std::string code = "void main() { result = vec4(h.xyz * k.xyz + h.xyz, 1.0); }";
  CHECK(fragment(code, "-Os").count(spv::OpVectorShuffle) == 1);
  CHECK(fragment(code).text().contains("OpFMul %v3float"));
}

TEST_CASE("a narrow type that is only converted to and from gets its capability") {
  const std::string type = GENERATE("u8vec2", "i16vec2", "f16vec2");
  const Compiled compiled =
      valid("a.frag",
            "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
            "layout(location = 0) flat in ivec2 n;\nlayout(location = 0) out ivec2 o;\n"
            "void main() { o = ivec2(" +
                type + "(n)); }",
            "-Os");
  CHECK(compiled.count(spv::OpCapability) == 2);
}

TEST_CASE("a local array of halves is no licence to convert to shorts") {
  const Compiled compiled =
      valid("a.frag",
            "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
            "layout(location = 0) flat in ivec2 n;\nlayout(location = 0) out ivec2 o;\n"
            "void main() { float16_t a[40]; a[n.x] = float16_t(n.y); o = ivec2(i16vec2(n)) + int(a[n.y]); }",
            "-Os");
  CHECK(compiled.text().contains("OpCapability Int16"));
}

TEST_CASE("a plain loop takes a header, a body, a continue block and a merge block") {
  const Compiled compiled =
      fragment("void main() { highp vec4 v = h; while (v.x < k.x) v += k; result = v; }");
  CHECK(compiled.count(spv::OpLabel) == 5);
  CHECK(compiled.count(spv::OpPhi) == 1);
  CHECK(compiled.count(spv::OpSelectionMerge) == 0);
}

TEST_CASE("-Os writes a chain of comparisons as one switch") {
  const Compiled compiled = valid("a.comp", R"(#version 450
    layout(local_size_x = 6) in;
    layout(binding = 0) buffer Data { int results[6]; int visits[6]; };
    void main() {
      const int key = int(gl_LocalInvocationIndex) - 1;
      ivec2 pair = ivec2(key, 1);
      int scale = 10;
      switch (key) {
        case -1: pair = pair.yx; visits[0] = 1; break;
        case 0: case 3: scale = 100; visits[1] = 1; break;
        case 1:
          if (visits[5] == 7) visits[2] = 1; else if (visits[5] == 0) pair.y = atomicAdd(visits[3], 1) + 5;
          break;
        default: pair += 2; visits[4] = 1;
      }
      results[key + 1] = pair.x * scale + pair.y;
    })",
                                  "-Os");
  CHECK(compiled.count(spv::OpSwitch) >= 1);
  CHECK(compiled.count(spv::OpLogicalOr) == 0);
  if (lavapipe_available()) CHECK(run_words(compiled, {}, 6) == Words{9, 1, 15, 43, 301, 63});
}

TEST_CASE("a long switch is an OpSwitch, and a huge one stays within the limit on nesting") {
  std::string cases;
  const int count = GENERATE(12, 1100);
  for (int key = 0; key < count; ++key) cases += fmt::format("case {0}: words[{0}] = 1; break;\n", key);
  const Compiled compiled = valid("a.comp",
                                  "#version 450\nlayout(binding = 0) buffer Data { int key, words[]; };\n"
                                  "void main() { switch (key) {" +
                                      cases + "} }");
  if (count == 12) CHECK(compiled.count(spv::OpSwitch) == 1);
}

TEST_CASE("a store to some lanes of shared memory touches no others") {
  const Compiled compiled = valid("a.comp", R"(#version 450
    layout(binding = 0) buffer Data { vec4 v; };
    void main() { v.xz = vec2(1, 2); })");
  CHECK(compiled.count(spv::OpLoad) == 0);
  CHECK(compiled.count(spv::OpStore) == 2);
}

TEST_CASE("OpenGL modules have loose uniforms, counters and their own origin") {
  const std::string text = valid("a.frag", R"(#version 450
    layout(location = 3) uniform vec4 tint = vec4(0.5);
    layout(location = 4) uniform bool is_on = true;
    layout(binding = 0, offset = 4) uniform atomic_uint counter;
    layout(location = 0) out vec4 result;
    void main() { if (is_on) result = tint * gl_FragCoord + float(atomicCounterIncrement(counter)); })",
                                 "--target-env=opengl -O0")
                               .text();
  CHECK(text.contains("OriginLowerLeft"));
  CHECK(text.contains("OpDecorate %tint Location 3"));
  CHECK(text.contains("OpAtomicIIncrement"));
}

}  // namespace
}  // namespace mezzo::test
