// Decides whether mediump integers are worth 16 bits.
//
// The optimizer chooses widths for floats, but cannot widen a signless integer once it has been folded, so
// this choice is made on the tree. A scalar gains nothing from 16 bits, and as a counter or an index costs a
// conversion at every use. Vectors gain, by packed arithmetic, if there is enough of it.
#include <algorithm>

#include "frontend/precision/table.h"

namespace mezzo::frontend {

using namespace glslang;

namespace {

bool is_integer(const TType& type) { return type.getBasicType() == EbtInt || type.getBasicType() == EbtUint; }

bool has_packed_form(TOperator op) {
  return op == EOpNegative || op == EOpBitwiseNot || within(op, EOpAdd, EOpMul) ||
         op == EOpVectorTimesScalar || within(op, EOpRightShift, EOpExclusiveOr) ||
         within(op, EOpMin, EOpClamp);
}

bool is_packed(const PrecisionTable& table, const Node& node) {
  return node.isVector() && is_integer(node.getType()) &&
         has_packed_form(applied_operator(operator_of(node))) && table.lowered(node);
}

bool is_private_vector(const Node& node) {
  const TIntermSymbol* variable = root_of(node).getAsSymbolNode();
  return variable && node.isVector() && !variable->getQualifier().isIo() &&
         variable->getQualifier().storage != EvqShared;
}

}  // namespace

IntegerWidths profitable_integer_widths(const PrecisionTable& table) {
  // An exact result must not depend on what else the shader holds.
  if (std::any_of(table.declarations.begin(), table.declarations.end(),
                  [](const auto& state) { return state.declared.exact; }))
    return IntegerWidths::none;
  int packed = 0, conversions = 0;
  FlatMap<bool> converted;
  for (const TIntermOperator* operation : table.operations) {
    if (!is_packed(table, *operation)) continue;
    ++packed;
    ++conversions;  // Of its result, unless another packed operation takes that.
    const Operands operands(*operation);
    for (size_t i = 0; i < operands.size(); ++i) {
      const Node& operand = operands[i];
      const uint64_t key = operand.getAsSymbolNode() ? key_of(*operand.getAsSymbolNode()) : key_of(&operand);
      if (is_packed(table, operand))
        --conversions;
      else if (!operand.getAsConstantUnion() && !is_private_vector(operand))
        conversions += !std::exchange(converted[key], true);
    }
  }
  return packed > 0 && packed >= conversions ? IntegerWidths::vectors : IntegerWidths::none;
}

bool PrecisionTable::is_worth_narrowing(const TType& type) const {
  return !is_integer(type) || integers == IntegerWidths::all ||
         (integers == IntegerWidths::vectors && type.isVector());
}

const TType& deciding_type(const Node& node) {
  const TOperator op = operator_of(node);
  const bool works_on_operand = op != EOpNull && (is_conversion(op) || node.getBasicType() == EbtBool);
  return works_on_operand ? Operands(*node.getAsOperator())[0].getType() : node.getType();
}

}  // namespace mezzo::frontend
