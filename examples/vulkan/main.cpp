// draw_triangle OUT.png [MACRO=VALUE...]: finds the baked variant with those defines, and draws with it.
#include <png.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "renderer.h"

namespace {

namespace fs = std::filesystem;
using nlohmann::json;

json parse_defines(const std::vector<std::string>& arguments) {
  json defines = json::object();
  for (const std::string& argument : arguments) {
    const size_t equals = argument.find('=');
    defines[argument.substr(0, equals)] = equals == argument.npos ? "1" : argument.substr(equals + 1);
  }
  return defines;
}

/// From each stage to its file.
json find_variant(const fs::path& folder, const std::string& name, const json& defines) {
  const json index = json::parse(std::ifstream(folder / "index.json"));
  for (const json& variant : index.at("variants"))
    if (variant.at("name") == name && variant.at("defines") == defines) return variant.at("files");
  throw std::runtime_error("no variant of " + name + " has the defines " + defines.dump());
}

Spirv read_spirv(const fs::path& path) {
  Spirv words(fs::file_size(path) / sizeof(uint32_t));
  std::ifstream file(path, std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(words.data()), std::streamsize(words.size() * sizeof(uint32_t))))
    throw std::runtime_error("cannot read " + path.string());
  return words;
}

void write_png(const char* path, const std::vector<uint8_t>& pixels, uint32_t side) {
  png_image image{.version = PNG_IMAGE_VERSION, .width = side, .height = side, .format = PNG_FORMAT_RGBA};
  if (!png_image_write_to_file(&image, path, 0, pixels.data(), 0, nullptr))
    throw std::runtime_error(image.message);
}

}  // namespace

int main(int argc, char** argv) try {
  constexpr uint32_t side = 256;
  if (argc < 2) throw std::runtime_error("usage: draw_triangle OUT.png [MACRO=VALUE...]");
  const fs::path folder = SHADER_FOLDER;
  const json files = find_variant(folder, "triangle", parse_defines({argv + 2, argv + argc}));
  const auto stage = [&](const char* name) { return read_spirv(folder / files.at(name).get<std::string>()); };
  write_png(argv[1], draw_triangle(stage("vert"), stage("frag"), side), side);
} catch (const std::exception& error) {
  std::fprintf(stderr, "draw_triangle: %s\n", error.what());
  return 1;
}
