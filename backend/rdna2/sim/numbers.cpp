#include "backend/rdna2/sim/numbers.h"

#include <algorithm>

namespace mezzo::rdna2::sim {
namespace {

constexpr uint16_t half_infinity = 0x7c00, half_quiet_nan = 0x7e00;
constexpr int half_min_exponent = -14, half_fraction_bits = 10;

double power_of_two(int exponent) { return std::bit_cast<double>(uint64_t(1023 + exponent) << 52); }

}  // namespace

double half_value(uint16_t bits) {
  const int exponent = bits >> half_fraction_bits & 31, fraction = bits & 1023;
  const double magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                           : exponent == 0 ? fraction * power_of_two(-24)
                                           : (1024 + fraction) * power_of_two(exponent - 25);
  return bits & 0x8000 ? -magnitude : magnitude;
}

uint16_t half_bits(double value, bool toward_zero) {
  const uint16_t sign = std::signbit(value) ? 0x8000 : 0;
  const double magnitude = std::fabs(value);
  if (std::isnan(value)) return sign | half_quiet_nan;
  if (magnitude >= 65536) return sign | (half_infinity - (toward_zero && std::isfinite(value)));
  const int exponent = std::max(int(std::bit_cast<uint64_t>(magnitude) >> 52) - 1023, half_min_exponent);
  // In units of the last place. A carry out of the fraction moves into the exponent, up to infinity.
  const double units = magnitude * power_of_two(half_fraction_bits - exponent);
  const int rounded = toward_zero ? int(units) : int(std::lrint(units));
  return sign | (((exponent - half_min_exponent) << half_fraction_bits) + rounded);
}

uint16_t narrow_channel(uint32_t word, exec::NumberKind kind) {
  return kind == exec::NumberKind::real ? half_bits(single_value(word)) : uint16_t(word);
}

uint32_t widen_channel(uint16_t half, exec::NumberKind kind) {
  if (kind == exec::NumberKind::real) return single_bits(half_value(half));
  return kind == exec::NumberKind::sint ? uint32_t(int16_t(half)) : half;
}

uint64_t reverse_bits(uint64_t bits, unsigned width) {
  uint64_t reversed = 0;
  for (const unsigned position : Lanes{bits & low_bits(width)}) reversed |= lane_bit(width - 1 - position);
  return reversed;
}

int64_t first_one_from_bottom(uint64_t bits) { return bits ? std::countr_zero(bits) : -1; }

int64_t first_one_from_top(uint64_t bits, unsigned width) {
  return bits ? int(width - std::bit_width(bits)) : -1;
}

int64_t first_unlike_sign(int64_t number, unsigned width) {
  return first_one_from_top(number < 0 ? ~number : number, width);
}

int64_t extract_field(int64_t number, unsigned offset, unsigned width, bool is_signed) {
  if (width == 0) return 0;
  if (is_signed) return sign_extend(number >> offset, std::min(width, 64u));
  return uint64_t(number) >> offset & low_bits(width);
}

}  // namespace mezzo::rdna2::sim
