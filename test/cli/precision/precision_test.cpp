// `mezzo precision` as a user meets it. Its claims are judged by making the change, or running the inputs.
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "cli/run/picture.h"
#include "test/cli/compile/workspace.h"

namespace mezzo::test {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

/// Three lines.
const std::string fragment =
    "#version 310 es\nprecision mediump float;\nlayout(location = 0) out vec4 colour;\n";

struct Study : Workspace {
  /// The JSON report on one shader.
  Json report(Words arguments, int status = 0) const {
    arguments.insert(arguments.begin(), {"precision", "--json"});
    const ProcessResult result = mezzo(arguments);
    INFO(result.err << result.out.substr(0, 2000));
    REQUIRE(result.status == status);
    return Json::parse(result.out)["shaders"][0];
  }

  Json check(const std::string& name, const std::string& source, Words options, int status) const {
    write(name, source);
    options.insert(options.end(), {"--check", name});
    return report(options, status)["check"];
  }

  /// What `mezzo run` gives for the inputs of a fault.
  Json rerun(const std::string& path, const Json& fault, const std::string& width) const {
    write("again.json", fault["inputs"].dump());
    Words arguments{
        "run", path, "--json", "-O0", "--as-declared", "--inputs=again.json", "--mediump=" + width};
    for (const Json& option : fault["run_options"]) arguments.push_back(option);
    return Json::parse(mezzo(arguments).out);
  }
};

Words names_in(const Json& declarations) {
  Words names;
  for (const Json& declaration : declarations) names.push_back(declaration["name"]);
  std::sort(names.begin(), names.end());
  return names;
}

Json line_of(const Json& report, const std::string& file, int number) {
  for (const Json& line : report["lines"])
    if (line["file"] == file && line["line"] == number) return line;
  FAIL("no line " << number << " in " << report.dump());
  return {};
}

}  // namespace

TEST_CASE("the explanation names the declaration that forced 32 bits, across includes") {
  const Study study;
  study.write("fog.glsl",
              "layout(location = 1) in highp float depth;\nvec4 fog(vec4 lit) {\n  return lit * depth;\n}\n");
  study.write("a.frag",
              fragment +
                  "#include \"fog.glsl\"\nlayout(binding = 0) uniform mediump sampler2D map;\n"
                  "layout(location = 0) in highp vec2 uv;\nvoid main() {\n  vec4 t = texture(map, uv);\n"
                  "  t = ((t * t + t) * t + 0.5) * t * t + t;\n  colour = fog(t);\n}\n");
  const Json report = study.report({"a.frag"});
  const Json forced = line_of(report, "fog.glsl", 3)["operations"][0], lowered = line_of(report, "a.frag", 9);
  CHECK(forced["runs_at"] == "32");
  CHECK(forced["cause"]["name"] == "depth");
  CHECK(forced["cause"]["line"] == 1);
  CHECK(lowered["instructions"]["16"] > 0);
  CHECK(lowered["instructions"]["32"] == 0);
  for (const auto& [key, mode] : {std::pair("lowered", "--mediump=16"), std::pair("full", "--mediump=32")}) {
    const ProcessResult stats = study.mezzo({"a.frag", mode, "--stats=json", "-o", "a.s"});
    CHECK(report[key]["instructions"] == Json::parse(stats.out)["shaders"][0]["instructions"]);
  }
  const std::string text = study.mezzo({"precision", "a.frag"}).out;
  CHECK(text.contains("32-bit: 'depth' is highp (line 1)"));
  CHECK(text.contains("occupancy"));
  CHECK(!text.contains("\x1b"));
  CHECK(study.mezzo({"precision", "a.frag", "--color=always"}).out.contains("\x1b["));
}

TEST_CASE("what may be lowered is told from what is") {
  const Study study;
  study.write("a.vert",
              "#version 310 es\nlayout(location = 0) in mediump float x;\nvoid main() {\n  gl_Position = "
              "vec4(sqrt(x));\n}\n");
  const Json by_cost = line_of(study.report({"a.vert"}), "a.vert", 4),
             all = line_of(study.report({"a.vert", "-O0"}), "a.vert", 4);
  CHECK(by_cost["operations"][0]["may_be_lowered"] == true);
  CHECK(by_cost["operations"][0]["runs_at"] == "32_by_cost");
  CHECK(by_cost["instructions"]["conversions"] == 0);
  CHECK(all["operations"][0]["runs_at"] == "16");
  CHECK(all["instructions"]["conversions"] > 0);
}

TEST_CASE("a stage with no ISA is explained, and a bad file does not stop the others") {
  const Study study;
  study.write("a.tese",
              "#version 320 es\nlayout(triangles) in;\nlayout(location = 0) in mediump vec4 p[];\n"
              "void main() { gl_Position = p[0] * p[1] * gl_TessCoord.x; }\n");
  study.write("bad.frag", fragment + "void main() { colour = missing; }\n");
  const ProcessResult result = study.mezzo({"precision", "bad.frag", "absent.frag", "a.tese"});
  CHECK(result.status == 1);
  CHECK(result.err.contains("bad.frag:4:"));
  CHECK(result.err.contains("absent.frag"));
  CHECK(result.out.contains("1 of 2 operations may run in 16 bits"));
  CHECK(result.out.contains("'gl_TessCoord' is highp"));
  CHECK(study.mezzo({"precision", "--check", "a.tese"}).err.contains("only vertex, fragment and compute"));
}

TEST_CASE("the check finds the marked line of each example, and passes its mended version") {
  const std::string name = GENERATE("hdr_overflow", "vanishing_epsilon", "large_coordinate", "long_sum");
  const std::string stem = source_path("examples/precision/" + name), source = read_file(stem + ".frag");
  const size_t mark = source.find("// <- ") + 6;
  const Study study;
  const Json fault =
      study.report({"--check", stem + ".frag", "--inputs", stem + ".json"}, 1)["check"]["faults"][0];
  INFO(fault.dump().substr(0, 600));
  CHECK(fault["line"] == std::count(source.begin(), source.begin() + mark, '\n') + 1);
  CHECK(fault["kind"] == source.substr(mark, source.find('\n', mark) - mark));
  CHECK(study.rerun(stem + ".frag", fault, "16")[fault["output"].get<std::string>()] == fault["at_16_bits"]);
  CHECK(study.rerun(stem + ".frag", fault, "32")[fault["output"].get<std::string>()] == fault["at_32_bits"]);
  CHECK(study.report({"--check", stem + "_mended.frag", "--inputs", stem + ".json"})["check"]["passes"] ==
        true);
}

TEST_CASE("the check passes colour arithmetic, thresholds and overflows that do no harm") {
  const Study study;
  CHECK(study.report({"--check", source_path("examples/colour_grade.frag")})["check"]["passes"] == true);
  const std::string steps =
      fragment +
      "layout(location = 0) in vec4 v;\nvoid main() {\n  if (v.x * v.y + v.z * 0.3 < 0.4) discard;\n"
      "  colour = v.w * 0.9 > v.y ? floor(v * 3.3) / 4.0 : min(exp(v * 20.0), 1.0);\n}\n";
  const Json output = study.check("a.frag", steps, {}, 0)["outputs"][0];
  CHECK(output["past_tolerance"] > 0);
  CHECK(study.check("a.frag", steps, {"--outliers=0"}, 1)["passes"] == false);
}

TEST_CASE("a harmless overflow is not blamed for a later one, and the mend is the least that passes") {
  const Study study;
  const auto source = [](const std::string& qualifier) {
    return fragment + "layout(location = 0) in " + qualifier +
           " float far;\nlayout(location = 1) in vec4 tint;\nvoid main() {\n"
           "  vec4 glow = min(exp(tint * 40.0), 1.0);\n  colour = glow * (sqrt(far * far + 1.0) * "
           "0.001);\n}\n";
  };
  const Json result = study.check("a.frag", source(""), {"--range", "far=0:1000"}, 1);
  CHECK(result["faults"][0]["line"] == 8);
  CHECK(result["faults"][0]["kind"] == "overflow");
  CHECK(names_in(result["mend"]) == Words{"far"});
  study.check("a.frag", source("highp"), {"--range", "far=0:1000"}, 0);
  study.check("a.frag", source(""), {"--range", "far=0:200"}, 0);
}

TEST_CASE("the check covers assignments, integers, endless loops, denormals and all three stages") {
  const auto [name, source, options, line,
              message] = GENERATE(table<std::string, std::string, Words, int, std::string>({
      {"a.vert",
       "#version 310 es\nlayout(location = 0) in vec4 p;\nlayout(location = 0) out mediump vec4 world;\nvoid "
       "main() {\n  world = p * 100.0;\n}\n",
       {"--range=p.y=0:1000"},
       5,
       "'world' overflows"},
      {"a.comp",
       "#version 310 es\nlayout(local_size_x = 8) in;\nlayout(binding = 0) buffer B { mediump int n[8]; } "
       "b;\nvoid main() {\n"
       "  b.n[gl_LocalInvocationIndex] *= 300;\n}\n",
       {"--range=n=0:300"},
       5,
       "wraps"},
      {"a.frag",
       fragment + "uniform int step;\nuniform highp uint base;\nvoid main() {\n  colour = vec4(base + "
                  "uint(step));\n}\n",
       {"--range=step=-1", "--range=base=1:9"},
       7,
       "wraps to 65535"},
      {"a.frag",
       fragment + "uniform highp float end;\nvoid main() {\n  colour = vec4(0);\n  for (float t = 2000.0; t "
                  "< end;\n       t += 1.0) colour += 0.01;\n}\n",
       {"--range=end=2000:2100", "--samples=128"},
       8,
       "drifts"},
      {"a.frag",
       fragment + "uniform float x;\nvoid main() {\n  colour = vec4(x / (x + 1e-6));\n}\n",
       {"--flush-denormals"},
       6,
       "1e-06 becomes zero"},
      {"a.frag",
       fragment +
           "void main() {\n  vec2 pixel = gl_FragCoord.xy;\n  colour = vec4(fract(pixel * 0.5), 0, 1);\n}\n",
       {"--range=gl_FragCoord=0:3840"},
       5,
       "'pixel' drifts"},
      {"a.frag",
       fragment + "layout(location = 0) in highp float x;\nvoid main() {\n  float near = x + 900.0;\n  "
                  "colour = vec4(dFdx(near));\n}\n",
       {},
       6,
       "'near' drifts"},
  }));
  INFO(source);
  const Study study;
  const Json fault = study.check(name, source, options, 1)["faults"][0];
  CHECK(fault["line"] == line);
  CHECK(fault["message"].get<std::string>().contains(message));
  CHECK(fault["inputs"].is_object());
}

TEST_CASE("the printed command reproduces the fault, with the user's own values and macros") {
  const Study study;
  study.write(
      "it's.frag",
      fragment + "uniform float gain, level;\nvoid main() { colour = vec4(level * gain * SCALE / gain); }\n");
  study.write("in.json", R"({"gain": 300, "level": 0.5, "ranges": {"*": [0, 2]}})");
  const Words check{"precision",           "--check",          "it's.frag",
                    "-DSCALE=(1.0 + 1.0)", "--inputs=in.json", "--save-inputs=bad.json"};
  CHECK(study.mezzo(check).status == 0);
  CHECK(!study.has("bad.json"));
  Words wider = check;
  wider.push_back("--range=level=200..400");
  const std::string text = study.mezzo(wider).out, label = "To reproduce: mezzo";
  REQUIRE(text.contains(label));
  CHECK(
      study.shell("\"$0\"" + text.substr(text.find(label) + label.size())).out.contains("colour = [\"inf\""));
}

TEST_CASE("the picture has both widths and their difference") {
  const Study study;
  study.check("a.frag",
              fragment +
                  "layout(location = 0) in float x;\nvoid main() { colour = vec4(vec3(x * x / (x * x + "
                  "1.0)), 1); }\n",
              {"--range=x=0:512", "-o", "a.png", "--size=8x2"}, 1);
  const cli::Picture picture = cli::decode_png(study.read("a.png"));
  using Pixel = std::array<uint8_t, 4>;
  REQUIRE(picture.width == 24);
  CHECK(picture.pixels[7] == Pixel{255, 255, 255, 255});
  CHECK(picture.pixels[8 + 1] == Pixel{255, 255, 255, 255});
  CHECK(picture.pixels[8 + 7] == Pixel{0, 0, 0, 255});
  CHECK(picture.pixels[16 + 1][0] < 16);
  CHECK(picture.pixels[16 + 7] == Pixel{255, 0, 255, 255});
}

TEST_CASE("suggestions pay together, keep what needs highp, and gain what they claim") {
  const auto source = [](const std::string& qualifier) {
    return "#version 310 es\nprecision highp float;\nlayout(location = 0) out mediump vec4 colour;\n"
           "layout(binding = 0) uniform mediump sampler2D map;\nlayout(location = 0) in vec2 uv;\nuniform "
           "float seconds;\nvoid main() {\n  " +
           qualifier + " vec4 a = texture(map, uv);\n  " + qualifier +
           " vec4 b = texture(map, uv + fract(seconds));\n"
           "  colour = ((a * b + a) * b * 0.25 + a * b) * (a + b) * 0.25 + a * b * (b - a);\n}\n";
  };
  const Study study;
  study.write("a.frag", source(""));
  const Json found = study.report({"--suggest", "a.frag", "--range=seconds=0:1000"})["suggest"];
  INFO(found.dump());
  REQUIRE(names_in(found["declarations"]) == Words{"a", "b"});
  CHECK(names_in(found["past_tolerance"]) == Words{"seconds", "uv"});
  for (const Json& declaration : found["declarations"])
    CHECK(declaration["gain_after_others"]["instructions"] > declaration["gain_alone"]["instructions"]);
  CHECK(study.read("a.frag") == source(""));
  study.check("a.frag", source("mediump"), {"--range=seconds=0:1000"}, 0);
  CHECK(study.report({"a.frag"})["lowered"] == found["suggested"]);
}

TEST_CASE("wrong usage and wrong inputs are told apart") {
  const Study study;
  study.write("a.frag", fragment + "uniform float level;\nvoid main() { colour = vec4(level); }\n");
  study.write("in.json", "{\"ranges\":\n {\"level\": [2, 1]}}");
  const auto [arguments, status, message] = GENERATE(table<Words, int, std::string>({
      {{"--range=0:1"}, 2, "--range is for --check and --suggest"},
      {{"--check", "--range=level=1:x"}, 2, "'x' is not a finite number"},
      {{"--check", "--range=level=2:1"}, 2, "low end"},
      {{"--check", "-o", "a.frag"}, 2, "both an input and an output"},
      {{"--check", "--range=levl=0:1"}, 1, "it has: level"},
      {{"--check", "--tolerance=color=0.1"}, 1, "no output"},
      {{"--check", "--inputs=in.json"}, 1, "in.json:2:"},
  }));
  Words all{"precision", "a.frag"};
  all.append_range(arguments);
  const ProcessResult result = study.mezzo(all);
  INFO(result.err);
  CHECK(result.status == status);
  CHECK(result.err.contains(message));
}

}  // namespace mezzo::test
