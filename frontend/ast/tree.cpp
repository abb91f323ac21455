#include "frontend/ast/tree.h"

#include <fmt/format.h>

#include <algorithm>

namespace mezzo::frontend {

using namespace glslang;

namespace {

std::string_view vector_prefix(TBasicType type) {
  switch (type) {
    case EbtDouble: return "d";
    case EbtFloat16: return "f16";
    case EbtInt8: return "i8";
    case EbtUint8: return "u8";
    case EbtInt16: return "i16";
    case EbtUint16: return "u16";
    case EbtInt: return "i";
    case EbtUint: return "u";
    case EbtInt64: return "i64";
    case EbtUint64: return "u64";
    case EbtBool: return "b";
    default: return "";
  }
}

std::string element_name(const TType& type) {
  const std::string_view prefix = vector_prefix(type.getBasicType());
  if (type.isStruct() || type.isReference()) return std::string(view(type.getTypeName()));
  if (type.isVector()) return fmt::format("{}vec{}", prefix, type.getVectorSize());
  if (!type.isMatrix()) return std::string(view(type.getBasicTypeString()));
  if (type.getMatrixCols() == type.getMatrixRows())
    return fmt::format("{}mat{}", prefix, type.getMatrixCols());
  return fmt::format("{}mat{}x{}", prefix, type.getMatrixCols(), type.getMatrixRows());
}

}  // namespace

Operands::Operands(const TIntermOperator& node) {
  if (const TIntermBinary* binary = node.getAsBinaryNode()) {
    pair_ = {binary->getLeft(), binary->getRight()};
    count_ = 2;
  } else if (const TIntermUnary* unary = node.getAsUnaryNode()) {
    pair_ = {unary->getOperand()};
    count_ = 1;
  } else {
    list_ = &node.getAsAggregate()->getSequence();
  }
}

TOperator applied_operator(TOperator assignment) {
  switch (assignment) {
    case EOpAddAssign: return EOpAdd;
    case EOpSubAssign: return EOpSub;
    case EOpMulAssign: return EOpMul;
    case EOpVectorTimesMatrixAssign: return EOpVectorTimesMatrix;
    case EOpVectorTimesScalarAssign: return EOpVectorTimesScalar;
    case EOpMatrixTimesScalarAssign: return EOpMatrixTimesScalar;
    case EOpMatrixTimesMatrixAssign: return EOpMatrixTimesMatrix;
    case EOpDivAssign: return EOpDiv;
    case EOpModAssign: return EOpMod;
    case EOpAndAssign: return EOpAnd;
    case EOpInclusiveOrAssign: return EOpInclusiveOr;
    case EOpExclusiveOrAssign: return EOpExclusiveOr;
    case EOpLeftShiftAssign: return EOpLeftShift;
    case EOpRightShiftAssign: return EOpRightShift;
    case EOpPostIncrement:
    case EOpPreIncrement: return EOpAdd;
    case EOpPostDecrement:
    case EOpPreDecrement: return EOpSub;
    default: return assignment;
  }
}

std::string type_name(const TType& type) {
  std::string name = element_name(type);
  for (int dimension = 0; type.isArray() && dimension < type.getArraySizes()->getNumDims(); ++dimension) {
    const int size = type.getArraySizes()->getDimSize(dimension);
    name += size > 0 ? fmt::format("[{}]", size) : "[]";
  }
  return name;
}

std::string_view function_name(const TIntermAggregate& definition_or_call) {
  const std::string_view mangled = view(definition_or_call.getName());
  return mangled.substr(0, mangled.find('('));
}

FunctionIndex::FunctionIndex(const TIntermAggregate& root) {
  for (const TIntermNode* node : root.getSequence())
    if (operator_of(*node) == EOpFunction) sorted_.push_back(node->getAsAggregate());
  std::sort(sorted_.begin(), sorted_.end(), [](auto* a, auto* b) { return a->getName() < b->getName(); });
}

const TIntermAggregate* FunctionIndex::find(std::string_view mangled_name) const {
  const auto at = std::partition_point(sorted_.begin(), sorted_.end(), [&](const TIntermAggregate* function) {
    return view(function->getName()) < mangled_name;
  });
  return at != sorted_.end() && view((*at)->getName()) == mangled_name ? *at : nullptr;
}

}  // namespace mezzo::frontend
