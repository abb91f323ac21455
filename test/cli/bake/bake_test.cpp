// `mezzo bake` as a user meets it: manifests, the index, failures, shards, and what it leaves alone.
#include <catch2/catch.hpp>

#include "test/cli/bake/bakery.h"

namespace mezzo::test {
namespace {

/// The file of the first variant whose entry holds `part`.
std::string file_of(const std::string& index, const std::string& part) {
  const size_t start = index.find("objects/", index.find(part));
  REQUIRE(start != index.npos);
  return index.substr(start, index.find('"', start) - start);
}

TEST_CASE("each variant leads to what a plain compile gives, stored once") {
  const Bakery space;
  const ProcessResult result = space.bake();
  CHECK(result.out == "baked/index.json: 6 variants (6 compiled, 0 cached, 0 failed) in 3 files\n");
  CHECK(result.err == "");
  CHECK(space.outputs().size() == 4);
  const std::string index = space.read("baked/index.json");
  for (const std::string level : {"1", "2", "3"}) {
    const std::string plain =
        space.mezzo({"-Isecond", "-DLEVEL=" + level, "--emit=spirv", "tinted.frag"}).out;
    CHECK(space.read("baked/" + file_of(index, R"({"LEVEL":")" + level + R"("})")) == plain);
    CHECK(space.read("baked/" + file_of(index, R"({"LEVEL":")" + level + R"(","UNUSED":"1"})")) == plain);
  }
  CHECK(space.read("baked/index.json.d") ==
        "baked/index.json: bake.toml second/tint.glsl tinted.frag\nsecond/tint.glsl:\ntinted.frag:\n");
}

TEST_CASE("targets and matrices multiply, less the exclusions") {
  const Bakery space;
  space.write("bake.toml", R"(version = 1
[[target]]
emit = "spirv"
[[target]]
name = "text"
emit = "ir"
[[program]]
name = "first"
stages = ["a.vert", "a.frag"]
targets = ["text"]
[[shader]]
source = "b.frag"
matrix = { B = [false, true], A = [1.0, "x + y", -2] }
exclude = [{ A = [1.0, -2], B = true }, { target = "text", B = false }]
)");
  CHECK(space.bake({"bake.toml", "--list"}).out ==
        "first [text]\nb.frag [spirv] A=1.0\nb.frag [spirv] A=x + y\nb.frag [spirv] A=x + y B=1\n"
        "b.frag [spirv] A=-2\nb.frag [text] A=x + y B=1\n");
  CHECK(!space.has("baked"));
}

TEST_CASE("of two settings, the more particular one holds") {
  const Bakery space;
  space.write(
      "a.comp",
      "#version 450\n#if A != 1 || B != 2 || C != 3 || D != 4 || defined(E)\n#error\n#endif\nvoid main() {}");
  space.write("bake.toml", R"(version = 1
defines = { A = 1, B = 1, C = 1, D = 1, E = 1 }
target = { emit = "spirv", options = ["-DB=2", "-D", "C=2"] }
shader = { source = "a.comp", defines = { C = 3, D = 3 }, matrix = { E = false } }
)");
  CHECK(space.bake({"bake.toml", "-DD=4", "-DE=4"}).err == "");
  CHECK(space.bake().status == 1);
}

TEST_CASE("a fault in a manifest is located") {
  const std::string shader = "version = 1\n[[shader]]\nsource = 'a.frag'\n";
  std::string huge = shader + "[shader.matrix]\n";
  for (int axis = 0; axis < 70; ++axis) huge += "M" + std::to_string(axis) + " = [0, 1]\n";
  std::string deep = shader;
  for (int part = 0; part < 2000; ++part) deep += "a.";
  const std::pair<std::string, std::string> cases[] = {
      {deep + "a = 1", "4:1: error: the line has more than the limit of 1000 dots"},
      {"", "1:1: error: a manifest starts with 'version = 1'"},
      {"version = 2", "1:11: error: this mezzo reads only 'version = 1'"},
      {"version = 1\n", "1:1: error: the manifest has no [[shader]]"},
      {"version = 1\nshaders = []", "2:1: error: unknown key: 'shaders' is not one of"},
      {"version = 1\n[[shader]\n", "2:10: error:"},
      {"version = 1\n[[program]]\nname = 'p'", "2:1: error: the key 'stages' is missing"},
      {"version = 1\n[[target]]\nemit = 'dxil'", "3:8: error: 'dxil' is not one of"},
      {shader + "é = 1", "4:1: error:"},
      {shader + "matrx = {}", "4:1: error: unknown key: 'matrx'"},
      {shader + "name = 3", "4:8: error: expected a string"},
      {shader + "matrix = { A = [] }", "4:16: error: the list is empty"},
      {shader + "matrix = { A = ['é', 1, true] }", "4:26: error: 'A' already has this value"},
      {shader + "defines = { 'A B' = 1 }", "4:13: error: 'A B' is not the name of a macro"},
      {shader + "defines = { A = \"1\\n#error\" }", "4:17: error: the value of a macro must be one line"},
      {shader + "matrix = { A = 1 }\nexclude = [{ B = 1 }]", "5:14: error: not in the matrix: 'B'"},
      {shader + "matrix = { A = 1 }\nexclude = [{ A = 2 }]",
       "5:18: error: the matrix never gives 'A' this value"},
      {shader + "targets = ['isa']", "4:12: error: unknown target: 'isa'"},
      {shader + "options = ['--wave=16']", "4:11: error: --wave: '16' is not one of"},
      {shader + "options = ['-o', 'x']", "4:11: error: unknown option '-o'"},
      {shader + "options = ['@more']", "4:12: error: '@more' cannot be used"},
      {shader + "[[shader]]\nsource = 'a.frag'", "4:1: error: there is already a shader or program named"},
      {huge, "2:1: error: 'a.frag' takes the manifest past the limit of 1000000 variants"},
  };
  const Bakery space;
  for (const auto& [manifest, message] : cases) {
    space.write("bake.toml", manifest);
    const ProcessResult result = space.bake();
    INFO(manifest + '\n' + result.err);
    CHECK(result.status == 1);
    CHECK(result.err.starts_with("bake.toml:" + message));
  }
  CHECK(!space.has("baked"));
}

TEST_CASE("a failing variant is named, and the others finish") {
  const Bakery space;
  space.write_tree("tree/");
  space.write("tree/second/tint.glsl", "#if LEVEL == 2\n#error no second level\n#endif\n#define TINT 0.5\n");
  for (int run = 0; run < 2; ++run) {
    const ProcessResult result = space.bake({"tree/bake.toml"});
    CHECK(result.status == 1);
    CHECK(result.err.starts_with("In file included from tree/tinted.frag:3:\ntree/second/tint.glsl:2:"));
    CHECK(
        result.err.ends_with("^\nmezzo: error: failed to bake tinted.frag [spirv] LEVEL=2\n"
                             "mezzo: error: failed to bake tinted.frag [spirv] LEVEL=2 UNUSED=1\n"));
  }
  CHECK(space.outputs("tree/baked").size() == 3);
  CHECK(space.read("tree/baked/index.json").contains(R"({"LEVEL":"2"},"files":{},"failed":true})"));
}

TEST_CASE("outputs do not depend on the folder, the threads, the locale or the manifest's line ends") {
  const Bakery space;
  space.write_tree("a deep/földer/");
  std::string windows = "\xef\xbb\xbf";
  for (const char letter : std::string(tinted_manifest))
    windows += letter == '\n' ? "\r\n" : std::string(1, letter);
  space.write("a deep/földer/bake.toml", windows);
  REQUIRE(space.bake({"bake.toml", "-g", "-j1", "-Ifirst", "--no-cache"}).status == 0);
  REQUIRE(space
              .shell("cd / && tree=\"$OLDPWD/a deep/földer\" && LC_ALL=tr_TR.UTF-8 TZ=Asia/Tokyo "
                     "\"$0\" bake \"$tree/bake.toml\" -g -j7 -I \"$tree/first\" --no-cache")
              .status == 0);
  CHECK(space.outputs() == space.outputs("a deep/földer/baked"));
}

TEST_CASE("merged shards equal one whole bake") {
  const Bakery space;
  std::vector<std::string> merge = {"--merge", "-o", "merged"};
  for (const std::string number : {"3", "1", "4", "2"}) {
    REQUIRE(space.bake({"bake.toml", "--shard", number + "/4", "-o", "part" + number}).status == 0);
    if (number == "2") CHECK(space.bake(merge).err.contains("shard 2/4 is missing"));
    merge.push_back("part" + number + "/index-" + number + "-of-4.json");
  }
  CHECK(space.bake(merge).out == "merged/index.json: 6 variants in 3 files\n");
  CHECK(space.outputs("merged") == space.fresh_outputs());

  merge[2] = "again";
  space.write(files_under(space.path("part3"), {".spv"})[0], "damaged");
  CHECK(space.bake(merge).err.contains("is missing or damaged"));
  space.bake({"bake.toml", "--shard", "2/4", "-o", "part2", "-Os"});
  CHECK(space.bake(merge).err.contains("are not from one bake"));
  merge.back() = merge[3];
  CHECK(space.bake(merge).err.contains("shard 2/4 is missing"));
  merge.back() = "bake.toml";
  CHECK(space.bake(merge).err.contains("'bake.toml' is not an index of a bake"));
  CHECK(!space.has("again/index.json"));
  CHECK(space.bake({"bake.toml", "--shard", "0/4"}).status == 2);
}

TEST_CASE("shards can share a folder, at once") {
  const Bakery space;
  CHECK(space
            .shell("for i in 1 2 3; do \"$0\" bake bake.toml --no-cache --shard $i/3 & done; wait; "
                   "\"$0\" bake --merge -o baked baked/index-*.json && rm baked/index-*")
            .status == 0);
  CHECK(space.outputs() == space.fresh_outputs());
}

TEST_CASE("a bake deletes its own old outputs and nothing else") {
  const Bakery space;
  const std::vector<std::string> others = {"baked/notes.txt", "baked/objects/mine.spv",
                                           "baked/objects/0123456789abcdef0123456789abcdef.spv"};
  for (const std::string& other : others) space.write(other, "mine");
  space.bake();
  space.write("second/tint.glsl", "#define TINT 0.75\n");
  space.bake();
  for (const std::string& other : others) CHECK(std::filesystem::remove(space.path(other)));
  CHECK(space.outputs() == space.fresh_outputs());

  space.write("other.toml", tinted_manifest);
  CHECK(space.bake({"other.toml"}).err.contains("is the index of another manifest"));
  CHECK(space.bake({"bake.toml", "-MF", "tinted.frag"}).err.contains("is also an input"));
  for (const std::string name : {"index.json.d", "index.json"}) {
    space.write("site/" + name, "{}");
    CHECK(space.bake({"bake.toml", "-o", "site"}).status == 1);
    CHECK(space.read("site/" + name) == "{}");
  }
}

TEST_CASE("progress shows on a terminal") {
  const Bakery space;
  const std::string shown = space.bake_on_terminal("bake.toml");
  CHECK(shown.contains("[1/6] baking"));
  CHECK(shown.contains("\x1b[Kbaked/index.json: 6 variants"));
}

}  // namespace
}  // namespace mezzo::test
