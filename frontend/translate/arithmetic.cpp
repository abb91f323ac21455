#include "frontend/translate/arithmetic.h"

#include <numbers>

namespace mezzo::frontend {

using namespace glslang;
using ir::Op;
using ir::Ref;
using ir::ValueType;

namespace {

using Arguments = std::span<const Rvalue>;

/// The one instruction that does `op` lane by lane, if there is one.
std::optional<Op> lanewise_op(TOperator op, TBasicType type) {
  const auto by_type = [&](Op real, Op signed_, Op unsigned_) {
    return isTypeFloat(type) ? real : is_signed(type) ? signed_ : unsigned_;
  };
  // clang-format off
  switch (op) {
    case EOpNegative:    return by_type(Op::fneg, Op::ineg, Op::ineg);
    case EOpAdd:         return by_type(Op::fadd, Op::iadd, Op::iadd);
    case EOpSub:         return by_type(Op::fsub, Op::isub, Op::isub);
    case EOpMul: case EOpVectorTimesScalar: case EOpMatrixTimesScalar:
                         return by_type(Op::fmul, Op::imul, Op::imul);
    case EOpDiv:         return by_type(Op::fdiv, Op::idiv, Op::udiv);
    case EOpMod:         return by_type(Op::fmod, Op::imod, Op::umod);
    case EOpAbs:         return by_type(Op::fabs, Op::iabs, Op::iabs);
    case EOpSign:        return by_type(Op::fsign, Op::isign, Op::isign);
    case EOpMin:         return by_type(Op::fmin, Op::imin, Op::umin);
    case EOpMax:         return by_type(Op::fmax, Op::imax, Op::umax);
    case EOpClamp:       return by_type(Op::fclamp, Op::iclamp, Op::uclamp);
    case EOpLessThan:    return by_type(Op::flt, Op::ilt, Op::ult);
    case EOpLessThanEqual: return by_type(Op::fle, Op::ile, Op::ule);
    case EOpVectorNotEqual: return type == EbtBool ? Op::bxor : by_type(Op::fne, Op::ine, Op::ine);
    case EOpRightShift:  return is_signed(type) ? Op::ishr : Op::ushr;
    case EOpFindMSB:     return is_signed(type) ? Op::ifind_msb : Op::ufind_msb;
    case EOpBitfieldExtract: return is_signed(type) ? Op::ibitfield_extract : Op::ubitfield_extract;
    case EOpLeftShift:   return Op::ishl;
    case EOpBitwiseNot:  return Op::inot;
    case EOpAnd:         return Op::iand;
    case EOpInclusiveOr: return Op::ior;
    case EOpExclusiveOr: return Op::ixor;
    case EOpLogicalNot: case EOpVectorLogicalNot: return Op::bnot;
    case EOpLogicalAnd:  return Op::band;
    case EOpLogicalOr:   return Op::bor;
    case EOpLogicalXor:  return Op::bxor;
    case EOpBitfieldInsert:  return Op::bitfield_insert;
    case EOpBitFieldReverse: return Op::bit_reverse;
    case EOpBitCount:    return Op::bit_count;
    case EOpFindLSB:     return Op::find_lsb;
    case EOpSin:         return Op::fsin;
    case EOpCos:         return Op::fcos;
    case EOpTan:         return Op::ftan;
    case EOpAsin:        return Op::fasin;
    case EOpAcos:        return Op::facos;
    case EOpSinh:        return Op::fsinh;
    case EOpCosh:        return Op::fcosh;
    case EOpTanh:        return Op::ftanh;
    case EOpAsinh:       return Op::fasinh;
    case EOpAcosh:       return Op::facosh;
    case EOpAtanh:       return Op::fatanh;
    case EOpPow:         return Op::fpow;
    case EOpExp:         return Op::fexp;
    case EOpLog:         return Op::flog;
    case EOpExp2:        return Op::fexp2;
    case EOpLog2:        return Op::flog2;
    case EOpSqrt:        return Op::fsqrt;
    case EOpInverseSqrt: return Op::frsqrt;
    case EOpFloor:       return Op::ffloor;
    case EOpTrunc:       return Op::ftrunc;
    case EOpRound: case EOpRoundEven: return Op::fround;
    case EOpCeil:        return Op::fceil;
    case EOpFract:       return Op::ffract;
    case EOpStep:        return Op::fstep;
    case EOpSmoothStep:  return Op::fsmoothstep;
    case EOpIsNan:       return Op::fisnan;
    case EOpIsInf:       return Op::fisinf;
    case EOpFma:         return Op::ffma;
    case EOpLdexp:       return Op::fldexp;
    default:             return std::nullopt;
  }
  // clang-format on
}

/// The one instruction that does `op` on whole vectors, if there is one.
std::optional<Op> whole_vector_op(TOperator op) {
  // clang-format off
  switch (op) {
    case EOpLength:          return Op::flength;
    case EOpDistance:        return Op::fdistance;
    case EOpDot:             return Op::fdot;
    case EOpCross:           return Op::fcross;
    case EOpNormalize:       return Op::fnormalize;
    case EOpFaceForward:     return Op::ffaceforward;
    case EOpReflect:         return Op::freflect;
    case EOpDeterminant:     return Op::determinant;
    case EOpAny:             return Op::any;
    case EOpAll:             return Op::all;
    case EOpPackSnorm2x16:   return Op::pack_snorm2x16;
    case EOpUnpackSnorm2x16: return Op::unpack_snorm2x16;
    case EOpPackUnorm2x16:   return Op::pack_unorm2x16;
    case EOpUnpackUnorm2x16: return Op::unpack_unorm2x16;
    case EOpPackSnorm4x8:    return Op::pack_snorm4x8;
    case EOpUnpackSnorm4x8:  return Op::unpack_snorm4x8;
    case EOpPackUnorm4x8:    return Op::pack_unorm4x8;
    case EOpUnpackUnorm4x8:  return Op::unpack_unorm4x8;
    case EOpPackHalf2x16:    return Op::pack_half2x16;
    case EOpUnpackHalf2x16:  return Op::unpack_half2x16;
    case EOpSparseTexelsResident: return Op::texels_resident;
    default:                 return std::nullopt;
  }
  // clang-format on
}

/// Spreads scalars over lanes and columns.
Rvalue lanewise(ir::Builder& b, Op op, Arguments arguments) {
  unsigned lanes = 1, columns = 1;
  for (const Rvalue& argument : arguments) {
    lanes = std::max(lanes, argument[0].lanes());
    columns = std::max(columns, argument.count);
  }
  Rvalue result;
  for (unsigned column = 0; column < columns; ++column) {
    std::array<Ref, 4> operands;
    for (size_t i = 0; i < arguments.size(); ++i) {
      const Ref operand = arguments[i][arguments[i].count > 1 ? column : 0];
      operands[i] = operand.lanes() == 1 ? operand.splat(lanes) : operand;
    }
    result.push_back(b.op(op, ir::Refs(operands.data(), arguments.size())));
  }
  return result;
}

Rvalue lanewise(ir::Builder& b, Op op, std::initializer_list<Rvalue> arguments) {
  return lanewise(b, op, Arguments(arguments));
}

ir::RefList all_columns(Arguments arguments) {
  ir::RefList columns;
  for (const Rvalue& argument : arguments) columns.append(argument.all());
  return columns;
}

Ref lanes_equal(ir::Builder& b, Ref left, Ref right) {
  const ValueType type = b.type_of(left);
  if (type.is_bool()) return b.op(Op::bnot, {b.op(Op::bxor, {left, right})});
  return b.op(type.is_float() ? Op::feq : Op::ieq, {left, right});
}

Ref columns_equal(ir::Builder& b, const Rvalue& left, const Rvalue& right) {
  Ref equal = all_equal(b, left[0], right[0]);
  for (unsigned column = 1; column < left.count; ++column)
    equal = b.op(Op::band, {equal, all_equal(b, left[column], right[column])});
  return equal;
}

Ref any_unequal(ir::Builder& b, TBasicType type, const Rvalue& left, const Rvalue& right) {
  if (left.count > 1) return b.op(Op::bnot, {columns_equal(b, left, right)});
  const Ref unequal = b.op(*lanewise_op(EOpVectorNotEqual, type), {left[0], right[0]});
  return unequal.lanes() == 1 ? unequal : b.op(Op::any, {unequal});
}

Ref matrix_times(ir::Builder& b, const Rvalue& matrix, Ref vector) {
  return b.op(Op::mat_times_vec, all_columns(std::array{Rvalue(vector), matrix}));
}

std::optional<Rvalue> apply_to_matrix(ir::Builder& b, TOperator op, Arguments x) {
  Rvalue result;
  switch (op) {
    case EOpMatrixTimesVector: return matrix_times(b, x[0], x[1][0]);
    case EOpMatrixTimesMatrix: return x[1].map([&](Ref column) { return matrix_times(b, x[0], column); });
    case EOpVectorTimesMatrix:
      return b.op(Op::vec_times_mat, b.type_of(x[0][0]).with_lanes(x[1].count), all_columns(x));
    case EOpOuterProduct:
      for (unsigned lane = 0; lane < x[1][0].lanes(); ++lane)
        result.push_back(lanewise(b, Op::fmul, {x[0], x[1][0][lane]})[0]);
      return result;
    case EOpTranspose:
      for (unsigned row = 0; row < x[0][0].lanes(); ++row)
        result.push_back(b.vec(x[0].map([&](Ref column) { return column[row]; }).all()));
      return result;
    case EOpMatrixInverse:
      for (unsigned column = 0; column < x[0].count; ++column)
        result.push_back(b.op(Op::inverse_column, x[0].all(), column));
      return result;
    default: return std::nullopt;
  }
}

/// glslang lists each of the three kinds of derivative in the same order.
Ref derivative(ir::Builder& b, TOperator op, Ref value) {
  constexpr Op ops[] = {Op::ddx, Op::ddy, Op::fwidth};
  constexpr ir::Derivative kinds[] = {ir::Derivative::either, ir::Derivative::fine, ir::Derivative::coarse};
  return b.op(ops[(op - EOpDPdx) % 3], {value}, uint32_t(kinds[(op - EOpDPdx) / 3]));
}

/// The minimum, maximum or median of three.
Rvalue of_three(ir::Builder& b, TOperator op, TBasicType type, Arguments x) {
  const Op min = *lanewise_op(EOpMin, type), max = *lanewise_op(EOpMax, type);
  const Op same = op == EOpMin3 ? min : max;
  if (op != EOpMid3) return lanewise(b, same, {lanewise(b, same, x.first(2)), x[2]});
  const Rvalue low = lanewise(b, min, x.first(2));
  return lanewise(b, max, {low, lanewise(b, min, {lanewise(b, max, x.first(2)), x[2]})});
}

}  // namespace

Ref all_equal(ir::Builder& b, Ref left, Ref right) {
  const Ref equal = lanes_equal(b, left, right);
  return equal.lanes() == 1 ? equal : b.op(Op::all, {equal});
}

std::optional<Rvalue> apply(ir::Builder& b, TOperator op, TBasicType type, const TType& result_type,
                            Arguments x) {
  if (const auto simple = lanewise_op(op, type)) return lanewise(b, *simple, x);
  if (const auto whole = whole_vector_op(op)) return b.op(*whole, all_columns(x));
  const Ref first = x[0][0];
  if (op >= EOpDPdx && op <= EOpFwidthCoarse) return derivative(b, op, first);
  if (op >= EOpFloatBitsToInt && op <= EOpUint16BitsToFloat16)
    return b.convert(Op::bitcast, scalar_of(result_type.getBasicType()), first);
  if ((op >= EOpPackDouble2x32 && op <= EOpUnpack8) || op == EOpConvUvec2ToPtr || op == EOpConvPtrToUvec2)
    return b.op(Op::repack, column_type(result_type), {first});
  const auto scaled = [&](double factor) {
    return b.op(Op::fmul, {first, b.real(b.type_of(first), factor)});
  };
  switch (op) {
    case EOpCopyObject:
    case EOpConvUint64ToPtr:
    case EOpConvPtrToUint64:
    case EOpConstructReference: return x[0];
    case EOpGreaterThan: return lanewise(b, *lanewise_op(EOpLessThan, type), {x[1], x[0]});
    case EOpGreaterThanEqual: return lanewise(b, *lanewise_op(EOpLessThanEqual, type), {x[1], x[0]});
    case EOpVectorEqual: return lanes_equal(b, first, x[1][0]);
    case EOpEqual: return columns_equal(b, x[0], x[1]);
    case EOpNotEqual: return any_unequal(b, type, x[0], x[1]);
    case EOpRadians: return scaled(std::numbers::pi / 180);
    case EOpDegrees: return scaled(180 / std::numbers::pi);
    case EOpAtan: return lanewise(b, x.size() == 1 ? Op::fatan : Op::fatan2, x);
    case EOpMix:
      return b.type_of(x[2][0]).is_bool() ? lanewise(b, Op::select, {x[2], x[1], x[0]})
                                          : lanewise(b, Op::fmix, x);
    case EOpRefract:
      return b.op(Op::frefract, {first, x[1][0], b.convert(Op::f2f, b.type_of(first).scalar(), x[2][0])});
    case EOpMin3:
    case EOpMax3:
    case EOpMid3: return of_three(b, op, type, x);
    case EOpNoise: return b.zero(column_type(result_type));  // As GLSL 4.40 defines it.
    default: return apply_to_matrix(b, op, x);
  }
}

}  // namespace mezzo::frontend
