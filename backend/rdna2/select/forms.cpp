// One backward sweep. An instruction is needed if it has an effect or if a needed one reads it, so whatever
// is folded into all its readers is never selected.
#include "backend/rdna2/select/forms.h"

#include <algorithm>
#include <cmath>

namespace mezzo::rdna2 {

using namespace ir;

namespace {

/// How many sign changes, clamps and scales are folded into one instruction at most.
constexpr unsigned max_fold_depth = 3;

FormOp direct_form(Op op) {
  switch (op) {
    case Op::fneg:
    case Op::fabs:
    case Op::fsat: return FormOp::move;
    case Op::fadd:
    case Op::fsub: return FormOp::add;
    case Op::fmul: return FormOp::mul;
    case Op::ffma: return FormOp::fma;
    case Op::fmin: return FormOp::min;
    case Op::fmax: return FormOp::max;
    case Op::fclamp: return FormOp::med3;
    case Op::ffloor: return FormOp::floor;
    case Op::fceil: return FormOp::ceil;
    case Op::ftrunc: return FormOp::trunc;
    case Op::fround: return FormOp::round;
    case Op::ffract: return FormOp::fract;
    case Op::frcp: return FormOp::rcp;
    case Op::fsqrt: return FormOp::sqrt;
    case Op::frsqrt: return FormOp::rsqrt;
    case Op::fexp2: return FormOp::exp2;
    case Op::flog2: return FormOp::log2;
    case Op::fsin_turns: return FormOp::sin;
    case Op::fcos_turns: return FormOp::cos;
    case Op::feq:
    case Op::fne:
    case Op::flt:
    case Op::fle: return FormOp::compare;
    default: return FormOp::none;
  }
}

FormOp short_integer_form(Op op) {
  switch (op) {
    case Op::iadd: return FormOp::iadd;
    case Op::isub: return FormOp::isub;
    case Op::imul: return FormOp::imul;
    case Op::imin: return FormOp::imin;
    case Op::imax: return FormOp::imax;
    case Op::umin: return FormOp::umin;
    case Op::umax: return FormOp::umax;
    case Op::ishl: return FormOp::ishl;
    case Op::ishr: return FormOp::ishr;
    case Op::ushr: return FormOp::ushr;
    default: return FormOp::none;
  }
}

Condition float_condition(Op op) {
  return op == Op::feq   ? Condition::equal
         : op == Op::fne ? Condition::not_equal
         : op == Op::flt ? Condition::less
                         : Condition::less_or_equal;
}

/// Whether values of the type are the business of widths.h.
bool has_width_choice(ValueType type) { return type.width() == 16 || type.scalar() == Scalar::f32; }

bool is_sum(const Inst& inst) {
  return (inst.op == Op::fadd || inst.op == Op::fsub) && !inst.is(flag::precise);
}

}  // namespace

FormOpcodes opcodes_of(FormOp op) {
  using enum Opcode;
  static constexpr FormOpcodes rows[] = {
#define FORM(name, ...) {__VA_ARGS__},
#include "backend/rdna2/select/forms.def"
#undef FORM
  };
  return op > FormOp::none && op < FormOp::select ? rows[unsigned(op) - 1]
                                                  : FormOpcodes{s_nop, s_nop, s_nop, s_nop};
}

/// A form with its sources in place.
struct Forms::Draft : Form {
  Source sources[4];
};

Forms::Forms(const Shader& shader)
    : shader_(shader),
      function_(shader.entry()),
      forms_(function_.size()),
      blocks_(function_.size()),
      needed_(function_.size()),
      plain_uses_(4 * function_.size()) {
  sources_.reserve(2 * function_.size());
  count_uses();
  const JumpIndex jumps(function_);
  uint32_t block = 0;
  for (Id id = function_.size(); id-- > 0;) {
    const Op op = function_[id].op;
    const bool is_control = has(op, ir::property::control);
    blocks_[id] = block += is_control && op != Op::phi;
    needed_[id] |= is_control || has(op, ir::property::writes);
    if (!needed_[id]) continue;
    record(id, jumps);
    for_each_read(id, [&](Ref lane) { needed_[lane.id()] |= 1 << lane.source_lane(0); });
    note_plain_uses(id);
  }
}

void Forms::count_uses() {
  uses_ = ir::count_uses(function_);
  uses_in_sums_.resize(function_.size());
  for (const Inst& inst : function_.insts)
    if (is_sum(inst))
      for (Ref term : function_.operands(inst))
        if (term.is_value()) ++uses_in_sums_[term.id()];
}

void Forms::note_plain_uses(Id id) {
  const Inst& inst = function_[id];
  // What a jump carries is a source of its phi.
  if (has(inst.op, ir::property::control)) return;
  for_each_plain_read(id, [&](Ref operand, Ref lane) {
    if (lane.is_value())
      plain_uses_[slot_of(lane)] |= function_[operand.id()].type.width() == 16 ? as_half : as_written;
  });
}

bool Forms::is_widening(const Inst& inst) const {
  return inst.op == Op::widen || (inst.op == Op::f2f && inst.type.scalar() == Scalar::f32 &&
                                  shader_.type_of(function_, function_.operands(inst)[0]).width() == 16);
}

Ref Forms::lane_of(Ref operand, unsigned lane) const {
  Ref value = operand ? operand[lane] : operand;
  while (value.is_value() && (function_[value.id()].op == Op::vec || is_widening(function_[value.id()])))
    value = function_.operands(value.id())[value.source_lane(0)];
  return value;
}

Source Forms::strip(Ref operand) const {
  Source source{lane_of(operand)};
  while (function_.is(source.ref, Op::fneg) || function_.is(source.ref, Op::fabs)) {
    if (function_.is(source.ref, Op::fabs))
      source.absolute = true;
    else if (!source.absolute)
      source.negate = !source.negate;
    source.ref = lane_of(function_.operands(source.ref.id())[0]);
  }
  return source;
}

bool Forms::takes_modifiers(const Inst& inst) {
  constexpr OpSet conversions = {Op::f2f, Op::narrow,         Op::f2i,
                                 Op::f2u, Op::frexp_mantissa, Op::frexp_exponent};
  return conversions.contains(inst.op) || target_op(inst) == TargetOp::instruction;
}

bool Forms::fits_in_half(Ref source) const {
  if (!source.is_constant()) return true;
  const double magnitude = std::fabs(shader_.constants[source].as_float());
  return magnitude == 0 || (magnitude >= 0x1p-14 && magnitude <= 65504);
}

void Forms::record(Id id, const JumpIndex& jumps) {
  const Inst& inst = function_[id];
  const Draft draft = describe(id, 0);
  Form& form = forms_[id] = draft;
  form.first = uint32_t(sources_.size());
  sources_.insert(sources_.end(), draft.sources, draft.sources + draft.count);
  if (form.op == FormOp::phi)
    jumps.for_each_source(inst, [&](Ref value) { sources_.push_back({lane_of(value)}); });
  form.count = uint32_t(sources_.size() - form.first);
  form.relaxed =
      form.relaxed && form.width == 32 &&
      std::ranges::all_of(sources(id), [&](const Source& source) { return fits_in_half(source.ref); });
  has_narrow_forms_ |= form.relaxed || form.width == 16;
}

Forms::Draft Forms::describe(Id id, unsigned depth) const {
  const Inst& inst = function_[id];
  const Refs operands = function_.operands(inst);
  Draft draft{
      {.op = direct_form(inst.op), .width = uint8_t(inst.type.width()), .relaxed = inst.is(flag::mediump)}};
  if (draft.op != FormOp::none) {
    for (Ref operand : operands) draft.sources[draft.count++] = strip(operand);
    switch (draft.op) {
      case FormOp::move: return describe_move(inst, draft, depth);
      case FormOp::add: return describe_sum(inst, draft);
      case FormOp::mul: return describe_product(inst, draft, depth);
      case FormOp::min:
      case FormOp::max: return describe_extreme(inst, draft);
      case FormOp::compare:
        draft.width = uint8_t(shader_.type_of(function_, operands[0]).width());
        draft.condition = float_condition(inst.op);
        [[fallthrough]];
      default: return draft;
    }
  }
  if (inst.op == Op::select && has_width_choice(inst.type)) {
    // The instruction's sign modifiers work on bit 31.
    draft.op = FormOp::select;
    for (Ref value : operands.subspan(1)) {
      const Source source = draft.sources[draft.count++] =
          draft.width == 32 ? strip(value) : Source{lane_of(value)};
      draft.relaxed &= !source.negate && !source.absolute;
    }
  } else if (inst.op == Op::phi && has_width_choice(inst.type)) {
    draft.op = FormOp::phi;
  } else if (target_op(inst) == TargetOp::bundle) {
    draft.op = FormOp::bundle;
    for (Ref value : operands) draft.sources[draft.count++] = {lane_of(value)};
  } else if (target_op(inst) == TargetOp::image && inst.type.is_float() &&
             details<ImageOp>(inst).has_half_form) {
    draft.op = FormOp::texel;
  } else if (inst.type.scalar() == Scalar::i16) {
    draft = describe_short_integer(inst, draft);
  }
  return draft.op == FormOp::none ? Draft{} : draft;
}

/// The arithmetic that only `outer` reads, through `operand`, in the same type; else a draft of no form.
Forms::Draft Forms::inner(Ref operand, const Inst& outer, unsigned depth) const {
  if (depth == max_fold_depth || !has_one_use(operand)) return {};
  const Inst& inst = function_[operand.id()];
  if (inst.type != outer.type || direct_form(inst.op) == FormOp::none) return {};
  return describe(operand.id(), depth + 1);
}

/// A product is fused only if all its readers can do so, since otherwise it is computed anyway.
Forms::Draft Forms::describe_sum(const Inst& inst, Draft sum) const {
  sum.sources[1].negate ^= inst.op == Op::fsub;
  if (inst.is(flag::precise)) return sum;
  const auto is_fusable = [&](unsigned side, bool must_be_alone) {
    const Source term = sum.sources[side];
    if (term.absolute || !function_.is(term.ref, Op::fmul)) return false;
    const Id product = term.ref.id();
    if (function_[product].is(flag::precise) || function_[product].type != inst.type) return false;
    return uses_[product] == 1 || (!must_be_alone && uses_[product] == uses_in_sums_[product]);
  };
  for (const bool must_be_alone : {true, false}) {
    for (const unsigned side : {1, 0}) {
      if (!is_fusable(side, must_be_alone)) continue;
      const Source term = sum.sources[side];
      const Refs factors = function_.operands(term.ref.id());
      sum.sources[2] = sum.sources[1 - side];
      sum.sources[0] = strip(factors[0]);
      sum.sources[1] = strip(factors[1]);
      sum.sources[factors[1].is_constant()].negate ^= term.negate;
      sum.op = FormOp::fma;
      sum.count = 3;
      sum.relaxed &= function_[term.ref.id()].is(flag::mediump);
      return sum;
    }
  }
  return sum;
}

/// The output scale loses the sign of zero, and works only where denormals are flushed.
Forms::Draft Forms::describe_product(const Inst& inst, Draft product, unsigned depth) const {
  const Refs factors = function_.operands(inst);
  if (inst.is(flag::precise) || product.width != 32 || !factors[1].is_constant()) return product;
  const double factor = shader_.constants[factors[1]].as_float();
  if (factor != 2 && factor != 4 && factor != 0.5) return product;
  Draft scaled = inner(factors[0], inst, depth);
  if (scaled.op == FormOp::none || scaled.op == FormOp::move || scaled.clamp ||
      scaled.scale != OutputScale::none)
    return product;
  scaled.relaxed &= product.relaxed;
  scaled.scale = factor == 2 ? OutputScale::times2 : factor == 4 ? OutputScale::times4 : OutputScale::half;
  return scaled;
}

Forms::Draft Forms::describe_extreme(const Inst& inst, Draft extreme) const {
  const Refs operands = function_.operands(inst);
  for (unsigned side = 0; side < 2 && extreme.width != 64; ++side) {
    if (!has_one_use(operands[side]) || !function_.is(operands[side], inst.op)) continue;
    const Id nested = operands[side].id();
    extreme.sources[2] = extreme.sources[1 - side];
    for (unsigned i = 0; i < 2; ++i) extreme.sources[i] = strip(function_.operands(nested)[i]);
    extreme.op = inst.op == Op::fmin ? FormOp::min3 : FormOp::max3;
    extreme.count = 3;
    extreme.relaxed &= function_[nested].is(flag::mediump);
    break;
  }
  return extreme;
}

Forms::Draft Forms::describe_move(const Inst& inst, Draft move, unsigned depth) const {
  Draft folded = inner(function_.operands(inst)[0], inst, depth);
  if (inst.op == Op::fsat) {
    Draft& clamped = folded.op == FormOp::none || folded.width == 64 ? move : folded;
    clamped.clamp = true;
    return clamped;
  }
  Source& source = move.sources[0];
  if (inst.op == Op::fabs) return source = {source.ref, false, true}, move;
  // The negation of a sum that cancels would lose its sign.
  const bool folds = folded.op == FormOp::mul || (can_mix(folded.op) && !inst.is(flag::precise));
  if (!folds || folded.clamp) return source.negate ^= true, move;
  folded.sources[0].negate ^= true;
  if (folded.op == FormOp::add || folded.op == FormOp::fma) folded.sources[folded.count - 1].negate ^= true;
  return folded;
}

Forms::Draft Forms::describe_short_integer(const Inst& inst, Draft draft) const {
  draft.op = short_integer_form(inst.op);
  if (draft.op == FormOp::none) return draft;
  const Refs operands = function_.operands(inst);
  const bool is_shift = draft.op >= FormOp::ishl;
  draft.sources[0] = {operands[is_shift]};
  draft.sources[1] = {operands[!is_shift]};
  draft.count = 2;
  for (unsigned side = 0; side < 2 && draft.op == FormOp::iadd; ++side) {
    if (!has_one_use(operands[side]) || !function_.is(operands[side], Op::imul)) continue;
    for (unsigned i = 0; i < 2; ++i) draft.sources[i] = {function_.operands(operands[side].id())[i]};
    draft.sources[2] = {operands[1 - side]};
    draft.op = FormOp::imad;
    draft.count = 3;
  }
  return draft;
}

}  // namespace mezzo::rdna2
