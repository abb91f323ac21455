// Matches rules against an instruction that the builder is about to add.
#pragma once

#include "ir/function.h"

namespace mezzo::ir {

class Builder;
class RuleSet;

/// The replacement from the first rule that matches, or an absent Ref.
Ref apply_rules(Builder& builder, const RuleSet& rules, const Inst& inst, Refs operands);

/// The same, for the rules that hold on every target.
Ref apply_common_rules(Builder& builder, const Inst& inst, Refs operands);

}  // namespace mezzo::ir
