// What is certain about a value, from the few instructions that lead to it. Each answer holds for all of its
// lanes.
#pragma once

#include <limits>

#include "ir/shader.h"

namespace mezzo::ir {

struct FloatRange {
  /// Bounds on the value where it is no NaN. Zeros of both signs count as 0.
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool may_be_nan = true;
  bool is_integral = false;

  bool is_within(double least, double most) const { return low >= least && high <= most; }
};

FloatRange float_range(const Shader& shader, const Function& function, Ref value);

struct IntegerBits {
  uint64_t possible = 0;  ///< The bits that may be set.
  uint64_t most = 0;      ///< The largest value, read as unsigned.
};

IntegerBits integer_bits(const Shader& shader, const Function& function, Ref value);

}  // namespace mezzo::ir
