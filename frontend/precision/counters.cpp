#include "frontend/precision/counters.h"

#include <cmath>

#include "frontend/ast/constants.h"

namespace mezzo::frontend {

using namespace glslang;

namespace {

bool names(const Node& node, const TIntermSymbol& variable) {
  return node.getAsSymbolNode() && node.getAsSymbolNode()->getId() == variable.getId();
}

/// The constant that `statement` adds to `variable`, as in `i++`, `i -= 2` or `i = i + 2`.
std::optional<double> step_in(const TIntermNode* statement, const TIntermSymbol& variable) {
  const TIntermOperator* node = statement ? statement->getAsOperator() : nullptr;
  if (!node) return std::nullopt;
  if (node->getOp() == EOpSequence || node->getOp() == EOpComma) {
    for (const TIntermNode* part : node->getAsAggregate()->getSequence())
      if (const auto step = step_in(part, variable)) return step;
    return std::nullopt;
  }
  if (!is_assignment(node->getOp()) && !is_increment(node->getOp())) return std::nullopt;
  if (!names(Operands(*node)[0], variable)) return std::nullopt;
  if (node->getOp() == EOpAssign) node = Operands(*node)[1].getAsBinaryNode();
  if (!node || !names(Operands(*node)[0], variable)) return std::nullopt;
  const TOperator op = applied_operator(node->getOp());
  const auto amount = is_increment(node->getOp()) ? 1.0 : scalar_constant(&Operands(*node)[1]);
  if (!amount || (op != EOpAdd && op != EOpSub)) return std::nullopt;
  return op == EOpAdd ? *amount : -*amount;
}

}  // namespace

std::optional<double> scalar_constant(const TIntermNode* node) {
  const TIntermConstantUnion* constant = node ? node->getAsConstantUnion() : nullptr;
  if (!constant || !constant->isScalar()) return std::nullopt;
  return numeric_value(constant->getConstArray()[0]);
}

double LoopCounter::limit() const {
  if (variable->getBasicType() == EbtInt) return 32767;
  if (variable->getBasicType() == EbtUint) return 65535;
  // From here on, fp16 values lie at least two steps apart.
  return std::min(2048 * std::exp2(std::ceil(std::log2(std::abs(step)))), 65504.0);
}

bool LoopCounter::sticks(std::optional<double> start) const {
  const double far_bound = step > 0 ? bound : -bound;
  if (far_bound > limit() || (far_bound == limit() && reaches_past_bound)) return true;
  return start && variable->getBasicType() == EbtFloat && (step > 0 ? -*start : *start) > limit();
}

std::optional<LoopCounter> find_loop_counter(const TIntermLoop& loop) {
  const TIntermBinary* test = loop.getTest() ? loop.getTest()->getAsBinaryNode() : nullptr;
  if (!test) return std::nullopt;
  const TOperator op = test->getOp();
  if (op != EOpNotEqual && (op < EOpLessThan || op > EOpGreaterThanEqual)) return std::nullopt;
  const bool on_left = test->getLeft()->getAsSymbolNode();
  const TIntermSymbol* variable = (on_left ? test->getLeft() : test->getRight())->getAsSymbolNode();
  const auto bound = scalar_constant(on_left ? test->getRight() : test->getLeft());
  if (!variable || !bound) return std::nullopt;
  auto step = step_in(loop.getTerminal(), *variable);
  if (!step) step = step_in(loop.getBody(), *variable);
  if (!step || *step == 0) return std::nullopt;
  return LoopCounter{variable, *bound, *step, op == EOpLessThanEqual || op == EOpGreaterThanEqual};
}

}  // namespace mezzo::frontend
