// Spilling. A spilled temporary lives in a slot for its whole life: a lane of a reserved VGPR for an SGPR,
// scratch memory for a VGPR. Slots are allocated and coalesced like registers, and copies and phis can use
// them directly, so only hardware instructions need a copy before or after them.
#include <algorithm>
#include <queue>
#include <utility>

#include "backend/rdna2/machine/allocation.h"
#include "backend/rdna2/machine/rewriter.h"

namespace mezzo::rdna2::machine {
namespace {

/// Room that is left for reloads once spilling starts, in halves, so that a second round is seldom needed.
constexpr int reload_room = 4;

Kind slot_kind(Kind file) { return file == Kind::sgpr ? Kind::sgpr_slot : Kind::vgpr_slot; }
Kind register_kind(Kind slot) { return slot == Kind::sgpr_slot ? Kind::sgpr : Kind::vgpr; }

/// For each temporary, how long it holds a register for each access that spilling it would cost.
std::vector<float> find_merits(const Program& program, const LiveRanges& ranges) {
  std::vector<float> accesses(program.temps.size(), 1);
  int loop_depth = 0;
  for (const Inst& inst : program.code) {
    const auto weight = float(1 << 3 * std::min(loop_depth, 5));
    for (Value operand :
         std::span(program.operands).subspan(inst.first, inst.result_count + inst.source_count))
      if (operand.is_temp()) accesses[operand.id] += weight;
    loop_depth += inst.opens() && program.construct(inst).repeats;
    loop_depth -= inst.pseudo == Pseudo::repeat;
  }
  std::vector<float> merits(program.temps.size());
  for (const Segment& segment : ranges.segments)
    merits[segment.temp] += float(segment.end - segment.start) * segment.halves /
                            (program.temps[segment.temp].type.halves * accesses[segment.temp]);
  return merits;
}

/// Walks the program, and wherever the pressure passes `limit` gives a slot to the best of the live
/// temporaries.
bool choose_victims(Program& program, const LiveRanges& ranges, Kind file, std::span<const int32_t> pressure,
                    int limit) {
  const std::vector<float> merits = find_merits(program, ranges);
  std::priority_queue<std::pair<float, uint32_t>> candidates;
  std::vector<int32_t> relief_changes(pressure.size());
  auto next = uint32_t(ranges.segments.size());
  int relief = 0;
  bool has_chosen = false;
  for (uint32_t point = 0; point < pressure.size(); ++point) {
    relief += relief_changes[point];
    for (; next != 0 && ranges.segments[next - 1].start <= point; --next) {
      const uint32_t temp = ranges.segments[next - 1].temp;
      if (program.temps[temp].type.kind == file && !program.temps[temp].never_spilled)
        candidates.push({merits[temp], next - 1});
    }
    for (; pressure[point] - relief > limit && !candidates.empty(); candidates.pop()) {
      const Segment& chosen = ranges.segments[candidates.top().second];
      Kind& kind = program.temps[chosen.temp].type.kind;
      if (chosen.end <= point || kind != file) continue;
      kind = slot_kind(file);
      has_chosen = true;
      for (uint32_t at = ranges.temps[chosen.temp].first_segment; at != no_segment;
           at = ranges.segments[at].next) {
        const Segment& segment = ranges.segments[at];
        if (segment.end <= point) continue;
        (segment.start <= point ? relief : relief_changes[segment.start]) += segment.halves;
        relief_changes[segment.end] -= segment.halves;
      }
    }
  }
  return has_chosen;
}

class SpillWriter {
 public:
  explicit SpillWriter(Program& program) : program_(program), out_(program) {}

  void run() {
    const auto update_kind = [&](Value& value) {
      if (value.is_temp()) value.kind = program_.temps[value.id].type.kind;
    };
    for (Value& operand : program_.operands) update_kind(operand);
    find_read_dwords();
    for (Construct& construct : program_.constructs) update_kind(construct.saved);

    const std::vector<Inst>& code = program_.code;
    for (size_t index = 0; index < code.size(); ++index) {
      const Inst& inst = code[index];
      // Arguments are stored for the helper lanes too, so not before those are switched on.
      if (!(index <= 2 && reads_exec(inst))) flush_stores();
      out_.set_location(inst.loc);
      const bool takes_slots = inst.pseudo == Pseudo::copy || inst.feeds_phis() || inst.closes();
      if (!takes_slots) {
        reload_sources(inst);
        redirect_results(inst);
      }
      out_.keep(inst);
    }
    flush_stores();
    out_.finish();
  }

 private:
  struct Transfer {
    Value slot;
    Value temp;
  };

  bool reads_exec(const Inst& inst) const {
    return inst.source_count == 1 && program_.sources(inst)[0].kind == Kind::exec;
  }

  void find_read_dwords() {
    read_dwords_.resize(program_.temps.size());
    for (const Inst& inst : program_.code)
      for (Value source : program_.sources(inst))
        if (is_slot(source.kind))
          for (unsigned half = source.offset; half < source.offset + source.halves; ++half)
            read_dwords_[source.id] |= 1u << half / 2;
  }

  /// Stores only the parts of a vector that are read.
  void store(Transfer transfer) {
    std::vector<Value> parts;
    for (unsigned half = 0; half < transfer.slot.halves; half += 2) {
      const Value part = transfer.temp.part(half, std::min(2u, transfer.slot.halves - half));
      const bool is_needed =
          program_.temps[transfer.slot.id].reassigned || (read_dwords_[transfer.slot.id] >> half / 2 & 1);
      parts.push_back(is_needed ? part : Value::undefined(part.halves));
    }
    out_.add(Pseudo::copy, {transfer.slot}, parts);
  }

  Value stand_in(Value slot) {
    const Value temp = program_.new_temp({register_kind(slot.kind), slot.halves});
    program_.temps[temp.id].never_spilled = true;
    program_.temps[temp.id].needs_low_half = true;
    return temp;
  }

  void reload_sources(const Inst& inst) {
    reloads_.clear();
    for (unsigned index = 0; index < inst.source_count; ++index) {
      const Value source = program_.sources(inst)[index];
      if (!is_slot(source.kind)) continue;
      const bool is_scalar_half = source.kind == Kind::sgpr_slot && source.halves == 1;
      const Value slot = is_scalar_half ? program_.whole(source.id).dword(source.offset / 2) : source.plain();
      // Equal sources stay equal, since they count once against the limit on scalar sources.
      auto reload = std::find_if(reloads_.begin(), reloads_.end(),
                                 [&](const Transfer& done) { return done.slot == slot; });
      if (reload == reloads_.end()) {
        reload = reloads_.insert(reload, {slot, stand_in(slot)});
        out_.add(Pseudo::copy, {reload->temp}, {slot});
      }
      program_.sources(inst)[index] =
          reload->temp.part(source.offset - slot.offset, source.halves).with_modifiers_of(source);
    }
  }

  void redirect_results(const Inst& inst) {
    for (Value& result : program_.results(inst)) {
      if (!is_slot(result.kind)) continue;
      const Value temp = stand_in(result);
      program_.temps[temp.id].argument = std::exchange(program_.temps[result.id].argument, Temp::no_argument);
      stores_.push_back({std::exchange(result, temp), temp});
    }
  }

  void flush_stores() {
    for (Transfer transfer : stores_) store(transfer);
    stores_.clear();
  }

  Program& program_;
  Rewriter out_;
  std::vector<uint32_t> read_dwords_;  ///< By spilled temporary, a bit for each.
  std::vector<Transfer> reloads_;
  std::vector<Transfer> stores_;
};

}  // namespace

bool spill(Program& program, const LiveRanges& ranges, Kind file, unsigned target) {
  const std::vector<int32_t> pressure = find_pressure(program, ranges, file);
  const int limit = 2 * int(target);
  if (*std::max_element(pressure.begin(), pressure.end()) <= limit) return false;
  if (!choose_victims(program, ranges, file, pressure, limit - reload_room)) return false;
  SpillWriter(program).run();
  return true;
}

}  // namespace mezzo::rdna2::machine
