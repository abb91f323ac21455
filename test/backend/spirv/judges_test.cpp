// The judges themselves: glslang's modules must give values worked out from the shader text, since every
// other comparison would pass if both sides of it came back empty.

#include <bit>
#include <catch2/catch.hpp>
#include <cstring>

#include "backend/spirv/disassemble.h"
#include "ir/exec/raster.h"
#include "test/judges/lavapipe.h"
#include "test/judges/module_view.h"
#include "test/judges/spirv_tools.h"
#include "test/judges/stock_glslang.h"

namespace mezzo::test {
namespace {

using namespace exec;

Words4 floats(float x, float y = 0, float z = 0, float w = 0) {
  return std::bit_cast<Words4>(std::array{x, y, z, w});
}

std::vector<uint32_t> stock(const std::string& body, Stage stage) {
  const StockModule module = compile_with_glslang("#version 450\n" + body, stage);
  INFO(module.log);
  REQUIRE(!module.words.empty());
  REQUIRE(validation_errors(module.words) == "");
  return module.words;
}

/// Texel n holds the number n.
Image counting_image(Image image) {
  for (size_t index = 0; index < image.texel_count(); ++index) image.texels.push_back(floats(float(index)));
  return image;
}

TEST_CASE("lavapipe runs a compute module on buffers, images and constants") {
  if (!lavapipe_available()) return;
  const auto module = stock(R"(
    layout(binding = 0) buffer Out { float f[6]; };
    layout(binding = 1) uniform sampler2DArray layers;
    layout(binding = 2) uniform sampler2DMS samples;
    layout(set = 1, binding = 0, rgba8_snorm) uniform image3D volume;
    layout(set = 1, binding = 1) uniform samplerBuffer line;
    layout(push_constant) uniform Push { float pushed; };
    layout(constant_id = 7) const float special = 1;
    void main() {
      f[0] = texelFetch(layers, ivec3(1, 0, 2), 1).x;
      f[1] = texelFetch(samples, ivec2(1, 1), 3).x;
      f[2] = texelFetch(line, 2).x;
      f[3] = pushed;
      f[4] = special;
      f[5] = imageLoad(volume, ivec3(0)).x;
      imageStore(volume, ivec3(1, 0, 1), vec4(-1, 0.5, 1, 0));
    })",
                            Stage::compute);
  Job job;
  job.resources.buffers = {{.bytes = std::vector<uint8_t>(24)}};
  const TexelFormat snorm{.bits = 8, .range = TexelFormat::Range::snorm};
  job.resources.images = {
      {{0, 1},
       ImageUse::sampled,
       counting_image({.arrayed = true, .extent = {4, 4}, .layers = 3, .levels = 2})},
      {{0, 2}, ImageUse::sampled, counting_image({.extent = {2, 2}, .samples = 4})},
      {{1, 0},
       ImageUse::storage,
       {.shape = ImageShape::d3, .format = snorm, .extent = {2, 2, 2}, .texels = {8, floats(-1)}}},
      {{1, 1}, ImageUse::sampled, counting_image({.shape = ImageShape::buffer, .extent = {4}})}};
  job.resources.push_constants = {0, 0, 0x80, 0x40};
  job.specializations = {{7, std::bit_cast<uint32_t>(9.0f)}};

  const Result result = run_on_lavapipe(module, job);
  std::array<float, 6> values;
  std::memcpy(&values, result.resources.buffers[0].bytes.data(), sizeof values);
  CHECK(values == std::array<float, 6>{48 + 8 + 1, 15, 2, 4, 9, -1});
  CHECK(result.resources.image({1, 0})->texels[5] == floats(-1, 64.0f / 127, 1, 0));

  job.resources.images.pop_back();
  CHECK_THROWS_AS(run_on_lavapipe(module, job), ExecutionError);
}

TEST_CASE("lavapipe reports every output of a vertex module") {
  if (!lavapipe_available()) return;
  const auto module = stock(R"(
    layout(location = 3) in vec4 a;
    layout(location = 0, component = 1) out ivec2 numbers;
    layout(location = 2) out Block { mat2 m; float f[2]; } block;
    void main() {
      gl_Position = a * 2;
      gl_ClipDistance[0] = 1;
      gl_ClipDistance[1] = -a.y;
      numbers = ivec2(gl_VertexIndex, gl_InstanceIndex);
      block.m = mat2(a);
      block.f = float[](7, a.x);
    })",
                            Stage::vertex);
  Job job{.stage = Stage::vertex};
  job.vertices = {2, 5, {{3, NumberKind::real, {floats(0), floats(1, 2, 3, 4)}}}};

  const Result result = run_on_lavapipe(module, job);
  CHECK(result.outputs.size() == 7);
  CHECK(result.output(OutputKind::position)->values[1] == floats(2, 4, 6, 8));
  CHECK(result.output(OutputKind::clip_distance)->values[1] == floats(1, -2));
  CHECK(result.output(OutputKind::location, 0)->values[1] == Words4{0, 1, 5, 0});
  CHECK(result.output(OutputKind::location, 0)->written[1] == 0b0110);
  CHECK(result.output(OutputKind::location, 3)->values[1] == floats(3, 4));
  CHECK(result.output(OutputKind::location, 5)->values[1] == floats(1));
}

TEST_CASE("lavapipe shades the job's triangle") {
  if (!lavapipe_available()) return;
  const auto module = stock(R"(
    layout(location = 1) in float smooth_value;
    layout(location = 4) flat in int flat_value;
    layout(location = 0) out vec4 colour;
    layout(location = 2) out ivec2 numbers;
    layout(input_attachment_index = 0, binding = 0) uniform subpassInput below;
    void main() {
      if (gl_FragCoord.xy == vec2(1.5, 0.5)) discard;
      colour = vec4(smooth_value, gl_FragCoord.zw, subpassLoad(below).x);
      numbers = ivec2(flat_value, gl_FrontFacing);
      gl_FragDepth = 0.25;
    })",
                            Stage::fragment);
  Job job{.stage = Stage::fragment};
  FragmentDraw& draw = job.fragments;
  draw = {3, 2, {0.1f, 0.5f, 0.9f}, {1, 2, 4}, GENERATE(true, false)};
  draw.varyings = {{1, NumberKind::real, false, {floats(1), floats(5), floats(-3)}},
                   {4, NumberKind::sint, true, {{{6}, {7}, {8}}}}};
  job.resources.images = {{{}, ImageUse::input_attachment, counting_image({.extent = {3, 2}})}};

  const Result result = run_on_lavapipe(module, job);
  CHECK(result.discarded == std::vector<uint8_t>{0, 1, 0, 0, 0, 0});
  const auto colour = std::bit_cast<std::array<float, 4>>(result.output(OutputKind::location, 0)->values[5]);
  CHECK(colour[0] == Approx(interpolate(1, 5, -3, perspective_weights(draw, 2.5, 1.5))));
  CHECK(colour[1] == Approx(depth_at(draw, 2.5, 1.5)));
  CHECK(colour[2] == Approx(inverse_w_at(draw, 2.5, 1.5)));
  CHECK(colour[3] == 5);
  CHECK(result.output(OutputKind::location, 2)->values[5] == Words4{6, draw.front_facing});
  CHECK(result.output(OutputKind::depth)->values[5] == floats(0.25));
}

TEST_CASE("spirv-as reads back what the disassembler prints") {
  const auto module = stock(R"(
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(binding = 0) buffer Out { float f[4]; float16_t h[4]; double d[3]; int64_t l; int16_t s; int i; };
    layout(binding = 1) uniform sampler2D image;
    layout(constant_id = 0) const int n = -3;
    void main() {
      f[0] = 0.1; f[1] = 1e-40; f[2] = -1.0 / 0.0; f[3] = sin(textureLodOffset(image, vec2(-0.0), 1, ivec2(1)).x);
      h[0] = 0.1hf; h[1] = 65504.0hf; h[2] = 1e-7hf; h[3] = float16_t(0.0 / 0.0);
      d[0] = 0.1lf; d[1] = 1e300lf; d[2] = 1e-310lf;
      l = -5000000000l; s = -2s;
      switch (i) { case 1: i = n + 1; break; case 2: i = 0; }
    })",
                            Stage::compute);
  const auto again = assemble_spirv(spirv::disassemble(module));
  CHECK(validation_errors(again) == "");
  // Ids are renumbered, so compare the literals of the constants.
  const auto literals = [](const std::vector<uint32_t>& words) {
    std::vector<uint32_t> found;
    for (const WordSpan constant : ModuleView(words).all(spv::OpConstant))
      found.insert(found.end(), constant.begin() + 3, constant.end());
    return found;
  };
  CHECK(again.size() == module.size());
  CHECK(literals(again) == literals(module));
}

}  // namespace
}  // namespace mezzo::test
