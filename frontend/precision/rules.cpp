// The rules are those of the GLSL ES 3.20 specification, sections 4.7 and 8; docs/precision.md lists the
// choices that it leaves open.
#include "frontend/precision/rules.h"

#include <cmath>

#include "frontend/ast/constants.h"

namespace mezzo::frontend {

using namespace glslang;

namespace {

bool follows_all_operands(TOperator op) {
  if (op == EOpIsNan || op == EOpIsInf) return true;
  return within(op, EOpNegative, EOpCopyObject) || is_conversion(op) ||
         within(op, EOpAdd, EOpMatrixTimesScalar) || within(op, EOpRadians, EOpSmoothStep) || op == EOpFma ||
         within(op, EOpLength, EOpFwidthCoarse) || within(op, EOpMatrixTimesMatrix, EOpTranspose) ||
         is_constructor(op);
}

/// The result has the precision of the sampler or image.
bool reads_texel(TOperator op) {
  return within(op, EOpTexture, EOpTextureGatherLodOffsets) || op == EOpImageLoad || op == EOpImageLoadLod ||
         op == EOpSubpassLoad || op == EOpSubpassLoadMS;
}

std::string_view operator_symbol(TOperator op) {
  switch (op) {
    case EOpNegative:
    case EOpSub: return "-";
    case EOpLogicalNot: return "!";
    case EOpBitwiseNot: return "~";
    case EOpPostIncrement:
    case EOpPreIncrement: return "++";
    case EOpPostDecrement:
    case EOpPreDecrement: return "--";
    case EOpAdd: return "+";
    case EOpMul:
    case EOpVectorTimesScalar:
    case EOpVectorTimesMatrix:
    case EOpMatrixTimesVector:
    case EOpMatrixTimesScalar:
    case EOpMatrixTimesMatrix: return "*";
    case EOpDiv: return "/";
    case EOpMod: return "%";
    case EOpRightShift: return ">>";
    case EOpLeftShift: return "<<";
    case EOpAnd: return "&";
    case EOpInclusiveOr: return "|";
    case EOpExclusiveOr: return "^";
    case EOpEqual: return "==";
    case EOpNotEqual: return "!=";
    case EOpLessThan: return "<";
    case EOpGreaterThan: return ">";
    case EOpLessThanEqual: return "<=";
    case EOpGreaterThanEqual: return ">=";
    case EOpComma: return ",";
    case EOpLogicalOr: return "||";
    case EOpLogicalXor: return "^^";
    case EOpLogicalAnd: return "&&";
    case EOpIndexDirect:
    case EOpIndexIndirect: return "[]";
    case EOpCopyObject: return "nonuniformEXT";
    case EOpArrayLength: return ".length()";
    default: return "";
  }
}

/// Operators that glslang also uses for a built-in function.
std::string_view function_form(TOperator op) {
  switch (op) {
    case EOpMul: return "matrixCompMult";
    case EOpMod: return "mod";
    case EOpLessThan: return "lessThan";
    case EOpGreaterThan: return "greaterThan";
    case EOpLessThanEqual: return "lessThanEqual";
    case EOpGreaterThanEqual: return "greaterThanEqual";
    case EOpVectorEqual: return "equal";
    case EOpVectorNotEqual: return "notEqual";
    case EOpVectorLogicalNot: return "not";
    default: return "";
  }
}

}  // namespace

PrecisionRule precision_rule(TOperator op) {
  if (follows_all_operands(op)) return {PrecisionRule::every};
  if (reads_texel(op)) return {1};
  switch (op) {
    case EOpBitfieldExtract:
    case EOpInterpolateAtCentroid:
    case EOpInterpolateAtSample:
    case EOpInterpolateAtOffset: return {1};
    case EOpBitfieldInsert: return {2};
    case EOpBitCount:
    case EOpFindLSB: return {1, PrecisionRule::Result::low_in_es};
    case EOpFindMSB:
    case EOpUnpackHalf2x16:
    case EOpUnpackUnorm4x8:
    case EOpUnpackSnorm4x8: return {0, PrecisionRule::Result::low_in_es};
    default: return {};
  }
}

bool fits_16_bits(TBasicType type, double value) {
  if (type == EbtInt) return value >= -32768 && value <= 32767;
  if (type == EbtUint) return value >= 0 && value <= 65535;
  const double size = std::abs(value);
  return type != EbtFloat || size == 0 || !std::isfinite(size) || (size > 0x1p-25 && size < 65520);
}

std::optional<double> first_misfit(const TIntermConstantUnion& constant) {
  const TConstUnionArray& values = constant.getConstArray();
  for (int i = 0; i < values.size(); ++i) {
    const TBasicType type = values[i].getType() == EbtDouble ? EbtFloat : values[i].getType();
    if (!fits_16_bits(type, numeric_value(values[i]))) return numeric_value(values[i]);
  }
  return std::nullopt;
}

std::string operation_name(const TIntermOperator& node, const ParseFacts& facts) {
  const TOperator op = node.getOp();
  if (is_constructor(op) || within(op, EOpConvInt8ToBool, EOpConvUvec2ToAccStruct))
    return type_name(node.getType());
  if (op == EOpFunctionCall) return std::string(function_name(*node.getAsAggregate()));
  if (is_assignment(op)) return std::string(operator_symbol(applied_operator(op))) + "=";
  std::string_view name = node.getAsBinaryNode() ? "" : function_form(op);
  if (name.empty()) name = operator_symbol(op);
  if (const std::string_view* spelled = facts.built_in_names.find(op); spelled && name.empty())
    name = *spelled;
  return std::string(name.empty() ? "built-in function" : name);
}

}  // namespace mezzo::frontend
