#include "ir/rewriter.h"

#include "ir/liveness.h"

namespace mezzo::ir {

Function empty_like(const Function& source) {
  Function function{.name = source.name};
  function.insts.reserve(source.size() + 16);
  return function;
}

Rewriter::Rewriter(Builder& builder, const Function& source)
    : b(builder), old(source), live_(find_live(source)), map_(source.size()) {}

Ref Rewriter::take(Refs& values) {
  const Ref first = values[0];
  values = values.subspan(1);
  return first;
}

void Rewriter::replay(Id begin, Id end) {
  RefList operands;
  for (Id id = begin; id < end && b.reachable(); ++id) {
    const Inst& inst = old[id];
    if (!live_[id] || inst.op == Op::phi) continue;
    b.loc = inst.loc;
    b.flags = inst.flags & (flag::precise | flag::precision);
    if (inst.op == Op::if_ || inst.op == Op::loop) {
      inst.op == Op::if_ ? visit_if(id) : visit_loop(id);
      id = old.end_of(id);
    } else if (has(inst.op, property::jump) && inst.op != Op::return_) {
      visit_jump(id);
    } else {
      operands.clear();
      for (Ref operand : old.operands(inst)) operands.push_back(mapped(operand));
      if (inst.op == Op::return_) return visit_return(operands);
      map_[id] = visit(id, inst, operands);
      if (inst.name && map_[id].is_value() && b.function().is_whole(map_[id])) b.name(map_[id], inst.name);
    }
  }
}

void Rewriter::visit_if(Id marker) {
  const Id middle = old.else_of(marker), end = old.end_of(marker);
  b.begin_if(mapped(old.operands(marker)[0]), Hint(old[marker].imm));
  replay(marker + 1, middle);
  b.begin_else();
  before_else(marker);
  replay(middle + 1, end);
  b.loc = old[marker].loc;
  b.flags = old[marker].flags;
  const RefList phis = b.end_if();
  if (b.reachable()) receive(end, phis);
}

void Rewriter::visit_loop(Id marker) {
  const Id end = old.end_of(marker);
  receive(marker, b.begin_loop(send(marker, marker), Hint(old[marker].imm)));
  replay(marker + 1, end);
  // When no break is left, nothing after the loop runs; but it is replayed, so the phis need values of their
  // types.
  if (!b.loop_has_exit()) b.break_(send(unset, end));
  receive(end, b.end_loop());
}

void Rewriter::visit_jump(Id jump) {
  const RefList values = send(jump, old.target_of(jump));
  const Op op = old[jump].op;
  op == Op::yield ? b.yield(values) : op == Op::break_ ? b.break_(values) : b.repeat(values);
}

// A loop's phi needs no place when it never gets anything but its initial value.
bool Rewriter::is_carried(Id phi) const {
  if (!live_[phi]) return false;
  const Id marker = old[phi].aux;
  if (old[marker].op != Op::loop) return true;
  const Id last = old.end_of(marker) - 1;
  if (old[last].op != Op::repeat) return false;
  const Ref next = old.operands(last)[old[phi].imm];
  return next != old.ref(phi) && next != old.operands(marker)[old[phi].imm];
}

RefList Rewriter::send(Id sender, Id target) {
  RefList sent;
  for (Id phi = target + 1; old[phi].op == Op::phi; ++phi)
    if (is_carried(phi))
      pack(phi, sender == unset ? b.undefined(old[phi].type) : mapped(old.operands(sender)[old[phi].imm]),
           sent);
  return sent;
}

Refs Rewriter::receive(Id marker, Refs phis) {
  for (Id phi = marker + 1; old[phi].op == Op::phi; ++phi) {
    if (!live_[phi]) continue;
    if (!is_carried(phi)) {
      map_[phi] = mapped(old.operands(marker)[old[phi].imm]);
      continue;
    }
    const Refs before = phis;
    b.flags = old[phi].flags;
    map_[phi] = unpack(phi, phis);
    for (Ref part : before.first(before.size() - phis.size()))
      b.describe_merge(part, old[phi].name, old[phi].flags);
  }
  return phis;
}

void Rewriter::bind_phis(Id marker, Id sender) {
  RefList values;
  for (uint32_t i = 0; i < old[sender].operand_count; ++i)
    values.push_back(live_[marker + 1 + i] ? mapped(old.operands(sender)[i]) : Ref());
  for (uint32_t i = 0; i < values.size(); ++i) map_[marker + 1 + i] = values[i];
}

}  // namespace mezzo::ir
