#include "frontend/precision/ranges.h"

#include <algorithm>
#include <cmath>

#include "frontend/ast/constants.h"

namespace mezzo::frontend {

using namespace glslang;

namespace {

Range hull(Range a, Range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }
Range negated(Range a) { return {-a.high, -a.low}; }
Range sum(Range a, Range b) { return {a.low + b.low, a.high + b.high}; }
Range minimum(Range a, Range b) { return {std::min(a.low, b.low), std::min(a.high, b.high)}; }
Range maximum(Range a, Range b) { return {std::max(a.low, b.low), std::max(a.high, b.high)}; }
Range magnitude(Range a) { return {std::abs(a.least()), std::max(-a.low, a.high)}; }

Range product(Range a, Range b) {
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  const auto [low, high] =
      std::minmax({times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
  return {low, high};
}

Range quotient(Range a, Range b) { return b.least() == 0 ? Range{} : product(a, {1 / b.high, 1 / b.low}); }

Range power(Range base, Range exponent) {
  if (base.low < 1 || exponent.low < 0) return {.low = 0};
  return {std::pow(base.low, exponent.low), std::pow(base.high, exponent.high)};
}

bool same_variable(const Node& a, const Node& b) {
  return a.getAsSymbolNode() && b.getAsSymbolNode() &&
         a.getAsSymbolNode()->getId() == b.getAsSymbolNode()->getId();
}

Range range_of_constant(const TIntermConstantUnion& constant) {
  if (constant.isArray() || constant.isStruct()) return {};
  const TConstUnionArray& values = constant.getConstArray();
  Range range{INFINITY, -INFINITY};
  for (int i = 0; i < values.size(); ++i) {
    const double value = numeric_value(values[i]);
    if (!std::isfinite(value)) return {};
    range = hull(range, {value, value});
  }
  return range;
}

}  // namespace

Range Ranges::of(const Node& value) const {
  constexpr int most_steps = 8;
  const Node* node = &value;
  for (int step = 0; node && step < most_steps; ++step) {
    if (const TIntermConstantUnion* constant = node->getAsConstantUnion())
      return range_of_constant(*constant);
    if (const TIntermSymbol* symbol = node->getAsSymbolNode()) {
      const DeclarationState* state = table_.declaration_at(key_of(*symbol));
      const TStorageQualifier storage = symbol->getQualifier().storage;
      const bool is_own = storage == EvqTemporary || storage == EvqGlobal;
      node = state && is_own && state->writes == 1 ? state->assigned : nullptr;
    } else if (is_access(operator_of(*node)) && operator_of(*node) != EOpIndexDirectStruct) {
      node = node->getAsBinaryNode()->getLeft();
    } else {
      const Range* range = known_.find(key_of(node));
      return range ? *range : Range{};
    }
  }
  return {};
}

Range Ranges::add(const TIntermOperator& operation) {
  const Range range = compute(operation);
  if (!(range.low <= range.high) || (std::isinf(range.low) && std::isinf(range.high))) return {};
  return known_[key_of(&operation)] = range;
}

Range Ranges::compute(const TIntermOperator& operation) const {
  const Operands operands(operation);
  const auto at = [&](size_t i) { return of(operands[i]); };
  const auto operand_product = [&] {
    return same_variable(operands[0], operands[1]) ? product(magnitude(at(0)), magnitude(at(0)))
                                                   : product(at(0), at(1));
  };
  const TOperator op = operation.getOp();
  if (op >= EOpConstructVec2 && op <= EOpConstructVec4) {
    Range range = at(0);
    for (size_t i = 1; i < operands.size(); ++i) range = hull(range, at(i));
    return range;
  }
  switch (op) {
    case EOpConstructFloat:
    case EOpConvIntToFloat:
    case EOpConvUintToFloat: return at(0);
    case EOpNegative: return negated(at(0));
    case EOpAdd: return sum(at(0), at(1));
    case EOpSub: return operation.getBasicType() == EbtUint ? Range{} : sum(at(0), negated(at(1)));
    case EOpMul:
    case EOpVectorTimesScalar: return operand_product();
    case EOpDiv: return operation.isFloatingDomain() ? quotient(at(0), at(1)) : Range{};
    case EOpDot: {
      const double lanes = operands[0].getVectorSize();
      return product(operand_product(), {lanes, lanes});
    }
    case EOpAbs: return magnitude(at(0));
    case EOpMin: return minimum(at(0), at(1));
    case EOpMax: return maximum(at(0), at(1));
    case EOpClamp: return minimum(maximum(at(0), at(1)), at(2));
    case EOpExp: return {std::exp(at(0).low), std::exp(at(0).high)};
    case EOpExp2: return {std::exp2(at(0).low), std::exp2(at(0).high)};
    case EOpPow: return power(at(0), at(1));
    case EOpSqrt: return {std::sqrt(std::max(at(0).low, 0.0)), std::sqrt(at(0).high)};
    case EOpLength: return {.low = magnitude(at(0)).low};
    case EOpDistance: return {.low = 0};
    case EOpSin:
    case EOpCos:
    case EOpNormalize: return {-1, 1};
    case EOpFract:
    case EOpStep:
    case EOpSmoothStep: return {0, 1};
    default: return {};
  }
}

}  // namespace mezzo::frontend
