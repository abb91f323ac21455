// If-conversion: when both arms of an `if` are short and harmless, they both run and selects pick the
// results. An arm that only breaks under a further condition is flattened too, which joins the two
// conditions; and so are the conditions of two breaks in a row that would each move the same constants.
#include <utility>

#include "ir/liveness.h"
#include "ir/rewriter.h"
#include "passes/cost.h"
#include "passes/passes.h"

namespace mezzo::passes {
namespace {

using namespace ir;

// In machine instructions, selects included. A divergent branch costs about six itself, and runs both arms
// anyway.
constexpr unsigned usual_limit = 16;
constexpr unsigned size_limit = 48;
constexpr unsigned impossible = 1u << 20;

bool is_kill(Op op) { return op == Op::discard || op == Op::demote; }

// `if c { break ... }`, with nothing else in either arm.
bool is_bare_break(const Function& function, Id marker) {
  return function[marker + 1].op == Op::break_ && function.end_of(marker) == marker + 4 &&
         function.operands(marker + 3).empty();
}

// Whether the bare break at `marker` can leave its work to the next one.
bool joins_next_break(const Function& function, Id marker, unsigned limit) {
  const Refs values = function.operands(marker + 1);
  if (std::ranges::none_of(values, &Ref::is_constant)) return false;
  Id next = function.end_of(marker) + 1;
  for (unsigned cost = 0; cost <= limit && can_speculate(function, function[next]); ++next)
    cost += std::max(machine_cost(function, function[next]), 1u);
  return function[next].op == Op::if_ && is_bare_break(function, next) &&
         std::ranges::equal(function.operands(next + 1), values);
}

// A flag for each `if` to flatten, and each bare break to join with the next.
std::vector<uint8_t> choose_branches(const Function& function, unsigned limit) {
  const std::vector<uint8_t> live = find_live(function);
  std::vector<uint8_t> chosen(function.size());
  std::vector<unsigned> costs(1);
  const auto add = [&](unsigned cost) { costs.back() = std::min(impossible, costs.back() + cost); };
  for (Id id = 0; id < function.size(); ++id) {
    const Inst& inst = function[id];
    if (!live[id] || inst.op == Op::else_ || inst.op == Op::yield || inst.op == Op::phi) continue;
    if (inst.op == Op::if_ && is_bare_break(function, id)) {
      add(1);
      chosen[id] = joins_next_break(function, id, limit);
      id = function.end_of(id);
    } else if (inst.op == Op::if_) {
      costs.push_back(0);
    } else if (inst.op == Op::end_if) {
      unsigned cost = costs.back();
      costs.pop_back();
      for (Id phi = id + 1; function[phi].op == Op::phi; ++phi)
        cost += live[phi] ? function[phi].type.lanes() : 0;
      const auto hint = Hint(function[inst.aux].imm);
      chosen[inst.aux] =
          hint != Hint::dont_flatten && cost <= (hint == Hint::flatten ? impossible - 1 : limit);
      add(chosen[inst.aux] ? cost : impossible);
    } else {
      add(is_kill(inst.op) || can_speculate(function, inst) ? machine_cost(function, inst) : impossible);
    }
  }
  return chosen;
}

class Flattener final : public Rewriter {
 public:
  Flattener(Builder& builder, const Function& source, const std::vector<uint8_t>& chosen)
      : Rewriter(builder, source), chosen_(chosen) {}

 private:
  Ref guarded(Ref condition) { return guard_ ? b.band(guard_, condition) : condition; }

  Ref visit(Id, const Inst& inst, Refs operands) override {
    if (!is_kill(inst.op)) return b.clone(inst, operands);
    return b.op(inst.op, {guarded(operands[0])});
  }

  RefList run_arm(Id begin, Id yield, Ref condition) {
    const Ref outer = guard_;
    guard_ = guarded(condition);
    replay(begin, yield);
    guard_ = outer;
    return b.reachable() ? send(yield, old.target_of(yield)) : RefList();
  }

  void visit_if(Id marker) override {
    const Ref condition = b.canonical(mapped(old.operands(marker)[0]));
    if (is_bare_break(old, marker) && (guard_ || breaking_ || chosen_[marker])) {
      breaking_ = breaking_ ? b.bor(breaking_, condition) : condition;
      if (chosen_[marker]) return;
      b.begin_if(guarded(std::exchange(breaking_, Ref())));
      visit_jump(marker + 1);
      b.end_if();
      return;
    }
    if (!chosen_[marker] || (condition.is_constant() && !guard_)) return Rewriter::visit_if(marker);

    const Id middle = old.else_of(marker), end = old.end_of(marker);
    const RefList if_true = run_arm(marker + 1, middle - 1, condition);
    const RefList if_false = run_arm(middle + 1, end - 1, b.bnot(condition));
    if (!b.reachable()) return;
    // An `if` with empty arms becomes selects.
    b.loc = old[marker].loc;
    b.flags = old[marker].flags;
    b.begin_if(condition);
    b.yield(if_true);
    b.begin_else();
    b.yield(if_false);
    receive(end, b.end_if());
  }

  const std::vector<uint8_t>& chosen_;
  Ref breaking_;  // the condition of the breaks that were left to the next
  Ref guard_;     // the condition under which the source reaches the flattened code
};

}  // namespace

bool flatten_branches(Shader& shader, const PipelineOptions& options) {
  Function& function = shader.entry();
  if (!function.ops.contains(Op::if_) || shader.folding == Folding::none) return false;
  const std::vector<uint8_t> chosen =
      choose_branches(function, options.level == OptLevel::size ? size_limit : usual_limit);
  if (!std::ranges::contains(chosen, 1)) return false;
  rewrite_with<Flattener>(shader, function, chosen);
  return true;
}

}  // namespace mezzo::passes
