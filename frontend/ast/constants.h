// The values of glslang's constants, which it holds and folds in double whatever their type.
#pragma once

#include "frontend/ast/tree.h"

namespace mezzo::frontend {

/// The nearest fp16 value, or an infinity.
double round_to_half(double value);

/// Rounds the float and float16_t components of a constant to their types, in place.
void round_constant(const glslang::TType& type, const glslang::TConstUnionArray& values);

/// How many scalars a type holds. glslang's own count can overflow.
double component_count(const glslang::TType& type);

glslang::TConstUnionArray zero_constant(const glslang::TType& type);

/// An integer or bool component, sign- or zero-extended as its type says.
int64_t integer_value(const glslang::TConstUnion& component);

/// Any numeric component.
double numeric_value(const glslang::TConstUnion& component);

/// Calls `visit(type, member, first, count)` for each run of components that share a declaration.
/// `member` is the innermost struct member that holds them, or null.
template <class Visit>
int for_each_run(const glslang::TType& type, Visit&& visit, const glslang::TTypeLoc* member = nullptr,
                 int first = 0) {
  if (!type.isStruct()) {
    const int count = type.computeNumComponents();
    visit(type, member, first, count);
    return first + count;
  }
  for (int element = type.isArray() ? type.getCumulativeArraySize() : 1; element > 0; --element)
    for (const glslang::TTypeLoc& field : *type.getStruct())
      first = for_each_run(*field.type, visit, &field, first);
  return first;
}

}  // namespace mezzo::frontend
