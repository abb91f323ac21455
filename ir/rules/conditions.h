// What the conditions of rules ask about their variables.
#pragma once

#include <bit>
#include <cmath>

#include "ir/ranges.h"
#include "ir/rules/rule.h"

/// `.WHEN(is_power_of_two(m, m.k))`
#define WHEN(...) when([](const Match& m) -> bool { return __VA_ARGS__; })

namespace mezzo::ir::notation {

inline ValueType type_of(const Match& m, Ref operand) { return m.shader.type_of(m.function, operand); }
inline FloatRange range(const Match& m, Ref operand) { return float_range(m.shader, m.function, operand); }
inline IntegerBits bits(const Match& m, Ref operand) { return integer_bits(m.shader, m.function, operand); }

/// Whether `test` holds for the bits in each lane of a constant, or of two.
template <class Test>
bool each_int(const Match& m, Ref first, Ref second, Test test) {
  for (unsigned lane = 0; lane < first.lanes(); ++lane)
    if (!test(m.shader.constants.bits(first, lane), m.shader.constants.bits(second, lane))) return false;
  return true;
}
template <class Test>
bool each_int(const Match& m, Ref constant, Test test) {
  return each_int(m, constant, constant, [&](uint64_t lane, uint64_t) { return test(lane); });
}
template <class Test>
bool each_float(const Match& m, Ref first, Ref second, Test test) {
  const Scalar scalar = m.shader.constants.scalar(first);
  return each_int(m, first, second, [&](uint64_t x, uint64_t y) {
    return test(bits_to_float(x, scalar), bits_to_float(y, scalar));
  });
}
template <class Test>
bool each_float(const Match& m, Ref constant, Test test) {
  return each_float(m, constant, constant, [&](double lane, double) { return test(lane); });
}

inline bool is_power_of_two(const Match& m, Ref constant) {
  return each_int(m, constant, [](uint64_t lane) { return std::has_single_bit(lane); });
}
inline bool is_not_negative(const Match& m, Ref integer) {
  return bits(m, integer).most >> (type_of(m, integer).width() - 1) == 0;
}

inline bool may_run_at_16_bits(const Match& m) { return m.type.width() == 16 || m.is_mediump; }

/// Whether a new constant keeps all its digits: no overflow, and nothing that hardware may flush to zero.
inline bool is_normal(const Match& m, double number) {
  const double size = std::fabs(number);
  return may_run_at_16_bits(m) ? size >= 0x1p-14 && size <= 65504 : size >= 0x1p-126 && size <= 0x1p127;
}

}  // namespace mezzo::ir::notation
