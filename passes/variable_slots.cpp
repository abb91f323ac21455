#include "passes/variable_slots.h"

#include "ir/deref.h"

namespace mezzo::passes {
namespace {

using namespace ir;

// Larger variables stay in memory.
constexpr uint32_t max_leaves = 1024;

bool has_fixed_size(const Types& types, TypeId id) {
  const Type& type = types[id];
  if (type.kind == TypeKind::array)
    return type.length && !type.length_expression && has_fixed_size(types, type.element);
  return std::ranges::all_of(type.members,
                             [&](const Member& member) { return has_fixed_size(types, member.type); });
}

bool is_promotable(const Shader& shader, const Variable& variable) {
  const bool is_last_word = shader.stage == Stage::vertex || shader.stage == Stage::fragment ||
                            shader.stage == Stage::tess_evaluation;
  if (variable.mode != Mode::local && variable.mode != Mode::private_ &&
      !(variable.mode == Mode::output && is_last_word))
    return false;
  return shader.types[variable.type].is_leaf() || (has_fixed_size(shader.types, variable.type) &&
                                                   shader.types.leaf_count(variable.type) <= max_leaves);
}

class SlotFinder {
 public:
  SlotFinder(const Shader& shader, const Function& function)
      : shader_(shader),
        function_(function),
        first_slot_(shader.variables.size(), unset),
        places_(function.size(), unset) {}

  VariableSlots run() {
    for (Id id = 0; id < function_.size(); ++id) locate(id);
    VariableSlots found{.slot_of = std::vector<uint32_t>(function_.size(), unset)};
    for (Id id = 0; id < function_.size(); ++id) {
      const Inst& inst = function_[id];
      track_regions(id);
      if (inst.op != Op::load && inst.op != Op::store) continue;
      const uint32_t slot = places_[function_.operands(inst)[0].id()];
      if (slot == unset || in_memory_[slot]) continue;
      found.slot_of[id] = slot;
      record_access(slot, id);
    }
    for (Slot& slot : slots_) {
      if (slot.first == unset || shader_.variables[slot.variable].mode != Mode::output) continue;
      slot.first = 0;
      slot.last = function_.size();
    }
    found.slots = std::move(slots_);
    return found;
  }

 private:
  struct Region {
    Id begin;
    Id end;
  };

  uint32_t first_slot(VariableId id) {
    const Variable& variable = shader_.variables[id];
    if (first_slot_[id] != unset || !is_promotable(shader_, variable)) return first_slot_[id];
    first_slot_[id] = uint32_t(slots_.size());
    const uint32_t count = shader_.types.leaf_count(variable.type);
    for (uint32_t leaf = 0; leaf < count; ++leaf) slots_.push_back({.variable = id, .leaf = leaf});
    in_memory_.resize(slots_.size());
    first_region_end_.resize(slots_.size());
    settled_lanes_.resize(slots_.size());
    return first_slot_[id];
  }

  void keep_in_memory(Ref deref) {
    const uint32_t first = places_[deref.id()];
    if (first != unset)
      std::fill_n(in_memory_.begin() + first, shader_.types.leaf_count(pointee(function_, deref)), true);
  }

  // Gives a deref the first slot that it covers, and keeps in memory what is used in any other way.
  void locate(Id id) {
    const Inst& inst = function_[id];
    const Refs operands = function_.operands(inst);
    if (inst.op == Op::deref_var) {
      places_[id] = first_slot(inst.imm);
    } else if (inst.op == Op::deref_field || inst.op == Op::deref_index) {
      if (places_[operands[0].id()] != unset) places_[id] = child_place(inst, operands);
    } else if (inst.op != Op::load && inst.op != Op::store && !has(inst.op, property::lanewise)) {
      for (Ref operand : operands)
        if (operand.is_value()) keep_in_memory(operand);
    }
  }

  uint32_t child_place(const Inst& deref, Refs operands) {
    const uint32_t place = places_[operands[0].id()];
    const Types& types = shader_.types;
    const TypeId whole = pointee(function_, operands[0]);
    if (types[whole].kind == TypeKind::vector) return place;
    if (deref.op == Op::deref_field) return place + types.leaf_offset(whole, deref.imm);
    if (operands[1].is_constant() && shader_.constants.bits(operands[1]) < types[whole].length)
      return place + types.leaf_offset(whole, uint32_t(shader_.constants.bits(operands[1])));
    keep_in_memory(operands[0]);
    return unset;
  }

  void track_regions(Id id) {
    const Inst& inst = function_[id];
    if (inst.op == Op::else_ || inst.op == Op::end_if || inst.op == Op::end_loop) region_ends_.pop_back();
    if (inst.op == Op::if_ || inst.op == Op::else_ || inst.op == Op::loop) region_ends_.push_back(inst.aux);
    if (inst.op == Op::loop) loops_.push_back({id, inst.aux});
    if (inst.op == Op::end_loop) loops_.pop_back();
  }

  void record_access(uint32_t index, Id id) {
    Slot& slot = slots_[index];
    const Inst& inst = function_[id];
    Ref deref = function_.operands(inst)[0];
    const bool is_lane = is_lane_deref(shader_, function_, deref);
    const Ref lane = is_lane ? function_.operands(deref.id())[1] : Ref();
    if (is_lane) deref = function_.operands(deref.id())[0];

    if (slot.first == unset) {
      slot.type = shader_.types[pointee(function_, deref)].value;
      if (access_of(shader_, function_, deref).mediump) {
        const ir::Type& held = shader_.types[pointee(function_, deref)];
        slot.precision = held.value.is_int() && !held.is_signed ? ir::flag::precision : ir::flag::mediump;
      }
      const bool sets_all = inst.op == Op::store && !is_lane && inst.imm == (1u << slot.type.lanes()) - 1;
      slot.first = sets_all ? id : 0;
      first_region_end_[index] = region_ends_.back();
    } else if (id > first_region_end_[index]) {
      slot.first = 0;
    }
    if (inst.op == Op::store) {
      slot.written_lanes |= uint8_t(!is_lane             ? inst.imm
                                    : lane.is_constant() ? 1u << (shader_.constants.bits(lane) & 3)
                                                         : 0xf);
      slot.last_store = inst.loc;
    }
    const bool is_all_set =
        id < first_region_end_[index] && settled_lanes_[index] == (1u << slot.type.lanes()) - 1;
    if (inst.op == Op::load && !is_all_set) slot.may_be_read_unset = true;
    if (inst.op == Op::store && !is_lane && region_ends_.back() == first_region_end_[index])
      settled_lanes_[index] |= inst.imm;
    const auto carrier = std::ranges::lower_bound(loops_, slot.first, {}, &Region::begin);
    slot.last = std::max(slot.last, carrier == loops_.end() ? id : carrier->end);
  }

  const Shader& shader_;
  const Function& function_;
  std::vector<Slot> slots_;
  std::vector<uint8_t> in_memory_;
  std::vector<Id> first_region_end_;
  std::vector<uint8_t> settled_lanes_;  // those stored right in the region of the first access
  std::vector<uint32_t> first_slot_;
  std::vector<uint32_t> places_;
  std::vector<Id> region_ends_{unset};
  std::vector<Region> loops_;
};

}  // namespace

Ref leaf_deref(Builder& b, const Slot& slot) {
  const Types& types = b.shader().types;
  Ref deref = b.deref_var(slot.variable);
  uint32_t leaf = slot.leaf;
  for (TypeId type = b.pointee(deref); types[type].is_aggregate(); type = b.pointee(deref)) {
    uint32_t child = 0;
    for (; leaf >= types.leaf_count(types.child(type, child)); ++child)
      leaf -= types.leaf_count(types.child(type, child));
    deref = b.deref_child(deref, child);
  }
  return deref;
}

VariableSlots find_slots(const Shader& shader, const Function& function) {
  return SlotFinder(shader, function).run();
}

}  // namespace mezzo::passes
