// Chooses between the two depths of sinking, by the register pressure that each leaves.
#include <algorithm>

#include "backend/rdna2/machine/lifetimes.h"
#include "backend/rdna2/machine/live_ranges.h"
#include "backend/rdna2/machine/stages.h"

namespace mezzo::rdna2::machine {
namespace {

/// Shorter programs cannot run short of registers.
constexpr size_t least_crowded_size = 64;

/// How far a program is from running at full occupancy without spills, in registers.
unsigned shortage(const Program& program, unsigned vgpr_limit, unsigned sgpr_limit) {
  const LiveRanges ranges = find_live_ranges(program);
  const auto excess = [&](Kind file, int32_t free_halves) {
    return unsigned(std::max(std::ranges::max(find_pressure(program, ranges, file)) - free_halves, 0) + 1) /
           2;
  };
  return excess(Kind::vgpr, 2 * int32_t(std::min(vgpr_limit, granted_vgprs(0, program.wave_size)))) +
         excess(Kind::sgpr, sgpr_budget(sgpr_limit));
}

}  // namespace

void lower_pressure(Program& program, unsigned vgpr_limit, unsigned sgpr_limit) {
  sink_instructions(program, sgpr_limit, Sinking::shallow);
  const unsigned before =
      program.code.size() < least_crowded_size ? 0 : shortage(program, vgpr_limit, sgpr_limit);
  if (before == 0) return;
  std::vector<Inst> shallow = program.code;
  sink_instructions(program, sgpr_limit, Sinking::deep);
  if (shortage(program, vgpr_limit, sgpr_limit) >= before) program.code = std::move(shallow);
}

}  // namespace mezzo::rdna2::machine
