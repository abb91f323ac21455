#include "passes/trip_count.h"

#include "ir/evaluate.h"

namespace mezzo::passes {
namespace {

using namespace ir;

constexpr size_t max_steps = 24;

// The few instructions that an exit condition depends on, from iteration to iteration.
class Counter {
 public:
  Counter(const Shader& shader, const Function& function, Id loop, const Rewriter* outside)
      : shader_(shader),
        function_(function),
        loop_(loop),
        repeat_(function.end_of(loop) - 1),
        outside_(outside) {}

  std::optional<unsigned> repeats_until(Ref condition, bool exit_when, unsigned most) {
    steps_.clear();
    if (!gather(condition)) return std::nullopt;
    std::sort(steps_.begin(), steps_.end());
    for (unsigned trips = 0; trips <= most; ++trips) {
      advance(function_.operands(trips == 0 ? loop_ : repeat_));
      if (bool(value_of(condition).bits[0]) == exit_when) return trips;
    }
    return std::nullopt;
  }

 private:
  Ref resolved(Ref operand) const {
    return outside_ && operand.is_value() && operand.id() < loop_ ? outside_->mapped(operand) : operand;
  }

  bool gather(Ref operand) {
    if (operand.is_constant() || operand.id() < loop_)
      return resolved(operand).is_constant() && !shader_.constants.is_undefined(resolved(operand));
    if (std::ranges::contains(steps_, operand.id())) return true;
    if (steps_.size() == max_steps) return false;
    steps_.push_back(operand.id());
    const Inst& inst = function_[operand.id()];
    if (inst.op == Op::phi)
      return inst.aux == loop_ && gather(function_.operands(loop_)[inst.imm]) &&
             gather(function_.operands(repeat_)[inst.imm]);
    // The builder may fold a widening to the constant before its rounding, and so count otherwise.
    return inst.op != Op::widen && can_evaluate(inst.op) &&
           std::ranges::all_of(function_.operands(inst), [&](Ref next) { return gather(next); });
  }

  Value value_of(Ref operand) const {
    if (operand.is_constant() || operand.id() < loop_) return shader_.constants[resolved(operand)];
    return values_[std::ranges::lower_bound(steps_, operand.id()) - steps_.begin()].swizzled_like(operand);
  }

  void advance(Refs carried) {
    Value phis[max_steps];
    size_t step = 0;
    for (; step < steps_.size() && function_[steps_[step]].op == Op::phi; ++step)
      phis[step] = value_of(carried[function_[steps_[step]].imm]);
    std::copy_n(phis, step, values_);
    for (; step < steps_.size(); ++step) {
      const Inst& inst = function_[steps_[step]];
      SmallVector<Value, 5> operands;
      for (Ref operand : function_.operands(inst)) operands.push_back(value_of(operand));
      values_[step] = evaluate(inst.op, inst.type, operands, inst.imm);
    }
  }

  const Shader& shader_;
  const Function& function_;
  Id loop_;
  Id repeat_;
  const Rewriter* outside_;
  SmallVector<Id, max_steps> steps_;
  Value values_[max_steps];
};

}  // namespace

std::optional<unsigned> trip_count(const Shader& shader, const Function& function, Id loop, unsigned most,
                                   const Rewriter* outside) {
  const Id end = function.end_of(loop);
  if (function[end - 1].op != Op::repeat) return std::nullopt;
  Counter counter(shader, function, loop, outside);
  std::optional<unsigned> fewest;
  for (Id id = loop + 1; id < end; ++id) {
    if (function[id].op != Op::if_ && function[id].op != Op::loop) continue;
    if (function[id].op == Op::if_) {
      const bool breaks_if_true = function[function.else_of(id) - 1].op == Op::break_;
      if (breaks_if_true || function[function.end_of(id) - 1].op == Op::break_)
        if (const auto trips =
                counter.repeats_until(function.operands(id)[0], breaks_if_true, fewest.value_or(most)))
          fewest = trips;
    }
    id = function.end_of(id);
  }
  return fewest;
}

}  // namespace mezzo::passes
