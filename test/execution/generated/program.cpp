// The frame of a generated program: its stage, interface, helper functions and inputs.
#include "test/execution/generated/program.h"

#include <bit>
#include <cstring>

#include "test/execution/generated/statements.h"
#include "test/execution/harness/text.h"

namespace mezzo::test {
namespace {

using namespace generator;

constexpr uint32_t input_rows = 128;

constexpr const char* common_part = R"(#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_demote_to_helper_invocation : enable
layout(std140, binding = 0) uniform Steady { uvec4 steady_data[4]; };
layout(std140, binding = 1) $0 Inputs { uvec4 inputs[128]; };
layout(push_constant) uniform Push { mediump vec4 steady_halves[2]; vec4 steady_floats; };
layout(binding = 3) uniform mediump sampler2D palette;
mediump vec4 tint = vec4(0.0);
uint id, bumps = 0u;
uvec4 lane_data, hash = uvec4(1u);
bool bump(uint amount) { bumps += amount; return (amount & 1u) == 0u; }
uint fold(uint v) { return v; }
uint fold(uvec2 v) { return v.x + v.y * 3u; }
uint fold(uvec3 v) { return v.x + v.y * 3u + v.z * 5u; }
uint fold(uvec4 v) { return v.x + v.y * 3u + v.z * 5u + v.w * 7u; }
)";

constexpr const char* compute_part = R"(layout(local_size_x = $0) in;
layout(std430, binding = 2) buffer Results { uvec4 totals, results[$0], cells[$0]; };
shared uvec4 tile[$0];
void start() { id = gl_LocalInvocationIndex; lane_data = inputs[id]; tile[id] = lane_data.yzwx; }
void finish() { results[id] = hash + tile[id] + bumps + uvec4(ivec4(tint * 4.0) & 511); }
)";

constexpr const char* fragment_part = R"(layout(location = 0) in mediump vec4 given;
layout(location = 0) out uvec4 result;
layout(location = 1) out mediump vec4 tinted;
void start() { id = uint(gl_FragCoord.x) + uint(gl_FragCoord.y) * 12u; lane_data = inputs[id]; }
void finish() { result = hash + bumps; tinted = tint; }
)";

constexpr const char* vertex_part = R"(layout(location = 0) in mediump vec4 given;
layout(location = 0) out uvec4 result;
layout(location = 1) out mediump vec4 tinted;
void start() { id = uint(gl_VertexIndex); lane_data = inputs[id]; gl_Position = vec4(0.0); }
void finish() { result = hash + bumps; tinted = tint; }
)";

/// Each program uses few kinds, so that values of one kind meet often.
std::vector<Kind> choose_kinds(exec::Random& random) {
  std::vector<Kind> kinds{random.pick({Kind::i32, Kind::u32, Kind::f32, Kind::medium_float})};
  for (Kind kind : {Kind::i32, Kind::u32, Kind::f32, Kind::medium_int, Kind::medium_float})
    if (random.percent(45)) kinds.push_back(kind);
  for (Kind kind : {Kind::medium_uint, Kind::i16, Kind::u16, Kind::f16, Kind::i64, Kind::u64, Kind::f64})
    if (random.percent(14)) kinds.push_back(kind);
  if (random.percent(8)) kinds.push_back(random.pick({Kind::i8, Kind::u8}));
  return kinds;
}

exec::Buffer random_buffer(exec::Random& random, uint32_t binding, exec::BufferUse use, uint32_t rows) {
  std::vector<uint32_t> words(rows * 4);
  for (uint32_t& word : words)
    word = random.percent(85) ? uint32_t(random.bits())
                              : random.pick({0u, 1u, 2u, 0x7fffffffu, 0x80000000u, ~0u, 0x8000u});
  exec::Buffer buffer{{0, binding}, use, std::vector<uint8_t>(words.size() * 4)};
  std::memcpy(buffer.bytes.data(), words.data(), buffer.bytes.size());
  return buffer;
}

/// Floats that fit the budget of a mediump variable.
exec::Words4 random_halves(exec::Random& random) {
  exec::Words4 words{};
  for (uint32_t& word : words) word = std::bit_cast<uint32_t>(float(random.between(-256, 256)) / 4);
  return words;
}

void add_float_resources(exec::Random& random, exec::Resources& resources) {
  const exec::Words4 constants[] = {random_halves(random), random_halves(random), random_halves(random)};
  resources.push_constants.resize(sizeof constants);
  std::memcpy(resources.push_constants.data(), constants, sizeof constants);
  exec::Image palette{.extent = {4, 2}};
  while (palette.texels.size() < palette.extent.volume()) palette.texels.push_back(random_halves(random));
  resources.images.push_back({{0, 3}, exec::ImageUse::sampled, palette});
  resources.samplers.push_back({{0, 3}});
}

/// Sizes `job` for its stage, and returns the declarations that go with it.
std::string set_up_stage(exec::Random& random, exec::Job& job) {
  add_float_resources(random, job.resources);
  std::vector<exec::Buffer>& buffers = job.resources.buffers;
  buffers.push_back(random_buffer(random, 0, exec::BufferUse::uniform, 4));
  // Lavapipe's helper lanes read zeros from storage buffers, which would spoil derivatives.
  const bool is_fragment = job.stage == Stage::fragment;
  buffers.push_back(random_buffer(
      random, 1, is_fragment ? exec::BufferUse::uniform : exec::BufferUse::storage, input_rows));
  const std::string common = fill(common_part, {is_fragment ? "uniform" : "readonly buffer"});
  if (job.stage == Stage::vertex) {
    job.vertices.count = 70;
    std::vector<exec::Words4>& given = job.vertices.attributes.emplace_back().values;
    while (given.size() < job.vertices.count) given.push_back(random_halves(random));
    return common + vertex_part;
  }
  if (is_fragment) {
    job.fragments.width = 11;
    job.fragments.height = 7;
    job.fragments.varyings.emplace_back().corners.fill(random_halves(random));  // A slope would round.
    return common + fragment_part;
  }
  const uint32_t lanes = random.pick({64, 64, 40, 72, 7});
  buffers.push_back(random_buffer(random, 2, exec::BufferUse::storage, 1 + 2 * lanes));
  return common + fill(compute_part, {std::to_string(lanes)});
}

}  // namespace

exec::Job with_lanes_alike(exec::Job job, uint32_t model) {
  constexpr size_t row_bytes = 16;
  const std::vector<uint8_t> inputs = job.resources.buffers[1].bytes;
  for (size_t buffer = 1; buffer < job.resources.buffers.size(); ++buffer) {
    std::vector<uint8_t>& bytes = job.resources.buffers[buffer].bytes;
    for (size_t at = 0; at < bytes.size(); ++at)
      bytes[at] = inputs[model % input_rows * row_bytes + at % row_bytes];
  }
  for (exec::Attribute& attribute : job.vertices.attributes)
    attribute.values.assign(job.vertices.count, exec::Words4(attribute.values[model % job.vertices.count]));
  return job;
}

GeneratedProgram generate_program(uint64_t seed) {
  Context context{exec::Random(seed)};
  exec::Random& random = context.random;
  GeneratedProgram program;
  program.job.stage = random.pick(
      {Stage::compute, Stage::compute, Stage::compute, Stage::fragment, Stage::fragment, Stage::vertex});
  program.source = set_up_stage(random, program.job);

  const Shape words = plain_shape({Kind::u32, 4});
  context.kinds = choose_kinds(random);
  const Shape halves = plain_shape({Kind::medium_float, 4});
  context.scope = {{"steady_data", array_shape(words, 4), false, true},
                   {"steady_halves", array_shape(halves, 2), false, true},
                   {"steady_floats", plain_shape({Kind::f32, 4}), false, true},
                   {"lane_data", words, false, false},
                   {"tint", halves}};
  if (program.job.stage != Stage::compute) context.scope.push_back({"given", halves, false, false});
  Statements statements(context, program.job.stage);
  for (int count = random.between(0, 2); count > 0; --count) statements.declare_struct();
  for (int count = random.between(0, 3); count > 0; --count) statements.declare_global();
  for (int count = random.between(0, 3); count > 0; --count) statements.declare_function();
  statements.declare_main();

  for (const std::string& type : context.high_overloads)
    program.source += fill("$0 high($0 v) { return v; }\n", {type});
  program.source += statements.text();
  return program;
}

}  // namespace mezzo::test
