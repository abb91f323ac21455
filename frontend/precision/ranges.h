// Bounds on the values of expressions, for proving that one cannot fit in 16 bits.
#pragma once

#include <limits>

#include "frontend/precision/table.h"

namespace mezzo::frontend {

/// Holds every component of a value.
struct Range {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();

  /// The value nearest to zero.
  double least() const { return low > 0 ? low : high < 0 ? high : 0; }
};

/// Knows constants, variables that are assigned once, and the common arithmetic; all else is unbounded.
class Ranges {
 public:
  explicit Ranges(const PrecisionTable& table) : table_(table) {}

  /// Works out the range of an operation. Its operands must have been added before it.
  Range add(const glslang::TIntermOperator& operation);
  Range of(const Node& value) const;

 private:
  Range compute(const glslang::TIntermOperator& operation) const;

  const PrecisionTable& table_;
  FlatMap<Range> known_;
};

}  // namespace mezzo::frontend
