// Images and samplers, as plain data. Whatever the format, a texel is held unpacked as four 32-bit words.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace mezzo::exec {

/// Four 32-bit components: a texel, or the contents of one location.
using Words4 = std::array<uint32_t, 4>;

/// What the words of a texel or location hold.
enum class NumberKind : uint8_t { real, sint, uint };

/// The values that an image can hold. Stores round to it; channels that it lacks hold (0, 0, 0, 1).
struct TexelFormat {
  NumberKind kind = NumberKind::real;
  uint8_t channels = 4;
  uint8_t bits = 32;  ///< 8, 16 or 32; 10 is rgb10_a2, 11 is r11f_g11f_b10f, and 64 takes words 0 and 1.
  enum class Range : uint8_t { whole, unorm, snorm } range = Range::whole;
};

enum class ImageShape : uint8_t { d1, d2, d3, cube, buffer };

struct Extent {
  uint32_t width = 1, height = 1, depth = 1;

  size_t volume() const { return size_t(width) * height * depth; }
  bool operator==(const Extent&) const = default;
};

struct Image {
  ImageShape shape = ImageShape::d2;
  bool arrayed = false;
  bool is_depth = false;  ///< Read with comparisons: one 32-bit float channel.
  TexelFormat format;
  Extent extent;        ///< Of level 0.
  uint32_t layers = 1;  ///< Six for each cube, in the order +X -X +Y -Y +Z -Z.
  uint32_t levels = 1;
  uint32_t samples = 1;
  std::vector<Words4> texels;  ///< From slowest to fastest: level, layer, z, y, x, sample.

  Extent level_extent(uint32_t level) const {
    return {std::max(extent.width >> level, 1u), std::max(extent.height >> level, 1u),
            std::max(extent.depth >> level, 1u)};
  }
  /// The index of the first texel of `level`.
  size_t level_start(uint32_t level) const {
    size_t start = 0;
    for (uint32_t above = 0; above < level; ++above) start += level_extent(above).volume() * layers * samples;
    return start;
  }
  /// What the shape calls for, whether or not `texels` is filled.
  size_t texel_count() const { return level_start(levels); }
};

enum class Filter : uint8_t { nearest, linear };

enum class Wrap : uint8_t { repeat, mirror, clamp, border };  ///< The border is transparent black.

/// `reference OP texel`, in the order of VkCompareOp.
enum class Compare : uint8_t { never, less, equal, less_equal, greater, not_equal, greater_equal, always };

struct Sampler {
  Filter magnify = Filter::nearest;
  Filter minify = Filter::nearest;
  Filter mip = Filter::nearest;
  std::array<Wrap, 3> wrap{};
  bool compares = false;  ///< Meant for shadow lookups. Only a Vulkan driver needs to be told.
  Compare compare = Compare::less_equal;
  bool unnormalized = false;  ///< Coordinates count texels.
  float min_lod = 0;
  float max_lod = 1000;
};

}  // namespace mezzo::exec
