#include "ir/liveness.h"

namespace mezzo::ir {
namespace {

bool has_control_flow(const Function& function) { return function.ops.intersects({Op::if_, Op::loop}); }

bool is_root(const Inst& inst) { return has(inst.op, property::writes) || inst.op == Op::return_; }

// One backward sweep. Only a loop's back edge can make something live that the sweep has passed; that goes on
// a list.
class LiveMarker {
 public:
  LiveMarker(const Function& function, std::vector<uint8_t>& live)
      : function_(function), live_(live), jumps_(function), enclosing_(enclosing_constructs(function)) {}

  void run() {
    for (position_ = function_.size(); position_-- > 0;) {
      if (is_root(function_[position_])) live_[position_] = true;
      if (live_[position_]) visit(position_);
      while (!passed_.empty()) {
        const Id id = passed_.back();
        passed_.pop_back();
        visit(id);
      }
    }
  }

 private:
  void mark(Id id) {
    if (id == unset || live_[id]) return;
    live_[id] = true;
    if (id > position_) passed_.push_back(id);
  }
  void mark(Ref operand) {
    if (operand.is_value()) mark(operand.id());
  }

  void visit(Id id) {
    const Inst& inst = function_[id];
    mark(enclosing_[id]);
    switch (inst.op) {
      case Op::phi: mark(inst.aux); return jumps_.for_each_source(inst, [&](Ref source) { mark(source); });
      case Op::end_if:
      case Op::end_loop:
      case Op::loop: mark(inst.aux); return jumps_.for_each(id, [&](Id jump) { mark(jump); });
      case Op::if_: mark(function_.operands(inst)[0]); [[fallthrough]];
      case Op::else_: return mark(inst.aux);
      case Op::yield:
      case Op::break_:
      case Op::repeat: return;
      default:
        for (Ref operand : function_.operands(inst)) mark(operand);
    }
  }

  const Function& function_;
  std::vector<uint8_t>& live_;
  const JumpIndex jumps_;
  const std::vector<Id> enclosing_;
  std::vector<Id> passed_;
  Id position_ = 0;
};

}  // namespace

JumpIndex::JumpIndex(const Function& function) : function_(function) {
  if (!has_control_flow(function)) return;
  links_.assign(function.size(), unset);
  for (Id id = 0; id < function.size(); ++id) {
    if (!has(function[id].op, property::jump) || function[id].op == Op::return_) continue;
    Id& last = links_[function.target_of(id)];
    links_[id] = last;
    last = id;
  }
}

std::vector<Id> enclosing_constructs(const Function& function) {
  std::vector<Id> enclosing(function.size(), unset);
  Id current = unset;
  for (Id id = 0; id < function.size(); ++id) {
    const Op op = function[id].op;
    if (op == Op::end_if || op == Op::end_loop) current = enclosing[current];
    enclosing[id] = op == Op::else_ ? enclosing[current] : current;
    if (op == Op::if_ || op == Op::loop) current = id;
  }
  return enclosing;
}

std::vector<uint8_t> find_live(const Function& function) {
  std::vector<uint8_t> live(function.size());
  if (has_control_flow(function)) {
    LiveMarker(function, live).run();
    return live;
  }
  for (Id id = function.size(); id-- > 0;) {
    if (!live[id] && !is_root(function[id])) continue;
    live[id] = true;
    for (Ref operand : function.operands(id))
      if (operand.is_value()) live[operand.id()] = true;
  }
  return live;
}

std::vector<uint32_t> count_uses(const Function& function) {
  std::vector<uint32_t> uses(function.size());
  for (const Inst& inst : function.insts)
    for (Ref operand : function.operands(inst))
      if (operand.is_value()) ++uses[operand.id()];
  return uses;
}

void rearrange(Function& function, std::span<const Id> order) {
  std::vector<Id> new_id(function.size(), unset);
  for (Id position = 0; position < order.size(); ++position) new_id[order[position]] = position;

  Function kept{.name = function.name};
  kept.insts.reserve(order.size());
  kept.operand_pool.reserve(function.operand_pool.size());
  RefList operands;
  for (Id id : order) {
    Inst inst = function[id];
    const bool is_control = has(inst.op, property::control) && inst.op != Op::return_;
    const Id target = inst.op == Op::loop                          ? id
                      : is_control && has(inst.op, property::jump) ? function.target_of(id)
                                                                   : unset;
    operands.clear();
    for (uint32_t i = 0; i < inst.operand_count; ++i) {
      const Ref operand = function.operands(inst)[i];
      if (target == unset || new_id[target + 1 + i] != unset)
        operands.push_back(operand.is_value() ? operand.with_id(new_id[operand.id()]) : operand);
    }
    if (is_control) inst.aux = new_id[inst.aux];
    if (inst.op == Op::phi) inst.imm = new_id[id] - inst.aux - 1;
    kept.append(inst, operands);
  }
  function = std::move(kept);
}

void remove_dead_code(Function& function) {
  const std::vector<uint8_t> live = find_live(function);
  std::vector<Id> order;
  order.reserve(function.size());
  for (Id id = 0; id < function.size(); ++id)
    if (live[id]) order.push_back(id);
  if (order.size() < function.size()) rearrange(function, order);
}

}  // namespace mezzo::ir
