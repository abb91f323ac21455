#include "ir/rules/match.h"

namespace mezzo::ir {

Ref apply_rules(Builder&, const RuleSet&, const Inst&, Refs) { return {}; }
Ref apply_common_rules(Builder&, const Inst&, Refs) { return {}; }

}  // namespace mezzo::ir
