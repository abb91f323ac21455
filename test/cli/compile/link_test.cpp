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
  CHECK(apart.err.contains("--link"));
  CHECK(apart.out.contains("@z: f32x2 location=0"));

  const ProcessResult together = compile({"--link", "a.frag", "a.vert"});
  CHECK(together.err == "");
  CHECK(together.out.contains("input @z: f32x2 location=1"));
  CHECK(together.out.contains("output @z: f32x2 location=1"));

  const ProcessResult broken = compile({"--link", "a.vert", "bad.frag"});
  CHECK(broken.status == 1);
  CHECK(broken.out == "");
  CHECK(compile({"--link", "a.frag", "a.frag"}).err.contains("already has a .frag stage"));
}

}  // namespace mezzo::test
