// GLSL's operators, constructors and pure built-in functions, on values that are already at hand.
#pragma once

#include <glslang/Include/Types.h>

#include <optional>

#include "frontend/ast/tree.h"
#include "ir/builder.h"

namespace mezzo::frontend {

/// A scalar, a vector, or the columns of a matrix.
struct Rvalue {
  std::array<ir::Ref, 4> columns;
  unsigned count = 0;

  Rvalue() = default;
  Rvalue(ir::Ref vector) : columns{vector}, count(1) {}  // NOLINT(google-explicit-constructor)

  ir::Ref vector() const { return columns[0]; }
  ir::Ref operator[](unsigned column) const { return columns[column]; }
  ir::Refs all() const { return {columns.data(), count}; }
  void push_back(ir::Ref column) { columns[count++] = column; }

  template <class Function>
  Rvalue map(Function function) const {
    Rvalue result;
    for (ir::Ref column : all()) result.push_back(function(column));
    return result;
  }
};

using Rvalues = SmallVector<Rvalue, 4>;

/// The IR type of a scalar; with `narrow`, float, int and uint become 16-bit. None for what is not data.
ir::Scalar scalar_of(glslang::TBasicType type, bool narrow = false);
/// The type of a scalar, a vector or a column.
ir::ValueType column_type(const glslang::TType& type, bool narrow = false);

inline bool is_signed(glslang::TBasicType type) { return glslang::isTypeSignedInt(type); }

/// Changes only how a value is held: between 16 and 32 bits, or between a bool and the word that stores it.
ir::Ref represent(ir::Builder& b, ir::Ref value, ir::Scalar wanted, bool is_signed);

/// A conversion that the source asks for.
ir::Ref convert(ir::Builder& b, ir::Ref value, glslang::TBasicType from, ir::Scalar to, bool to_signed);

/// Whether all lanes of two values are equal, as one bool.
ir::Ref all_equal(ir::Builder& b, ir::Ref left, ir::Ref right);

/// Builds a scalar, vector or matrix from arguments that have its scalar type.
Rvalue construct(ir::Builder& b, const glslang::TType& type, std::span<const Rvalue> arguments);

/// Applies an operator or pure function to operands whose first has the type `operand_type`.
/// Nothing when `op` is not one of those.
std::optional<Rvalue> apply(ir::Builder& b, glslang::TOperator op, glslang::TBasicType operand_type,
                            const glslang::TType& result_type, std::span<const Rvalue> operands);

}  // namespace mezzo::frontend
