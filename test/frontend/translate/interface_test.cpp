// Layouts, locations and bindings; what old GLSL becomes; what is refused; and whole collections of shaders.
#include <catch2/catch.hpp>
#include <cstdlib>

#include "test/frontend/translate/translated.h"
#include "test/support/files.h"
#include "test/support/process.h"

namespace mezzo::test {
namespace {

using Numbers = std::vector<uint32_t>;

Numbers offsets(const std::string& layout) {
  const Translated translated("a.comp", R"(#version 450
    #extension GL_EXT_scalar_block_layout : require
    struct S { vec2 p; float q; };
    layout()" + layout + R"() buffer B { float a; vec3 b; float c[2]; mat2x3 d; S e; bool f; dvec3 g; };
    void main() { a = 1.0; })");
  Numbers found;
  for (const char* name : {"a", "b", "c", "d", "e", "f", "g"})
    found.push_back(translated.member("B", name).qualifiers.offset);
  return found;
}

Numbers field_of(const Translated& translated, uint32_t ir::Qualifiers::* field,
                 std::vector<std::string> names) {
  Numbers found;
  for (const std::string& name : names) found.push_back(translated.variable(name).qualifiers.*field);
  return found;
}

Numbers locations(const Translated& translated, std::vector<std::string> names) {
  return field_of(translated, &ir::Qualifiers::location, std::move(names));
}

Numbers bindings(const Translated& translated, std::vector<std::string> names) {
  return field_of(translated, &ir::Qualifiers::binding, std::move(names));
}

bool suggests_linking(const Translated& translated) {
  const std::vector<Diagnostic>& all = translated.diagnostics.all();
  return std::any_of(all.begin(), all.end(),
                     [](const Diagnostic& each) { return each.message.contains("--link"); });
}

/// Every shader that glslang accepts gives valid IR in each mode, or a located refusal that the docs list.
void translate_all(const std::string& folder, std::string_view part_of_name, bool may_refuse) {
  const std::string docs = read_file(source_path("docs/language.md"));
  std::vector<std::string> endings;
  for (std::string_view extension : stage_extensions) endings.push_back("." + std::string(extension));
  int translated = 0;
  for (const std::string& path : files_under(folder, {endings.begin(), endings.end()})) {
    if (!path.contains(part_of_name)) continue;
    for (const auto mode : {MediumpMode::bits16, MediumpMode::relaxed, MediumpMode::bits32}) {
      frontend::Options options = with_mediump(mode);
      options.target_env = TargetEnv::vulkan1_3;
      const Translated result(path, read_file(path), options);
      if (!result.parsed) break;
      INFO(path << ": " << result.error);
      translated += result.error.empty();
      if (result.error.empty()) continue;
      CHECK(may_refuse);
      CHECK(result.error_loc.known());
      if (result.error.starts_with("GL_"))
        CHECK(docs.contains(result.error.substr(0, result.error.find(' '))));
    }
  }
  CHECK(translated > 600);
}

}  // namespace

TEST_CASE("block layouts") {
  CHECK(offsets("std140") == Numbers{0, 16, 32, 64, 96, 112, 128});
  CHECK(offsets("std140, row_major") == Numbers{0, 16, 32, 64, 112, 128, 160});
  CHECK(offsets("std430") == Numbers{0, 16, 28, 48, 80, 96, 128});
  CHECK(offsets("std430, row_major") == Numbers{0, 16, 28, 40, 64, 80, 96});
  CHECK(offsets("scalar") == Numbers{0, 4, 16, 24, 48, 60, 64});
}

TEST_CASE("offset and align hold in a block that does not name its packing") {
  const auto block = [](const std::string& declaration) {
    return Translated("a.comp", "#version 450\n" + declaration + ";\nvoid main() { a = 1.0; }");
  };
  CHECK(block("buffer B { float a; layout(align = 64) float b; }").member("B", "b").qualifiers.offset == 64);
  CHECK(block("layout(align = 32) buffer B { float a, b; }").member("B", "b").qualifiers.offset == 32);
  CHECK(block("buffer B { layout(offset = 8) float a; layout(offset = 0) vec2 b; }").error == "");
  CHECK(block("buffer B { float a; layout(offset = 20) vec3 b; }").error ==
        "the offset of 'b' must be a multiple of its alignment, 16");
  for (const std::string packing : {"", "layout(std430) "})
    CHECK(block(packing + "buffer B { layout(offset = 4) float a; layout(offset = 0) vec2 b; }").error ==
          "'a' lies within 'b'");
}

TEST_CASE("missing numbers go in the order of declaration, around the declared ones") {
  const Translated translated("a.frag", R"(#version 450
    uniform sampler2D unused, first;
    uniform vec4 tint;
    layout(binding = 1) uniform sampler2D fixed_one;
    uniform Block { vec4 gain; };
    in mat2 a; layout(location = 2) in vec4 b; in vec4 c[2];
    out vec4 colour;
    void main() { colour = texture(first, a[0]) * texture(fixed_one, b.xy) * tint * gain * c[1]; })");
  CHECK(bindings(translated, {"first", "fixed_one", "gl_DefaultUniformBlock", "Block", "unused"}) ==
        Numbers{0, 1, 2, 3, 4});
  CHECK(locations(translated, {"a", "b", "c", "colour"}) == Numbers{0, 2, 3, 0});
  CHECK_FALSE(suggests_linking(translated));
}

TEST_CASE("stages whose varyings could disagree are told to link, and then agree") {
  const std::string vertex =
      R"(uniform sampler2D height; uniform float scale; attribute vec2 p; varying vec2 a; varying mat2 m; varying vec2 z;
    void main() { a = z = p; m = mat2(scale); gl_Position = texture2D(height, p); })";
  const std::string fragment =
      R"(uniform sampler2D albedo, height; uniform float gain; varying vec2 z; varying vec2 a;
    void main() { gl_FragColor = texture2D(albedo, z) * texture2D(height, a) * gain; })";
  CHECK(suggests_linking({"a.frag", fragment}));

  frontend::Options options;
  for (const auto& [name, source] : {std::pair{"a.vert", vertex}, std::pair{"a.frag", fragment}}) {
    SourceMap sources{{{name, source}}};
    Diagnostics diagnostics;
    const auto items = frontend::declared_interface(*frontend::parse(sources, {}, diagnostics), {});
    options.program.append_range(items);
  }
  frontend::assign_numbers(options.program);
  const Translated first("a.vert", vertex, options), second("a.frag", fragment, options);
  CHECK(locations(first, {"p", "a", "m", "z"}) == Numbers{0, 0, 1, 3});
  CHECK(locations(second, {"a", "z", "gl_FragColor"}) == Numbers{0, 3, 0});
  CHECK(bindings(first, {"height", "gl_DefaultUniformBlock"}) == Numbers{0, 1});
  CHECK(bindings(second, {"height", "albedo", "gl_DefaultUniformBlock"}) == Numbers{0, 2, 3});
  CHECK_FALSE(suggests_linking(second));
}

TEST_CASE("samplers leave their structs, and arrays of them become flat") {
  const std::string version = GENERATE("300 es", "310 es");
  const Translated translated("a.frag", "#version " + version + R"(
    precision highp float;
    struct Layer { sampler2D maps[2]; vec4 tint; samplerCube sky; };
    uniform float gain; uniform Layer layers[3];
    out vec4 colour;
    vec4 shade(Layer layer) { layer.tint *= gain; return texture(layer.maps[1], vec2(0)) * layer.tint; }
    void main() { colour = shade(layers[2]); })");
  const ir::Shader& shader = translated.shader;
  CHECK(shader.types[translated.variable("layers.maps").type].length == 6);
  CHECK(shader.types[translated.variable("layers.sky").type].length == 3);
  CHECK(translated.member("gl_DefaultUniformBlock", "layers").qualifiers.offset == 16);
  REQUIRE(translated.count(ir::Op::sample) == 1);
  const ir::Function& main = shader.entry();
  for (const ir::Inst& inst : main.insts)
    if (inst.op == ir::Op::sample)
      CHECK(shader.constants.bits(main.operands(main.operands(inst)[0].id())[1]) == 5);
}

TEST_CASE("fixed-function variables become ordinary ones") {
  const Translated vertex("a.vert", R"(#version 120
    attribute float weight; varying float own;
    void main() {
      gl_Position = ftransform() + gl_ModelViewProjectionMatrix * gl_Vertex; own = weight;
      gl_FrontColor = gl_Color * gl_LightSource[0].diffuse; gl_TexCoord[1] = gl_MultiTexCoord1; gl_ClipVertex = gl_Vertex; })");
  const Translated fragment("a.frag", R"(#version 120
    varying float own;
    void main() { gl_FragData[1] = gl_Color * gl_TexCoord[1] * own; })");
  CHECK(locations(vertex, {"gl_Vertex", "gl_Color", "gl_MultiTexCoord1", "weight"}) == Numbers{0, 3, 9, 1});
  CHECK(locations(vertex, {"own", "gl_FrontColor", "gl_TexCoord"}) ==
        locations(fragment, {"own", "gl_Color", "gl_TexCoord"}));
  CHECK(vertex.shader.types[vertex.variable("gl_DefaultUniformBlock").type].members.size() == 2);
  CHECK(fragment.shader.types[fragment.variable("gl_FragData").type].length == 2);
}

TEST_CASE("OpenGL source says what Vulkan loses, and an OpenGL target loses nothing") {
  const std::string source = R"(#version 430
    layout(binding = 0) uniform sampler2DRect map; layout(binding = 0) uniform Block { vec2 at; };
    uniform float gain = 2.0; layout(binding = 0, offset = 8) uniform atomic_uint hits; out vec4 colour;
    void main() { colour = texture(map, at) * gain * atomicCounterIncrement(hits); })";
  frontend::Options options;
  options.dialect = frontend::Dialect::opengl;
  const Translated for_vulkan("a.frag", source, options);
  CHECK(for_vulkan.member("gl_AtomicCounterBlock_0", "hits").qualifiers.offset == 8);
  CHECK(for_vulkan.count(ir::Op::image_size) == 1);
  REQUIRE(for_vulkan.diagnostics.all().size() == 2);
  CHECK(for_vulkan.diagnostics.all()[0].name == "uniform-initializer");
  CHECK(for_vulkan.diagnostics.all()[1].name == "shared-binding");

  options.target_env = TargetEnv::opengl;
  const Translated for_opengl("a.frag", source, options);
  CHECK(for_opengl.diagnostics.all().empty());
  CHECK(for_opengl.variable("hits").mode == ir::Mode::atomic_counter);
  CHECK(for_opengl.shader.constants[for_opengl.variable("gain").initializer.at(0)].as_float() == 2);
  CHECK(for_opengl.count(ir::Op::image_size) == 0);
}

TEST_CASE("the texture functions of old GLSL work in core profiles") {
  frontend::Options options;
  options.dialect = frontend::Dialect::opengl;
  const Translated translated("a.frag", R"(#version 150
    uniform sampler2D map; uniform sampler2DShadow depth; in vec4 at; out vec4 colour;
    void main() { colour = texture2D(map, at.xy) * shadow2DProjLod(depth, at, 1.0); })",
                              options);
  CHECK(translated.count(ir::Op::sample) == 1);
  CHECK(translated.count(ir::Op::sample_lod) == 1);
  CHECK(translated.count(ir::Op::fdiv) == 2);
}

TEST_CASE("what is not supported is refused where it stands") {
  const auto [extension, code, name] = GENERATE(table<std::string, std::string, std::string>({
      {"GL_AMD_gcn_shader", "void main() { o = cubeFaceIndexAMD(vec3(o)); }", "cubeFaceIndexAMD"},
      {"GL_NV_shader_sm_builtins", "void main() { o = float(gl_SMIDNV); }", "gl_SMIDNV"},
      {"GL_AMD_gpu_shader_half_float_fetch", "uniform f16sampler2D s; void main() {}", "half_float_fetch"},
      {"GL_AMD_texture_gather_bias_lod",
       "uniform sampler2D s; void main() { o = textureGather(s, vec2(0), 0, o).x; }", "gather_bias"},
  }));
  const Translated translated("a.frag",
                              "#version 450\n#extension " + extension + " : require\nout float o;\n" + code);
  CHECK(translated.error.contains(name));
  CHECK(translated.error_loc.line == 4);
}

TEST_CASE("the corpus translates") {
  if (const auto folder = shared_path("corpus")) translate_all(*folder, "", false);
}

TEST_CASE("the Vulkan examples and glslang's tests translate") {
  const char* examples = std::getenv("MEZZO_VULKAN_EXAMPLES");
  const char* tests = std::getenv("MEZZO_GLSLANG_TESTS");
  if (examples) translate_all(examples, "", false);
  if (tests) translate_all(tests, "/spv.", true);
  if (!examples || !tests) WARN("skipped: MEZZO_VULKAN_EXAMPLES or MEZZO_GLSLANG_TESTS is not set");
}

}  // namespace mezzo::test
