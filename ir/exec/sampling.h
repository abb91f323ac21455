// Texture lookups and image access, as the Vulkan specification defines them ("Image Operations"), for one
// lane. The interpreter and the simulator both call this. Whatever lies outside an image reads as zero and
// ignores stores.
#pragma once

#include <optional>

#include "ir/exec/image.h"

namespace mezzo::exec {

using Float3 = std::array<float, 3>;

/// A direction projected onto a cube, as the v_cube* instructions do it.
struct CubePoint {
  uint32_t face = 0;
  float s = 0, t = 0;  ///< From -major to major.
  float major = 0;     ///< The magnitude of the largest component.
};
CubePoint project_on_cube(Float3 direction);

/// What to sample. For a cube, `position` holds s and t from 0 to 1 on the face `face`.
struct Lookup {
  Float3 position{};
  float layer = 0;  ///< Rounded and clamped here. For a cube array it counts whole cubes.
  uint32_t face = 0;
  float lod = 0;  ///< With any bias already added.
  float min_lod = -1000;
  std::array<int32_t, 3> offset{};
  std::optional<float> reference;  ///< Makes it a shadow lookup.

  /// Sets `position` and `face` from the direction of a cube lookup.
  void aim(Float3 direction);
};

/// The level of detail for the changes of `Lookup::position` from one pixel to the next.
float lod_from_gradients(const Image& image, const Sampler& sampler, Float3 along_x, Float3 along_y);

/// The change of a cube lookup's position on its face, when its direction changes by `gradient`.
Float3 gradient_on_face(Float3 direction, Float3 gradient);

/// textureQueryLod: the level that would be read, then `lod` itself.
std::array<float, 2> query_lod(const Image& image, const Sampler& sampler, float lod);

/// A shadow lookup gives its result in word 0.
Words4 sample(const Image& image, const Sampler& sampler, const Lookup& lookup);

/// One channel (or the comparison) of the four texels of level 0 that a linear lookup would blend.
Words4 gather(const Image& image, const Sampler& sampler, const Lookup& lookup, uint32_t channel);

/// For a cube, `layer` counts faces.
struct TexelAddress {
  int32_t x = 0, y = 0, z = 0, layer = 0, level = 0, sample = 0;
};

/// Null outside the image. Atomics work on word 0 of the result.
const Words4* find_texel(const Image& image, TexelAddress address);
Words4* find_texel(Image& image, TexelAddress address);

Words4 load_texel(const Image& image, TexelAddress address);
void store_texel(Image& image, TexelAddress address, Words4 value);

/// What reads back after `value` is stored in `format`.
Words4 round_to_format(TexelFormat format, Words4 value);

}  // namespace mezzo::exec
