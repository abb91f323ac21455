// Number formats and bit operations that several units share. None of it comes from the IR's evaluator, so
// that the two cannot share a mistake.
#pragma once

#include <cmath>

#include "backend/rdna2/sim/lanes.h"

namespace mezzo::rdna2::sim {

double half_value(uint16_t bits);
/// Rounds to nearest even, or toward zero.
uint16_t half_bits(double value, bool toward_zero = false);

inline float single_value(uint32_t bits) { return std::bit_cast<float>(bits); }
inline uint32_t single_bits(double value) { return std::bit_cast<uint32_t>(float(value)); }

/// Between a 32-bit channel and its 16-bit form, as the texture unit converts them.
uint16_t narrow_channel(uint32_t word, exec::NumberKind kind);
uint32_t widen_channel(uint16_t half, exec::NumberKind kind);

uint64_t reverse_bits(uint64_t bits, unsigned width);
/// These three give -1 when there is no such bit.
int64_t first_one_from_bottom(uint64_t bits);
int64_t first_one_from_top(uint64_t bits, unsigned width);
int64_t first_unlike_sign(int64_t number, unsigned width);

/// `number` is already sign-extended if the field is signed.
int64_t extract_field(int64_t number, unsigned offset, unsigned width, bool is_signed);

/// Whether a comparison holds, given the `Condition` bits that it accepts.
template <class Number>
bool outcome_is_in(unsigned accepted, Number a, Number b) {
  return accepted & (a < b ? 1 : a == b ? 2 : a > b ? 4 : 8);
}

}  // namespace mezzo::rdna2::sim
