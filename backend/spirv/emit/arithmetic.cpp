// Operations on scalars and vectors. Most are one SPIR-V instruction, which a recipe names.

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "backend/spirv/emit/emitter.h"

namespace mezzo::spirv {

using ir::Op;
using ir::Ref;

struct Emitter::Recipe {
  /// What SPIR-V demands of the signs of integers.
  enum Signs : uint8_t { any, like_result, all_unsigned, unsigned_result };

  constexpr Recipe(spv::Op core = spv::OpNop, Signs rule = any) : opcode(core), signs(rule) {}
  constexpr Recipe(GLSLstd450 instruction, Signs rule = any)
      : opcode(spv::OpExtInst), extended(instruction), signs(rule) {}

  spv::Op opcode;
  GLSLstd450 extended = GLSLstd450Bad;
  Signs signs;
  uint8_t scalar_operands = 0;  ///< The last ones, which the IR repeats for each lane.
};

Emitter::Recipe Emitter::recipe_of(Op op) {
  using enum Recipe::Signs;
  const auto bit_field = [](spv::Op opcode) {
    Recipe recipe(opcode, like_result);
    recipe.scalar_operands = 2;
    return recipe;
  };
  switch (op) {
    case Op::extract_dynamic: return {spv::OpVectorExtractDynamic, like_result};
    case Op::insert_dynamic: return {spv::OpVectorInsertDynamic, like_result};
    case Op::select: return {spv::OpSelect, like_result};

    case Op::fneg: return spv::OpFNegate;
    case Op::fabs: return GLSLstd450FAbs;
    case Op::fsign: return GLSLstd450FSign;
    case Op::fsat:
    case Op::fclamp: return GLSLstd450FClamp;
    case Op::ffloor: return GLSLstd450Floor;
    case Op::fceil: return GLSLstd450Ceil;
    case Op::ftrunc: return GLSLstd450Trunc;
    case Op::fround: return GLSLstd450RoundEven;
    case Op::ffract: return GLSLstd450Fract;
    case Op::fadd: return spv::OpFAdd;
    case Op::fsub: return spv::OpFSub;
    case Op::fmul: return spv::OpFMul;
    case Op::frcp:
    case Op::fdiv: return spv::OpFDiv;
    case Op::fmod: return spv::OpFMod;
    case Op::fmin: return GLSLstd450FMin;
    case Op::fmax: return GLSLstd450FMax;
    case Op::ffma: return GLSLstd450Fma;
    case Op::fmix: return GLSLstd450FMix;
    case Op::fstep: return GLSLstd450Step;
    case Op::fsmoothstep: return GLSLstd450SmoothStep;
    case Op::fsqrt: return GLSLstd450Sqrt;
    case Op::frsqrt: return GLSLstd450InverseSqrt;
    case Op::fexp: return GLSLstd450Exp;
    case Op::fexp2: return GLSLstd450Exp2;
    case Op::flog: return GLSLstd450Log;
    case Op::flog2: return GLSLstd450Log2;
    case Op::fpow: return GLSLstd450Pow;
    case Op::fsin: return GLSLstd450Sin;
    case Op::fcos: return GLSLstd450Cos;
    case Op::ftan: return GLSLstd450Tan;
    case Op::fasin: return GLSLstd450Asin;
    case Op::facos: return GLSLstd450Acos;
    case Op::fatan: return GLSLstd450Atan;
    case Op::fatan2: return GLSLstd450Atan2;
    case Op::fsinh: return GLSLstd450Sinh;
    case Op::fcosh: return GLSLstd450Cosh;
    case Op::ftanh: return GLSLstd450Tanh;
    case Op::fasinh: return GLSLstd450Asinh;
    case Op::facosh: return GLSLstd450Acosh;
    case Op::fatanh: return GLSLstd450Atanh;
    case Op::fldexp: return GLSLstd450Ldexp;
    case Op::feq: return spv::OpFOrdEqual;
    case Op::fne: return spv::OpFUnordNotEqual;
    case Op::flt: return spv::OpFOrdLessThan;
    case Op::fle: return spv::OpFOrdLessThanEqual;
    case Op::fisnan: return spv::OpIsNan;
    case Op::fisinf: return spv::OpIsInf;

    case Op::fdot: return spv::OpDot;
    case Op::flength: return GLSLstd450Length;
    case Op::fdistance: return GLSLstd450Distance;
    case Op::fnormalize: return GLSLstd450Normalize;
    case Op::fcross: return GLSLstd450Cross;
    case Op::freflect: return GLSLstd450Reflect;
    case Op::frefract: return GLSLstd450Refract;
    case Op::ffaceforward: return GLSLstd450FaceForward;

    case Op::ineg: return spv::OpSNegate;
    case Op::iabs: return GLSLstd450SAbs;
    case Op::isign: return GLSLstd450SSign;
    case Op::inot: return spv::OpNot;
    case Op::iadd: return spv::OpIAdd;
    case Op::isub: return spv::OpISub;
    case Op::imul: return spv::OpIMul;
    case Op::idiv: return spv::OpSDiv;
    case Op::udiv: return {spv::OpUDiv, all_unsigned};
    case Op::imod: return spv::OpSMod;
    case Op::umod: return {spv::OpUMod, all_unsigned};
    case Op::imin: return GLSLstd450SMin;
    case Op::imax: return GLSLstd450SMax;
    case Op::umin: return GLSLstd450UMin;
    case Op::umax: return GLSLstd450UMax;
    case Op::iclamp: return GLSLstd450SClamp;
    case Op::uclamp: return GLSLstd450UClamp;
    case Op::iand: return spv::OpBitwiseAnd;
    case Op::ior: return spv::OpBitwiseOr;
    case Op::ixor: return spv::OpBitwiseXor;
    case Op::ishl: return spv::OpShiftLeftLogical;
    case Op::ishr: return spv::OpShiftRightArithmetic;
    case Op::ushr: return spv::OpShiftRightLogical;
    case Op::ibitfield_extract: return bit_field(spv::OpBitFieldSExtract);
    case Op::ubitfield_extract: return bit_field(spv::OpBitFieldUExtract);
    case Op::bitfield_insert: return bit_field(spv::OpBitFieldInsert);
    case Op::bit_reverse: return {spv::OpBitReverse, like_result};
    case Op::bit_count: return spv::OpBitCount;
    case Op::find_lsb: return GLSLstd450FindILsb;
    case Op::ifind_msb: return GLSLstd450FindSMsb;
    case Op::ufind_msb: return GLSLstd450FindUMsb;
    case Op::ieq: return spv::OpIEqual;
    case Op::ine: return spv::OpINotEqual;
    case Op::ilt: return spv::OpSLessThan;
    case Op::ile: return spv::OpSLessThanEqual;
    case Op::ult: return spv::OpULessThan;
    case Op::ule: return spv::OpULessThanEqual;

    case Op::bnot: return spv::OpLogicalNot;
    case Op::band: return spv::OpLogicalAnd;
    case Op::bor: return spv::OpLogicalOr;
    case Op::bxor: return spv::OpLogicalNotEqual;
    case Op::any: return spv::OpAny;
    case Op::all: return spv::OpAll;

    case Op::f2f:
    case Op::narrow:
    case Op::widen: return spv::OpFConvert;
    case Op::i2f: return spv::OpConvertSToF;
    case Op::u2f: return spv::OpConvertUToF;
    case Op::f2i: return spv::OpConvertFToS;
    case Op::f2u: return {spv::OpConvertFToU, unsigned_result};
    case Op::sext:
    case Op::itrunc:
    case Op::inarrow:
    case Op::iwiden: return spv::OpSConvert;
    case Op::zext:
    case Op::uwiden: return {spv::OpUConvert, unsigned_result};
    case Op::bitcast:
    case Op::repack: return spv::OpBitcast;

    case Op::pack_half2x16: return GLSLstd450PackHalf2x16;
    case Op::pack_unorm2x16: return GLSLstd450PackUnorm2x16;
    case Op::pack_snorm2x16: return GLSLstd450PackSnorm2x16;
    case Op::pack_unorm4x8: return GLSLstd450PackUnorm4x8;
    case Op::pack_snorm4x8: return GLSLstd450PackSnorm4x8;
    case Op::unpack_half2x16: return GLSLstd450UnpackHalf2x16;
    case Op::unpack_unorm2x16: return GLSLstd450UnpackUnorm2x16;
    case Op::unpack_snorm2x16: return GLSLstd450UnpackSnorm2x16;
    case Op::unpack_unorm4x8: return GLSLstd450UnpackUnorm4x8;
    case Op::unpack_snorm4x8: return GLSLstd450UnpackSnorm4x8;

    case Op::texels_resident: return spv::OpImageSparseTexelsResident;
    case Op::ddx: return spv::OpDPdx;
    case Op::ddy: return spv::OpDPdy;
    case Op::fwidth: return spv::OpFwidth;
    default: return {};
  }
}

namespace {

GLSLstd450 preferring_numbers(GLSLstd450 instruction) {
  switch (instruction) {
    case GLSLstd450FMin: return GLSLstd450NMin;
    case GLSLstd450FMax: return GLSLstd450NMax;
    case GLSLstd450FClamp: return GLSLstd450NClamp;
    default: return instruction;
  }
}

/// A division of integers may fault on the junk in lanes that do not matter.
bool tolerates_junk(Op op) { return has(op, ir::property::lanewise) && !(op >= Op::idiv && op <= Op::umod); }

bool is_repeated_value(Ref operand) { return operand.is_value() && operand.is_splat(); }

}  // namespace

// An operation on some lanes of its operands can run on the vectors that hold them, and leave the picking to
// its users: `a.xyz * b.xyz` becomes `(a * b).xyz`. Drivers drop the unused lanes, so this only makes the
// module smaller.
Layout Emitter::choose_layout(ir::Id id, ir::Refs operands) {
  const ir::Inst& inst = function_[id];
  const Layout natural = Layout::natural(inst.type.lanes());
  if (declarations_.options.level != OptLevel::size || !tolerates_junk(inst.op)) return natural;

  // In half instructions: a user that does not need the value whole may well take it as it lies.
  const auto cost = [&](Layout layout) {
    unsigned total = layout == natural ? 0 : usage_[id].needs_whole ? 2 : 1;
    for (const Ref operand : operands)
      if (inst.op != Op::fmul || !is_repeated_value(operand) || values_.layout_of(operand) == layout)
        total += values_.is_ready(operand, layout) ? 0 : 2;
      else
        total += values_.is_ready(operand[0], Layout::natural(1)) ? 0 : 2;
    return total;
  };
  Layout best = natural;
  unsigned least = ~0u;
  for (const Ref operand : operands) {
    const Layout candidate = values_.layout_of(operand);
    if (candidate == best || candidate == natural) continue;
    if (least == ~0u) least = cost(natural);
    if (const unsigned candidate_cost = cost(candidate); candidate_cost < least) {
      best = candidate;
      least = candidate_cost;
    }
  }
  return best;
}

/// Before SPIR-V 1.4, a specialization constant cannot be made with OpUConvert.
void Emitter::extend_by_mask(ir::Id id) {
  const ir::ValueType type = function_[id].type;
  const Ref operand = function_.operands(id)[0];
  const Id extended =
      code_.emit(spv::OpSConvert, declarations_.value_type(type, false), {values_.get(operand)});
  const Id mask =
      declarations_.constant(ir::Value::splat(type, bit_mask(values_.type_of(operand).scalar())), false);
  define(id, spv::OpBitwiseAnd, WordBuffer{extended, mask}, false);
}

bool Emitter::compute(ir::Id id) {
  const ir::Inst& inst = function_[id];
  Recipe recipe = recipe_of(inst.op);
  if (recipe.opcode == spv::OpNop) return false;
  const ir::Refs operands = function_.operands(inst);
  if (inst.op == Op::bitcast && values_.type_of(operands[0]) == inst.type) {
    const bool sign = values_.is_signed(operands[0]);
    return values_.define(id, values_.get(operands[0], sign), sign), true;
  }
  if (inst.op == Op::zext && code_.is_for_constants() && !declarations_.has_version(4))
    return extend_by_mask(id), true;
  if (declarations_.options.nan_clamp) recipe.extended = preferring_numbers(recipe.extended);
  if (inst.op == Op::fdot && operands[0].lanes() == 1) recipe.opcode = spv::OpFMul;
  // The fine forms of the three derivatives follow them, and then the coarse ones.
  if (info(inst.op).immediate == ir::Immediate::derivative)
    recipe.opcode = spv::Op(recipe.opcode + 3 * inst.imm);
  if (inst.op == Op::fmul &&
      (scale_matrix(id, operands[0], operands[1]) || scale_matrix(id, operands[1], operands[0])))
    return true;

  const bool is_unsigned = recipe.signs >= Recipe::all_unsigned, chosen_sign = choose_sign(id, operands);
  const bool is_signed = chosen_sign && !is_unsigned;
  const bool is_lanewise = has(inst.op, ir::property::lanewise);
  const size_t vector_operands = operands.size() - recipe.scalar_operands;
  const Layout layout = choose_layout(id, operands.first(vector_operands));
  const ir::ValueType type = inst.type.with_lanes(layout.width);
  const auto real = [&](double number) {
    return declarations_.constant(ir::Value::splat(type, float_to_bits(number, type.scalar())), false);
  };

  // A repeated scalar need not be made a vector for OpVectorTimesScalar, nor from SPIR-V 1.4 for OpSelect.
  const auto is_factor = [&](Ref operand) {
    return is_repeated_value(operand) && !values_.is_ready(operand, layout);
  };
  size_t scalar = ir::unset;
  if (inst.op == Op::fmul && layout.width > 1)
    scalar = is_factor(operands[1]) ? 1 : is_factor(operands[0]) ? 0 : scalar;
  if (inst.op == Op::select && declarations_.has_version(4) && is_factor(operands[0])) scalar = 0;

  WordBuffer arguments;
  if (inst.op == Op::frcp) arguments.push_back(real(1));
  for (size_t index = 0; index < operands.size(); ++index) {
    const Ref operand = operands[index];
    const bool is_tied = (recipe.signs == Recipe::like_result || recipe.signs == Recipe::all_unsigned) &&
                         info(inst.op).signature.operand(index).is_tied();
    const bool follows_result = is_tied || (operand.is_constant() && inst.type.is_int());
    const bool sign =
        follows_result ? is_signed : values_.is_signed(operand.is_constant() ? operands[0] : operand);
    if (index == scalar || index >= vector_operands)
      arguments.push_back(values_.get(operand[0], sign));
    else
      arguments.push_back(
          values_.get(operand, sign, is_lanewise ? layout : Layout::natural(operand.lanes())));
  }
  if (inst.op == Op::fsat) arguments.append(WordList{real(0), real(1)});
  if (inst.op == Op::fmul && scalar != ir::unset) recipe.opcode = spv::OpVectorTimesScalar;
  if (inst.op == Op::fmul && scalar == 0) std::swap(arguments[0], arguments[1]);
  if (recipe.extended) arguments = code_.glsl_call(recipe.extended, arguments);

  const Id result = code_.emit(recipe.opcode, declarations_.value_type(type, is_signed), arguments);
  const bool may_contract =
      (recipe.opcode >= spv::OpFNegate && recipe.opcode <= spv::OpDot) || recipe.extended;
  values_[id] = {is_signed == chosen_sign ? describe(id, result, may_contract) : result, layout, is_signed};
  return true;
}

void Emitter::take_member(ir::Id id, Id structure, uint32_t member, bool is_signed) {
  values_.define(id, structure, is_signed);
  values_[id].depth = 1;
  values_[id].path[0] = uint16_t(member);
}

void Emitter::compute_special(ir::Id id) {
  const ir::Inst& inst = function_[id];
  const ir::Refs operands = function_.operands(inst);
  switch (inst.op) {
    case Op::frexp_mantissa:
    case Op::frexp_exponent: {
      const ir::ValueType type = values_.type_of(operands[0]);
      const Id pair = pair_type(declarations_.value_type(type),
                                declarations_.value_type(type.with_scalar(ir::Scalar::i32), true));
      const Id parts = code_.reuse(
          spv::OpExtInst, pair, code_.glsl_call(GLSLstd450FrexpStruct, WordList{values_.get(operands[0])}));
      return take_member(id, parts, inst.op == Op::frexp_exponent, true);
    }
    case Op::imul_high:
    case Op::umul_high: {
      const bool is_signed = inst.op == Op::imul_high;
      const Id half = declarations_.value_type(inst.type, is_signed);
      const Id product =
          code_.emit(is_signed ? spv::OpSMulExtended : spv::OpUMulExtended, pair_type(half, half),
                     {values_.get(operands[0], is_signed), values_.get(operands[1], is_signed)});
      return take_member(id, product, 1, is_signed);
    }
    default: unsupported("the operation " + std::string(name_of(inst.op)));
  }
}

}  // namespace mezzo::spirv
