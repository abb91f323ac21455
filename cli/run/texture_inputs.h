// Textures, images and samplers of an inputs file.
#pragma once

#include "cli/run/json_tree.h"
#include "ir/exec/interface.h"

namespace mezzo::cli {

inline constexpr std::string_view filter_names = "nearest, linear";
inline constexpr std::string_view wrap_names = "repeat, mirror, clamp, border";

/// Fills the image, the sampler or both at `place`. File names are relative to `folder`. Throws CompileError.
void read_texture(const Json& json, const exec::Interface& interface, const exec::Place& place,
                  const std::string& folder, exec::Resources& resources);

}  // namespace mezzo::cli
