// Two values that are known to be equal may share a register while both are live (Boissinot et al.,
// "Revisiting Out-of-SSA Translation"). Joins are tried from the end of the program, so the newcomer's
// segments meet only the first few of the bundle that it joins.
#include "backend/rdna2/machine/bundles.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "backend/rdna2/machine/instruction_facts.h"

namespace mezzo::rdna2::machine {
namespace {

/// Vectors that overlap only in part may form a bundle this wide; wider ones are too hard to place.
constexpr int widest_staircase = 12;
/// A comparison of two bundles that takes more steps counts as a clash, which only costs a copy.
constexpr unsigned comparison_budget = 20000;

/// Copies in deeper loops are joined first, up to this depth; each level is another pass from the end.
constexpr uint32_t deepest_priority = 4;

struct Join {
  Value target;
  Value source;
  uint32_t loop_depth;
};

class Coalescer {
 public:
  Coalescer(const Program& program, LiveRanges& ranges)
      : program_(program), ranges_(ranges), segments_(ranges.segments) {}

  Bundles run() {
    start_bundles();
    find_joins();
    for (const auto& tie : std::views::reverse(ties_))
      if (!join(tie.target, tie.source)) start_early(tie.target);
    join_arguments();
    std::reverse(joins_.begin(), joins_.end());
    const auto is_deeper = [](const Join& a, const Join& b) { return a.loop_depth > b.loop_depth; };
    if (!std::is_sorted(joins_.begin(), joins_.end(), is_deeper))
      std::stable_sort(joins_.begin(), joins_.end(), is_deeper);
    for (const Join& wanted : joins_) join(wanted.target, wanted.source);
    for (uint32_t temp = 0; temp < program_.temps.size(); ++temp) find(temp);
    return std::move(bundles_);
  }

 private:
  static uint8_t alignment_of(const Temp& temp) {
    const unsigned halves = temp.type.halves;
    if (temp.type.kind == Kind::sgpr && halves > 2) return halves > 4 ? 8 : 4;
    return halves == 1 && !temp.needs_low_half ? 1 : 2;
  }

  /// Names the value in a half of a temporary; neighbouring halves have neighbouring names.
  static int64_t own_name(uint32_t temp, unsigned offset) { return int64_t(temp) << 8 | offset; }

  void start_bundles() {
    const size_t count = program_.temps.size();
    bundles_.members.resize(count);
    bundles_.led_by.resize(count);
    names_.resize(ranges_.piece_count);
    for (uint32_t temp = 0; temp < count; ++temp) {
      bundles_.members[temp].leader = temp;
      Bundle& bundle = bundles_.led_by[temp];
      bundle.first_segment = ranges_.temps[temp].first_segment;
      bundle.high = program_.temps[temp].type.halves;
      bundle.alignment = alignment_of(program_.temps[temp]);
    }
    for (const Segment& segment : segments_) {
      uint32_t& end = bundles_.led_by[segment.temp].end;
      end = std::max(end, segment.end);
      name_of(segment.temp, segment.offset) = own_name(segment.temp, segment.offset);
    }
  }

  int64_t& name_of(uint32_t temp, unsigned offset) { return names_[ranges_.temps[temp].piece_at(offset)]; }

  void find_joins() {
    const std::vector<Extent> extents = find_extents(program_);
    uint32_t loop_depth = 0;
    for (const Inst& inst : program_.code) {
      const std::span<const Value> sources = program_.sources(inst);
      if (const std::optional<unsigned> slot = tied_slot(program_, inst)) {
        ties_.push_back({program_.results(inst)[0], sources[*slot], 0});
      } else if (inst.pseudo == Pseudo::copy) {
        unsigned offset = 0;
        for (Value source : sources) {
          const Value target = program_.results(inst)[0].part(offset, source.halves);
          if (want(target, source, loop_depth)) name_after(target, source);
          offset += source.halves;
        }
      } else if (inst.feeds_phis()) {
        const std::span<const Value> phis = program_.results(phis_of(program_, extents, inst));
        for (size_t slot = 0; slot < sources.size(); ++slot) want(phis[slot], sources[slot], loop_depth);
        loop_depth += inst.pseudo == Pseudo::begin_loop && program_.construct(inst).repeats;
        loop_depth -= inst.pseudo == Pseudo::repeat;
      }
    }
  }

  bool want(Value target, Value source, uint32_t loop_depth) {
    if (target.kind != source.kind || !is_allocated(target.kind)) return false;
    joins_.push_back({target, source, std::min(loop_depth, deepest_priority)});
    return true;
  }

  void name_after(Value target, Value source) {
    if (program_.temps[target.id].reassigned || program_.temps[source.id].reassigned) return;
    if (target.kind == Kind::wave_vgpr) return;  // A copy leaves out the inactive lanes.
    const unsigned step = ranges_.temps[target.id].piece_halves;
    const unsigned source_step = ranges_.temps[source.id].piece_halves;
    for (unsigned at = 0; at < target.halves; at += step) {
      const unsigned from = source.offset + at;
      const bool in_one_piece = from % source_step + step <= source_step;
      name_of(target.id, target.offset + at) =
          in_one_piece ? name_of(source.id, from) + from % source_step : own_name(source.id, from);
    }
  }

  Member find(uint32_t temp) {
    std::vector<Member>& members = bundles_.members;
    if (members[members[temp].leader].leader == members[temp].leader) return members[temp];
    Member found{temp, 0};
    for (; members[found.leader].leader != found.leader; found.leader = members[found.leader].leader)
      found.position += members[found.leader].position;
    for (int32_t position = found.position; temp != found.leader;) {
      const Member old = std::exchange(members[temp], {found.leader, position});
      position -= old.position;
      temp = old.leader;
    }
    return found;
  }

  /// Bundles the arguments of each file, so that a clash between their registers is seen like any other.
  void join_arguments() {
    for (Kind file : {Kind::sgpr, Kind::vgpr}) {
      Value first;
      for (Value argument : program_.results(program_.code[0])) {
        if (argument.kind != file) continue;
        const Member member = find(argument.id);
        const int location = 2 * program_.temps[argument.id].argument - member.position;
        bundles_.led_by[member.leader].fixed = int16_t(location);
        if (!first.present()) first = argument;
        const uint32_t leader = find(first.id).leader;
        if (leader != member.leader) unite(leader, member.leader, location - bundles_.led_by[leader].fixed);
      }
    }
  }

  /// Ties are joined before anything that could start as early, so the result's segments lead its bundle.
  void start_early(Value result) {
    const uint32_t first = bundles_.led_by[find(result.id).leader].first_segment;
    const uint32_t defined = segments_[first].start;
    for (uint32_t at = first; at != no_segment && segments_[at].start == defined; at = segments_[at].next)
      --segments_[at].start;
  }

  bool join(Value target, Value source) {
    if (target.kind != source.kind || !is_allocated(target.kind)) return false;
    const Member a = find(target.id);
    const Member b = find(source.id);
    const int shift = a.position + target.offset - b.position - source.offset;
    if (a.leader == b.leader) return shift == 0;
    const bool ties_argument = program_.temps[source.id].argument != Temp::no_argument &&
                               bundles_.led_by[b.leader].fixed == Bundle::not_fixed;
    if (ties_argument || !fit_together(bundles_.led_by[a.leader], bundles_.led_by[b.leader], shift))
      return false;
    if (clash(bundles_.led_by[a.leader], bundles_.led_by[b.leader], shift)) return false;
    unite(a.leader, b.leader, shift);
    return true;
  }

  /// Whether the leader of `b` can be `shift` halves after that of `a`.
  static bool fit_together(const Bundle& a, const Bundle& b, int shift) {
    if ((a.phase + shift - b.phase) & (std::min(a.alignment, b.alignment) - 1)) return false;
    if (a.fixed != Bundle::not_fixed) return fits_at(b, a.fixed + shift);
    if (b.fixed != Bundle::not_fixed) return fits_at(a, b.fixed - shift);
    const int width = std::max<int>(a.high, b.high + shift) - std::min<int>(a.low, b.low + shift);
    return width <= std::max({a.high - a.low, b.high - b.low, widest_staircase});
  }

  static bool fits_at(const Bundle& bundle, int location) {
    return location + bundle.low >= 0 && ((location - bundle.phase) & (bundle.alignment - 1)) == 0;
  }

  bool clash(const Bundle& a, const Bundle& b, int shift) {
    unsigned steps = 0;
    uint32_t b_first = b.first_segment;
    for (uint32_t i = a.first_segment; i != no_segment && segments_[i].start < b.end; i = segments_[i].next) {
      const Segment& x = segments_[i];
      while (segments_[b_first].end <= x.start) b_first = segments_[b_first].next;
      for (uint32_t j = b_first; j != no_segment && segments_[j].start < x.end; j = segments_[j].next) {
        if (++steps > comparison_budget) return true;
        if (segments_[j].end > x.start && differ_in_one_place(x, segments_[j], shift)) return true;
      }
    }
    return false;
  }

  bool differ_in_one_place(const Segment& x, const Segment& y, int shift) {
    const int x_at = find(x.temp).position + x.offset;
    const int y_at = find(y.temp).position + y.offset + shift;
    if (x_at + x.halves <= y_at || y_at + y.halves <= x_at) return false;
    return name_of(x.temp, x.offset) - x_at != name_of(y.temp, y.offset) - y_at;
  }

  void unite(uint32_t leader, uint32_t other, int shift) {
    Bundle& a = bundles_.led_by[leader];
    Bundle& b = bundles_.led_by[other];
    bundles_.members[other] = {leader, shift};
    a.end = std::max(a.end, b.end);
    a.low = std::min(a.low, int16_t(b.low + shift));
    a.high = std::max(a.high, int16_t(b.high + shift));
    if (b.fixed != Bundle::not_fixed) a.fixed = int16_t(b.fixed - shift);
    if (b.alignment > a.alignment) {
      a.alignment = b.alignment;
      a.phase = uint8_t((b.phase - shift) & (b.alignment - 1));
    }

    uint32_t* link = &a.first_segment;
    for (uint32_t rest = std::exchange(b.first_segment, no_segment); rest != no_segment;
         link = &segments_[*link].next)
      if (*link == no_segment || segments_[rest].start < segments_[*link].start) std::swap(*link, rest);
  }

  const Program& program_;
  LiveRanges& ranges_;
  std::vector<Segment>& segments_;
  Bundles bundles_;
  std::vector<int64_t> names_;  ///< By piece: the name of the value in its first half.
  std::vector<Join> ties_;
  std::vector<Join> joins_;
};

}  // namespace

Bundles coalesce(const Program& program, LiveRanges& ranges) { return Coalescer(program, ranges).run(); }

}  // namespace mezzo::rdna2::machine
