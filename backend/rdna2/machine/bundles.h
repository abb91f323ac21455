// Coalescing. Temporaries that a copy, a phi or a tied operand joins are put in one bundle, at fixed
// distances from each other, unless they would need the same half-register for different values at the same
// time. The allocator then places whole bundles, and the copies inside them vanish.
#pragma once

#include <vector>

#include "backend/rdna2/machine/live_ranges.h"

namespace mezzo::rdna2::machine {

/// Positions are in halves, from the start of the temporary that leads the bundle.
struct Bundle {
  uint32_t first_segment = no_segment;  ///< Those of all members, in order of `start`.
  uint32_t end = 0;                     ///< Of the last segment to end.
  int16_t low = 0;
  int16_t high = 0;
  uint8_t alignment = 1;  ///< The leader's location leaves the remainder `phase` when divided by this.
  uint8_t phase = 0;
  int16_t fixed = not_fixed;  ///< The leader's location, where the bundle holds an argument.

  static constexpr int16_t not_fixed = -0x8000;
};

struct Member {
  uint32_t leader = 0;
  int32_t position = 0;
};

struct Bundles {
  std::vector<Member> members;  ///< By temporary.
  std::vector<Bundle> led_by;   ///< By temporary; one that leads no bundle has no segments.
};

/// Relinks the segments of `ranges` by bundle. A result that cannot share its tied source's register is made
/// live from before the instruction, where the source will be copied to it.
Bundles coalesce(const Program& program, LiveRanges& ranges);

}  // namespace mezzo::rdna2::machine
