#include "cli/precision/check/rounding.h"

#include <cmath>

#include "cli/run/flush_denormals.h"
#include "ir/deref.h"
#include "ir/evaluate.h"
#include "ir/rewriter.h"
#include "passes/passes.h"

namespace mezzo::cli {
namespace {

using namespace ir;

bool is_roundable(ValueType type) { return type.scalar() == Scalar::f32 || type.scalar() == Scalar::i32; }

class PointAdder final : public Rewriter {
 public:
  using Rewriter::Rewriter;

 private:
  NameId name_at(Ref deref) const {
    const Function& code = b.function();
    NameId name = 0;
    for (const Id id : path_of(code, deref)) {
      if (code[id].op == Op::deref_var) name = b.shader().variables[code[id].imm].name;
      if (code[id].op == Op::deref_field)
        name = b.shader().types[pointee(code, code.operands(id)[0])].members[code[id].imm].name;
    }
    return name;
  }

  Ref point(Ref value, bool is_signed, NameId name) {
    const Flags flags = is_signed || b.type_of(value).is_float() ? flag::mediump : flag::precision;
    return b.clone({.op = Op::bitcast,
                    .type = b.type_of(value),
                    .flags = flags,
                    .imm = rounding_point,
                    .name = name,
                    .loc = b.loc},
                   {&value, 1});
  }

  /// An integer that fits 16 bits with either sign is left alone, since its user may not tell which it has.
  bool changes_at_16_bits(Ref constant) const {
    const Value value = b.value_of(constant);
    if (value.type.is_float()) return true;
    for (unsigned lane = 0; lane < value.type.lanes(); ++lane)
      if (value.as_signed(lane) < INT16_MIN || value.as_signed(lane) > UINT16_MAX) return true;
    return false;
  }

  bool stores_16_bits(Ref deref) const {
    const Mode mode = mode_of(b.shader(), b.function(), deref);
    return (mode <= Mode::shared || mode == Mode::output) &&
           access_of(b.shader(), b.function(), deref).mediump;
  }

  Ref visit(Id, const Inst& given, Refs given_operands) override {
    Inst inst = given;
    RefList operands;
    const bool rounds_constants = inst.is(flag::mediump) && can_evaluate(inst.op);
    for (const Ref operand : given_operands) {
      const bool rounds = rounds_constants && operand.is_constant() && is_roundable(b.type_of(operand)) &&
                          changes_at_16_bits(operand);
      operands.push_back(rounds ? point(operand, !inst.is(flag::unsigned_), 0) : operand);
    }
    if (inst.op == Op::load) inst.name = name_at(operands[0]);
    if (inst.op == Op::store && is_roundable(b.type_of(operands[1])) && stores_16_bits(operands[0]))
      operands[1] =
          point(operands[1], b.shader().types[b.pointee(operands[0])].is_signed, name_at(operands[0]));
    return b.clone(inst, operands);
  }
};

double lane_number(const Value& value, unsigned lane, const Inst& inst) {
  if (value.type.is_float()) return value.as_float(lane);
  return inst.is(flag::unsigned_) ? double(value.bits[lane]) : double(value.as_signed(lane));
}

std::pair<int, double> gravity(const Rounding& rounding) {
  const double change = std::abs(rounding.rounded - rounding.exact);
  return {rounding.overflows() ? 2 : rounding.vanishes(), std::isfinite(change) ? change : 0};
}

}  // namespace

Shader with_rounding_points(Shader shader) {
  rewrite_with<PointAdder>(shader, shader.entry());
  passes::promote_variables(shader);
  passes::simplify(shader);
  return shader;
}

bool Rounding::overflows() const { return std::isfinite(exact) && std::isinf(rounded); }

void Rounder::computed(const exec::Step& step, Value& value) {
  const Inst& inst = step.inst();
  const Value exact = value;
  const bool rounds = step.id < end_ && inst.is(flag::mediump) && is_roundable(value.type);
  for (unsigned lane = 0; rounds && lane < value.type.lanes(); ++lane) {
    if (value.type.is_float()) {
      const uint64_t half = float_to_bits(value.as_float(lane), Scalar::f16);
      value.set_float(lane, bits_to_float(flushes_ ? flushed_half(half) : half, Scalar::f16));
    } else {
      value.set_int(
          lane, inst.is(flag::unsigned_) ? uint16_t(value.bits[lane]) : uint64_t(int16_t(value.bits[lane])));
    }
  }
  if (step.id >= observed_ && !step.invocation.is_helper &&
      invocation_.value_or(step.invocation.index) == step.invocation.index)
    record(step, exact, value);
}

void Rounder::record(const exec::Step& step, const Value& exact, const Value& rounded) {
  const Inst& inst = step.inst();
  if (step.id == observed_) {
    histories.resize(std::max<size_t>(histories.size(), step.invocation.index + 1));
    ++histories[step.invocation.index].executions;
  }
  for (unsigned lane = 0; lane < exact.type.lanes(); ++lane) {
    Rounding rounding{step.id, lane_number(exact, lane, inst), lane_number(rounded, lane, inst)};
    if (step.id != observed_ && (std::isfinite(rounding.rounded) || step.operands.empty())) continue;
    const bool is_lanewise = has(inst.op, property::lanewise);
    for (const Value& operand : step.operands)
      for (unsigned read = 0; read < operand.type.lanes(); ++read)
        if (read == lane || !is_lanewise) rounding.operands.push_back(lane_number(operand, read, inst));
    const auto no_operand = [&](auto test) { return std::ranges::none_of(rounding.operands, test); };
    if (step.id == observed_) {
      histories[step.invocation.index].last[lane] = rounding.rounded;
      if (!gravest || gravity(rounding) > gravity(*gravest)) gravest = rounding;
    } else if (std::isnan(rounding.rounded)) {
      if (!first_nan && no_operand([](double number) { return std::isnan(number); })) first_nan = rounding;
    } else if (!first_infinity && no_operand([](double number) { return !std::isfinite(number); })) {
      first_infinity = rounding;
    }
  }
}

}  // namespace mezzo::cli
