// The first half of scheduling: an order with low register pressure. Each straight-line stretch is rebuilt
// from its end. An instruction whose users are all placed goes next if that frees at least as many registers
// as it makes live; otherwise the last unplaced one in source order does. So, exports aside, the pressure
// never rises above that of the source order, and inputs, constants and loads end up just before their first
// use.
//
// The deep form looks past one instruction, at the tree of those that only it keeps waiting, and moves
// vector work past whole constructs. That can raise the pressure within a tree, so its result is kept only if
// the peak falls.
#include <algorithm>
#include <bit>
#include <queue>
#include <utility>

#include "backend/rdna2/machine/instruction_facts.h"
#include "backend/rdna2/machine/lifetimes.h"
#include "backend/rdna2/machine/stages.h"
#include "ir/small_vector.h"

namespace mezzo::rdna2::machine {
namespace {

constexpr uint32_t none = ~0u;

uint64_t halves_of(Value value) { return (~uint64_t(0) >> (64 - value.halves)) << value.offset; }

class Sinker {
 public:
  Sinker(Program& program, unsigned sgpr_limit, Sinking how)
      : program_(program),
        how_(how),
        code_(program.code),
        lifetimes_(find_lifetimes(program)),
        sgpr_pressure_(estimate_sgpr_pressure(program, lifetimes_)),
        sgpr_peak_(*std::max_element(sgpr_pressure_.begin(), sgpr_pressure_.end())),
        sgpr_room_(sgpr_budget(sgpr_limit)),
        temps_(program.temps.size()),
        nodes_(code_.size()),
        order_(code_.size()) {}

  void run() {
    link();
    unfilled_ = code_.size();
    effects_ = nodes_.back().effects_before;
    for (cursor_ = uint32_t(code_.size()); cursor_-- > 0;) {
      sgpr_room_ += nodes_[cursor_].held_sgprs;
      if (nodes_[cursor_].is_placed) continue;
      place(cursor_);
      if (code_[cursor_].opcode == Opcode::exp) place_earlier_exports();
      while (!candidates_.empty()) {
        const uint32_t candidate = candidates_.back();
        candidates_.pop_back();
        if (!nodes_[candidate].is_placed && should_sink(candidate)) place(candidate);
      }
    }
    program_.code = std::move(order_);
  }

 private:
  struct TempState {
    uint64_t live_halves = 0;
    uint32_t definition = 0;
    uint32_t first_watcher = none;
  };
  struct Node {
    uint32_t stretch = 0;
    uint32_t region = 0;  ///< The arm, body or whole-wave section that the code before it is in.
    uint32_t effects_before = 0;
    uint32_t unplaced_uses = 0;
    int16_t held_sgprs = 0;  ///< Halves whose life would end here in source order, but now goes on.
    bool is_placed = false;
    bool is_watching = false;
    bool follows = false;  ///< Belongs to a tree that sinks as one.
  };
  /// An instruction that is worth another look when one of its sources becomes live.
  struct Watcher {
    uint32_t index;
    uint32_t next;
  };

  static bool opens_region(const Inst& inst) {
    return inst.opens() || inst.pseudo == Pseudo::begin_whole_wave;
  }

  void link() {
    uint32_t stretch = 0;
    uint32_t effects = 0;
    std::vector<uint32_t> regions(1);
    for (uint32_t index = 0; index < code_.size(); ++index) {
      const Inst& inst = code_[index];
      nodes_[index].stretch = stretch;
      nodes_[index].effects_before = effects;
      for (Value source : program_.sources(inst))
        if (source.is_temp()) ++nodes_[temps_[source.id].definition].unplaced_uses;
      for (Value result : program_.results(inst)) temps_[result.id].definition = index;
      // Lanes come back together after a construct, unless some break out of it.
      effects += has_effect(inst) &&
                 (how_ == Sinking::shallow || !inst.is_control() || inst.pseudo == Pseudo::break_loop);
      stretch += ends_stretch(inst);
      nodes_[index].region = regions.back();
      if (inst.closes() || inst.pseudo == Pseudo::begin_else || inst.pseudo == Pseudo::end_whole_wave)
        regions.pop_back();
      if (opens_region(inst) || inst.pseudo == Pseudo::begin_else) regions.push_back(stretch);
    }
  }

  void place(uint32_t index) {
    const Inst& inst = code_[index];
    nodes_[index].is_placed = true;
    order_[--unfilled_] = inst;
    if (has_effect(inst)) effects_ = nodes_[index].effects_before;
    stretch_ = nodes_[index].stretch;
    region_ = nodes_[index].region;
    if (opens_region(inst) && !waiting_.empty()) take_up_waiting();

    uint32_t condition = none;
    for (Value source : program_.sources(inst)) {
      if (!source.is_temp()) continue;
      TempState& temp = temps_[source.id];
      if (would_outlive(source)) {
        const int halves = program_.temps[source.id].type.halves;
        sgpr_room_ -= halves;
        nodes_[lifetimes_[source.id].last].held_sgprs += halves;
      }
      if (halves_of(source) & ~temp.live_halves) {
        temp.live_halves |= halves_of(source);
        for (uint32_t at = temp.first_watcher; at != none; at = watchers_[at].next)
          candidates_.push_back(watchers_[at].index);
      }
      if (--nodes_[temp.definition].unplaced_uses != 0) continue;
      candidates_.push_back(temp.definition);
      if (source.kind == Kind::scc || takes_condition(inst)) condition = temp.definition;
    }
    // A comparison next to its use needs no saved scc, and may write exec or vcc directly.
    if (condition == none || !may_move(condition) || is_load(code_[condition])) return;
    forced_ = condition;
    candidates_.push_back(condition);
  }

  /// Those whose first use is in a construct are tried again just before it.
  void take_up_waiting() {
    for (; !waiting_.empty() && waiting_.top().first >= region_; waiting_.pop())
      if (waiting_.top().first == region_) candidates_.push_back(waiting_.top().second);
  }

  /// Reusing a register between two exports means waiting for the first, so they stay together while their
  /// data fits the registers that cost no occupancy.
  void place_earlier_exports() {
    constexpr unsigned most_exported_vgprs = 24;
    const auto exported = [&](uint32_t index) {
      const std::span<const Value> channels = program_.sources(code_[index]);
      return unsigned(
          std::count_if(channels.begin(), channels.end(), [](Value channel) { return channel.present(); }));
    };
    unsigned vgprs = exported(cursor_);
    for (uint32_t index = cursor_; index-- > 0;) {
      if (!has_effect(code_[index])) continue;
      if (code_[index].opcode != Opcode::exp || (vgprs += exported(index)) > most_exported_vgprs) return;
      place(index);
    }
  }

  /// Whether a use at the cursor makes an SGPR live longer than it does in source order.
  bool would_outlive(Value source) const {
    return source.kind == Kind::sgpr && temps_[source.id].live_halves == 0 &&
           lifetimes_[source.id].last < cursor_;
  }

  bool has_sgpr_room(std::span<const Value> sources) const {
    constexpr uint32_t longest_search = 256;
    int32_t room = sgpr_room_;
    uint32_t first = cursor_;
    for (Value source : sources) {
      if (!would_outlive(source)) continue;
      room -= program_.temps[source.id].type.halves;
      first = std::min(first, lifetimes_[source.id].last);
    }
    if (first == cursor_ || sgpr_peak_ <= room) return true;
    return cursor_ - first <= longest_search &&
           *std::max_element(&sgpr_pressure_[first], &sgpr_pressure_[cursor_]) <= room;
  }

  static bool takes_condition(const Inst& inst) {
    return inst.pseudo == Pseudo::begin_if || inst.pseudo == Pseudo::discard || inst.pseudo == Pseudo::demote;
  }

  bool may_move(uint32_t index) const {
    const Inst& inst = code_[index];
    if (has_effect(inst)) return false;
    // Scalar work stays in its stretch, where its loads are batched.
    const bool passes_constructs = how_ == Sinking::deep && nodes_[index].region == region_ &&
                                   inst.is_hardware() && !is_scalar_unit(info(inst.opcode).unit);
    if (nodes_[index].stretch != stretch_ && !passes_constructs) return false;
    return nodes_[index].effects_before == effects_ || !depends_on_effects(program_, inst);
  }

  bool should_sink(uint32_t index) {
    if (index == forced_) return true;
    if (how_ == Sinking::deep && nodes_[index].region != region_)
      waiting_.emplace(nodes_[index].region, index);
    if (!may_move(index)) return false;
    if (nodes_[index].follows) return true;
    const Inst& inst = code_[index];
    int vector_change = 0;
    int scalar_change = 0;
    for (Value result : program_.results(inst))
      (result.is_vgpr() ? vector_change : scalar_change) -= std::popcount(temps_[result.id].live_halves);

    // Barycentric coordinates serve all inputs, so they are not held against any one of them.
    const std::span<const Value> sources = program_.sources(inst).subspan(reads_barycentrics(inst));
    for (size_t slot = 0; slot < sources.size(); ++slot) {
      const Value source = sources[slot];
      if (!source.is_temp() || source.kind == Kind::m0 ||
          (slot != 0 && source.plain() == sources[slot - 1].plain()))
        continue;
      (source.is_vgpr() ? vector_change : scalar_change) +=
          std::popcount(halves_of(source) & ~temps_[source.id].live_halves);
    }
    if (vector_change < 0 ||
        (vector_change == 0 && (scalar_change <= 0 || program_.results(inst)[0].is_vgpr())))
      if (has_sgpr_room(sources)) return true;
    if (how_ == Sinking::deep && tree_frees_registers(index)) return true;

    if (std::exchange(nodes_[index].is_watching, true)) return false;
    for (Value source : sources) {
      if (!source.is_temp() || (halves_of(source) & ~temps_[source.id].live_halves) == 0) continue;
      watchers_.push_back({index, temps_[source.id].first_watcher});
      temps_[source.id].first_watcher = uint32_t(watchers_.size() - 1);
    }
    return false;
  }

  /// If so, marks the tree, whose members then follow their users without another test.
  bool tree_frees_registers(uint32_t root) {
    constexpr size_t largest_tree = 12;
    SmallVector<uint32_t, largest_tree> tree = {root};
    SmallVector<Value, 32> leaves;  // Not live yet, once for each use.
    int freed = 0;
    for (Value result : program_.results(code_[root])) freed += weight(result, temps_[result.id].live_halves);
    for (size_t next = 0; next < tree.size(); ++next) {
      const Inst& inst = code_[tree[next]];
      for (Value source : program_.sources(inst).subspan(reads_barycentrics(inst))) {
        if (!source.is_temp() || source.kind == Kind::m0) continue;
        leaves.push_back(source);
        const uint32_t definition = temps_[source.id].definition;
        const auto uses = std::ranges::count(leaves, source.id, &Value::id);
        if (tree.size() < largest_tree && nodes_[definition].unplaced_uses == uses && may_move(definition) &&
            !is_load(code_[definition]))
          tree.push_back(definition);
      }
      // What is left of the tree so far counts as leaves, so the smallest tree that pays is taken.
      if (needed_by(leaves, std::span(tree).first(next + 1)) > freed) continue;
      for (uint32_t member : std::span(tree).subspan(1, next)) nodes_[member].follows = true;
      return true;
    }
    return false;
  }

  /// What the leaves make live, less what the tree itself defines and is live already.
  int needed_by(std::span<const Value> leaves, std::span<const uint32_t> tree) const {
    int needed = 0;
    for (size_t slot = 0; slot < leaves.size(); ++slot) {
      const TempState& temp = temps_[leaves[slot].id];
      uint64_t counted = 0;
      for (Value earlier : leaves.first(slot))
        counted |= earlier.id == leaves[slot].id ? halves_of(earlier) : 0;
      const uint64_t halves = halves_of(leaves[slot]) & ~counted;
      needed += std::ranges::contains(tree, temp.definition)
                    ? -weight(leaves[slot], halves & temp.live_halves)
                    : weight(leaves[slot], halves & ~temp.live_halves);
    }
    return needed;
  }

  /// Lane masks count as VGPRs do once SGPRs are short.
  int weight(Value value, uint64_t halves) const {
    return value.is_vgpr() || sgpr_peak_ > sgpr_room_ ? std::popcount(halves) : 0;
  }

  static bool reads_barycentrics(const Inst& inst) {
    return info(inst.opcode).has(property::interpolates) && inst.opcode != Opcode::v_interp_mov_f32;
  }

  Program& program_;
  const Sinking how_;
  const std::vector<Inst>& code_;
  const std::vector<Lifetime> lifetimes_;
  const std::vector<int32_t> sgpr_pressure_;  ///< In source order.
  const int32_t sgpr_peak_;
  int32_t sgpr_room_;  ///< The budget, less the SGPRs that are live at `cursor_` only because a user sank.
  uint32_t cursor_ = 0;
  std::vector<TempState> temps_;
  std::vector<Node> nodes_;
  std::vector<Inst> order_;
  size_t unfilled_ = 0;
  std::vector<uint32_t> candidates_;
  std::vector<Watcher> watchers_;
  /// Regions and instructions. Inner regions have higher numbers.
  std::priority_queue<std::pair<uint32_t, uint32_t>> waiting_;
  uint32_t stretch_ = 0;
  uint32_t region_ = 0;
  uint32_t effects_ = 0;  ///< Those that are not placed yet.
  uint32_t forced_ = none;
};

}  // namespace

void sink_instructions(Program& program, unsigned sgpr_limit, Sinking how) {
  Sinker(program, sgpr_limit, how).run();
}

}  // namespace mezzo::rdna2::machine
