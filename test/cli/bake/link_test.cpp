// Stages compiled together: what is refused, what is removed, and that the pixels stay the same.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <random>

#include "cli/driver/emit_spirv.h"
#include "cli/driver/program.h"
#include "ir/exec/interpreter.h"
#include "ir/exec/seeded.h"
#include "passes/varyings.h"
#include "test/cli/compile/workspace.h"
#include "test/judges/spirv_tools.h"

namespace mezzo::test {
namespace {

/// The extension of each stage, and its text after the `#version` line.
using Sources = std::vector<std::pair<std::string, std::string>>;

struct Linked {
  std::vector<ir::Shader> shaders;  ///< Empty after an error.
  std::string messages;

  /// The names of the varyings that are left.
  std::string varyings(size_t stage, ir::Mode mode) const {
    INFO(messages);
    REQUIRE(stage < shaders.size());
    const ir::Shader& shader = shaders[stage];
    const passes::Varyings all(shader, mode);
    std::string names;
    for (ir::VariableId id = 0; id < shader.variables.size(); ++id)
      if (!all.leaves_of(id).empty()) names.append(shader.names[shader.variables[id].name]) += ' ';
    return names;
  }
};

/// Also has spirv-val judge each stage.
Linked link(const Sources& sources, OptLevel level = OptLevel::speed) {
  cli::Settings settings{.source = {.target_env = TargetEnv::vulkan1_2, .opt_level = level}};
  std::vector<cli::Compilation> stages;
  for (const auto& [extension, text] : sources)
    stages.emplace_back("a." + extension, "#version 450\n" + text, settings);
  cli::Program program(stages);
  Linked linked;
  for (cli::Compilation& stage : stages) {
    stage.program = &program;
    stage.run([&] {
      linked.shaders.push_back(stage.translate(MediumpMode::relaxed));
      CHECK(validation_errors(cli::compile_to_spirv(stage), TargetEnv::vulkan1_2) == "");
    });
    if (linked.shaders.empty()) break;
  }
  for (const cli::Compilation& stage : stages) linked.messages += stage.messages();
  return linked;
}

TEST_CASE("stages that do not fit are refused") {
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"out vec4 a;", "in vec4 v;",
       "a.frag:2:9: error: input 'v' has no output at location 1 in the .vert stage"},
      {"out vec2 v;", "in vec4 v;",
       "takes 4 32-bit floats from location 0, where 'v' of the .vert stage has 2"},
      {"out ivec4 v;", "flat in uvec4 v;", "takes 4 32-bit uints"},
      {"layout(location = 2) out int a;", "layout(location = 2) in float v;",
       "where 'a' of the .vert stage has 1"},
      {"out float a[2], b;", "in float a[3]; float v;", "input 'a' is larger than the output of that name"},
      {"out B { vec4 x; };", "in B { vec4 x, v; };", "input 'B' is larger"},
      {"layout(location = 0) out float a[100000];", "float v;", "passes the limit of 4096 locations"},
  };
  for (const auto& [outputs, inputs, message] : cases) {
    const Linked linked = link({{"vert", std::string(outputs) + "void main() {}"},
                                {"frag", std::string(inputs) + "out vec4 c; void main() { c = vec4(v); }"}});
    INFO(linked.messages);
    CHECK(linked.shaders.empty());
    CHECK(linked.messages.contains(message));
  }
  const std::string empty = "void main() {}";
  CHECK(link({{"frag", empty}, {"frag", empty}}).messages.contains("already has a .frag stage"));
  CHECK(link({{"comp", empty}, {"frag", empty}}).messages.contains("cannot follow the .comp stage"));
  CHECK(
      link(
          {{"vert", "layout(binding = 0) uniform U { vec4 p; }; void main() { gl_Position = p; }"},
           {"frag",
            "layout(binding = 0) uniform sampler2D s; out vec4 c; void main() { c = texture(s, vec2(0)); }"}})
          .messages.contains("where the .vert stage has a uniform buffer, 'U'"));
  CHECK(link({{"vert", "out vec4 v;" + empty}, {"frag", "in vec4 v; out vec4 c; void main() { c = v; }"}})
            .messages.contains("warning: input 'v' is read, but the .vert stage never writes it"));
}

TEST_CASE("a linked stage gives its own warnings, once") {
  const std::string messages =
      link({{"vert", "out float v; void main() { v = gl_VertexIndex; }"},
            {"frag",
             "in float v; out float c; void main() { float x; c = x + v; while (c < 3.0) c += dFdx(c); }"}})
          .messages;
  for (const char* name : {"uninitialized", "derivative]"}) {
    INFO(messages);
    CHECK(messages.contains(name));
    CHECK(messages.find(name) == messages.rfind(name));
  }
}

TEST_CASE("unread and constant varyings go, through every stage") {
  const Sources sources = {
      {"frag",
       "in float kept, gate, gated; out vec4 c; void main() { c = vec4(gate > 1.0 ? gated : kept); }"},
      {"vert", "in vec4 p; out float a, b, c, d; void main() { a = p.x; b = 0.5; c = p.y; d = p.z; }"},
      {"geom",
       "layout(points) in; layout(points, max_vertices = 1) out; in float a[], b[], c[]; out float kept, "
       "gate, gated;"
       "void main() { kept = a[0]; gate = b[0]; gated = c[0]; EmitVertex(); }"}};
  const Linked linked = link(sources);
  CHECK(linked.varyings(0, ir::Mode::input) == "kept ");
  CHECK(linked.varyings(2, ir::Mode::output) == "kept ");
  CHECK(linked.varyings(2, ir::Mode::input) == "a ");
  CHECK(linked.varyings(1, ir::Mode::output) == "a ");
  CHECK(linked.varyings(1, ir::Mode::input) == "p ");
  CHECK(link(sources, OptLevel::none).varyings(1, ir::Mode::output) == "a b c d ");
}

TEST_CASE("varyings stay when something other than the next stage's code depends on them") {
  const std::pair<std::string, std::string> reads_nothing = {"frag", "void main() {}"};
  CHECK(link({{"vert", "layout(xfb_offset = 0) out float a; void main() { a = 1.0; }"}, reads_nothing})
            .varyings(0, ir::Mode::output) == "a ");
  CHECK(link({{"vert", "out float a; void main() { a = 1.0; }"},
              {"frag", "sample in float a; out float c; void main() { c = a; }"}})
            .varyings(1, ir::Mode::input) == "a ");
  CHECK(link({{"vert",
               "layout(location = 0) out float a; layout(location = 1) out float b; in float p; void main() "
               "{ a = b = p; }"},
              {"frag", "layout(location = 0) in float both[2]; out float c; void main() { c = both[0]; }"}})
            .varyings(0, ir::Mode::output) == "a b ");
  const Linked patches = link({{"tesc",
                                "layout(vertices = 2) out; out float passed[], unread[]; patch out float sum;"
                                "void main() { passed[gl_InvocationID] = unread[gl_InvocationID] = "
                                "gl_InvocationID; barrier(); sum = passed[1]; }"},
                               {"tese",
                                "layout(isolines) in; patch in float sum; out float last; void main() { "
                                "gl_Position = vec4(sum); last = 1.0; }"}});
  CHECK(patches.varyings(0, ir::Mode::output) == "passed sum ");
  CHECK(patches.varyings(1, ir::Mode::output) == "last ");
}

/// A vertex and a fragment shader whose varyings are constant, computed, or both, and read in part.
Sources random_program(std::mt19937& random) {
  const auto pick = [&](std::initializer_list<const char*> texts) {
    return texts.begin()[random() % texts.size()];
  };
  const auto scalar = [&] {
    return pick({"0.25", "0.25", "2.0", "p.x", "p.y * p.z", "(p.w > 0.5 ? 1.0 : 3.0)"});
  };
  const auto vector = [&] {
    if (random() % 2) return std::string(pick({"vec3(0.5)", "vec3(1, 2, 3)", "p.zyx"}));
    return fmt::format("vec3({}, {}, {})", scalar(), scalar(), scalar());
  };
  const std::vector<std::pair<std::string, std::vector<std::string>>> shapes = {
      {"{0} vec3 {1};", {"{}"}},
      {"{0} vec3 {1}[2];", {"{}[0]", "{}[1]", "{}[k]"}},
      {"{0} mat2x3 {1};", {"{}[0]", "{}[1]", "{}[k]"}},
      {"{0} Block_{1} {{ vec3 x; vec3 y[2]; }} {1};", {"{}.x", "{}.y[0]", "{}.y[1]", "{}.y[k]"}}};
  std::string outputs, inputs, writes, reads;
  for (const std::string name : {"a", "b", "d", "e"}) {
    const auto& [declaration, parts] = shapes[random() % shapes.size()];
    outputs += fmt::format(fmt::runtime(declaration), "out", name);
    inputs.insert(0, fmt::format(fmt::runtime(declaration), "in", name));
    for (const std::string& pattern : parts) {
      const std::string part = fmt::format(fmt::runtime(pattern), name);
      if (!part.contains("[k]") || random() % 3 == 0) writes += fmt::format("{} = {};\n", part, vector());
      if (random() % 6 == 0)
        writes += fmt::format("if (p.x > 0.5) {}{} = {};\n", part, pick({".y", "[k]"}), scalar());
      if (random() % 8 == 0) writes += fmt::format("gl_Position.xyz += {};\n", part);
      if (random() % 3 == 0)
        reads += fmt::format("c = c * 0.5 + {}{};\n", part, pick({"", ".x", ".zzy", "[k]"}));
    }
  }
  return {{"vert", outputs + "in vec4 p; void main() { int k = gl_VertexIndex & 1; gl_Position = p;\n" +
                       writes + '}'},
          {"frag", inputs + "out vec3 c; void main() { int k = int(gl_FragCoord.x) & 1; c = vec3(0);\n" +
                       reads + '}'}};
}

/// The positions and the pixels of one triangle.
std::vector<float> draw(const Linked& program, const exec::Job& vertices) {
  const exec::Result corners = exec::interpret(program.shaders[0], vertices);
  exec::Job fragments = exec::seeded_job(exec::Interface(program.shaders[1]), {.width = 4, .height = 2});
  fragments.fragments = {.width = 4, .height = 2, .varyings = fragments.fragments.varyings};
  for (exec::Varying& varying : fragments.fragments.varyings)
    if (const exec::Output* output = corners.output(exec::OutputKind::location, varying.location))
      std::copy_n(output->values.begin(), 3, varying.corners.begin());
  const exec::Result pixels = exec::interpret(program.shaders[1], fragments);
  std::vector<float> numbers;
  for (const exec::Output* output :
       {corners.output(exec::OutputKind::position), pixels.output(exec::OutputKind::location)})
    for (const exec::Words4& words : output->values)
      for (const uint32_t word : words) numbers.push_back(std::bit_cast<float>(word));
  return numbers;
}

TEST_CASE("linking changes no pixel of a random program") {
  std::mt19937 random(1);
  size_t trimmed = 0;
  constexpr size_t programs = 150;
  for (size_t count = 0; count < programs; ++count) {
    const Sources sources = random_program(random);
    const Linked plain = link(sources, OptLevel::none), linked = link(sources);
    INFO(sources[0].second + '\n' + sources[1].second);
    trimmed += linked.varyings(0, ir::Mode::output) != plain.varyings(0, ir::Mode::output);
    const exec::Job vertices =
        exec::seeded_job(exec::Interface(plain.shaders[0]), {.seed = count, .width = 3, .height = 1});
    const std::vector<float> expected = draw(plain, vertices), actual = draw(linked, vertices);
    for (size_t at = 0; at < expected.size(); ++at) REQUIRE(actual[at] == Approx(expected[at]).margin(1e-4));
  }
  CHECK(trimmed > programs / 2);
}

TEST_CASE("with --link, stages succeed together and depend on each other's files") {
  const Workspace space;
  space.write("v.glsl", "out vec4 v;\n");
  space.write("a.vert", "#version 450\n#include \"v.glsl\"\nvoid main() { v = vec4(1); }");
  space.write("a.frag", "#version 450\nin vec4 v; out vec4 c; void main() { c = v; }");
  CHECK(space.mezzo({"--link", "-c", "-MD", "a.vert", "a.frag"}).status == 0);
  CHECK(space.read("a.frag.spv.d") == "a.frag.spv: a.vert a.frag v.glsl\n");
  space.write("a.frag", "#version 450\nin vec4 w; out vec4 c; void main() { c = w; }");
  CHECK(space.mezzo({"--link", "-c", "a.vert", "a.frag", "-o", "out/"}).status == 1);
  CHECK(!space.has("out/a.vert.spv"));
}

}  // namespace
}  // namespace mezzo::test
