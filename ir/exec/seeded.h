// Seeded inputs for any shader. Floats are of the order of one and mostly positive, and integers are small,
// so that loops are short, indices are mostly in range, and few lanes meet a NaN. Inputs differ between
// lanes.
#pragma once

#include <functional>

#include "ir/exec/interface.h"

namespace mezzo::exec {

/// The numbers that an input or a texture may hold, both ends included.
struct InputRange {
  double low = 0, high = 1;
};

struct SeedOptions {
  uint64_t seed = 0;
  uint32_t width = 12,
           height = 6;  ///< Of the viewport; a vertex shader gets as many vertices as it has pixels.
  bool mipmaps = true;  ///< Without them the level of detail, which drivers approximate, has no effect.
  bool perspective = true;
  Extent texture{16, 8, 1};  ///< The size of sampled 2D images.
  /// When set, it gives the range of each lane of each leaf; for an image, of each channel.
  std::function<InputRange(const Place& leaf, unsigned lane)> range_of;
};

Job seeded_job(const Interface& interface, const SeedOptions& options);

}  // namespace mezzo::exec
