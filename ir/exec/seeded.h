// Seeded inputs for any shader. Floats are of the order of one and mostly positive, and integers are small,
// so that loops are short, indices are mostly in range, and few lanes meet a NaN. Inputs differ between
// lanes.
#pragma once

#include "ir/exec/interface.h"

namespace mezzo::exec {

/// The numbers that an input or a texture may hold. It covers the parts of what it names, and the last match
/// wins.
struct InputRange {
  std::string name;
  double low = 0, high = 1;
};

struct SeedOptions {
  uint64_t seed = 0;
  uint32_t width = 12,
           height = 6;  ///< Of the viewport; a vertex shader gets as many vertices as it has pixels.
  bool mipmaps = true;  ///< Without them the level of detail, which drivers approximate, has no effect.
  bool perspective = true;
  std::vector<InputRange> ranges;
};

Job seeded_job(const Interface& interface, const SeedOptions& options);

}  // namespace mezzo::exec
