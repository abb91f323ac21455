// Shader stages and the choices that every layer of a compile shares.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace mezzo {

enum class Stage : uint8_t {
  vertex,
  tess_control,
  tess_evaluation,
  geometry,
  fragment,
  compute,
  task,
  mesh,
  ray_generation,
  intersection,
  any_hit,
  closest_hit,
  miss,
  callable,
};

/// The file extension of each stage, in the order of the enum.
inline constexpr std::array<std::string_view, 14> stage_extensions = {
    "vert", "tesc", "tese", "geom",  "frag",  "comp",  "task",
    "mesh", "rgen", "rint", "rahit", "rchit", "rmiss", "rcall"};

constexpr std::string_view stage_extension(Stage stage) { return stage_extensions[size_t(stage)]; }

/// What mediump and lowp mean.
enum class MediumpMode : uint8_t {
  bits16,   ///< 16-bit types.
  relaxed,  ///< 32-bit types that carry a mark.
  bits32,   ///< The same as highp.
};

enum class OptLevel : uint8_t { none, speed, size };

enum class TargetEnv : uint8_t { vulkan1_0, vulkan1_1, vulkan1_2, vulkan1_3, opengl };

}  // namespace mezzo
