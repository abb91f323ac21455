// Judging paths on the source would warn of loops that always run and of lanes that nothing uses. So a copy
// of the shader starts each doubtful variable with a marked value, and is optimized; marks whose lanes still
// reach an effect are reported, at the first operation that computes with them.
#include <fmt/format.h>

#include "ir/liveness.h"
#include "ir/rewriter.h"
#include "passes/cost.h"
#include "passes/passes.h"
#include "passes/variable_slots.h"
#include "passes/warnings.h"

namespace mezzo::passes {
namespace {

using namespace ir;

constexpr Op mark = Op::target_compute;  // imm: the variable

bool is_doubtful(const Shader& shader, const Slot& slot) {
  const Variable& variable = shader.variables[slot.variable];
  return slot.may_be_read_unset && variable.name != 0 && !variable.starts_undefined;
}

struct LaneUse {
  uint8_t lanes = 0;
  Id user = unset;
};

bool passes_lanes_on(Op op) { return only_moves(op) || (op >= Op::narrow && op <= Op::uwiden); }

// For each value, the lanes that some effect depends on, and the earliest operation that uses them.
class LaneUseFinder {
 public:
  explicit LaneUseFinder(const Function& function)
      : function_(function), jumps_(function), demands_(function.size()) {}

  std::vector<LaneUse> run() {
    const std::vector<uint8_t> live = find_live(function_);
    for (Id id = 0; id < function_.size(); ++id)
      if (live[id] && (has(function_[id].op, property::writes) || function_[id].op == Op::if_))
        pending_.push_back(id);
    while (!pending_.empty()) {
      const Id id = pending_.back();
      pending_.pop_back();
      visit(id);
    }
    return std::move(demands_);
  }

 private:
  void demand(Ref operand, unsigned lanes, Id user) {
    if (!operand.is_value()) return;
    LaneUse& found = demands_[operand.id()];
    const uint8_t before = found.lanes;
    for (unsigned lane = 0; lane < operand.lanes(); ++lane)
      found.lanes |= (lanes >> lane & 1) << operand.source_lane(lane);
    if (lanes) found.user = std::min(found.user, user);
    if (found.lanes != before) pending_.push_back(operand.id());
  }

  void visit(Id id) {
    const Inst& inst = function_[id];
    const Refs operands = function_.operands(inst);
    const unsigned lanes = demands_[id].lanes;
    const Id user = passes_lanes_on(inst.op) ? demands_[id].user : id;
    if (inst.op == Op::phi) jumps_.for_each_source(inst, [&](Ref source) { demand(source, lanes, user); });
    for (unsigned i = 0; i < operands.size(); ++i) {
      const bool is_stored = inst.op == Op::store && i == 1;
      demand(operands[i],
             inst.op == Op::vec                 ? lanes >> i & 1
             : is_stored                        ? inst.imm
             : has(inst.op, property::lanewise) ? lanes
                                                : 0xf,
             user);
    }
  }

  const Function& function_;
  const JumpIndex jumps_;
  std::vector<LaneUse> demands_;
  std::vector<Id> pending_;
};

struct Finding {
  VariableId variable;
  SourceLoc loc;
};

std::vector<Finding> surviving_marks(const Shader& shader) {
  const Function& function = shader.entry();
  std::vector<Finding> findings;
  if (!function.ops.contains(mark)) return findings;
  const std::vector<LaneUse> demands = LaneUseFinder(function).run();
  for (Id id = 0; id < function.size(); ++id)
    if (function[id].op == mark && demands[id].lanes)
      findings.push_back({function[id].imm, function[demands[id].user].loc});
  return findings;
}

class Marker final : public Rewriter {
 public:
  Marker(Builder& builder, const Function& source, const std::vector<Slot>& doubtful)
      : Rewriter(builder, source), doubtful_(doubtful) {
    for (const Slot& slot : doubtful_)
      b.store(leaf_deref(b, slot), b.op(mark, slot.type, Refs(), slot.variable));
  }

 private:
  // A path that discards reads nothing afterwards.
  Ref visit(Id, const Inst& inst, Refs operands) override {
    if (inst.op == Op::discard && operands[0] == b.boolean(true))
      for (const Slot& slot : doubtful_) b.store(leaf_deref(b, slot), b.undefined(slot.type));
    return b.clone(inst, operands);
  }

  const std::vector<Slot>& doubtful_;
};

}  // namespace

void warn_of_uninitialized_reads(const Shader& shader, Diagnostics& diagnostics) {
  std::vector<Slot> slots = find_slots(shader, shader.entry()).slots;
  std::erase_if(slots, [&](const Slot& slot) { return !is_doubtful(shader, slot); });
  if (slots.empty()) return;

  Shader marked = shader;
  marked.observer = nullptr;
  marked.folding = Folding::inexact;
  rewrite_with<Marker>(marked, marked.entry(), slots);
  promote_variables(marked);
  if (surviving_marks(marked).empty()) return;
  optimize(marked, {});
  std::vector<SourceLoc> reported;
  for (const auto& [id, loc] : surviving_marks(marked)) {
    const Variable& variable = shader.variables[id];
    if (std::ranges::contains(reported, variable.loc)) continue;
    reported.push_back(variable.loc);
    const std::string_view name = shader.names[variable.name];
    diagnostics.warning(loc, "uninitialized",
                        fmt::format("this uses '{}', which may not have been written", name));
    if (variable.loc.known()) diagnostics.note(variable.loc, fmt::format("'{}' is declared here", name));
  }
}

}  // namespace mezzo::passes
