// Control flow. See jumps.h for which jumps need a block of their own.
#include "frontend/translate/translator.h"

namespace mezzo::frontend {

using namespace glslang;
using ir::Hint;
using ir::Op;
using ir::Ref;

namespace {

template <class Choice>
Hint flatten_hint(const Choice& choice) {
  return choice.getFlatten() ? Hint::flatten : choice.getDontFlatten() ? Hint::dont_flatten : Hint::none;
}

}  // namespace

template <class Body>
void Translator::with_target(Jump jump, bool in_tail, Body body) {
  std::optional<ir::Flow::Target>& target = targets_[unsigned(jump)];
  const auto outer = std::exchange(target, in_tail ? std::nullopt : std::optional(flow_.begin_block()));
  body();
  if (!in_tail) flow_.end();
  target = outer;
}

void Translator::body(const TIntermAggregate& definition, const Place& result) {
  const TIntermNode* code = definition.getSequence().size() > 1 ? definition.getSequence()[1] : nullptr;
  const Place outer = std::exchange(result_, result);
  with_target(Jump::return_, module_.jumps.in_tail(code, Jump::return_), [&] { statement(code); });
  result_ = outer;
}

void Translator::statement(const TIntermNode* node) {
  if (!node) return;
  if (const TIntermSequence* statements = statements_of(*node)) return block(*statements);
  locate_at(*node);
  if (const TIntermSelection* selection = as_if(*node)) return branch(*selection, {});
  if (const Node* expression = node->getAsTyped()) return evaluate(*expression);
  if (const TIntermLoop* repeated = node->getAsLoopNode()) return loop(*repeated);
  if (const TIntermSwitch* choice = node->getAsSwitchNode()) return choose(*choice);
  jump(*node->getAsBranchNode());
}

/// Whether `node` holds a jump that emits nothing, so that the code after it must move out of its way.
bool Translator::jumps_in_tail(const TIntermNode* node) {
  const Jumps exits = module_.jumps.flow(node).exits;
  for (unsigned jump = 0; jump < targets_.size(); ++jump)
    if ((exits & only(Jump(jump))) && !targets_[jump]) return true;
  return false;
}

void Translator::block(Statements statements) {
  for (size_t i = 0; i < statements.size(); ++i) {
    const TIntermNode* next = statements[i];
    const JumpAnalysis::Flow flow = module_.jumps.flow(next);
    if (flow.exits && !flow.always_exits && i + 1 < statements.size() && jumps_in_tail(next))
      return branch(*as_if(*next), statements.subspan(i + 1));
    statement(next);
    if (flow.always_exits) return;
  }
}

/// `rest` follows the `if` in the source, and goes into the one arm that does not jump.
void Translator::branch(const TIntermSelection& selection, Statements rest) {
  if (const TIntermConstantUnion* known = selection.getCondition()->getAsConstantUnion())
    return arm(known->getConstArray()[0].getBConst() ? selection.getTrueBlock() : selection.getFalseBlock(),
               rest);
  const Ref condition = full(*selection.getCondition());
  locate_at(selection);
  b_.begin_if(condition, flatten_hint(selection));
  arm(selection.getTrueBlock(), rest);
  b_.begin_else();
  arm(selection.getFalseBlock(), rest);
  b_.end_if();
}

void Translator::arm(const TIntermNode* body, Statements rest) {
  if (rest.empty() || module_.jumps.flow(body).always_exits) return statement(body);
  if (jumps_in_tail(body)) return branch(*as_if(*body), rest);
  statement(body);
  block(rest);
}

void Translator::loop(const TIntermLoop& loop) {
  const Hint hint = loop.getUnroll() ? Hint::unroll : loop.getDontUnroll() ? Hint::dont_unroll : Hint::none;
  const ir::Flow::Target whole = flow_.begin_loop(hint);
  const auto outer = std::exchange(targets_[unsigned(Jump::break_)], whole);
  if (loop.testFirst()) leave_unless(loop.getTest(), whole);
  with_target(Jump::continue_, module_.jumps.in_tail(loop.getBody(), Jump::continue_),
              [&] { statement(loop.getBody()); });
  statement(loop.getTerminal());
  if (!loop.testFirst()) leave_unless(loop.getTest(), whole);
  targets_[unsigned(Jump::break_)] = outer;
  locate_at(loop);
  flow_.end();
}

void Translator::leave_unless(const Node* condition, ir::Flow::Target loop) {
  if (!condition) return;
  b_.begin_if(full(*condition));
  b_.begin_else();
  flow_.exit(loop);
  b_.end_if();
}

void Translator::choose(const TIntermSwitch& choice) {
  const Ref selector = full(*choice.getCondition()->getAsTyped());
  locate_at(choice);
  const std::vector<Case> cases = cases_of(choice);
  std::vector<Ref> matches;
  Ref matches_other = b_.boolean(false);
  bool falls_through = false;
  for (const Case& each : cases) {
    Ref match = b_.boolean(false);
    for (size_t i = 0; i < each.labels.size() && !each.is_default; ++i) {
      const Node& label = *each.labels[i]->getAsBranchNode()->getExpression();
      const Ref equal = b_.op(Op::ieq, {selector, full(label)});
      match = i == 0 ? equal : b_.op(Op::bor, {match, equal});
    }
    matches.push_back(match);
    matches_other = b_.op(Op::bor, {matches_other, match});
    falls_through |= &each != &cases.back() && !module_.jumps.flow(each.body).always_exits;
  }

  constexpr size_t most_nested = 32;
  with_target(Jump::break_, module_.jumps.in_tail_of_cases(cases, Jump::break_), [&] {
    if (!falls_through && cases.size() <= most_nested)
      return exclusive_cases(cases, matches, flatten_hint(choice));
    Ref fell_in;
    for (size_t i = 0; i < cases.size(); ++i) {
      Ref runs = cases[i].is_default ? b_.op(Op::bnot, {matches_other}) : matches[i];
      if (fell_in) runs = b_.op(Op::bor, {runs, fell_in});
      b_.begin_if(runs, flatten_hint(choice));
      statement(cases[i].body);
      b_.end_if();
      fell_in = module_.jumps.flow(cases[i].body).always_exits ? Ref() : runs;
    }
  });
}

/// A chain of `else if`, which ends in the default.
void Translator::exclusive_cases(std::span<const Case> cases, std::span<const Ref> matches, Hint hint) {
  const TIntermNode* otherwise = nullptr;
  size_t open = 0;
  for (size_t i = 0; i < cases.size(); ++i) {
    if (cases[i].is_default) {
      otherwise = cases[i].body;
      continue;
    }
    b_.begin_if(matches[i], hint);
    statement(cases[i].body);
    b_.begin_else();
    ++open;
  }
  statement(otherwise);
  for (; open > 0; --open) b_.end_if();
}

void Translator::jump(const TIntermBranch& branch) {
  const auto go = [&](Jump jump) {
    if (const auto target = targets_[unsigned(jump)]) flow_.exit(*target);
  };
  switch (branch.getFlowOp()) {
    case EOpBreak: return go(Jump::break_);
    case EOpContinue: return go(Jump::continue_);
    case EOpReturn:
      if (branch.getExpression()) assign(Place(result_), *branch.getExpression());
      return go(Jump::return_);
    case EOpKill:
    case EOpTerminateInvocation: b_.op(Op::discard, {b_.boolean(true)}); return;
    case EOpDemote: b_.op(Op::demote, {b_.boolean(true)}); return;
    case EOpTerminateRayKHR: b_.op(Op::terminate_ray, ir::Refs()); return;
    case EOpIgnoreIntersectionKHR: b_.op(Op::ignore_intersection, ir::Refs()); return;
    default: throw CompileError(b_.loc, "a case label must stand directly in its switch");
  }
}

}  // namespace mezzo::frontend
