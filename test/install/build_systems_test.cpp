// Real build tools, with spaces in the paths: a build settles, follows its headers, and repeats after a
// failure.
#include <png.h>

#include <span>
#include <thread>

#include "test/install/site.h"
#include "test/judges/lavapipe.h"

namespace mezzo::test {
namespace {

/// A copy of the example's shaders, with a header of a further header.
void write_project(const Site& site) {
  site.succeed(
      R"(mkdir 'my project' && cp -r "$SOURCE/examples/vulkan/shaders" "$SOURCE"/examples/build-systems/* 'my project')");
  site.write("my project/shaders/shading.glsl",
             "#include \"common files/the curve.glsl\"\n" + site.read("my project/shaders/shading.glsl"));
  site.write("my project/shaders/common files/the curve.glsl", "\n");
}

void follow_changes(const Site& site, const std::string& build, const std::vector<std::string>& outputs) {
  const std::string header = "my project/shaders/common files/the curve.glsl",
                    command = "cd 'my project' && " + build;
  const auto times = [&] {
    std::vector<std::filesystem::file_time_type> all;
    std::error_code absent;  // A tool may delete the outputs of a command that failed.
    for (const std::string& output : outputs)
      all.push_back(std::filesystem::last_write_time(site.path("my project/" + output), absent));
    return all;
  };
  // Longer than a tick of the clock that stamps files.
  const auto pause = [] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); };
  const auto rebuilds_once = [&] {
    const auto before = times();
    site.succeed(command);
    const auto after = times();
    for (size_t at = 0; at < after.size(); ++at) CHECK(after[at] > before[at]);
    pause();
    INFO(site.succeed(command));
    CHECK(times() == after);
  };
  site.succeed(command);
  pause();
  for (const char* text : {"\n", "#define mix mix\n"}) {
    INFO("after writing: " << text);
    site.write(header, text);
    rebuilds_once();
  }
  site.write(header, "#ifdef GREY\n#error only in some variants\n#endif\n");
  CHECK(site.script(command).status != 0);
  CHECK(site.script(command).status != 0);

  pause();
  INFO("after the header is deleted");
  site.write("my project/shaders/shading.glsl",
             read_file(source_path("examples/vulkan/shaders/shading.glsl")));
  std::filesystem::remove(site.path(header));
  rebuilds_once();
}

TEST_CASE("the rules for Make, Ninja and Meson") {
  const std::string tool = GENERATE("make", "ninja", "meson");
  INFO(tool);
  const Site site;
  if (!site.has_tool(tool)) return;
  write_project(site);
  if (tool != "meson") return follow_changes(site, tool, {"out/baked/index.json", "out/triangle.frag.spv"});
  site.succeed("cd 'my project' && meson setup out");
  follow_changes(site, "ninja -C out", {"out/index.json", "out/triangle.frag.spv"});
}

TEST_CASE("mezzo_add_shaders") {
  const std::string generator = GENERATE("Ninja", "Unix Makefiles");
  INFO(generator);
  const Site site;
  write_project(site);
  site.write("my project/more headers/size.glsl", "layout(local_size_x = SIZE) in;\n");
  site.write("my project/sum.comp.glsl", "#version 450\n#include <size.glsl>\nvoid main() {}\n");
  site.write("my project/CMakeLists.txt", R"cmake(cmake_minimum_required(VERSION 4.4)
project(user NONE)
find_package(mezzo 0.1 REQUIRED)
mezzo_add_shaders(baked MANIFEST shaders/bake.toml OUTPUT_DIRECTORY "all variants" DEFINES $<$<CONFIG:Debug>:GREY>)
mezzo_add_shaders(linked SOURCES shaders/triangle.vert shaders/triangle.frag LINK)
mezzo_add_shaders(apart SOURCES shaders/triangle.frag sum.comp.glsl
  INCLUDE_DIRECTORIES "more headers" DEFINES "SIZE=(7 > 2 ? 7 : 1)" OPTIONS -Os)
)cmake");
  site.succeed("cmake -S 'my project' -B 'my project/my build' -G '" + generator + "'");
  follow_changes(site, "cmake --build 'my build'",
                 {"my build/all variants/index.json", "my build/linked.out/triangle.vert.spv",
                  "my build/apart.out/triangle.frag.spv"});
  CHECK(site.succeed("spirv-dis 'my project/my build/apart.out/sum.comp.spv'").contains("LocalSize 7 1 1"));
}

TEST_CASE("the Vulkan example builds outside the checkout, and draws") {
  if (!lavapipe_available()) return;
  const Site site;
  site.succeed(R"(cp -r "$SOURCE/examples/vulkan" 'my example' && cd 'my example'
    cmake -B build -G Ninja && cmake --build build
    build/draw_triangle ../color.png && build/draw_triangle ../grey.png GREY)");
  const auto pixel = [&](const char* name, size_t x, size_t y) {
    png_image image{.version = PNG_IMAGE_VERSION};
    REQUIRE(png_image_begin_read_from_file(&image, site.path(name).c_str()));
    std::vector<uint8_t> bytes(PNG_IMAGE_SIZE(image));
    REQUIRE(png_image_finish_read(&image, nullptr, bytes.data(), 0, nullptr));
    return std::vector<int>(std::from_range, std::span(bytes).subspan(4 * (y * image.width + x), 4));
  };
  CHECK(pixel("color.png", 0, 0) == std::vector{0, 0, 0, 255});
  // The corners weigh 0.4976, 0.2534 and 0.2490 at the centre of this pixel.
  const std::vector<int> color = pixel("color.png", 128, 128), grey = pixel("grey.png", 128, 128);
  for (size_t channel = 0; channel < 4; ++channel) {
    CHECK(std::abs(color[channel] - std::array{127, 65, 64, 255}[channel]) <= 1);
    CHECK(std::abs(grey[channel] - std::array{78, 78, 78, 255}[channel]) <= 1);
  }
}

}  // namespace
}  // namespace mezzo::test
