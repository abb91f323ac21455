#include "frontend/ast/constants.h"

#include <cmath>

namespace mezzo::frontend {

using namespace glslang;

double round_to_half(double value) {
  if (value == 0 || !std::isfinite(value)) return value;
  const double step = std::ldexp(1.0, std::max(std::ilogb(value), -14) - 10);
  const double rounded = std::nearbyint(value / step) * step;
  return std::abs(rounded) > 65504 ? std::copysign(INFINITY, value) : rounded;
}

void round_constant(const TType& type, const TConstUnionArray& values) {
  TConstUnionArray shared = values;  // Copies share their components.
  for_each_run(type, [&](const TType& part, const TTypeLoc*, int first, int count) {
    const TBasicType scalar = part.getBasicType();
    if (scalar != EbtFloat && scalar != EbtFloat16) return;
    for (int i = first; i < std::min(first + count, shared.size()); ++i) {
      const double value = numeric_value(shared[i]);
      shared[i].setDConst(scalar == EbtFloat ? double(float(value)) : round_to_half(value));
    }
  });
}

double component_count(const TType& type) {
  double count = type.isStruct()   ? 0
                 : type.isMatrix() ? type.getMatrixCols() * type.getMatrixRows()
                                   : type.getVectorSize();
  for (size_t i = 0; type.isStruct() && i < type.getStruct()->size(); ++i)
    count += component_count(*members_of(type)[i].type);
  for (int dimension = 0; type.isArray() && dimension < type.getArraySizes()->getNumDims(); ++dimension)
    count *= type.getArraySizes()->getDimSize(dimension);
  return count;
}

TConstUnionArray zero_constant(const TType& type) {
  TConstUnionArray values(type.computeNumComponents());
  for_each_run(type, [&](const TType& part, const TTypeLoc*, int first, int count) {
    TConstUnion zero;
    switch (part.getBasicType()) {
      case EbtBool: zero.setBConst(false); break;
      case EbtInt8: zero.setI8Const(0); break;
      case EbtUint8: zero.setU8Const(0); break;
      case EbtInt16: zero.setI16Const(0); break;
      case EbtUint16: zero.setU16Const(0); break;
      case EbtInt: zero.setIConst(0); break;
      case EbtUint: zero.setUConst(0); break;
      case EbtInt64: zero.setI64Const(0); break;
      case EbtUint64: zero.setU64Const(0); break;
      default: zero.setDConst(0);
    }
    for (int i = first; i < first + count; ++i) values[i] = zero;
  });
  return values;
}

int64_t integer_value(const TConstUnion& component) {
  switch (component.getType()) {
    case EbtBool: return component.getBConst();
    case EbtInt8: return component.getI8Const();
    case EbtUint8: return component.getU8Const();
    case EbtInt16: return component.getI16Const();
    case EbtUint16: return component.getU16Const();
    case EbtInt: return component.getIConst();
    case EbtUint: return component.getUConst();
    case EbtDouble: return int64_t(component.getDConst());
    default: return component.getI64Const();
  }
}

double numeric_value(const TConstUnion& component) {
  if (component.getType() == EbtDouble) return component.getDConst();
  if (component.getType() == EbtUint64) return double(component.getU64Const());
  return double(integer_value(component));
}

}  // namespace mezzo::frontend
