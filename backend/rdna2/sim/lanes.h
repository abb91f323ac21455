// Lane masks, and the simulator's one way to fail.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>

#include "ir/exec/job.h"

namespace mezzo::rdna2::sim {

using LaneMask = uint64_t;
/// One VGPR.
using LaneWords = std::array<uint32_t, 64>;

constexpr uint64_t low_bits(unsigned count) {
  return count >= 64 ? ~uint64_t(0) : (uint64_t(1) << count) - 1;
}
constexpr LaneMask lane_bit(unsigned lane) { return LaneMask(1) << lane; }
constexpr int64_t sign_extend(uint64_t bits, unsigned width) {
  return int64_t(bits << (64 - width)) >> (64 - width);
}

/// For range loops over the lanes in a mask, lowest first.
struct Lanes {
  LaneMask rest;

  Lanes begin() const { return *this; }
  Lanes end() const { return {0}; }
  unsigned operator*() const { return std::countr_zero(rest); }
  void operator++() { rest &= rest - 1; }
  bool operator==(const Lanes&) const = default;
};

/// The code did something that hardware would get wrong or might.
[[noreturn]] inline void fault(const std::string& message) {
  throw exec::ExecutionError(exec::ExecutionError::Cause::fault, message);
}

[[noreturn]] inline void unsupported(const std::string& what) {
  throw exec::ExecutionError(exec::ExecutionError::Cause::unsupported, "the simulator lacks " + what);
}

}  // namespace mezzo::rdna2::sim
