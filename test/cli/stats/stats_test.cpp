// --stats, baselines and thresholds, as a user's CI would call them.
#include <algorithm>
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "test/support/files.h"
#include "test/support/process.h"

namespace mezzo::test {
namespace {

std::string shader(const std::string& expression) {
  return "#version 310 es\nprecision mediump float;\nlayout(location = 0) in vec4 a;\nlayout(location = 0) "
         "out vec4 color;\n"
         "void main() { color = " +
         expression + "; }\n";
}

struct Project {
  ScratchFolder folder;

  Project() { folder.write("a.frag", shader("a * a")); }
  ProcessResult mezzo(std::vector<std::string> arguments) const {
    return run_mezzo(std::move(arguments), "", folder.path());
  }
  void make_it_slower() const { folder.write("a.frag", shader("sin(a) * exp(a.yzwx) + sqrt(a)")); }
};

TEST_CASE_METHOD(Project, "the figures describe the listing") {
  const ProcessResult result = mezzo({"--stats=json", "a.frag"});
  REQUIRE(result.status == 0);
  const nlohmann::json figures = nlohmann::json::parse(result.out).at("shaders").at(0);
  const std::string listing = mezzo({"a.frag"}).out;
  CHECK(figures.at("file") == "a.frag");
  CHECK(figures.at("instructions") == std::ranges::count(listing, '\t'));
  CHECK(figures.at("interpolation") == 8);
  CHECK(figures.at("exports") == 1);
  CHECK(figures.at("occupancy") == 16);
  CHECK(figures.at("longest_path").at("limit") == "vector_alu");

  const ProcessResult both = mezzo({"--stats=json", "--emit=isa", "a.frag"});
  CHECK(both.out == listing);
  CHECK(both.err == result.out);
  CHECK(mezzo({"--stats=json", "a.frag", "-o", "a.spv"}).out == result.out);
  CHECK(read_file(folder.path("a.spv")).starts_with("\x03\x02\x23\x07"));
  CHECK(mezzo({"--stats", "a.frag"}).out.contains("limited by vector_alu"));
}

TEST_CASE_METHOD(Project, "a threshold fails a build that got worse") {
  REQUIRE(mezzo({"a.frag", "--save-baseline", "base.json"}).status == 0);
  const std::string saved = read_file(folder.path("base.json"));
  CHECK(mezzo({"./a.frag", "--baseline=base.json", "--threshold=0"}).out ==
        "0 of 1 shaders differ from the baseline\n");

  make_it_slower();
  const ProcessResult compared = mezzo({"a.frag", "--baseline=base.json"});
  CHECK(compared.status == 0);
  CHECK(compared.out.contains("a.frag: instructions "));
  const ProcessResult gated =
      mezzo({"a.frag", "--baseline=base.json", "--threshold=5%", "--save-baseline=base.json"});
  CHECK(gated.status == 1);
  CHECK(gated.err.contains("passes the threshold of 5%"));
  CHECK(read_file(folder.path("base.json")) == saved);
  CHECK(mezzo({"a.frag", "--baseline=base.json", "--threshold=occupancy=0"}).status == 0);
  CHECK(mezzo({"a.frag", "--baseline=base.json", "--threshold=10000", "--threshold=vector_alu=1"}).status ==
        1);
}

TEST_CASE_METHOD(Project, "an improvement passes any threshold") {
  make_it_slower();
  REQUIRE(mezzo({"a.frag", "--save-baseline=base.json"}).status == 0);
  folder.write("a.frag", shader("a"));
  CHECK(mezzo({"a.frag", "--baseline=base.json", "--threshold=0"}).status == 0);
}

TEST_CASE_METHOD(Project, "a gate never passes by accident") {
  for (const char* text : {"", "[]", R"({"version": 99, "shaders": []})", R"({"version": 1, "shaders": []})",
                           R"({"version": 1, "shaders": [{"file": "a.frag", "vgprs": -1}]})"}) {
    folder.write("base.json", text);
    const ProcessResult result = mezzo({"a.frag", "--baseline=base.json", "--threshold=1"});
    CHECK(result.status == 1);
    CHECK(result.err.contains("base.json"));
  }
  for (const char* option :
       {"--threshold=1", "--threshold=x", "--threshold=speed=1", "--stats=xml", "--save-baseline=a.frag"})
    CHECK(mezzo({"a.frag", option}).status == 2);
  folder.write("broken.frag", "#version 450\nvoid main() { x; }");
  CHECK(mezzo({"a.frag", "broken.frag", "--save-baseline=new.json"}).status == 1);
  CHECK_THROWS(read_file(folder.path("new.json")));
}

}  // namespace
}  // namespace mezzo::test
