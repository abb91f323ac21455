#include "frontend/translate/jumps.h"

#include <algorithm>

namespace mezzo::frontend {

using namespace glslang;

const TIntermSequence* statements_of(const TIntermNode& node) {
  const TIntermAggregate* list = node.getAsAggregate();
  if (!list) return nullptr;
  const TOperator op = list->getOp();
  return op == EOpSequence || op == EOpScope || op == EOpNull ? &list->getSequence() : nullptr;
}

const TIntermSelection* as_if(const TIntermNode& node) {
  const TIntermSelection* selection = node.getAsSelectionNode();
  return selection && selection->getBasicType() == EbtVoid ? selection : nullptr;
}

std::vector<Case> cases_of(const TIntermSwitch& choice) {
  std::vector<Case> cases;
  const Statements parts = choice.getBody()->getSequence();
  bool is_default = false;
  for (size_t i = 0, first_label = 0; i < parts.size(); ++i) {
    if (const TIntermBranch* label = parts[i]->getAsBranchNode()) {
      is_default |= label->getFlowOp() == EOpDefault;
    } else {
      cases.push_back(
          {parts.subspan(first_label, i - first_label), parts[i], std::exchange(is_default, false)});
      first_label = i + 1;
    }
  }
  return cases;
}

JumpAnalysis::Flow JumpAnalysis::flow(const TIntermNode* statement) {
  if (!statement || statement->getAsBinaryNode()) return {};
  if (const Flow* known = known_.find(key_of(statement))) return *known;
  const Flow result = compute(*statement);
  return known_[key_of(statement)] = result;
}

JumpAnalysis::Flow JumpAnalysis::compute(const TIntermNode& statement) {
  Flow result;
  if (const TIntermBranch* branch = statement.getAsBranchNode()) {
    if (branch->getFlowOp() == EOpBreak) return {only(Jump::break_), true};
    if (branch->getFlowOp() == EOpContinue) return {only(Jump::continue_), true};
    if (branch->getFlowOp() == EOpReturn) return {only(Jump::return_), true};
  } else if (const TIntermSequence* block = statements_of(statement)) {
    for (size_t i = 0; i < block->size() && !result.always_exits; ++i) {
      const Flow part = flow((*block)[i]);
      result = {Jumps(result.exits | part.exits), part.always_exits};
    }
  } else if (const TIntermSelection* selection = as_if(statement)) {
    const Flow yes = flow(selection->getTrueBlock()), no = flow(selection->getFalseBlock());
    result = {Jumps(yes.exits | no.exits), yes.always_exits && no.always_exits};
  } else if (const TIntermLoop* loop = statement.getAsLoopNode()) {
    result.exits = flow(loop->getBody()).exits & only(Jump::return_);
  } else if (const TIntermSwitch* choice = statement.getAsSwitchNode()) {
    bool has_default = false;
    for (const Case& each : cases_of(*choice)) {
      const Flow part = flow(each.body);
      result = {Jumps(result.exits | part.exits), part.always_exits};
      has_default |= each.is_default;
    }
    result.always_exits &= has_default && !(result.exits & only(Jump::break_));
    result.exits &= ~only(Jump::break_);
  }
  return result;
}

bool JumpAnalysis::in_tail(const TIntermNode* statement, Jump jump) {
  if (!(flow(statement).exits & only(jump)) || statement->getAsBranchNode()) return true;
  if (const TIntermSequence* block = statements_of(*statement)) return in_tail_of_block(*block, jump);
  if (const TIntermSelection* selection = as_if(*statement))
    return in_tail(selection->getTrueBlock(), jump) && in_tail(selection->getFalseBlock(), jump);
  if (!statement->getAsSwitchNode()) return false;
  const std::vector<Case> cases = cases_of(*statement->getAsSwitchNode());
  return in_tail_of_cases(cases, Jump::break_) && in_tail_of_cases(cases, jump);
}

bool JumpAnalysis::in_tail_of_cases(std::span<const Case> cases, Jump jump) {
  return std::all_of(cases.begin(), cases.end(), [&](const Case& each) {
    const Flow body = flow(each.body);
    if (!(body.exits & only(jump))) return true;
    return (body.always_exits || &each == &cases.back()) && in_tail(each.body, jump);
  });
}

bool JumpAnalysis::in_tail_of_block(Statements block, Jump jump) {
  constexpr int most_nested = 32;  // Each move into an arm nests the rest one level deeper.
  int nested = 0;
  for (TIntermNode* const& statement : block) {
    const Flow part = flow(statement);
    if (part.always_exits || &statement == &block.back()) return in_tail(statement, jump);
    if ((part.exits & only(jump)) && (++nested > most_nested || !has_one_way_on(statement, jump)))
      return false;
  }
  return true;
}

/// Whether one place in `statement` leads on to the next, so that the rest of its block can move there.
bool JumpAnalysis::has_one_way_on(const TIntermNode* statement, Jump jump) {
  if (!(flow(statement).exits & only(jump))) return true;
  const TIntermSelection* selection = as_if(*statement);
  if (!selection) return false;
  const TIntermNode* leaving = selection->getTrueBlock();
  const TIntermNode* staying = selection->getFalseBlock();
  if (!flow(leaving).always_exits) std::swap(leaving, staying);
  return flow(leaving).always_exits && in_tail(leaving, jump) && has_one_way_on(staying, jump);
}

}  // namespace mezzo::frontend
