// Forms in the widths chosen for them, and conversions to and from floats.
#include <algorithm>

#include "backend/rdna2/select/selector.h"

namespace mezzo::rdna2 {

using ir::Inst;
using ir::Op;
using machine::Value;

namespace {

constexpr Value one = Value::constant(0x3f800000);
constexpr Value half_one = Value::constant16(0x3c00);
/// Adding it changes nothing, not even the sign of a zero.
constexpr Value minus_zero = Value::constant(0).negated();

Fields output_fields(const Form& form) {
  Fields fields;
  fields.scale = form.scale;
  fields.clamp = form.clamp;
  return fields;
}

/// For an instruction that has a scalar counterpart, which takes the same operands.
std::optional<Opcode> scalar_counterpart(Opcode opcode) {
  switch (opcode) {
    case Opcode::v_bfm_b32: return Opcode::s_bfm_b32;
    case Opcode::v_ffbh_u32: return Opcode::s_flbit_i32_b32;
    case Opcode::v_ffbh_i32: return Opcode::s_flbit_i32;
    default: return {};
  }
}

}  // namespace

void Selector::select_form(Id id) {
  const Form& form = forms_[id];
  if (form.op == FormOp::bundle || widths_.position(id) != id) return;
  if (!widths_.is_shared(id)) return define(function_.ref(id), arithmetic(id));
  const Id low = std::min(id, widths_.partner(id)), high = std::max(id, widths_.partner(id));
  if (widths_.forms[id] == Width::dot) return define(function_.ref(high), dot_product(low, high));
  const Value both = packed_arithmetic(low, high);
  define(function_.ref(low), both.half(0));
  define(function_.ref(high), both.half(1));
}

/// A constant takes its modifiers at once, so that it may become a literal of a short encoding.
Value Selector::modified(Source source, bool as_half) {
  Value value = as_half ? half(source.ref) : full(source.ref);
  if (value.kind == Kind::undefined) return value;
  if (value.kind == Kind::constant && value.halves <= 2 && (value.id != 0 || !source.negate)) {
    const uint32_t sign = 1u << (16 * value.halves - 1);
    value.id = (source.absolute ? value.id & ~sign : value.id) ^ (source.negate ? sign : 0);
    return value;
  }
  if (source.absolute) value = value.abs();
  return source.negate ? value.negated() : value;
}

Value Selector::packed(Source low, Source high) {
  if (low.ref.is_constant() && high.ref.is_constant() && !low.negate && !high.negate)
    return ordered_pair(low.ref, high.ref);
  Value both = pair(low.ref, high.ref);
  both.negate = low.negate;
  both.negate_one = low.negate != high.negate;
  return both;
}

Value Selector::arithmetic(Id id) {
  const Form& form = forms_[id];
  const std::span<const Source> sources = forms_.sources(id);
  bool in_half = widths_.forms[id] == Width::half;
  if (!in_half && form.mixes()) {
    const auto reads_half = [&](const Source& source) { return is_half(source.ref); };
    const auto suits_half = [&](const Source& source) {
      return source.ref.is_constant() || is_half(source.ref);
    };
    in_half = form.relaxed && widths_.gives_half[id] && std::ranges::all_of(sources, suits_half);
    if (!in_half && (widths_.gives_half[id] || std::ranges::any_of(sources, reads_half))) return mixed(id);
  }
  if (form.op == FormOp::move && !form.clamp && !in_half) return change_sign(sources[0], form.width);

  ValueList values;
  for (const Source& source : sources) values.push_back(modified(source, in_half));
  const FormOpcodes opcodes = opcodes_of(form.op);
  Opcode opcode = in_half ? opcodes.half : form.width == 32 ? opcodes.single : opcodes.twice;
  switch (form.op) {
    case FormOp::select: return choose(function_.operands(id)[0], values[0], values[1]);
    case FormOp::compare:
      opcode = vector_compare(form.condition, in_half            ? OperandType::f16
                                              : form.width == 32 ? OperandType::f32
                                                                 : OperandType::f64);
      break;
    case FormOp::move:
      values.push_back(in_half            ? half_one
                       : form.width == 32 ? one
                                          : b.constant64(std::bit_cast<uint64_t>(1.0)));
      break;
    case FormOp::add:
      if (values[0].negate && !values[1].negate) std::swap(values[0], values[1]);
      if (!values[1].negate || form.width == 64) break;
      values[1].negate = false;
      opcode = in_half ? Opcode::v_sub_f16 : Opcode::v_sub_f32;
      break;
    case FormOp::med3:
      if (form.width == 64)
        return b.emit(Opcode::v_min_f64, {b.emit(Opcode::v_max_f64, {values[0], values[1]}), values[2]});
      break;
    default: break;
  }
  return emit_form(opcode, values, form);
}

/// The output scale works only where denormals are flushed, which at 16 bits they are not.
Value Selector::emit_form(Opcode opcode, std::span<Value> sources, const Form& form) {
  // A constant and its negation can share the one literal.
  if (form.op == FormOp::fma && form.width != 64 && !sources[1].has_modifiers() && sources[1].is_constant() &&
      sources[2].is_constant() && !sources[2].has_modifiers() && !is_packed(info(opcode).sources[0]) &&
      (sources[1].id ^ sources[2].id) == 1u << (16 * sources[2].halves - 1))
    sources[1] = sources[2].negated();
  const OperandType type = info(opcode).results[0];
  if (form.scale == OutputScale::none || type == OperandType::f32)
    return b.emit(opcode, sources, output_fields(form));
  const double scale = form.scale == OutputScale::half ? 0.5 : form.scale == OutputScale::times2 ? 2 : 4;
  const Value factor = Value::constant16(uint16_t(ir::float_to_bits(scale, ir::Scalar::f16)));
  return b.emit(is_packed(type) ? Opcode::v_pk_mul_f16 : Opcode::v_mul_f16, {b.emit(opcode, sources), factor},
                output_fields({.clamp = form.clamp}));
}

Value Selector::mixed(Id id) {
  const Form& form = forms_[id];
  ValueList values;
  for (const Source& source : forms_.sources(id)) values.push_back(modified(source, is_half(source.ref)));
  if (form.op == FormOp::add) values = {values[0], one, values[1]};
  if (form.op == FormOp::move) values.push_back(one);
  if (values.size() == 2) values.push_back(minus_zero);
  return emit_form(widths_.gives_half[id] ? Opcode::v_fma_mixlo_f16 : Opcode::v_fma_mix_f32, values, form);
}

/// Bit operations, which keep denormals and can run on the scalar unit.
Value Selector::change_sign(Source source, unsigned width) {
  constexpr uint32_t sign = 1u << 31;
  const Value value = full(source.ref), top = value.dword(width / 64);
  if (!source.negate && !source.absolute) return value;
  const Op op = !source.absolute ? Op::ixor : source.negate ? Op::ior : Op::iand;
  const Value changed = word_operation(op, top, Value::constant(op == Op::iand ? ~sign : sign));
  return width == 64 ? join(value.dword(0), changed) : changed;
}

Value Selector::packed_arithmetic(Id low, Id high) {
  const Form& form = forms_[low];
  const std::span<const Source> lows = forms_.sources(low), highs = forms_.sources(high);
  ValueList values;
  for (size_t i = 0; i < lows.size(); ++i)
    values.push_back(form.op == FormOp::select ? ordered_pair(lows[i].ref, highs[i].ref)
                                               : packed(lows[i], highs[i]));
  if (form.op == FormOp::select) return choose(function_.operands(low)[0], values[0], values[1]);
  if (form.op == FormOp::move) values.push_back(half_one);
  return emit_form(opcodes_of(form.op).packed, values, form);
}

Value Selector::dot_product(Id first, Id last) {
  const std::span<const Source> firsts = forms_.sources(first), lasts = forms_.sources(last);
  return b.emit(Opcode::v_dot2_f32_f16,
                {packed(firsts[0], lasts[0]), packed(firsts[1], lasts[1]),
                 forms_[first].op == FormOp::fma ? modified(firsts[2], false) : Value::constant(0)},
                output_fields(forms_[last]));
}

Value Selector::hardware_instruction(const Inst& inst, Refs operands) {
  const auto opcode = Opcode(inst.aux);
  ValueList values;
  for (Ref operand : operands)
    values.push_back(modified(forms_.strip(operand), type_of(operand).width() == 16));
  if (inst.op == Op::target_write) return b.emit(opcode, values, Fields(), machine::flag::ordered);

  const bool is_scalar = std::ranges::none_of(values, &Value::is_vgpr);
  if (is_scalar && scalar_counterpart(opcode)) return b.emit(*scalar_counterpart(opcode), values);
  if ((opcode == Opcode::v_bfe_u32 || opcode == Opcode::v_bfe_i32) && values[1].is_constant() &&
      values[2].is_constant())
    return extract_bits(opcode == Opcode::v_bfe_i32, values[0], values[1].id % 32, values[2].id % 32);
  return b.emit(opcode, values);
}

Value Selector::float_conversion(const Inst& inst, Ref operand) {
  using enum Opcode;
  const unsigned from = type_of(operand).width();
  const auto by_source = [&](Opcode half, Opcode single, Opcode twice) {
    return from == 16 ? half : from == 32 ? single : twice;
  };
  Opcode opcode =
      inst.type.width() == 16 ? v_cvt_f16_f32 : by_source(v_cvt_f32_f16, v_cvt_f64_f32, v_cvt_f32_f64);
  switch (inst.op) {
    case Op::f2i: opcode = by_source(v_cvt_i16_f16, v_cvt_i32_f32, v_cvt_i32_f64); break;
    case Op::f2u: opcode = by_source(v_cvt_u16_f16, v_cvt_u32_f32, v_cvt_u32_f64); break;
    case Op::frexp_mantissa: opcode = by_source(v_frexp_mant_f16, v_frexp_mant_f32, v_frexp_mant_f64); break;
    case Op::frexp_exponent:
      opcode = by_source(v_frexp_exp_i16_f16, v_frexp_exp_i32_f32, v_frexp_exp_i32_f64);
      break;
    default: break;
  }
  const Value converted = b.emit(opcode, {modified(forms_.strip(operand), from == 16)});
  // The rules join the two steps from 16 to 64 bits into one, for which there is no instruction.
  return from == 16 && inst.type.width() == 64 ? b.emit(v_cvt_f64_f32, {converted}) : converted;
}

Value Selector::integer_to_float(const Inst& inst, Ref operand) {
  using enum Opcode;
  const bool is_signed = inst.op == Op::i2f;
  if (inst.type.width() == 16) return b.emit(is_signed ? v_cvt_f16_i16 : v_cvt_f16_u16, {value(operand)});
  if (inst.type.width() == 64) return b.emit(is_signed ? v_cvt_f64_i32 : v_cvt_f64_u32, {value(operand)});

  // One byte of a word needs no extraction.
  constexpr Opcode from_byte[] = {v_cvt_f32_ubyte0, v_cvt_f32_ubyte1, v_cvt_f32_ubyte2, v_cvt_f32_ubyte3};
  const Refs masked = foldable(operand, Op::iand);
  const bool is_masked = !masked.empty() && constant_bits(masked[1]) == 0xff;
  const Refs shifted = foldable(is_masked ? masked[0] : operand, Op::ushr);
  const uint64_t shift = shifted.empty() ? 0 : constant_bits(shifted[1]).value_or(0);
  if (shift == 24 || (is_masked && (shift == 8 || shift == 16)))
    return b.emit(from_byte[shift / 8], {value(shifted[0])});
  if (is_masked) return b.emit(from_byte[0], {value(masked[0])});
  return b.emit(is_signed ? v_cvt_f32_i32 : v_cvt_f32_u32, {value(operand)});
}

}  // namespace mezzo::rdna2
