// Quick, generous lifetimes of whole temporaries, for the stages that run before live ranges are needed.
#pragma once

#include <vector>

#include "backend/rdna2/machine/program.h"

namespace mezzo::rdna2::machine {

/// Indices in the code. A temporary that is read in a loop that it is not from lives to that loop's end.
struct Lifetime {
  uint32_t first = 0;
  uint32_t last = 0;
};

std::vector<Lifetime> find_lifetimes(const Program& program);

/// The halves of SGPRs that are held after each instruction. A vector counts in full while any of it lives,
/// since its gaps seldom have the alignment for another.
std::vector<int32_t> estimate_sgpr_pressure(const Program& program, std::span<const Lifetime> lifetimes);

/// The most that scheduling may raise that estimate to. The rest is for alignment, exec saves and the spares.
constexpr int32_t sgpr_budget(unsigned sgpr_limit) { return 2 * (int32_t(sgpr_limit) - 18); }

}  // namespace mezzo::rdna2::machine
