// Moves invariant arithmetic out of loops. A hoisted value holds a register throughout its loop, so each nest
// of loops gets only the registers that are granted anyway. What runs on every trip has the first claim on
// them, and what runs under a condition gets the rest.
#include <algorithm>
#include <numeric>

#include "backend/rdna2/machine/instruction_facts.h"
#include "backend/rdna2/machine/live_ranges.h"
#include "backend/rdna2/machine/stages.h"

namespace mezzo::rdna2::machine {
namespace {

constexpr int most_hoisted_vgprs = 12;
/// Left for the gaps between bundles; and for alignment, exec saves and batches of loads.
constexpr int unhoisted_vgprs = 3, unhoisted_sgprs = 40;

class Hoister {
 public:
  Hoister(Program& program, unsigned vgpr_limit, unsigned sgpr_limit)
      : program_(program),
        code_(program.code),
        extents_(find_extents(program)),
        anchors_(code_.size()),
        defined_at_(program.temps.size()),
        uses_(program.temps.size()) {
    std::ranges::iota(anchors_, 0);
    for (uint32_t index = 0; index < code_.size(); ++index) {
      for (Value source : program.sources(code_[index]))
        if (source.is_temp()) ++uses_[source.id];
      for (Value result : program.results(code_[index])) defined_at_[result.id] = index;
    }
    const LiveRanges ranges = find_live_ranges(program);
    vgprs_ = find_pressure(program, ranges, Kind::vgpr);
    sgprs_ = find_pressure(program, ranges, Kind::sgpr);
    const unsigned granted = granted_vgprs(unsigned(std::ranges::max(vgprs_) + 1) / 2, program.wave_size);
    budget_ = {2 * (int(std::min(granted, vgpr_limit)) - unhoisted_vgprs),
               2 * (int(sgpr_limit) - unhoisted_sgprs)};
  }

  void run() {
    for (uint32_t index = 0; index < code_.size(); ++index) {
      if (!begins_repeating_loop(code_[index])) continue;
      const Extent nest = extents_[code_[index].fields.immediate];
      const auto peak = [&](const std::vector<int32_t>& pressure) {
        return *std::max_element(&pressure[read_point(nest.begin)], &pressure[write_point(nest.end)]);
      };
      room_ = {std::min(budget_.vector - peak(vgprs_), 2 * most_hoisted_vgprs),
               budget_.scalar - peak(sgprs_)};
      for (const bool takes_conditional : {false, true}) sweep(nest, takes_conditional);
      index = nest.end;
    }
    if (!std::ranges::is_sorted(anchors_)) reorder();
  }

 private:
  /// In halves.
  struct Room {
    int vector = 0;
    int scalar = 0;
  };
  struct OpenLoop {
    uint32_t begin;
    unsigned open_conditions = 0;
  };

  bool begins_repeating_loop(const Inst& inst) const {
    return inst.opens() && program_.construct(inst).repeats;
  }

  void sweep(Extent nest, bool takes_conditional) {
    std::vector<OpenLoop> loops;
    for (uint32_t index = nest.begin; index + 1 < nest.end; ++index) {
      const Inst& inst = code_[index];
      if (begins_repeating_loop(inst))
        loops.push_back({index});
      else if (inst.pseudo == Pseudo::repeat)
        loops.pop_back();
      else if (inst.pseudo == Pseudo::begin_if || inst.pseudo == Pseudo::end_if)
        loops.back().open_conditions += inst.opens() ? 1 : -1;
      else if (anchors_[index] == index && (takes_conditional || loops.back().open_conditions == 0) &&
               may_move(inst) && !is_tested_at_once(index))
        consider(index, loops);
    }
  }

  /// A copy to a VGPR is there for a vector or a phi, which would need it again.
  bool may_move(const Inst& inst) const {
    if (has_effect(inst) || is_load(inst) || depends_on_effects(program_, inst)) return false;
    const auto is_plain = [&](Value result) {
      return result.kind == Kind::scc
                 ? uses_[result.id] == 0
                 : result.kind == Kind::sgpr || (result.kind == Kind::vgpr && inst.is_hardware());
    };
    return std::ranges::all_of(program_.results(inst), is_plain);
  }

  /// Such a comparison writes exec itself.
  bool is_tested_at_once(uint32_t index) const {
    const Inst& next = code_[index + 1];
    const Value result = program_.results(code_[index])[0];
    return next.pseudo == Pseudo::begin_if && program_.sources(next)[0].plain() == result &&
           uses_[result.id] == 1;
  }

  void consider(uint32_t index, std::span<const OpenLoop> loops) {
    Room room = room_;
    const auto add = [&](Value value, int sign) {
      if (value.kind == Kind::vgpr || value.kind == Kind::sgpr)
        (value.is_vgpr() ? room.vector : room.scalar) += sign * value.halves;
    };
    uint32_t earliest = 0;  // The first place that has all its sources.
    for (Value source : program_.sources(code_[index])) {
      if (!source.is_temp()) continue;
      if (source.kind == Kind::scc || source.kind == Kind::wave_vgpr) return;
      const uint32_t definition = defined_at_[source.id];
      earliest = std::max(earliest, anchors_[definition] + (anchors_[definition] == definition));
      if (uses_[source.id] == 1) add(source, 1);
    }
    for (Value result : program_.results(code_[index])) add(result, -1);
    const auto loop = std::ranges::lower_bound(loops, earliest, {}, &OpenLoop::begin);
    if (loop == loops.end() || room.vector < std::min(room_.vector, 0) ||
        room.scalar < std::min(room_.scalar, 0))
      return;
    room_ = room;
    anchors_[index] = loop->begin;
  }

  /// Instructions with one anchor keep their order, so definitions stay ahead of their uses.
  void reorder() {
    std::vector<uint32_t> order(code_.size());
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(
        order, {}, [&](uint32_t index) { return 2 * anchors_[index] + (anchors_[index] == index); });
    std::vector<Inst> code;
    code.reserve(order.size());
    for (uint32_t index : order) code.push_back(code_[index]);
    program_.code = std::move(code);
  }

  Program& program_;
  const std::vector<Inst>& code_;
  const std::vector<Extent> extents_;
  std::vector<uint32_t> anchors_;  ///< The instruction that each goes just before; itself if it stays.
  std::vector<uint32_t> defined_at_;
  std::vector<uint32_t> uses_;
  std::vector<int32_t> vgprs_, sgprs_;
  Room budget_;
  Room room_;
};

}  // namespace

void hoist_invariants(Program& program, unsigned vgpr_limit, unsigned sgpr_limit) {
  if (std::ranges::any_of(program.constructs, &Construct::repeats))
    Hoister(program, vgpr_limit, sgpr_limit).run();
}

}  // namespace mezzo::rdna2::machine
