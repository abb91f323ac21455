// The ways in which users name a shader stage.
#pragma once

#include <optional>
#include <string_view>

#include "ir/stage.h"

namespace mezzo::frontend {

/// The stage for a file extension (`frag`) or for glslc's long name (`fragment`).
constexpr std::optional<Stage> stage_from_name(std::string_view name) {
  constexpr std::array<std::string_view, stage_extensions.size()> long_names = {
      "vertex", "tesscontrol", "tesseval",  "geometry", "fragment", "compute", "task",
      "mesh",   "raygen",      "intersect", "anyhit",   "closest",  "miss",    "callable"};
  for (size_t i = 0; i < long_names.size(); ++i)
    if (name == stage_extensions[i] || name == long_names[i]) return Stage(i);
  return std::nullopt;
}

/// The stage for a path that ends like `.frag` or `.frag.glsl`.
constexpr std::optional<Stage> stage_from_path(std::string_view path) {
  if (path.ends_with(".glsl")) path.remove_suffix(5);
  const size_t dot = path.rfind('.');
  return dot == path.npos ? std::nullopt : stage_from_name(path.substr(dot + 1));
}

}  // namespace mezzo::frontend
