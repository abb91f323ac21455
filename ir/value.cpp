#include "ir/value.h"

#include <bit>
#include <cmath>

namespace mezzo::ir {
namespace {

// Rounds once, from the double: a detour through float would round twice.
uint16_t half_bits(double number) {
  const uint16_t sign = std::signbit(number) ? 0x8000 : 0;
  const double magnitude = std::fabs(number);
  if (std::isnan(number)) return sign | 0x7e00;
  if (magnitude >= 65520.0) return sign | 0x7c00;
  const int exponent = std::max(int(std::bit_cast<uint64_t>(magnitude) >> 52) - 1023, -14);
  // Adding this leaves the magnitude, rounded to units in the half's last place, in the low bits.
  const double aligner = std::bit_cast<double>(uint64_t(exponent + 42 + 1023) << 52);
  const uint64_t units = std::bit_cast<uint64_t>(magnitude + aligner) & 0xfff;
  return sign | uint16_t(((exponent + 14) << 10) + units);
}

double half_value(uint16_t bits) {
  const uint64_t exponent = bits >> 10 & 31, fraction = bits & 0x3ff;
  const double magnitude =
      exponent == 0 ? double(fraction) * 0x1p-24
                    : std::bit_cast<double>((exponent == 31 ? 2047 : exponent + 1008) << 52 | fraction << 42);
  return bits & 0x8000 ? -magnitude : magnitude;
}

}  // namespace

uint64_t float_to_bits(double number, Scalar scalar) {
  if (scalar == Scalar::f32) return std::bit_cast<uint32_t>(float(number));
  return scalar == Scalar::f16 ? half_bits(number) : std::bit_cast<uint64_t>(number);
}

double bits_to_float(uint64_t bits, Scalar scalar) {
  if (scalar == Scalar::f32) return std::bit_cast<float>(uint32_t(bits));
  return scalar == Scalar::f16 ? half_value(uint16_t(bits)) : std::bit_cast<double>(bits);
}

Value Value::splat(ValueType type, uint64_t lane_bits) {
  Value value{type};
  for (unsigned lane = 0; lane < type.lanes(); ++lane) value.set_int(lane, lane_bits);
  return value;
}

Value Value::widened() const {
  Value wide{type.with_width(32), undefined};
  for (unsigned lane = 0; lane < type.lanes(); ++lane)
    wide.set_float(lane, unrounded[lane] != 0 ? unrounded[lane] : as_float(lane));
  return wide;
}

void Value::keep_unrounded(const Value& wide) {
  for (unsigned lane = 0; lane < type.lanes(); ++lane) {
    const double number = wide.as_float(lane);
    if (std::isfinite(number) && number != as_float(lane) && half_bits(number) == bits[lane])
      unrounded[lane] = float(number);
  }
}

bool Value::has_equal_lanes() const {
  for (unsigned lane = 1; lane < type.lanes(); ++lane)
    if (bits[lane] != bits[0] || unrounded[lane] != unrounded[0]) return false;
  return true;
}

bool fits_half(const Value& value) {
  for (unsigned lane = 0; lane < value.type.lanes(); ++lane)
    if (bits_to_float(float_to_bits(value.as_float(lane), Scalar::f16), Scalar::f16) != value.as_float(lane))
      return false;
  return true;
}

}  // namespace mezzo::ir
