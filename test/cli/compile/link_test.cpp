// `--link` makes the stages of a program agree on their varyings.
#include <catch2/catch.hpp>

#include "test/support/files.h"
#include "test/support/process.h"

namespace mezzo::test {

TEST_CASE("linked stages agree, and unlinked ones that may not are told") {
  const ScratchFolder folder;
  folder.write("a.vert",
               "attribute vec4 v; varying vec2 a, z; void main() { a = v.xy; z = v.zw; gl_Position = v; }");
  folder.write("a.frag", "varying vec2 z, a; void main() { gl_FragColor = vec4(a, z); }");
  folder.write("bad.frag", "void main() { nothing; }");
  const auto compile = [&](std::vector<std::string> arguments) {
    arguments.push_back("--emit=ir");
    return run_mezzo(arguments, "", folder.path());
  };

  const ProcessResult apart = compile({"a.frag", "-Werror"});
  CHECK(apart.status == 0);
  CHECK(contains(apart.err, "--link"));
  CHECK(contains(apart.out, "@z: f32x2 location=0"));

  const ProcessResult together = compile({"--link", "a.frag", "a.vert"});
  CHECK(together.err == "");
  CHECK(contains(together.out, "input @z: f32x2 location=1"));
  CHECK(contains(together.out, "output @z: f32x2 location=1"));

  const ProcessResult broken = compile({"--link", "a.vert", "bad.frag"});
  CHECK(broken.status == 1);
  CHECK(broken.out == "");
  CHECK(contains(compile({"--link", "a.frag", "a.frag"}).err, "already has a .frag stage"));
}

}  // namespace mezzo::test
