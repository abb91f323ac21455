// The first half of scheduling: an order with low register pressure. Each straight-line stretch is rebuilt
// from its end. An instruction whose users are all placed goes next if that frees at least as many registers
// as it makes live; otherwise the last unplaced one in source order does. So, exports aside, the pressure
// never rises above that of the source order, and inputs, constants and loads end up just before their first
// use.
#include <algorithm>
#include <bit>
#include <utility>

#include "backend/rdna2/machine/instruction_facts.h"
#include "backend/rdna2/machine/lifetimes.h"
#include "backend/rdna2/machine/stages.h"

namespace mezzo::rdna2::machine {
namespace {

constexpr uint32_t none = ~0u;

uint64_t halves_of(Value value) { return (~uint64_t(0) >> (64 - value.halves)) << value.offset; }

class Sinker {
 public:
  Sinker(Program& program, unsigned sgpr_limit)
      : program_(program),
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
    uint32_t effects_before = 0;
    uint32_t unplaced_uses = 0;
    int16_t held_sgprs = 0;  ///< Halves whose life would end here in source order, but now goes on.
    bool is_placed = false;
    bool is_watching = false;
  };
  /// An instruction that is worth another look when one of its sources becomes live.
  struct Watcher {
    uint32_t index;
    uint32_t next;
  };

  void link() {
    uint32_t stretch = 0;
    uint32_t effects = 0;
    for (uint32_t index = 0; index < code_.size(); ++index) {
      const Inst& inst = code_[index];
      nodes_[index].stretch = stretch;
      nodes_[index].effects_before = effects;
      for (Value source : program_.sources(inst))
        if (source.is_temp()) ++nodes_[temps_[source.id].definition].unplaced_uses;
      for (Value result : program_.results(inst)) temps_[result.id].definition = index;
      effects += has_effect(inst);
      stretch += ends_stretch(inst);
    }
  }

  void place(uint32_t index) {
    const Inst& inst = code_[index];
    nodes_[index].is_placed = true;
    order_[--unfilled_] = inst;
    if (has_effect(inst)) effects_ = nodes_[index].effects_before;
    stretch_ = nodes_[index].stretch;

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
    if (nodes_[index].stretch != stretch_ || has_effect(inst)) return false;
    return nodes_[index].effects_before == effects_ || !depends_on_effects(program_, inst);
  }

  bool should_sink(uint32_t index) {
    if (index == forced_) return true;
    if (!may_move(index)) return false;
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

    if (std::exchange(nodes_[index].is_watching, true)) return false;
    for (Value source : sources) {
      if (!source.is_temp() || (halves_of(source) & ~temps_[source.id].live_halves) == 0) continue;
      watchers_.push_back({index, temps_[source.id].first_watcher});
      temps_[source.id].first_watcher = uint32_t(watchers_.size() - 1);
    }
    return false;
  }

  static bool reads_barycentrics(const Inst& inst) {
    return info(inst.opcode).has(property::interpolates) && inst.opcode != Opcode::v_interp_mov_f32;
  }

  Program& program_;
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
  uint32_t stretch_ = 0;
  uint32_t effects_ = 0;  ///< Those that are not placed yet.
  uint32_t forced_ = none;
};

}  // namespace

void sink_instructions(Program& program, unsigned sgpr_limit) { Sinker(program, sgpr_limit).run(); }

}  // namespace mezzo::rdna2::machine
