// Warnings that need data flow, SARIF, and the HTML report in a real browser.
#include <unistd.h>

#include <catch2/catch.hpp>

#include "test/support/files.h"
#include "test/support/process.h"

namespace mezzo::test {
namespace {

// The body is line 3.
std::string warnings_for(const std::string& body, std::vector<std::string> options = {}) {
  options.insert(options.end(), {"-fshader-stage=frag", "--emit=spirv", "-o", "/dev/null", "-"});
  const ProcessResult result = run_mezzo(options,
                                         "#version 450\nlayout(location = 0) in vec4 v; layout(location = 1) "
                                         "flat in int n; out vec4 o; uniform sampler2D s; "
                                         "void set(out float x) { x = v.w; } void main() {\n" +
                                             body + "\n}\n");
  CHECK(result.status == 0);
  return result.err;
}

TEST_CASE("each warning names its line, and can be switched off") {
  const auto [name, body] = GENERATE(table<std::string, std::string>({
      {"uninitialized", "float x; if (v.x > 0.0) x = v.y; o = v * x;"},
      {"uninitialized", "vec2 x; x.x = v.x; o = v * x.y;"},
      {"uninitialized", "float x; for (int i = 0; i < n; ++i) x += v.x; o = vec4(x);"},
      {"divergent-derivative", "o = v; if (v.x > 0.0) o = texture(s, v.zw);"},
      {"divergent-derivative", "o = v; while (o.x < 9.0) o += fwidth(o) + 1.0;"},
      {"divergent-derivative", "o = v; if (v.x > 0.0) return; o = texture(s, v.zw);"},
  }));
  const std::string text = warnings_for(body);
  INFO(body << '\n' << text);
  CHECK(text.starts_with("<stdin>:3:"));
  CHECK(text.contains("[-W" + name + ']'));
  CHECK(warnings_for(body, {"-Wno-" + name}).empty());
}

TEST_CASE("an output that is never written gets a warning") {
  CHECK(warnings_for("").contains("warning: output 'o' is never written [-Wunwritten-output]"));
}

TEST_CASE("sound code gets no warning") {
  const std::string body = GENERATE(
      "float x; if (v.x > 0.0) x = v.y; else x = v.z; o = v * x;",
      "float x; for (int i = 0; i < 3; ++i) x = v[i]; o = v * x;", "vec4 x; x.xy = v.zw; x *= v; o = x.xyxy;",
      "float x; set(x); o = v * x;", "float x; if (v.x > 0.0) discard; else x = v.y; o = v * x;",
      "o = v; if (n > 0) o = texture(s, v.zw);",
      "o = v; if (v.x > 0.0) o = textureLod(s, v.zw, 0.0) + texture(s, vec2(0.5));",
      "o = v; for (int i = 0; i < n; ++i) o += texture(s, o.xy);");
  INFO(body);
  CHECK(warnings_for(body).empty());
}

TEST_CASE("SARIF holds every error of a batch, with includes and odd names") {
  const ScratchFolder folder;
  folder.write("lib é.glsl", "float f() { return /* é */ missing; }\n");
  folder.write("a.frag", "#version 450\n#include \"lib é.glsl\"\nvoid main() {}\n");
  folder.write("b.frag", "#version 450\nout vec4 o;\nvoid main() {}\n");
  CHECK(run_mezzo({"a.frag", "b.frag", "absent.frag", "--sarif=log.sarif", "-o", "out/"}, "", folder.path())
            .status == 1);
  const ProcessResult read =
      run_process({"jq", "-c",
                   ".version, (.runs[0].results[] | [.level, .ruleId, (.locations[], .relatedLocations[]? | "
                   ".physicalLocation | .artifactLocation.uri, .region.startLine)])",
                   folder.path("log.sarif")});
  CHECK(read.out ==
        "\"2.1.0\"\n"
        "[\"error\",\"error\",\"lib%20%C3%A9.glsl\",1,\"a.frag\",2]\n"
        "[\"warning\",\"unwritten-output\",\"b.frag\",2]\n"
        "[\"error\",\"error\",\"absent.frag\",null]\n");
  CHECK(run_mezzo({"b.frag", "--sarif=b.frag"}, "", folder.path()).status == 2);
}

// Opens the report of a shader, runs `steps` in it, and returns what they passed to `say`.
std::string in_browser(const std::string& shader, const std::string& steps) {
  const ScratchFolder folder;
  const ProcessResult report = run_mezzo({"--emit=html", shader});
  REQUIRE(report.status == 0);
  const std::string page = folder.write("report.html", report.out + R"js(<script>
    const said = [], say = (what) => said.push(what), all = (selector) => [...document.querySelectorAll(selector)];
    const rowWith = (pane, text) => all(`#${pane} .row`).find((row) => row.textContent.includes(text));
    const pointAt = (row) => row.dispatchEvent(new MouseEvent("mousemove", { bubbles: true }));
    const isLit = (pane, text) => all(`#${pane} .lit`).some((row) => row.textContent.includes(text));
    try {)js" + steps + R"js(} catch (error) { say(error); }
    document.documentElement.textContent = said.join(" ");</script>)js");
  std::vector<std::string> command = {"chromium",
                                      "--headless",
                                      "--disable-gpu",
                                      "--disable-quic",
                                      "--no-first-run",
                                      "--disable-background-networking",
                                      "--disable-component-update",
                                      "--disable-sync",
                                      "--window-size=1500,1200",
                                      "--user-data-dir=" + folder.path("profile"),
                                      "--dump-dom",
                                      "file://" + page};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  const std::string dom = run_process(command).out;
  const size_t begin = dom.find('>', dom.find("<html")) + 1;
  return dom.substr(begin, dom.find("</html>") - begin);
}

TEST_CASE("pointing at a line lights up its counterparts and explains it") {
  CHECK(in_browser(source_path("examples/forward.frag"), R"js(
    pointAt(rowWith("source", "texture(base_colour"));
    say(isLit("ir", "sample") && isLit("isa", "image_sample"));
    say(rowWith("source", "texture(base_colour").classList.contains("half"));
    pointAt(rowWith("isa", "image_sample"));
    say(isLit("source", "texture("));
    pointAt(rowWith("source", "length(offset)"));
    say(document.getElementById("details").textContent.includes("'offset' is highp"));
    const step = document.getElementById("step"), shown = step.selectedIndex;
    document.getElementById("earlier").click();
    say(step.selectedIndex === shown - 1);
    const plot = document.getElementById("pressure");
    say(plot.getContext("2d").getImageData(0, 0, plot.width, plot.height).data.some(Boolean));
    say(document.getElementById("statistics").textContent.includes("occupancy"));)js") ==
        "true true true true true true true");
}

TEST_CASE("a long shader shows only what is in view, and its text stays text") {
  std::string source =
      "#version 450\n// </script><b id=injected>x</b><!-- REPORT_DATA \xff\nin vec4 v;\nout vec4 o;\nvoid "
      "main() {\n  o = v;\n";
  for (int line = 0; line < 5000; ++line) source += "  o = o.yzwx * v + " + std::to_string(line) + ".5;\n";
  const ScratchFolder folder;
  CHECK(in_browser(folder.write("<i>long.frag", source + "}\n"), R"js(
    say(!document.getElementById("injected") && all("i").length === 0 && !!rowWith("source", "<b id=injected>"));
    const pane = document.getElementById("source");
    pane.scrollTop = 4000 * 18;
    pane.dispatchEvent(new Event("scroll"));
    pointAt(rowWith("source", "4000.5"));
    say(isLit("ir", "4000.5") && isLit("isa", "v_fma"));
    say(all(".row").length < 400);)js") == "true true true");
}

TEST_CASE("a stage with no ISA still gets a report") {
  const ProcessResult report = run_mezzo({"--emit=html", "-fshader-stage=geom", "-"},
                                         "#version 450\nlayout(points) in;\nlayout(points, max_vertices = 1) "
                                         "out;\nvoid main() { EmitVertex(); }\n");
  CHECK(report.status == 0);
  CHECK(report.out.contains("emit_vertex"));
  CHECK(report.out.contains("\"noIsa\":"));
}

}  // namespace
}  // namespace mezzo::test
