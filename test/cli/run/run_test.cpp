// `mezzo run` as a user meets it, on both executors.
#include <catch2/catch.hpp>

#include "cli/run/picture.h"
#include "test/support/files.h"
#include "test/support/process.h"

namespace mezzo::test {
namespace {

using Pixels = std::vector<std::array<uint8_t, 4>>;
using Words = std::vector<std::string>;

struct Workspace : ScratchFolder {
  /// Runs `#version 450` and `body` as the file `name`, with `inputs` as in.json unless it is empty.
  ProcessResult run(const std::string& name, const std::string& body, const std::string& inputs,
                    Words options = {}) const {
    write(name, "#version 450\n" + body);
    write("in.json", inputs);
    options.insert(options.begin(), {"run", name});
    if (!inputs.empty()) options.push_back("--inputs=in.json");
    return run_mezzo(options, "", path());
  }

  /// What both executors print.
  std::string output(const std::string& name, const std::string& body, const std::string& inputs,
                     const Words& options = {}) const {
    std::vector<std::string> printed;
    for (const char* executor : {"--on=ir", "--on=isa"}) {
      Words all = options;
      all.push_back(executor);
      const ProcessResult result = run(name, body, inputs, all);
      INFO(executor << ": " << result.err);
      CHECK(result.status == 0);
      printed.push_back(result.out);
    }
    CHECK(printed[0] == printed[1]);
    return printed[0];
  }
};

constexpr const char* add_one = R"(
layout(local_size_x = 2) in;
layout(constant_id = 3) const uint amount = 1;
layout(binding = 0) buffer Data { uint count; uint words[]; };
void main() { words[gl_LocalInvocationIndex] += amount; count = words.length(); })";

constexpr const char* lit = R"(
struct Light { vec3 colour; bool on; };
layout(binding = 0) uniform Scene { Light lights[2]; mat2 spin; } scene;
layout(push_constant) uniform Push { int pick; };
layout(binding = 1) uniform sampler2D albedo;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
  if (!scene.lights[pick].on) discard;
  colour = texture(albedo, scene.spin * uv) * vec4(scene.lights[pick].colour, 1.0);
})";

}  // namespace

TEST_CASE("--words fills the first buffer and prints it") {
  const Workspace folder;
  CHECK(folder.output("a.comp", add_one, "", {"--words", "0 0xff -1 1.5"}) ==
        "0x00000003 0x00000100 0x00000000 0x3fc00000\n");
  CHECK(folder.output("a.comp", add_one, "", {"--words", "0 1 2", "--spec=3=16", "--wave=32"}) ==
        "0x00000002 0x00000011 0x00000012\n");
  CHECK(folder.run("a.comp", add_one, "", {"--words", "1 0x100000000"}).status == 2);
  CHECK(folder.run("a.comp", "void main() {}", "", {"--words", "1"}).err.contains("needs a storage buffer"));
}

TEST_CASE("buffers go in and come out by name") {
  const Workspace folder;
  CHECK(folder.output("a.comp", add_one, R"({"buffers": {"words": [5, "0x10", 7]}})") ==
        "count = 3\nwords = [6, 17, 7]\n");
  CHECK(folder.output("a.comp", add_one, R"({"words[1]": 4})", {"--json", "--groups=3"}) ==
        "{\"count\": 2, \"words\": [3, 7]}\n");
}

TEST_CASE("a buffer reference holds what it points to") {
  const char* body = R"(#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; float value; };
layout(push_constant) uniform Roots { Node head; };
layout(binding = 0) buffer Out { float sum; };
void main() { sum = head.value + head.next.value; })";
  CHECK(
      Workspace().output("a.comp", body, R"({"head": {"value": 1.5, "next": {"value": 2, "next": null}}})") ==
      "sum = 3.5\n");
}

TEST_CASE("vertices are counted from their attributes") {
  const char* body = R"(layout(location = 0) in vec2 at; layout(location = 1) in int tag; uniform float scale;
layout(location = 0) flat out ivec2 tags;
void main() { gl_Position = vec4(at * scale, 0, 1); tags = ivec2(tag, gl_VertexIndex); })";
  CHECK(
      Workspace().output("a.vert", body, R"({"tag": -4, "at": [[1, 2], [3, 4]], "scale": 0.5})",
                         {"--json"}) ==
      R"({"vertices": [{"tags": [-4, 0], "gl_Position": [0.5, 1.0, 0.0, 1.0]}, {"tags": [-4, 1], "gl_Position": [1.5, 2.0, 0.0, 1.0]}]})"
      "\n");
}

TEST_CASE("a fragment shader prints its outputs, or that it discarded") {
  const Workspace folder;
  const std::string inputs =
      R"({"scene": {"lights": [{}, {"colour": [1, 2, 3], "on": true}]}, "albedo": [0.5, 0.25, 1, 1], "pick": )";
  CHECK(folder.output("a.frag", lit, inputs + "1}") == "colour = [0.5, 0.5, 3.0, 1.0]\n");
  CHECK(folder.output("a.frag", lit, inputs + "0}") == "discarded\n");
  const char* slope =
      "layout(location = 0) in float x; layout(location = 0) out vec2 o; void main() { o = vec2(x, dFdx(x)); "
      "}";
  CHECK(folder.output("a.frag", slope, R"({"x": {"top_left": 1, "top_right": 5}})", {"--size=2x1"}) ==
        "pixel 0, 0\n  o = [2.0, 2.0]\npixel 1, 0\n  o = [4.0, 2.0]\n");
}

TEST_CASE("mediump overflows as it would on a phone") {
  const Workspace folder;
  const char* body = "layout(binding = 0) buffer B { mediump float x; }; void main() { x = x * x; }";
  CHECK(folder.output("a.comp", body, R"({"x": 300})", {"-O0"}) == "x = \"inf\"\n");
  CHECK(folder.output("a.comp", body, R"({"x": 300})", {"--mediump=32"}) == "x = 90000.0\n");
}

TEST_CASE("a PNG goes in as a texture and comes out as a drawing") {
  const Workspace folder;
  const Pixels texels{{255, 0, 0, 255}, {0, 200, 0, 255}, {0, 0, 90, 128}, {1, 2, 3, 4}};
  folder.write("in.png", cli::encode_png({2, 2, texels}));
  const char* inputs =
      R"({"scene.lights[0]": {"colour": [1, 1, 1], "on": 1}, "scene.spin": [0, 1, 1, 0], "albedo": "in.png"})";
  CHECK(folder.output("a.frag", lit, inputs, {"--size=2x2", "-o", "out.png"}) == "");
  CHECK(cli::decode_png(read_file(folder.path("out.png"))).pixels ==
        Pixels{texels[0], texels[2], texels[1], texels[3]});
}

TEST_CASE("a compute shader covers the image that it draws") {
  const Workspace folder;
  const char* body =
      R"(layout(local_size_x = 2) in; layout(binding = 0, rgba8) writeonly uniform image2D target;
void main() { imageStore(target, ivec2(gl_GlobalInvocationID), vec4(gl_GlobalInvocationID.x * 0.2, 0, 2, 1)); })";
  folder.output("a.comp", body, "", {"--size=3x1", "--draw=target=out.png"});
  CHECK(cli::decode_png(read_file(folder.path("out.png"))).pixels ==
        Pixels{{0, 0, 255, 255}, {51, 0, 255, 255}, {102, 0, 255, 255}});
}

TEST_CASE("mipmaps are averages") {
  const char* body =
      "layout(binding = 0) uniform sampler2D t; layout(location = 0) out float o; void main() { o = "
      "textureLod(t, vec2(0.1), 1.0).x; }";
  CHECK(Workspace().output("a.frag", body,
                           R"({"t": {"size": [2, 2], "texels": [1, 2, 3, 6], "mipmaps": true}})") ==
        "o = 3.0\n");
}

TEST_CASE("a fault in the inputs is located") {
  const Workspace folder;
  folder.write("text.png", "no picture");
  const std::pair<std::string, const char*> faults[] = {
      {"{\n  \"uv\": [1, 2,]\n}", "in.json:2:15: error: invalid JSON"},
      {"{ // comment\n  \"vu\": 1}", "in.json:2:3: error: the shader has no input named 'vu'; it has: "},
      {R"({"uv": [1, 2, 3]})", "in.json:1:8: error: 'uv' needs 2 numbers, not 3"},
      {R"({"uv": [1, "two"]})", "in.json:1:12: error: expected a number"},
      {R"({"pick": 0.5})", "in.json:1:10: error: expected an integer"},
      {R"({"pick": 1e10})", "in.json:1:10: error: this does not fit in 32 bits"},
      {R"({"scene": {"light": 1}})", "in.json:1:12: error: 'scene' has no member 'light'"},
      {R"({"scene.lights[2]": {}})", "in.json:1:2: error: 'scene.lights' has no element 2"},
      {R"({"albedo": "text.png"})", "in.json:1:12: error: cannot read 'text.png' as a PNG"},
      {R"({"albedo": {"wrap": "round"}})", "in.json:1:21: error: expected one of: repeat"},
      {R"({"albedo": {"size": [100000, 100000]}})", "in.json:1:21: error: an image needs from 1 to"},
      {"[]", "in.json:1:1: error: expected an object"},
      {std::string(500, '['), "error: the JSON is nested too deeply"},
  };
  for (const auto& [inputs, message] : faults) {
    const ProcessResult result = folder.run("a.frag", lit, inputs);
    INFO(result.err);
    CHECK(result.status == 1);
    CHECK(result.err.contains(message));
  }
}

TEST_CASE("an endless loop and a stage that cannot run are errors") {
  const Workspace folder;
  const char* endless = "layout(binding = 0) buffer B { uint x; };\nvoid main() { while (x != 1u) x += 2u; }";
  for (const char* executor : {"--on=ir", "--on=isa"}) {
    const ProcessResult result = folder.run("a.comp", endless, "", {executor, "--max-steps=1000"});
    CHECK(result.status == 1);
    CHECK(result.err.contains("--max-steps"));
  }
  CHECK(folder.run("a.tese", "layout(quads) in; void main() {}", "")
            .err.contains("only vertex, fragment and compute"));
}

}  // namespace mezzo::test
