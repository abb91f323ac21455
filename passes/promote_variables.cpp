// Builds SSA in one walk over the structured code (Brandis and Mössenböck, "Single-pass generation of static
// single-assignment form for structured languages"): each construct carries the slots that are stored inside
// it.
#include <algorithm>

#include "ir/rewriter.h"
#include "passes/passes.h"
#include "passes/variable_slots.h"

namespace mezzo::passes {
namespace {

using namespace ir;

class Promoter final : public Rewriter {
 public:
  Promoter(Builder& builder, const Function& source, const VariableSlots& found)
      : Rewriter(builder, source), slots_(found.slots), slot_of_(found.slot_of), current_(slots_.size()) {
    if (old.ops.intersects({Op::if_, Op::loop})) find_carried();
  }

 private:
  using Slots = std::span<const uint32_t>;
  struct Range {
    uint32_t begin = 0;
    uint32_t end = 0;
  };

  // Lists, for each marker with phis, the slots that need one: those stored inside the construct, whose
  // values matter on both sides of the marker.
  void find_carried() {
    carried_ranges_.resize(old.size());
    std::vector<uint32_t> stored;
    std::vector<size_t> starts;
    for (Id id = 0; id < old.size(); ++id) {
      const Inst& inst = old[id];
      if (inst.op == Op::store && slot_of_[id] != unset && !starts.empty()) stored.push_back(slot_of_[id]);
      if (inst.op == Op::if_ || inst.op == Op::loop) starts.push_back(stored.size());
      if (inst.op != Op::end_if && inst.op != Op::end_loop) continue;

      const auto inside = stored.begin() + ptrdiff_t(starts.back());
      starts.pop_back();
      std::sort(inside, stored.end());
      const auto is_local_to_it = [&](uint32_t slot) { return slots_[slot].first > inst.aux; };
      stored.erase(std::remove_if(inside, std::unique(inside, stored.end()), is_local_to_it), stored.end());
      Range& at_begin = carried_ranges_[inst.aux];
      at_begin.begin = uint32_t(carried_.size());
      carried_.insert(carried_.end(), inside, stored.end());
      at_begin.end = carried_ranges_[id].begin = uint32_t(carried_.size());
      std::copy_if(inside, stored.end(), std::back_inserter(carried_),
                   [&](uint32_t slot) { return slots_[slot].last > id; });
      carried_ranges_[id].end = uint32_t(carried_.size());
    }
  }

  Slots carried_at(Id marker) const {
    return {carried_.data() + carried_ranges_[marker].begin, carried_.data() + carried_ranges_[marker].end};
  }

  Ref value_of(uint32_t slot) {
    if (current_[slot]) return current_[slot];
    const bool is_undefined = b.shader().variables[slots_[slot].variable].starts_undefined;
    return is_undefined ? b.undefined(slots_[slot].type) : b.zero(slots_[slot].type);
  }

  // The name of a variable suits only a slot that is all of it.
  NameId name_of(uint32_t slot) const {
    const Variable& variable = b.shader().variables[slots_[slot].variable];
    return b.shader().types[variable.type].is_leaf() ? variable.name : 0;
  }

  Ref visit(Id id, const Inst& inst, Refs operands) override {
    const uint32_t slot = slot_of_[id];
    if (slot == unset) return b.clone(inst, operands);
    const Ref deref = old.operands(inst)[0];
    const Ref lane = is_lane_deref(b.shader(), old, deref) ? mapped(old.operands(deref.id())[1]) : Ref();
    b.flags = slots_[slot].precision;
    if (inst.op == Op::load) return lane ? b.extract_dynamic(value_of(slot), lane) : value_of(slot);

    if (inst.is(flag::precise) && operands[1].is_value())
      b.function().insts[operands[1].id()].flags |= flag::precise;
    const Ref stored = lane ? b.insert_dynamic(value_of(slot), operands[1], lane)
                            : b.merge_lanes(value_of(slot), operands[1], inst.imm);
    if (b.function().is_whole(stored)) b.name(stored, name_of(slot));
    current_[slot] = stored;
    return {};
  }

  void visit_if(Id marker) override {
    const Slots changed = carried_at(marker);
    const size_t base = saved_.size();
    for (uint32_t slot : changed) saved_.push_back(current_[slot]);
    Rewriter::visit_if(marker);
    saved_.resize(base);
  }

  void before_else(Id marker) override {
    const Slots changed = carried_at(marker);
    for (size_t i = 0; i < changed.size(); ++i)
      current_[changed[i]] = saved_[saved_.size() - changed.size() + i];
  }

  RefList send(Id sender, Id target) override {
    RefList sent = Rewriter::send(sender, target);
    for (uint32_t slot : carried_at(target))
      sent.push_back(sender == unset ? b.undefined(slots_[slot].type) : value_of(slot));
    return sent;
  }

  Refs receive(Id marker, Refs phis) override {
    phis = Rewriter::receive(marker, phis);
    for (uint32_t slot : carried_at(marker)) {
      current_[slot] = take(phis);
      b.describe_merge(current_[slot], name_of(slot), slots_[slot].precision);
    }
    return phis;
  }

  void visit_return(Refs values) override {
    const SourceLoc end = b.loc;
    for (uint32_t index = 0; index < slots_.size(); ++index) {
      const Slot& slot = slots_[index];
      if (!slot.written_lanes || b.shader().variables[slot.variable].mode != Mode::output) continue;
      b.loc = slot.last_store;
      b.store(leaf_deref(b, slot), value_of(index), slot.written_lanes);
    }
    b.loc = end;
    b.return_(values);
  }

  const std::vector<Slot>& slots_;
  const std::vector<uint32_t>& slot_of_;
  std::vector<Ref> current_;
  std::vector<Ref> saved_;
  std::vector<uint32_t> carried_;
  std::vector<Range> carried_ranges_;
};

}  // namespace

bool promote_variables(Shader& shader) {
  const VariableSlots found = find_slots(shader, shader.entry());
  if (found.slots.empty()) return false;
  rewrite_with<Promoter>(shader, shader.entry(), found);
  return true;
}

}  // namespace mezzo::passes
