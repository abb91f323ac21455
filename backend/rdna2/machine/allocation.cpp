// Spills to a target pressure, coalesces and places. Vectors can make the placement need a few more registers
// than the pressure; the target is then lowered and the steps are run again.
#include "backend/rdna2/machine/allocation.h"

#include <algorithm>

#include "ir/diagnostics.h"

namespace mezzo::rdna2::machine {
namespace {

constexpr unsigned hardware_vgprs = 256;

/// The spill target of one register file.
struct Target {
  Kind file;
  unsigned limit;
  unsigned registers;
  unsigned misses = 0;

  /// Lowers the target if `used` is too many and it can still be lowered.
  bool tighten(unsigned used) {
    if (used <= limit || registers == 0) return false;
    registers -= std::min(registers, (used - limit) + misses * misses);
    ++misses;
    return true;
  }
};

/// Where gaps between the bundles cost a wave, another order of placing them may close those.
Allocation place_tightly(const Program& program, const LiveRanges& ranges, const Bundles& bundles) {
  const auto granted = [&](unsigned vgprs) { return granted_vgprs(vgprs, program.wave_size); };
  Allocation best = place_bundles(program, ranges, bundles, PlacingOrder::widest_first);
  if (best.vgprs <= granted(0)) return best;
  const unsigned least =
      granted(unsigned(std::ranges::max(find_pressure(program, ranges, Kind::vgpr)) + 1) / 2);
  for (const PlacingOrder order : {PlacingOrder::longest_first, PlacingOrder::earliest_first}) {
    if (best.vgprs <= least) break;
    Allocation other = place_bundles(program, ranges, bundles, order);
    if (granted(other.vgprs) < granted(best.vgprs)) best = std::move(other);
  }
  return best;
}

}  // namespace

Allocation allocate_registers(Program& program, unsigned vgpr_limit, unsigned sgpr_limit) {
  vgpr_limit = std::min(vgpr_limit, hardware_vgprs);
  sgpr_limit = std::min(sgpr_limit, operand_code::sgpr_count);
  Target vgprs{Kind::vgpr, vgpr_limit, vgpr_limit};
  Target sgprs{Kind::sgpr, sgpr_limit, sgpr_limit - std::min(sgpr_limit, Allocation::spare_sgprs)};
  for (;;) {
    LiveRanges ranges = find_live_ranges(program);
    if (spill(program, ranges, sgprs.file, sgprs.registers) ||
        spill(program, ranges, vgprs.file, vgprs.registers))
      continue;
    const Bundles bundles = coalesce(program, ranges);
    Allocation allocation = place_tightly(program, ranges, bundles);
    if (sgprs.tighten(allocation.sgprs()) || vgprs.tighten(allocation.vgprs)) continue;
    if (allocation.vgprs > hardware_vgprs || allocation.sgprs() > operand_code::sgpr_count)
      throw CompileError(program.code.back().loc,
                         "too many uniform values are live at once to fit in registers");
    return allocation;
  }
}

}  // namespace mezzo::rdna2::machine
