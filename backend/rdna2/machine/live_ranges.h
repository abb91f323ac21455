// Where each temporary holds a value that is still needed, and the register pressure that follows.
//
// Instruction i reads at point 2i and writes at point 2i + 1. A phi is written at its marker: the copies on
// the jumps to it clash with exactly what is live there. VGPRs are live along the paths that a lane takes,
// and SGPRs along those that the wave takes, which go through both arms of a divergent `if`.
#pragma once

#include <vector>

#include "backend/rdna2/machine/program.h"

namespace mezzo::rdna2::machine {

constexpr uint32_t read_point(uint32_t index) { return 2 * index; }
constexpr uint32_t write_point(uint32_t index) { return 2 * index + 1; }

/// Kinds that the allocator places; scc and m0 have only one place.
constexpr bool is_allocated(Kind kind) { return kind >= Kind::sgpr && kind != Kind::scc && kind != Kind::m0; }
constexpr bool is_slot(Kind kind) { return kind == Kind::sgpr_slot || kind == Kind::vgpr_slot; }
constexpr bool is_per_lane(Kind kind) { return kind == Kind::vgpr || kind == Kind::vgpr_slot; }

inline constexpr uint32_t no_segment = ~0u;

/// A piece of a temporary is live from `start` up to, but not at, `end`.
struct Segment {
  uint32_t start;
  uint32_t end;
  uint32_t temp;
  uint32_t next;  ///< Of the same temporary, in order of `start`.
  uint8_t offset;
  uint8_t halves;
};

/// A temporary is cut into equal pieces, as small as the smallest part that is used on its own.
struct TempRanges {
  uint32_t first_segment = no_segment;
  uint32_t first_piece = 0;
  uint8_t piece_halves = 0;

  uint32_t piece_at(unsigned offset) const { return first_piece + (offset == 0 ? 0 : offset / piece_halves); }
};

struct LiveRanges {
  std::vector<Segment> segments;  ///< The latest start comes first.
  std::vector<TempRanges> temps;
  uint32_t piece_count = 0;
};

LiveRanges find_live_ranges(const Program& program);

/// The halves of one register file that are live at each point.
std::vector<int32_t> find_pressure(const Program& program, const LiveRanges& ranges, Kind file);

}  // namespace mezzo::rdna2::machine
