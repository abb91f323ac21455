// What selection makes of small shaders, the bytes that llvm-mc makes of its output, and the accuracy of its
// expansions. test/execution checks the results of whole programs.
#include <fmt/format.h>

#include <bit>
#include <catch2/catch.hpp>
#include <cmath>
#include <random>
#include <sstream>

#include "test/backend/rdna2/llvm_assembler.h"
#include "test/backend/rdna2/select/code.h"
#include "test/support/files.h"

namespace mezzo::test {
namespace {

Code fragment(std::string_view body, const cli::Settings& settings = {}) {
  Code code = compile(
      "test.frag",
      fmt::format("#version 310 es\nprecision mediump float;\nuniform sampler2D first, second;\n"
                  "uniform vec4 scale, bias;\nin vec4 tint;\nin highp vec4 place;\nout vec4 colour;\n"
                  "void main() {{ vec4 a = texture(first, place.xy), b = texture(second, place.xy); {} }}",
                  body),
      settings);
  REQUIRE(code.errors == "");
  return code;
}

Code compute(std::string_view body) {
  Code code = compile("test.comp", fmt::format("#version 450\nlayout(local_size_x = 64) in;\n"
                                               "layout(binding = 0) buffer Data {{ uint words[]; }};\n"
                                               "layout(binding = 1) uniform Table {{ uvec4 rows[400]; }};\n"
                                               "void main() {{ uint id = gl_LocalInvocationIndex; {} }}",
                                               body));
  REQUIRE(code.errors == "");
  return code;
}

/// Replaces each word by `expression`, which calls it `word`, in the simulator.
std::vector<uint32_t> simulate_each(std::string_view expression, const std::vector<uint32_t>& words) {
  const ScratchFolder folder;
  const std::string path = folder.write(
      "each.comp",
      fmt::format("#version 450\nlayout(local_size_x = {}) in;\nlayout(binding = 0) buffer Data {{ uint "
                  "words[]; }};\n"
                  "void main() {{ uint id = gl_LocalInvocationIndex, word = words[id]; words[id] = {}; }}",
                  words.size(), expression));
  std::string given;
  for (uint32_t word : words) given += fmt::format("{} ", word);
  const ProcessResult result = run_process({build_path("mezzo"), "run", path, "--on=isa", "--words", given});
  REQUIRE(result.err == "");
  std::vector<uint32_t> results;
  std::istringstream printed(result.out);
  for (uint32_t word = 0; printed >> std::hex >> word;) results.push_back(word);
  REQUIRE(results.size() == words.size());
  return results;
}

TEST_CASE("mediump vectors are packed from the texture to the export") {
  const Code code = fragment("colour = clamp(a * b + a.wzyx, 0.0, 1.0);");
  CHECK(code.count(" d16") == 2);
  CHECK(code.count("v_pk_fma_f16") == 2);
  CHECK(code.count("v_cvt") == 0);
  CHECK(code.compiled.metadata.fragment.colors[0].format == rdna2::ExportFormat::float16);
}

TEST_CASE("conversions are paid only where packing repays them") {
  const Code mixed = fragment("colour = a * scale + bias;");
  CHECK(mixed.count("v_fma_mix") == 4);
  CHECK(mixed.count("v_cvt") == 0);

  const Code packed = fragment("colour = ((a * scale + b) * scale + a) * scale + b;");
  CHECK(packed.count("v_cvt_pkrtz") == 2);
  CHECK(packed.count("v_pk_") == 6);
}

TEST_CASE("scalars pair up, and dot products take two lanes at a time") {
  CHECK(fragment("float x = a.x * b.x, y = a.y * b.y; colour = vec4(x, y, a.zw);").count("v_pk_mul_f16") ==
        1);
  CHECK(fragment("colour = place * dot(a, b);").count("v_dot2") == 2);
}

TEST_CASE("only mediump coordinates become 16-bit") {
  CHECK(fragment("colour = texture(first, a.xy * b.zw);").count(" a16") == 1);
  CHECK(fragment("colour = texture(first, a.xy * place.zw);").count(" a16") == 0);
}

TEST_CASE("varyings are 16-bit only on request") {
  cli::Settings settings;
  CHECK(fragment("colour = a * tint;", settings).count("v_interp_p2_f16") == 0);
  settings.half_varyings = true;
  CHECK(fragment("colour = a * tint;", settings).count("v_interp_p2_f16") == 4);
}

TEST_CASE("signs, scales and clamps fold into one instruction, and unused channels are not fetched") {
  cli::Settings settings;
  settings.mediump = MediumpMode::bits32;
  const Code code = fragment("colour.x = clamp((b.w - abs(a.y) * a.z) * 2.0, 0.0, 1.0);", settings);
  CHECK(code.count("v_fma_f32") == 1);
  CHECK(code.count("mul:2") == 1);
  CHECK(code.count("clamp") == 1);
  CHECK(code.count("dmask:0x6") == 1);
  CHECK(code.count("dmask:0x8") == 1);
}

TEST_CASE("the constants of indices become offsets, so neighbours merge") {
  const Code code =
      compute("uint at = words[id]; for (uint i = 0u; i < 4u; ++i) words[(at + 1u) * 4u + i] = i;");
  CHECK(code.count("buffer_store_dwordx4") == 1);
  CHECK(code.count("offset:16") == 1);
}

TEST_CASE("an instanced attribute is fetched by the instance's number") {
  cli::Settings settings;
  settings.instanced_attributes = 1 << 1;
  const Code code =
      compile("test.vert",
              "#version 450\nlayout(location = 0) in vec4 corner;\nlayout(location = 1) in vec4 shift;\n"
              "void main() { gl_Position = corner + shift; }",
              settings);
  const rdna2::Metadata& metadata = code.compiled.metadata;
  REQUIRE(metadata.attributes.size() == 2);
  CHECK(!metadata.attributes[0].per_instance);
  CHECK(metadata.attributes[1].per_instance);
  CHECK(metadata.find_argument(rdna2::ArgumentKind::instance_id));
  CHECK(metadata.find_argument(rdna2::ArgumentKind::base_instance));
}

TEST_CASE("a uniform division leaves the vector unit after its reciprocal") {
  const Code code = compute("words[id] = rows[0].x / rows[0].y;");
  CHECK(code.count("v_readfirstlane_b32") == 1);
  CHECK(code.count("v_mul_hi_u32") == 0);
}

TEST_CASE("specialization constants with their defaults count a loop") {
  const Code code =
      compile("test.comp",
              "#version 450\nlayout(constant_id = 0) const int size = 4;\n"
              "layout(binding = 0) buffer Data { float values[]; };\nvoid main() { float kept[size];\n"
              "for (int i = 0; i < size; ++i) kept[i] = values[i];\n"
              "for (int i = 0; i < size; ++i) values[i] = kept[size - 1 - i]; }");
  CHECK(code.count("buffer_load_dwordx4") == 1);
  CHECK(code.count("s_cbranch") == 0);
}

TEST_CASE("a reversal of bits by masks and shifts is one instruction") {
  const Code code =
      compile("test.comp", read_file(source_path("test/execution/words/cases/spelled_out_reversal.comp")));
  CHECK(code.count("brev") + code.count("bfrev") == 1);
}

TEST_CASE("a loop takes one branch a trip, and its invariants stay outside") {
  const Code code = compute(
      "float x = float(id), sum = 0.0; for (uint i = 0u; i < rows[0].x; ++i) sum = sum * sum + float(i) / x; "
      "words[id] = uint(sum);");
  CHECK(code.count("s_branch") == 0);
  CHECK(code.text.find("v_rcp_f32") < code.text.find(".L0:"));
}

TEST_CASE("a value that only a late sum needs is computed late") {
  std::string body = "uint seed = words[id], sum = 0u;";
  for (int term = 0; term < 60; ++term)
    body += fmt::format("uint t{0} = (seed ^ {0}u) * (seed >> {1}u);", term, term % 31 + 1);
  for (int term = 0; term < 60; ++term) body += fmt::format("sum = sum * sum + t{};", term);
  CHECK(compute(body + "words[id] = sum;").compiled.metadata.vgprs <= 40);
}

TEST_CASE("uniform integers stay on the scalar unit, and neighbouring accesses merge") {
  const Code code = compute(
      "uvec4 row = rows[gl_WorkGroupID.x] * 3u + rows[7]; words[0] = row.x; words[1] = row.y; words[2] = "
      "row.z; words[3] = row.w;");
  CHECK(code.count("s_buffer_load_dwordx4") == 2);
  CHECK(code.count("s_mul_i32") == 4);
  CHECK(code.count("buffer_store_dwordx4") == 1);
}

TEST_CASE("more uniforms than fit in SGPRs are loaded again, not spilled") {
  std::string body = "uint sum = id;";
  for (int pass = 0; pass < 2; ++pass)
    for (int row = 0; row < 100; ++row)
      body += fmt::format("sum = sum * rows[{0}].x + (rows[{0}].w ^ sum);", row);
  CHECK(compute(body + "words[id] = sum;").compiled.metadata.spilled_sgprs == 0);
}

TEST_CASE("branches share the address of a descriptor set") {
  std::string body = "colour = a;";
  for (int branch = 0; branch < 300; ++branch)
    body += fmt::format("if (colour.x > {0}.0) colour += textureLod(second, colour.yz, 0.0);", branch);
  const Code code = fragment(body);
  CHECK(code.count("s_movk_i32") == 1);
  CHECK(code.compiled.metadata.spilled_sgprs == 0);
}

TEST_CASE("an array of buffers that is written is not read through the scalar cache") {
  const std::string copy =
      GENERATE("b[gl_WorkGroupID.x].word += b[1].word;", "b[1].word += b[gl_WorkGroupID.x].word;");
  const Code code =
      compile("test.comp", "#version 450\nbuffer B { uint word; } b[4];\nvoid main() { " + copy + " }");
  CHECK(code.count("buffer_load_dword v") == 2);
}

TEST_CASE("what gfx1030 code cannot do is a located error") {
  const std::string stage =
      compile("a.geom",
              "#version 450\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\nvoid main() {}")
          .errors;
  CHECK(stage.starts_with("a.geom:4:"));
  CHECK(stage.contains("--emit=spirv"));

  const std::string size = compile("a.comp",
                                   "#version 450\nshared uint big[20000];\nlayout(binding = 0) buffer B { "
                                   "uint i; };\nvoid main() { big[i] = i; i = big[1]; }")
                               .errors;
  CHECK(size.starts_with("a.comp:"));
  CHECK(size.contains("64 KiB"));
}

TEST_CASE("llvm-mc assembles the text to the bytes that the encoder gives") {
  std::vector<std::string> folders = {source_path("test/execution/corpus/shaders")};
  const bool is_full = std::getenv("MEZZO_TEST_FULL");
  for (const auto& outside : {shared_path("corpus"), outside_folder("MEZZO_VULKAN_EXAMPLES")})
    if (outside) folders.push_back(*outside);
  for (const std::string& folder : folders) {
    const std::vector<std::string> paths = files_under(folder, {".vert", ".frag", ".comp"});
    for (size_t index = 0; index < paths.size(); index += is_full || folder == folders[0] ? 1 : 11) {
      cli::Settings settings;
      settings.source.target_env = TargetEnv::vulkan1_2;
      settings.wave_size = index % 3 == 0 ? 32 : 64;
      const Code code = compile(paths[index], read_file(paths[index]), settings);
      INFO(paths[index] << "\n" << code.errors);
      CHECK((code.errors.empty() || code.errors.contains("ray query") ||
             code.errors.contains("extension not supported")));
      if (code.errors.empty())
        CHECK((assemble_with_llvm(code.text, settings.wave_size) == rdna2::encode(code.compiled.assembly)));
    }
  }
}

TEST_CASE("integer division is exact") {
  std::mt19937 random(1);
  for (const uint32_t divisor :
       {3u, 7u, 12u, 641u, 1u << 20, 0x7fffffffu, 0x80000000u, 0x80000001u, 0xfffffff9u}) {
    std::vector<uint32_t> words = {0,          1,          divisor - 1, divisor,
                                   0x7fffffff, 0x80000000, ~0u,         ~0u / divisor * divisor - 1};
    while (words.size() < 128) words.push_back(uint32_t(random()) >> random() % 2 * (random() % 32));
    // Adding the workgroup's id, which is 0, hides the constant.
    for (const std::string& written :
         {fmt::format("{}u", divisor), fmt::format("({}u + gl_WorkGroupID.x)", divisor)}) {
      const std::vector<uint32_t> results = simulate_each(
          fmt::format("word / {0} + 3u * (word % {0}) + 5u * uint(int(word) / int({0}))", written), words);
      for (size_t i = 0; i < words.size(); ++i) {
        INFO(words[i] << " / " << written);
        REQUIRE(results[i] == words[i] / divisor + 3 * (words[i] % divisor) +
                                  5 * uint32_t(int32_t(words[i]) / int32_t(divisor)));
      }
    }
  }
}

TEST_CASE("expanded functions are close to the C library's") {
  struct Case {
    const char* expression;
    double (*expected)(double);
    double low, high;
  };
  const Case cases[] = {{"asin(x)", std::asin, -1, 1},
                        {"acos(x)", std::acos, -1, 1},
                        {"atan(x)", std::atan, -50, 50},
                        {"atan(x, -2.0)", [](double x) { return std::atan2(x, -2.0); }, -9, 9},
                        {"tan(x)", std::tan, -1.4, 1.4},
                        {"sinh(x)", std::sinh, -89, 89},
                        {"cosh(x)", std::cosh, -89, 89},
                        {"tanh(x)", std::tanh, -100, 100},
                        {"asinh(x)", std::asinh, -1000, 1000},
                        {"acosh(x)", std::acosh, 1.01, 1000},
                        {"atanh(x)", std::atanh, -0.99, 0.99},
                        {"mod(3.0 * round(x), round(x))", [](double) { return 0.0; }, 1, 500}};
  for (const Case& each : cases) {
    // Cubes crowd the points around the middle, where odd functions cancel.
    std::vector<uint32_t> words;
    for (int step = -100; step <= 100; ++step)
      words.push_back(std::bit_cast<uint32_t>(
          float(std::lerp(each.low, each.high, 0.5 + std::pow(step / 100.0, 3) / 2))));
    std::string expression = each.expression;
    for (size_t at = 0; (at = expression.find('x', at)) != std::string::npos;)
      expression.replace(at, 1, "uintBitsToFloat(word)");
    const std::vector<uint32_t> results = simulate_each("floatBitsToUint(" + expression + ")", words);
    for (size_t i = 0; i < words.size(); ++i) {
      const double x = std::bit_cast<float>(words[i]);
      INFO(each.expression << " at " << x);
      REQUIRE(std::bit_cast<float>(results[i]) == Approx(each.expected(x)).epsilon(5e-5));
    }
  }
}

}  // namespace
}  // namespace mezzo::test
