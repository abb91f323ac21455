// Whatever happens to the sources, the cache or the outputs, a bake must give what one from nothing gives.
#include <catch2/catch.hpp>
#include <random>

#include "test/cli/bake/bakery.h"

namespace mezzo::test {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> cache_entries(const Bakery& space) {
  std::vector<std::string> entries = files_under(space.path("cache"), {""});
  std::erase_if(entries,
                [](const std::string& path) { return fs::path(path).filename().string().size() != 32; });
  return entries;
}

void write_many_variants(const Bakery& space) {
  space.write("bake.toml",
              "version = 1\ninclude = 'second'\n[[shader]]\nsource = 'tinted.frag'\n"
              "matrix = { LEVEL = [1, 2, 3, 4, 5, 6, 7, 8], A = [1, 2, 3, 4], B = [1, 2, 3, 4] }");
}

TEST_CASE("the cache is keyed on the source, the includes, the options and the compiler") {
  const Bakery space;
  const auto expect = [&](const char* summary, std::vector<std::string> arguments = {"bake.toml"}) {
    const std::string said = space.bake(arguments).out;
    INFO(said);
    CHECK(said.contains(summary));
  };
  expect("6 compiled");
  expect("up to date");
  expect("6 cached", {"bake.toml", "-o", "elsewhere"});
  expect("6 compiled", {"bake.toml", "-Os"});
  expect("6 cached");
  space.write("tinted.frag", std::string(tinted_shader) + "// A comment.\n");
  expect("6 compiled");

  space.write("first/tint.glsl", "#define TINT 0.25\n");
  expect("6 compiled");
  CHECK(space.outputs() == space.fresh_outputs());
  fs::remove(space.path("first/tint.glsl"));
  expect("6 cached");
  CHECK(space.outputs() == space.fresh_outputs());

  for (const char* limits : {"MaxLights 4", "MaxLights 5"}) {
    space.write("limits", limits);
    expect("6 compiled", {"bake.toml", "-flimit-file", "limits"});
  }
  CHECK(space
            .shell("objcopy --dump-section .note.gnu.build-id=id \"$0\" /dev/null && "
                   "printf other | dd of=id bs=1 seek=16 conv=notrunc && "
                   "objcopy --update-section .note.gnu.build-id=id \"$0\" rebuilt && "
                   "./rebuilt bake bake.toml --cache cache")
            .out.contains("6 compiled"));
}

TEST_CASE("another checkout hits, but warnings name its own files") {
  const Bakery space;
  space.write_tree("copy/");
  space.bake();
  CHECK(space.bake({"copy/bake.toml"}).out.contains("6 cached"));

  for (const std::string folder : {"", "copy/"}) {
    space.write(folder + "second/tint.glsl", "#extension GL_unheard_of : warn\n#define TINT 0.5\n");
    const std::string warnings = space.bake({folder + "bake.toml"}).err;
    CHECK(warnings.contains('\n' + folder + "second/tint.glsl:1:"));
    CHECK(warnings.ends_with("note: in tinted.frag [spirv] LEVEL=1, and 5 other variants\n"));
    CHECK(space.bake_on_terminal(folder + "bake.toml").contains("\x1b[1;35m"));
    CHECK(space.bake({folder + "bake.toml"}).err == warnings);
    CHECK(space.bake({folder + "bake.toml", "-o", "elsewhere"}).err == warnings);
  }
}

TEST_CASE("random edits and damage never leave a stale or broken output") {
  const Bakery space;
  std::mt19937 random(1);
  const auto damage = [&](const std::vector<std::string>& files) {
    const std::string& file = files[random() % files.size()];
    std::string bytes = read_file(file);
    switch (bytes.size() < 100 ? 0 : random() % 4) {
      case 0: fs::remove(file); return;
      case 1: bytes.resize(80 + random() % (bytes.size() - 80)); break;
      case 2: bytes[80 + random() % (bytes.size() - 80)] ^= 1; break;
      default: bytes = read_file(files[0]);
    }
    space.write(file, bytes);
  };
  REQUIRE(space.bake().status == 0);
  for (int step = 0; step < 40; ++step) {
    // An edit keeps the size and the time of the file, so only its contents can tell.
    const std::string header = random() % 2 ? "first/tint.glsl" : "second/tint.glsl";
    switch (random() % 5) {
      case 0:
        fs::last_write_time(space.write(header, "#define TINT 0." + std::to_string(random() % 3) + '\n'), {});
        break;
      case 1: fs::remove(space.path("first/tint.glsl")); break;
      case 2: damage(files_under(space.path("baked"), {".spv"})); break;
      case 3: damage({space.path("baked/index.json")}); break;
      default:
        for (const std::string& entry : cache_entries(space)) damage({entry, entry});
        damage(files_under(space.path("cache"), {""}));
    }
    INFO(step);
    REQUIRE(space.bake().status == 0);
    REQUIRE(space.outputs() == space.fresh_outputs());
  }
}

TEST_CASE("bakes that run at once, or are killed, harm no later one") {
  const Bakery space;
  write_many_variants(space);
  const auto expected = space.fresh_outputs();
  const ProcessResult racing = space.shell(R"(
    for delay in 0.005 0.01 0.02 0.03 0.05 0.08; do timeout -s KILL $delay "$0" bake bake.toml --cache cache; done
    for folder in baked baked other other; do "$0" bake bake.toml --cache cache --cache-size 300K -o $folder & bakes+=($!); done
    for bake in "${bakes[@]}"; do wait $bake || exit; done)");
  CHECK(racing.status == 0);
  CHECK(space.outputs("other") == expected);
  CHECK(space.outputs() == expected);
  CHECK(space.bake({"bake.toml", "-o", "last"}).status == 0);
  CHECK(space.outputs("last") == expected);
}

TEST_CASE("the cache keeps to its size, and to its own files") {
  const Bakery space;
  write_many_variants(space);
  space.write("cache/entries-1/0/mine", "mine");
  space.bake({"bake.toml", "--cache-size", "200K", "-j1"});
  CHECK(cache_entries(space).size() <= 200 / 4);
  CHECK(cache_entries(space).size() >= 200 / 8);
  CHECK(space.has("cache/entries-1/0/mine"));
  CHECK(space.bake({"bake.toml", "--shard", "128/128"}).out.contains("1 cached"));
  CHECK(space.bake({"bake.toml", "--shard", "1/128"}).out.contains("1 compiled"));
}

TEST_CASE("a cache that cannot be written is only a warning") {
  const Bakery space;
  const ProcessResult result = space.bake({"bake.toml", "--cache", "tinted.frag"});
  CHECK(result.status == 0);
  CHECK(result.err.starts_with("mezzo: warning: results are not cached"));
  CHECK(space.outputs() == space.fresh_outputs());
}

}  // namespace
}  // namespace mezzo::test
