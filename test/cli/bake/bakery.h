// A workspace with a small manifest, and a cache of its own.
#pragma once

#include <map>

#include "test/cli/compile/workspace.h"

namespace mezzo::test {

inline constexpr const char* tinted_shader = R"(#version 450
#extension GL_GOOGLE_include_directive : require
#include <tint.glsl>
layout(location = 0) out vec4 color;
void main() { color = vec4(TINT, LEVEL, 0.0, 1.0); }
)";

/// Six variants, with three distinct outputs.
inline constexpr const char* tinted_manifest = R"(version = 1
include = ["first", "second"]

[[shader]]
source = "tinted.frag"
matrix = { LEVEL = [1, 2, 3], UNUSED = [false, true] }
)";

struct Bakery : Workspace {
  Bakery() { write_tree(""); }

  void write_tree(const std::string& folder) const {
    write(folder + "tinted.frag", tinted_shader);
    write(folder + "second/tint.glsl", "#define TINT 0.5\n");
    write(folder + "bake.toml", tinted_manifest);
  }

  ProcessResult bake(std::vector<std::string> arguments = {"bake.toml"}) const {
    arguments.insert(arguments.begin(), {"bake", "--cache", path("cache")});
    return mezzo(std::move(arguments));
  }

  /// All that the terminal shows.
  std::string bake_on_terminal(const std::string& manifest) const {
    return shell("MEZZO=$0 NO_COLOR= TERM=xterm script -qec '\"$MEZZO\" bake --cache cache " + manifest +
                 "' /dev/null")
        .out;
  }

  /// The indexes and the objects of an output folder, by name.
  std::map<std::string, std::string> outputs(const std::string& folder = "baked") const {
    std::map<std::string, std::string> files;
    for (const std::string& file : files_under(path(folder), {".json", ".spv"}))
      files[file.substr(path(folder).size() + 1)] = read_file(file);
    return files;
  }

  /// What a bake gives with no cache and no earlier outputs.
  std::map<std::string, std::string> fresh_outputs(const std::string& manifest = "bake.toml") const {
    std::filesystem::remove_all(path("fresh"));
    bake({manifest, "--no-cache", "-o", "fresh"});
    return outputs("fresh");
  }
};

}  // namespace mezzo::test
