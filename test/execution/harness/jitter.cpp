// How far each operation may be off, and where GLSL leaves its result open.
#include "test/execution/harness/jitter.h"

#include <bit>
#include <cmath>

#include "ir/deref.h"
#include "ir/evaluate.h"

namespace mezzo::test {
namespace {

using ir::Op;

/// How far an operation may be off, in units in the last place: of its result, and of terms that can cancel.
struct Error {
  double relative = 0, absolute = 0;
  bool exact_on_round_numbers = false;
};

Error error_of(Op op) {
  switch (op) {
    case Op::fadd:
    case Op::fsub:
    case Op::fmul:
    case Op::narrow:
    case Op::f2f:
    case Op::i2f:
    case Op::u2f:
    case Op::unpack_unorm2x16:
    case Op::unpack_snorm2x16:
    case Op::unpack_unorm4x8:
    case Op::unpack_snorm4x8: return {2, 0, true};
    case Op::ffma:
    case Op::fmix:
    case Op::fdot:
    case Op::fcross:
    case Op::mat_times_vec:
    case Op::vec_times_mat:
    case Op::ffract:
    case Op::ddx:
    case Op::ddy:
    case Op::fwidth:
    case Op::subgroup_reduce:
    case Op::subgroup_inclusive:
    case Op::subgroup_exclusive: return {2, 2, true};
    case Op::fdiv:
    case Op::frcp:
    case Op::fsqrt:
    case Op::frsqrt:
    case Op::flength:
    case Op::fnormalize: return {3, 0};
    case Op::fexp:
    case Op::fexp2:
    case Op::fpow:
    case Op::fcosh: return {8, 0};
    case Op::fmod:
    case Op::fsmoothstep:
    case Op::flog:
    case Op::flog2:
    case Op::fsin:
    case Op::fcos:
    case Op::ftan:
    case Op::fdistance:
    case Op::freflect:
    case Op::frefract:
    case Op::determinant:
    case Op::inverse_column:
    case Op::fsinh:
    case Op::ftanh:
    case Op::fasinh:
    case Op::facosh:
    case Op::fatanh:
    case Op::sample:
    case Op::sample_lod:
    case Op::query_lod:
    case Op::interpolate_at_centroid:
    case Op::interpolate_at_sample: return {4, 4};
    case Op::interpolate_at_offset: return {4, 16384};  // Hardware follows the tangent, with no perspective.
    case Op::fasin:
    case Op::facos:
    case Op::fatan:
    case Op::fatan2: return {4, 256};
    default: return {};
  }
}

bool fits_half(double number) {
  return ir::bits_to_float(ir::float_to_bits(number, ir::Scalar::f16), ir::Scalar::f16) == number;
}

/// Whether the operation would have given something else in double precision.
bool was_rounded(const exec::Step& step, const ir::Value& value, unsigned lane) {
  std::vector<ir::Value> operands;
  for (const ir::Value& operand : step.operands)
    operands.push_back(operand.type.is_float()
                           ? ir::evaluate(Op::f2f, operand.type.with_width(64), {&operand, 1})
                           : operand);
  const Op op = step.inst().op == Op::narrow ? Op::f2f : step.inst().op;
  return !operands.empty() &&
         ir::evaluate(op, value.type.with_width(64), operands, step.inst().imm).as_float(lane) !=
             value.as_float(lane);
}

/// How large the terms that cancel inside an operation may be.
double size_of_terms(const exec::Step& step) {
  double largest[2] = {0, 0};
  for (size_t index = 0; index < step.operands.size(); ++index)
    for (unsigned lane = 0; step.operands[index].type.is_float() && lane < step.operands[index].type.lanes();
         ++lane)
      largest[index > 0] = std::max(largest[index > 0], std::fabs(step.operands[index].as_float(lane)));
  switch (step.inst().op) {
    case Op::ffma:
    case Op::fdot:
    case Op::fcross:
    case Op::mat_times_vec:
    case Op::vec_times_mat: return largest[0] * largest[1];
    case Op::fmix:
    case Op::fmod:
    case Op::ffract:
    case Op::fdistance:
    case Op::freflect: return std::max(largest[0], largest[1]);
    case Op::fsin:
    case Op::fcos:
    case Op::ftan: return std::max(largest[0], 1.0);
    default: return 1;
  }
}

/// The IR gives these operands a result, but GLSL and SPIR-V do not.
bool is_undefined_in_glsl(const exec::Step& step, unsigned lane) {
  const std::span<const ir::Value> in = step.operands;
  const auto real = [&](size_t index) { return in[index].as_float(lane); };
  const auto whole = [&](size_t index) { return in[index].as_signed(lane); };
  const unsigned width = step.inst().type.width();
  switch (step.inst().op) {
    case Op::extract_dynamic:
    case Op::insert_dynamic: return in.back().bits[0] >= in[0].type.lanes();
    case Op::idiv:
    case Op::udiv:
    case Op::umod: return whole(1) == 0;
    case Op::imod: return whole(0) < 0 || whole(1) <= 0;
    case Op::ishl:
    case Op::ishr:
    case Op::ushr: return in[1].bits[lane] >= width;
    case Op::ibitfield_extract:
    case Op::ubitfield_extract:
    case Op::bitfield_insert: return in[in.size() - 2].bits[lane] + in.back().bits[lane] > width;
    case Op::f2i: return std::fabs(real(0)) >= std::ldexp(1, int(width) - 1);
    case Op::f2u: return real(0) < 0 || real(0) >= std::ldexp(1, int(width));
    case Op::fclamp: return real(1) > real(2);
    case Op::iclamp: return whole(1) > whole(2);
    case Op::uclamp: return in[1].bits[lane] > in[2].bits[lane];
    case Op::fpow: return real(0) == 0 && real(1) <= 0;
    case Op::fatan2: return real(0) == 0 && real(1) == 0;
    case Op::fsmoothstep: return real(0) == real(1);
    default: return false;
  }
}

}  // namespace

void Jitter::computed(const exec::Step& step, ir::Value& value) {
  if (value.undefined && step.inst().op == Op::load) loaded_astray = true;
  read_unwritten |= step.unwritten_lanes != 0;
  for (unsigned lane = 0; lane < value.type.lanes(); ++lane) {
    const bool is_undefined =
        value.undefined || (step.unwritten_lanes >> lane & 1) || is_undefined_in_glsl(step, lane);
    if (!value.type.is_float() && is_undefined)
      value.set_int(lane, random_.below(8));
    else if (value.type.is_float() && (is_undefined || !std::isfinite(value.as_float(lane))))
      value.set_float(lane, stand_in_ ? *stand_in_ : random_.real(-2, 2));
    else if (value.type.is_float())
      shake(step, value, lane);
  }
}

/// Sums and products of round numbers, such as loop counters, are exact everywhere and are left alone.
void Jitter::shake(const exec::Step& step, ir::Value& value, unsigned lane) {
  const ir::Inst& inst = step.inst();
  const double number = value.as_float(lane);
  Error error = error_of(inst.op);
  unsigned width = value.type.width();
  if (inst.op == Op::load && width == 32 && inst.is(ir::flag::mediump) && !fits_half(number)) {
    width = 16;  // It may arrive in 16 bits, rounded towards zero, though the IR never narrows it.
    error = {2, 0};
  } else if (inst.op == Op::load && shader_.stage == Stage::fragment &&
             ir::mode_of(shader_, step.function, step.function.operands(inst)[0]) == ir::Mode::input) {
    error = {2, 2, true};
  }
  if (error.relative == 0) return;

  const unsigned fraction_bits = width == 16 ? 10 : width == 32 ? 23 : 52;
  const bool is_round = unsigned(std::countr_zero(value.bits[lane])) > fraction_bits * 2 / 3;
  if (is_round && error.exact_on_round_numbers && !was_rounded(step, value, lane)) return;
  const double unit = width == 16 ? 0x1p-11 : std::ldexp(roughness_, -int(fraction_bits) - 1);
  const double absolute = width == 16 ? std::min(error.absolute, 2.0) : error.absolute;
  double reach = unit * (error.relative * std::fabs(number) + absolute * size_of_terms(step));
  if (width < 64 && (number != 0 || error.exact_on_round_numbers))
    reach += width == 16 ? 0x1p-24 : 0x1p-125;  // Underflow.
  value.set_float(lane, number + reach * random_.real(-1.5, 1.5));
}

}  // namespace mezzo::test
