// glslc's flags, each tried on both compilers.
#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <regex>
#include <set>

#include "test/cli/compile/workspace.h"

namespace mezzo::test {
namespace {

using Words = std::vector<std::string>;
using Lines = std::multiset<std::string>;

constexpr const char* resources = R"(#version 450
uniform Block { vec4 a; float narrow; vec3 after_narrow; } block;
buffer Storage { vec4 b; } storage;
uniform texture2D separate;
uniform sampler state;
layout(rgba8) uniform image2D image;
in vec2 uv;
out vec4 color;
void main() {
  color = block.a + storage.b + texture(sampler2D(separate, state), uv) + imageLoad(image, ivec2(uv));
})";

struct Run : ProcessResult {
  Words files;       ///< Those that it made.
  std::string text;  ///< The disassembly of out.spv, if it made that.
};

/// Runs the real glslc, or mezzo under that name, in a folder with a few shaders under src/.
Run run_as_glslc(bool is_mezzo, Words arguments, std::string_view source) {
  const Workspace folder;
  folder.write("src/a.frag", source);
  folder.write("src/b.frag.glsl",
               "#version 450\n#pragma shader_stage(fragment)\n#include <c.h>\nvoid main() {}\n");
  folder.write("src/lib/c.h", "\n");
  folder.write("src/limits", "MaxDrawBuffers 3\n");
  std::filesystem::create_symlink(build_path("mezzo"), folder.path("src/glslc"));
  arguments.insert(arguments.begin(), is_mezzo ? folder.path("src/glslc") : "glslc");
  Run run{folder.run(arguments)};
  for (const std::string& path : files_under(folder.path(), {""})) {
    const std::string name = path.substr(folder.path().size());
    if (!name.starts_with("src/"))
      run.files.push_back(name.ends_with(".d") ? name + " = " + read_file(path) : name);
  }
  if (folder.has("out.spv")) run.text = folder.run({"spirv-dis", "out.spv"}).out;
  return run;
}

Lines matches(const std::string& text, const char* pattern) {
  const std::regex expression(pattern);
  Lines found;
  for (std::sregex_iterator match(text.begin(), text.end(), expression), end; match != end; ++match)
    found.insert(match->str());
  return found;
}

/// Both must succeed, and their modules must agree on what `pattern` matches, which is returned.
Lines check_same_module(Words flags, std::string_view source, const char* pattern) {
  flags.insert(flags.end(), {"-fauto-bind-uniforms", "-fauto-map-locations", "src/a.frag", "-o", "out.spv"});
  const Run ours = run_as_glslc(true, flags, source), theirs = run_as_glslc(false, flags, source);
  INFO(flags[0] << "\nmezzo: " << ours.err << "\nglslc: " << theirs.err);
  CHECK(ours.status == 0);
  CHECK(theirs.status == 0);
  CHECK(!matches(theirs.text, pattern).empty());
  CHECK(matches(ours.text, pattern) == matches(theirs.text, pattern));
  return matches(ours.text, pattern);
}

std::string writing(std::string_view lines, std::string_view value) {
  return fmt::format("#version 450\n{}\nout int o;\nvoid main() {{ o = {}; }}\n", lines, value);
}

TEST_CASE("the same files are made, with the same dependency rules") {
  const std::vector<Words> cases = {
      {"src/a.frag"},
      {"-c", "src/a.frag", "src/b.frag.glsl"},
      {"-S", "src/a.frag"},
      {"-c", "-x", "glsl", "src/a.frag", "-o", "x.o"},
      {"-c", "-mfmt=num", "src/a.frag"},
      {"-M", "src/a.frag", "src/b.frag.glsl"},
      {"-MM", "-MT", "the target", "src/b.frag.glsl"},
      {"-M", "src/b.frag.glsl", "-o", "rule.d"},
      {"-MD", "-c", "src/a.frag", "src/b.frag.glsl"},
      {"-MD", "-S", "src/b.frag.glsl"},
      {"-MD", "src/b.frag.glsl", "-o", "x.spv"},
      {"-MD", "-MF", "rule.d", "-MT", "t", "-c", "src/b.frag.glsl"},
  };
  for (Words arguments : cases) {
    arguments.emplace_back("-Isrc/lib");
    const Run ours = run_as_glslc(true, arguments, plain_shader),
              theirs = run_as_glslc(false, arguments, plain_shader);
    INFO(arguments[0] << ' ' << arguments[1] << ": " << ours.err);
    CHECK(ours.status == 0);
    CHECK(ours.out == theirs.out);
    CHECK(ours.files == theirs.files);
  }
}

TEST_CASE("the same commands fail") {
  const std::string warns = writing("#extension GL_made_up : enable", "1");
  const std::vector<Words> cases = {{"-Werror"},
                                    {"-w", "-Werror"},
                                    {"-std=310es"},
                                    {"-std=460core"},
                                    {"-std=999"},
                                    {"src/a.frag"},
                                    {"--target-spv=spv9"},
                                    {"--target-env=metal"},
                                    {"-mfmt=c", "-S"},
                                    {"-MT", "t"},
                                    {"-fshader-stage=compute"}};
  for (Words arguments : cases) {
    arguments.insert(arguments.end(), {"-fauto-map-locations", "src/a.frag"});
    INFO(arguments[0]);
    CHECK((run_as_glslc(true, arguments, warns).status == 0) ==
          (run_as_glslc(false, arguments, warns).status == 0));
  }
  CHECK(run_as_glslc(true, {"--show-limits"}, "")
            .out.starts_with(run_as_glslc(false, {"--show-limits"}, "").out));
}

TEST_CASE("macros, versions and limits give the same values") {
  const char* stored = "OpStore %o .*";
  CHECK(check_same_module({"-DA=3", "-DB", "-DA=7"}, writing("", "A B"), stored) ==
        Lines{"OpStore %o %int_7"});
  check_same_module({"-DF(x)=x*x"}, writing("", "F(5)"), stored);
  check_same_module({"-std=430"}, writing("", "__VERSION__ + VULKAN"), stored);
  check_same_module({"--target-env=opengl"}, writing("#ifdef VULKAN\n#error\n#endif", "GL_SPIRV"), stored);
  check_same_module({"-O0"}, writing("", "gl_MaxDrawBuffers * 100 + gl_MaxVertexAttribs"), stored);
  check_same_module({"-flimit=MaxDrawBuffers 5"}, writing("", "gl_MaxDrawBuffers"), stored);
  check_same_module({"-flimit-file", "src/limits"}, writing("", "gl_MaxDrawBuffers"), stored);
  CHECK(run_as_glslc(true, {"-DA=1", "-UA", "-UVULKAN", "-E", "src/a.frag"}, "A VULKAN").out == "A VULKAN\n");
}

TEST_CASE("targets give the same SPIR-V version") {
  for (const char* flag : {"--target-env=vulkan", "--target-env=vulkan1.1", "--target-env=vulkan1.2",
                           "--target-env=vulkan1.3", "--target-env=opengl4.5", "--target-spv=spv1.4"})
    check_same_module({flag}, plain_shader, "; Version: .*|Origin\\w+");
}

TEST_CASE("bindings start at the same bases") {
  const char* bindings = "OpDecorate %\\w+ (Binding|Location) \\d+";
  check_same_module({"-O0"}, resources, bindings);
  for (const char* flag :
       {"-fubo-binding-base", "-fcbuffer-binding-base", "-fssbo-binding-base", "-ftexture-binding-base",
        "-fsampler-binding-base", "-fimage-binding-base", "-fuav-binding-base"}) {
    check_same_module({flag, "20"}, resources, bindings);
    check_same_module({flag, "frag", "10", flag, "vertex", "30"}, resources, bindings);
  }
  check_same_module({"-fubo-binding-base", "20"}, writing("layout(binding = 2) uniform B { int b; };", "b"),
                    "Binding \\d+");
}

TEST_CASE("flags that change the code have the same effect") {
  check_same_module({"-fhlsl-offsets"}, resources, "OpMemberDecorate %Block \\d Offset \\d+");
  check_same_module({"-fauto-combined-image-sampler"}, resources,
                    "OpTypeSampler|OpTypeSampledImage|OpDecorate %\\w+ Binding \\d+");
  check_same_module({"-fnan-clamp"}, writing("in vec3 x;", "int(clamp(x.x, x.y, x.z))"), "[FN]Clamp");
  check_same_module({"-g"}, plain_shader, "OpString \"src/a.frag\"|OpName %color");
}

TEST_CASE("flags that Debian's glslc lacks or ignores for GLSL work") {
  const std::string source =
      "#version 450\nlayout(binding = 3) uniform Unused { vec4 u; };\nvoid main() { gl_Position = vec4(1, 2, "
      "3, 4); }\n";
  const Run run = run_as_glslc(
      true, {"-O", "-fshader-stage=vert", "-finvert-y", "-fpreserve-bindings", "src/a.frag", "-o", "out.spv"},
      source);
  CHECK(run.text.contains("OpConstant %float -2"));
  CHECK(run.text.contains("Binding 3"));
}

TEST_CASE("-mfmt writes the words of the binary") {
  const std::string binary = run_as_glslc(true, {"src/a.frag", "-o", "-"}, plain_shader).out;
  for (const char* format : {"-mfmt=c", "-mfmt=num"}) {
    const auto shape = [&](bool is_mezzo) {
      const std::string text =
          run_as_glslc(is_mezzo, {format, "-c", "src/a.frag", "-o", "-"}, plain_shader).out;
      if (is_mezzo) CHECK(matches(text, "0x\\w{8}").size() * 4 == binary.size());
      const std::string blank = std::regex_replace(text, std::regex("0x\\w{8}"), "W");
      return blank.substr(0, 20) + blank.substr(blank.rfind('W'));
    };
    CHECK(shape(true) == shape(false));
  }
}

TEST_CASE("HLSL is refused by name") {
  const Workspace folder;
  folder.write("a.frag.hlsl", "float4 main() : SV_Target { return 1; }");
  CHECK(folder.mezzo({"-c", "a.frag.hlsl"}).err.contains("HLSL is not supported"));
  CHECK(folder.mezzo({"-c", "-fhlsl-iomap", "a.frag.hlsl"}).err.contains("HLSL is not supported"));
}

}  // namespace
}  // namespace mezzo::test
