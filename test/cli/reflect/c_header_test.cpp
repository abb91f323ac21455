// Headers are judged by real C and C++ compilers, which check each asserted offset.

#include <catch2/catch.hpp>

#include "test/support/files.h"
#include "test/support/process.h"

namespace mezzo::test {
namespace {

void write_header(const ScratchFolder& scratch, const std::string& shader, const std::string& header,
                  std::vector<std::string> more = {}) {
  more.insert(more.end(), {"-o", scratch.path(header), shader});
  const ProcessResult result = run_mezzo(more);
  INFO(result.err);
  REQUIRE(result.status == 0);
}

/// Builds `source` as the program `program` in each language.
void build_everywhere(const ScratchFolder& scratch, const std::string& source) {
  scratch.write("main.c", source);
  for (const std::string standard : {"c99", "gnu17", "c++11", "gnu++20"}) {
    const ProcessResult result =
        run_process({"cc", "-x", standard.contains("++") ? "c++" : "c", "-std=" + standard, "-Wall",
                     "-Wextra", "-Wpedantic", "-Werror", "main.c", "-o", "program"},
                    "", scratch.path());
    INFO(standard << ": " << result.err);
    REQUIRE(result.status == 0);
  }
}

TEST_CASE("a header holds the module, and structs with the blocks' layouts") {
  const ScratchFolder scratch;
  const std::string shader = source_path("test/cli/reflect/data/layouts.comp");
  write_header(scratch, shader, "layouts.h");
  build_everywhere(scratch, R"(
    #include <stdio.h>
    #include "layouts.h"
    #include "layouts.h"
    MEZZO_ASSERT(offsetof(layouts_comp_Scene, weights[1][2]) == 80);
    MEZZO_ASSERT(offsetof(layouts_comp_Scene, rows[2][1]) == 96 + 2 * 16 + 4);
    MEZZO_ASSERT(offsetof(layouts_comp_Scene, lights[1].turn[1]) == 144 + 48 + 16 + 16);
    MEZZO_ASSERT(offsetof(layouts_comp_Push, scale) == 16);
    MEZZO_ASSERT(offsetof(layouts_comp_Tight, after) == 12);
    MEZZO_ASSERT(layouts_comp_Scene_set == 1 && layouts_comp_Scene_binding == 2 && layouts_comp_count_id == 7);
    MEZZO_ASSERT(layouts_comp_Particles_items_offset == 16 && layouts_comp_Particles_items_stride == 48);
    int main(void) { return fwrite(layouts_comp_spv, sizeof layouts_comp_spv, 1, stdout) != 1; }
  )");
  CHECK(run_process({scratch.path("program")}).out == run_mezzo({"--emit=spirv", "-o", "-", shader}).out);
}

TEST_CASE("any name gives a header that compiles") {
  const ScratchFolder scratch;
  const std::string text = R"(#version 450
    struct new { int delete; };
    layout(binding = 0) uniform spv {
      float char_, auto, register, NULL, errno, linux, uint8_t_, size_t, INT8_MAX, _Bool, a__b, a_b, offsetof, and, auto_;
      new padding0, signed;
      vec4 padding80, MEZZO_ASSERT;
    };
    void main() {})";
  std::string source = "#include <errno.h>\n#include <stdio.h>\n";
  int number = 0;
  for (const std::string name :
       {"a.comp", "3 d-*.comp", "é.comp", "ü.comp", "_Exit\"\\\n?.comp", "MEZZO.comp"}) {
    const std::string header = std::to_string(number++) + ".h";
    write_header(scratch, scratch.write(name, text), header);
    source += "#include \"" + header + "\"\n";
  }
  write_header(scratch, scratch.path("a.comp"), "named.h", {"--symbol=sky"});
  build_everywhere(scratch,
                   source + "#include \"named.h\"\nint main(void) { return sky_spv[0] != 0x07230203; }\n");
  CHECK(run_process({scratch.path("program")}).status == 0);
}

}  // namespace
}  // namespace mezzo::test
