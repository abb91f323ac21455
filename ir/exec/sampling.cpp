// Filtered lookups: level selection, wrapping, seamless cube edges, comparison and blending.
// Weights keep full float precision, so a linear lookup is continuous in its coordinates.
#include "ir/exec/sampling.h"

#include <bit>
#include <cmath>

namespace mezzo::exec {
namespace {

using Float4 = std::array<float, 4>;
using Int3 = std::array<int32_t, 3>;

/// The axis of the direction that each coordinate of a cube face follows, and with which sign.
struct FaceAxes {
  uint8_t major, s, t;
  float major_sign, s_sign, t_sign;
};
constexpr FaceAxes face_axes[6] = {{0, 2, 1, 1, -1, -1}, {0, 2, 1, -1, 1, -1}, {1, 0, 2, 1, 1, 1},
                                   {1, 0, 2, -1, 1, -1}, {2, 0, 1, 1, 1, -1},  {2, 0, 1, -1, -1, -1}};

unsigned axis_count(ImageShape shape) {
  if (shape == ImageShape::d3) return 3;
  return shape == ImageShape::d2 || shape == ImageShape::cube ? 2 : 1;
}

Int3 sides(Extent extent) { return {int32_t(extent.width), int32_t(extent.height), int32_t(extent.depth)}; }

/// Like std::clamp, but a NaN gives `low`.
float bound(float value, float low, float high) { return value > low ? std::min(value, high) : low; }

int32_t floor_modulo(int32_t value, int32_t divisor) { return (value % divisor + divisor) % divisor; }

int32_t wrap_index(Wrap wrap, int32_t index, int32_t size) {
  switch (wrap) {
    case Wrap::repeat: return floor_modulo(index, size);
    case Wrap::clamp: return std::clamp(index, 0, size - 1);
    case Wrap::border: return index;
    case Wrap::mirror: break;
  }
  const int32_t folded = floor_modulo(index, 2 * size);
  return folded < size ? folded : 2 * size - 1 - folded;
}

bool passes(Compare compare, float reference, float depth) {
  const unsigned relation = reference < depth ? 1 : reference == depth ? 2 : 4;
  return unsigned(compare) & relation;
}

Float4 mix(Float4 from, Float4 to, float weight) {
  if (weight == 0) return from;
  for (unsigned channel = 0; channel < 4; ++channel) from[channel] += (to[channel] - from[channel]) * weight;
  return from;
}

/// Reads one level of one layer for one lookup. Integer texels pass through as bits, since they never blend.
class LevelReader {
 public:
  LevelReader(const Image& image, const Sampler& sampler, const Lookup& lookup, int32_t level)
      : image_(image),
        sampler_(sampler),
        lookup_(lookup),
        level_(level),
        size_(sides(image.level_extent(level))),
        axes_(axis_count(image.shape)) {
    const uint32_t faces = is_cube() ? 6 : 1;
    const float last = float(std::max(image.layers / faces, 1u) - 1);
    first_layer_ = int32_t(bound(std::nearbyint(lookup.layer), 0, last)) * int32_t(faces);
  }

  Float4 filtered(Filter filter) const {
    if (filter == Filter::linear) return blend(footprint(0.5f), axes_);
    Int3 index = footprint(0).corner;
    if (is_cube())
      for (unsigned axis = 0; axis < 2; ++axis) index[axis] = std::clamp(index[axis], 0, size_[axis] - 1);
    return texel(index);
  }

  Float4 gathered(uint32_t channel) const {
    const auto [x, y, z] = footprint(0.5f).corner;
    return {texel({x, y + 1, z})[channel], texel({x + 1, y + 1, z})[channel], texel({x + 1, y, z})[channel],
            texel({x, y, z})[channel]};
  }

 private:
  struct Footprint {
    Int3 corner{};
    Float3 weight{};
  };

  bool is_cube() const { return image_.shape == ImageShape::cube; }

  Footprint footprint(float shift) const {
    Footprint result;
    for (unsigned axis = 0; axis < axes_; ++axis) {
      const float scale = sampler_.unnormalized ? 1.0f : float(size_[axis]);
      const float position = bound(lookup_.position[axis] * scale - shift, -0x1p30f, 0x1p30f);
      result.corner[axis] = int32_t(std::floor(position)) + lookup_.offset[axis] % 0x10000;
      result.weight[axis] = position - std::floor(position);
    }
    return result;
  }

  Float4 blend(Footprint at, unsigned axes) const {
    if (axes == 0) return texel(at.corner);
    const Float4 low = blend(at, axes - 1);
    ++at.corner[axes - 1];
    return mix(low, blend(at, axes - 1), at.weight[axes - 1]);
  }

  Float4 texel(Int3 index) const {
    if (is_cube()) return cube_texel(index[0], index[1]);
    for (unsigned axis = 0; axis < axes_; ++axis)
      index[axis] = wrap_index(sampler_.wrap[axis], index[axis], size_[axis]);
    return read(index, first_layer_);
  }

  /// Past one edge the neighbouring face continues; past a corner, the three texels that meet there are
  /// averaged.
  Float4 cube_texel(int32_t x, int32_t y) const {
    const int32_t size = size_[0];
    const int32_t inner_x = std::clamp(x, 0, size - 1), inner_y = std::clamp(y, 0, size - 1);
    if (x == inner_x && y == inner_y) return read({x, y, 0}, first_layer_ + int32_t(lookup_.face));
    if (x != inner_x && y != inner_y) {
      if (image_.format.kind != NumberKind::real) return cube_texel(inner_x, inner_y);
      const Float4 neighbours = mix(cube_texel(x, inner_y), cube_texel(inner_x, y), 0.5f);
      return mix(neighbours, cube_texel(inner_x, inner_y), 1.0f / 3);
    }
    const FaceAxes& axes = face_axes[lookup_.face % 6];
    Float3 direction{};
    direction[axes.major] = axes.major_sign * float(size);
    direction[axes.s] = axes.s_sign * float(2 * std::clamp(x, -1, size) + 1 - size);
    direction[axes.t] = axes.t_sign * float(2 * std::clamp(y, -1, size) + 1 - size);
    Lookup neighbour;
    neighbour.aim(direction);
    const auto index = [&](float position) { return std::min(int32_t(position * float(size)), size - 1); };
    return read({index(neighbour.position[0]), index(neighbour.position[1]), 0},
                first_layer_ + int32_t(neighbour.face));
  }

  Float4 read(Int3 index, int32_t layer) const {
    const auto value =
        std::bit_cast<Float4>(load_texel(image_, {index[0], index[1], index[2], layer, level_}));
    if (!lookup_.reference) return value;
    return {passes(sampler_.compare, *lookup_.reference, value[0]) ? 1.0f : 0.0f, 0, 0, 1};
  }

  const Image& image_;
  const Sampler& sampler_;
  const Lookup& lookup_;
  int32_t level_;
  Int3 size_;
  unsigned axes_;
  int32_t first_layer_ = 0;
};

float level_for(const Image& image, Filter mip, float lod) {
  const float level = bound(lod, 0, float(image.levels - 1));
  return mip == Filter::linear ? level : std::ceil(level + 0.5f) - 1;
}

}  // namespace

CubePoint project_on_cube(Float3 direction) {
  const float x = std::fabs(direction[0]), y = std::fabs(direction[1]), z = std::fabs(direction[2]);
  const unsigned major = z >= x && z >= y ? 2 : y >= x ? 1 : 0;
  const uint32_t face = major * 2 + (direction[major] < 0);
  const FaceAxes& axes = face_axes[face];
  return {face, axes.s_sign * direction[axes.s], axes.t_sign * direction[axes.t],
          std::fabs(direction[major])};
}

void Lookup::aim(Float3 direction) {
  const CubePoint point = project_on_cube(direction);
  face = point.face;
  position = {point.s / (2 * point.major) + 0.5f, point.t / (2 * point.major) + 0.5f, 0};
}

Float3 gradient_on_face(Float3 direction, Float3 gradient) {
  const CubePoint point = project_on_cube(direction);
  const FaceAxes& axes = face_axes[point.face];
  const float growth = axes.major_sign * gradient[axes.major] / point.major;
  return {(axes.s_sign * gradient[axes.s] - point.s * growth) / (2 * point.major),
          (axes.t_sign * gradient[axes.t] - point.t * growth) / (2 * point.major), 0};
}

float lod_from_gradients(const Image& image, const Sampler& sampler, Float3 along_x, Float3 along_y) {
  const auto squared_length = [&](Float3 gradient) {
    float sum = 0;
    for (unsigned axis = 0; axis < axis_count(image.shape); ++axis) {
      const float texels = gradient[axis] * (sampler.unnormalized ? 1.0f : float(sides(image.extent)[axis]));
      sum += texels * texels;
    }
    return sum;
  };
  return 0.5f * std::log2(std::max(squared_length(along_x), squared_length(along_y)));
}

std::array<float, 2> query_lod(const Image& image, const Sampler& sampler, float lod) {
  return {level_for(image, sampler.mip, bound(lod, sampler.min_lod, sampler.max_lod)), lod};
}

Words4 sample(const Image& image, const Sampler& sampler, const Lookup& lookup) {
  const bool blends = image.format.kind == NumberKind::real;
  const float lod = bound(lookup.lod, std::max(sampler.min_lod, lookup.min_lod), sampler.max_lod);
  const Filter filter = !blends ? Filter::nearest : lod > 0 ? sampler.minify : sampler.magnify;
  const float level = level_for(image, blends ? sampler.mip : Filter::nearest, lod);
  const auto read = [&](int32_t index) {
    return LevelReader(image, sampler, lookup, index).filtered(filter);
  };
  const Float4 finer = read(int32_t(level));
  const float weight = level - std::floor(level);
  return std::bit_cast<Words4>(weight == 0 ? finer : mix(finer, read(int32_t(level) + 1), weight));
}

Words4 gather(const Image& image, const Sampler& sampler, const Lookup& lookup, uint32_t channel) {
  return std::bit_cast<Words4>(
      LevelReader(image, sampler, lookup, 0).gathered(lookup.reference ? 0 : channel & 3));
}

}  // namespace mezzo::exec
