// Register allocation: a place for every temporary, for the whole of its life.
#pragma once

#include <optional>
#include <vector>

#include "backend/rdna2/machine/bundles.h"

namespace mezzo::rdna2::machine {

/// Where a value is. `wave_vgpr` temporaries are in ordinary VGPRs by now, and vcc, m0 and exec count as
/// SGPRs.
struct Place {
  Kind file = Kind::none;
  uint32_t half = 0;  ///< Twice the number of the register or slot, plus one for a high half.

  unsigned index() const { return half / 2; }
  bool is_high() const { return half % 2 != 0; }
  Place operator+(unsigned halves) const { return {file, half + halves}; }
  bool operator==(const Place&) const = default;
};

struct Allocation {
  /// SGPRs after all others, for exec changes and cycles of copies: two lane masks.
  static constexpr unsigned spare_sgprs = 4;
  /// VGPRs after all others, through which spilled values are copied.
  static constexpr unsigned spare_vgprs = 2;

  std::vector<uint32_t> locations;  ///< By temporary, in halves from the start of its file.
  unsigned first_spare_sgpr = 0;
  unsigned first_lane_vgpr = 0;  ///< Of those whose lanes hold spilled SGPRs.
  unsigned first_spare_vgpr = 0;
  unsigned vgprs = 0;  ///< All that may be used, spare ones included.
  unsigned sgpr_slots = 0;
  unsigned vgpr_slots = 0;

  unsigned sgprs() const { return first_spare_sgpr + spare_sgprs; }

  /// Requires a temporary other than scc, or exec.
  Place place(Value value) const {
    if (value.kind == Kind::exec) return {Kind::sgpr, 2 * operand_code::exec + value.offset};
    if (value.kind == Kind::m0) return {Kind::sgpr, 2 * operand_code::m0};
    return {value.kind == Kind::wave_vgpr ? Kind::vgpr : value.kind, locations[value.id] + value.offset};
  }
};

/// Spills until the program fits the limits, or as nearly as it can. Throws CompileError if it does not fit
/// the hardware.
Allocation allocate_registers(Program& program, unsigned vgpr_limit, unsigned sgpr_limit);

enum class PlacingOrder : uint8_t { widest_first, earliest_first, longest_first };

/// Places the bundles in as few registers as it can, with no limit. The order is that of VGPRs.
Allocation place_bundles(const Program& program, const LiveRanges& ranges, const Bundles& bundles,
                         PlacingOrder order);

/// Moves temporaries of one file to slots, so that at most `target` registers of it are live, apart from
/// those that it adds to reload them. Returns whether it moved any.
bool spill(Program& program, const LiveRanges& ranges, Kind file, unsigned target);

/// Replays the program with its allocation, and returns the first instruction that would read a wrong value.
std::optional<uint32_t> find_wrong_read(const Program& program, const Allocation& allocation);

}  // namespace mezzo::rdna2::machine
