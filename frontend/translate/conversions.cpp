// Scalar types, the conversions between them, and constructors.
#include "frontend/translate/arithmetic.h"

namespace mezzo::frontend {

using namespace glslang;
using ir::Op;
using ir::Ref;
using ir::Scalar;
using ir::ValueType;

namespace {

Ref from_bool(ir::Builder& b, Ref value, Scalar to) {
  const ValueType type(to, value.lanes());
  return b.op(Op::select, {value, type.is_float() ? b.real(type, 1) : b.integer(type, 1), b.zero(type)});
}

Ref to_bool(ir::Builder& b, Ref value) {
  const ValueType type = b.type_of(value);
  return b.op(type.is_float() ? Op::fne : Op::ine, {value, b.zero(type)});
}

/// From a scalar, which fills the diagonal, or from another matrix, which the identity completes.
Rvalue complete_matrix(ir::Builder& b, const TType& type, const Rvalue& source) {
  const ValueType scalar = b.type_of(source[0]).with_lanes(1);
  const bool from_matrix = source.count > 1;
  Rvalue matrix;
  for (unsigned column = 0; column < unsigned(type.getMatrixCols()); ++column) {
    ir::RefList lanes;
    for (unsigned row = 0; row < unsigned(type.getMatrixRows()); ++row) {
      if (from_matrix && column < source.count && row < source[column].lanes())
        lanes.push_back(source[column][row]);
      else
        lanes.push_back(row != column ? b.zero(scalar) : from_matrix ? b.real(scalar, 1) : source[0]);
    }
    matrix.push_back(b.vec(lanes));
  }
  return matrix;
}

}  // namespace

Scalar scalar_of(TBasicType type, bool narrow) {
  switch (type) {
    case EbtFloat: return narrow ? Scalar::f16 : Scalar::f32;
    case EbtInt:
    case EbtUint: return narrow ? Scalar::i16 : Scalar::i32;
    case EbtBool: return Scalar::bool_;
    case EbtDouble: return Scalar::f64;
    case EbtFloat16: return Scalar::f16;
    case EbtInt8:
    case EbtUint8: return Scalar::i8;
    case EbtInt16:
    case EbtUint16: return Scalar::i16;
    case EbtAtomicUint: return Scalar::i32;
    case EbtInt64:
    case EbtUint64:
    case EbtReference: return Scalar::i64;
    default: return Scalar::none;
  }
}

ValueType column_type(const TType& type, bool narrow) {
  return {scalar_of(type.getBasicType(), narrow),
          unsigned(type.isMatrix() ? type.getMatrixRows() : type.getVectorSize())};
}

Ref represent(ir::Builder& b, Ref value, Scalar wanted, bool is_signed) {
  const Scalar held = b.type_of(value).scalar();
  if (held == wanted) return value;
  if (held == Scalar::bool_) return from_bool(b, value, wanted);
  switch (wanted) {
    case Scalar::bool_: return to_bool(b, value);
    case Scalar::f16: return b.op(Op::narrow, {value});
    case Scalar::f32: return b.op(Op::widen, {value});
    case Scalar::i16: return b.op(Op::inarrow, {value});
    default: return b.op(is_signed ? Op::iwiden : Op::uwiden, {value});
  }
}

Ref convert(ir::Builder& b, Ref value, TBasicType from, Scalar to, bool to_signed) {
  const ValueType type = b.type_of(value);
  // A change of sign needs no code, but `mezzo precision` looks for the place where a mediump one wraps.
  if (type.scalar() == to && type.is_int() && is_signed(from) != to_signed &&
      b.shader().folding == ir::Folding::none)
    return b.op(Op::bitcast, type, {value});
  if (type.scalar() == to) return value;
  if (type.is_bool()) return from_bool(b, value, to);
  if (to == Scalar::bool_) return to_bool(b, value);
  if (type.is_float())
    return b.convert(ir::is_float(to) ? Op::f2f : to_signed ? Op::f2i : Op::f2u, to, value);
  if (ir::is_float(to)) return b.convert(is_signed(from) ? Op::i2f : Op::u2f, to, value);
  return b.resize(value, ir::bit_width(to), is_signed(from));
}

Rvalue construct(ir::Builder& b, const TType& type, std::span<const Rvalue> arguments) {
  const Rvalue& first = arguments[0];
  const bool from_scalar = arguments.size() == 1 && first.count == 1 && first[0].lanes() == 1;
  if (type.isMatrix() && (from_scalar || first.count > 1)) return complete_matrix(b, type, first);
  const unsigned rows = column_type(type).lanes();
  if (from_scalar) return first[0].splat(rows);

  SmallVector<Ref, 20> lanes;
  for (const Rvalue& argument : arguments)
    for (Ref column : argument.all())
      for (unsigned lane = 0; lane < column.lanes(); ++lane) lanes.push_back(column[lane]);
  Rvalue result;
  for (int column = 0; column < std::max(type.getMatrixCols(), 1); ++column)
    result.push_back(rows == 1 ? lanes[0] : b.vec(ir::Refs(lanes.data() + column * rows, rows)));
  return result;
}

}  // namespace mezzo::frontend
