// A local search. It starts with everything as narrow and as packed as it may be, and then takes back what
// costs more in conversions than it saves: single forms and pairs, runs of forms that must share a width, and
// at last whole connected groups. That last step compares each group with its 32-bit code, so narrowing adds
// no instruction. Ties go to 16 bits, which need fewer registers.
#include "backend/rdna2/select/widths.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mezzo::rdna2 {

using namespace ir;

namespace {

/// Costs are in halves of an instruction.
constexpr int instruction = 2;
constexpr int forbidden = 64;

/// A rounding or a comparison turns a small error into a large one. It must see the same value as other
/// readers do, or `x - floor(x)` could leave 0..1; so it may not be the one to narrow its source.
bool is_sharp(FormOp op) { return (op >= FormOp::floor && op <= FormOp::fract) || op == FormOp::compare; }

bool is_inline(double number) {
  const double magnitude = std::fabs(number);
  return magnitude == 0 || magnitude == 0.5 || magnitude == 1 || magnitude == 2 || magnitude == 4;
}

class Groups {
 public:
  explicit Groups(size_t size) : parents_(size) { std::ranges::iota(parents_, 0); }

  Id find(Id id) {
    while (parents_[id] != id) id = parents_[id] = parents_[parents_[id]];
    return id;
  }
  void unite(Id a, Id b) { parents_[find(a)] = find(b); }

 private:
  std::vector<Id> parents_;
};

class WidthChooser {
 public:
  WidthChooser(const Shader& shader, Forms& forms, Widths& widths)
      : function_(shader.entry()),
        constants_(shader.constants),
        forms_(forms),
        widths_(widths),
        pairs_(widths.pairs),
        demands_(4 * function_.size()) {}

  void run() {
    start_narrow();
    widen_singly();
    widen_groups(false);
    widen_singly();
    widen_groups(true);
    settle_results();
  }

 private:
  struct Demand {
    int32_t half = 0;
    int32_t full = 0;
    int32_t sharp = 0;
    int32_t cost = 0;  ///< Of its conversion, as last counted.
  };

  Width width(Id id) const { return widths_.forms[id]; }
  bool is_narrow_type(Id id) const { return function_[id].type.width() == 16; }
  bool is_mixing(Id id) const { return width(id) == Width::full && forms_[id].mixes(); }
  bool is_flexible(Id id) const { return forms_[id].relaxed || forms_[id].mixes(); }

  void start_narrow() {
    for (uint32_t slot = 0; slot < demands_.size(); ++slot) {
      const uint8_t uses = forms_.plain_uses(slot);
      demands_[slot] = {(uses & Forms::as_half) != 0, (uses & Forms::as_written) != 0};
    }
    for (Id id = 0; id < function_.size(); ++id) {
      const Form& form = forms_[id];
      if (form.op == FormOp::none) continue;
      const Partnership& partnership = pairs_.partnerships[id];
      if (partnership.partner != unset)
        widths_.forms[id] = partnership.is_dot ? Width::dot : Width::packed;
      else if (form.width == 16 || (form.relaxed && !form.mixes()))
        widths_.forms[id] = Width::half;
      if (width(id) != Width::full && form.width == 32) choices_.push_back(id);
    }
    for (Id id = 0; id < function_.size(); ++id)
      if (forms_[id].op != FormOp::none) account(id, 1);
  }

  int conversion_cost(Ref value) const {
    const Demand& demand = demands_[slot_of(value)];
    const Id id = value.id();
    if (is_narrow_type(id) || width(id) == Width::half || width(id) == Width::packed)
      return demand.full ? instruction : 0;
    if (demand.half == 0 || (is_mixing(id) && demand.full == 0)) return 0;
    if (demand.sharp) return forbidden;
    const Ref mate = pairs_.mates[slot_of(value)].other;
    const bool shares_conversion =
        mate && !is_flexible(id) && !is_flexible(mate.id()) && !is_narrow_type(mate.id());
    return shares_conversion ? instruction / 2 : instruction;
  }

  void recount(Ref value) {
    const int cost = conversion_cost(value);
    total_ += cost - std::exchange(demands_[slot_of(value)].cost, cost);
  }

  /// What it takes to have two sources in the low and the high half of one register.
  int placement_cost(Ref low, Ref high) const {
    if (!low || !high) return low.is_constant() || high.is_constant() ? instruction : 0;
    return pairs_.are_mates(low, high) && !pairs_.mates[slot_of(low)].is_high ? 0 : instruction;
  }

  int bundle_cost(Id id) const {
    const std::span<const Source> sources = forms_.sources(id);
    int cost = 0;
    for (size_t i = 0; i < sources.size(); ++i) {
      const Ref value = sources[i].ref;
      if (width(id) == Width::full)
        cost += value.is_constant() && std::ranges::find(sources, value, &Source::ref) == sources.begin() + i
                    ? instruction
                    : 0;
      else if (i % 2 == 0)
        cost += placement_cost(value, i + 1 < sources.size() ? sources[i + 1].ref : Ref());
    }
    return cost;
  }

  /// An instruction holds one literal; a second must be put in a register.
  int literal_cost(Id id) const {
    if (forms_[id].width != 32 || (widths_.is_shared(id) && id > widths_.partner(id))) return 0;
    const std::span<const Source> own = forms_.sources(id),
                                  other = forms_.sources(widths_.is_shared(id) ? widths_.partner(id) : id);
    int literals = 0;
    for (size_t i = 0; i < own.size(); ++i)
      literals += own[i].ref.is_constant() &&
                  (!is_inline(constants_[own[i].ref].as_float()) || own[i].ref != other[i].ref);
    return std::max(literals - 1, 0) * instruction;
  }

  int own_cost(Id id) const {
    const FormOp op = forms_[id].op;
    if (op == FormOp::bundle) return bundle_cost(id);
    int cost = op == FormOp::phi || op == FormOp::texel ? 0
               : widths_.is_shared(id)                  ? instruction / 2
                                                        : instruction;
    // At 16 bits, a scale is an instruction of its own.
    if (forms_[id].scale != OutputScale::none && width(id) != Width::full) cost *= 2;
    if (op != FormOp::phi) cost += literal_cost(id);
    // Only SDWA reaches halves here, and it takes no literal and needs the condition in vcc.
    if (op == FormOp::select && width(id) == Width::half) {
      cost += instruction / 2;
      for (const Source& source : forms_.sources(id)) cost += source.ref.is_constant() ? instruction : 0;
    }
    // These move whole registers, with no way to exchange or repeat halves.
    if ((op == FormOp::phi || op == FormOp::select) && width(id) == Width::packed &&
        id < widths_.partner(id)) {
      for (size_t i = 0; i < forms_[id].count; ++i) {
        const Ref low = forms_.sources(id)[i].ref, high = forms_.sources(widths_.partner(id))[i].ref;
        if (low.is_value() || high.is_value()) cost += placement_cost(low, high);
      }
    }
    return cost;
  }

  /// Adds the form to the total and to the demands on its sources, or takes it out again.
  void account(Id id, int sign) {
    const Form& form = forms_[id];
    total_ += sign * own_cost(id);
    for (unsigned index = 0; const Source& source : forms_.sources(id)) {
      const bool is_dot_sum = width(id) == Width::dot && index++ == 2;
      if (!source.ref.is_value() || (is_dot_sum && id > widths_.partner(id))) continue;
      Demand& demand = demands_[slot_of(source.ref)];
      if (width(id) != Width::full && !is_dot_sum) {
        demand.half += sign;
        demand.sharp += is_sharp(form.op) ? sign : 0;
      } else if (!is_mixing(id) || !(form.relaxed || is_mediump_value(function_, source.ref))) {
        demand.full += sign;
      }
      recount(source.ref);
    }
    for (unsigned lane = 0; lane < function_[id].type.lanes(); ++lane) recount(function_.ref(id)[lane]);
  }

  void set_width(Id id, Width to) {
    account(id, -1);
    widths_.forms[id] = to;
    account(id, 1);
  }

  /// Keeps the change if it saves more than `threshold`. `ids` holds both of any two partners.
  bool try_width(std::span<const Id> ids, Width to, int threshold = 0) {
    const int before = total_;
    undo_.clear();
    for (Id id : ids) {
      undo_.push_back(width(id));
      set_width(id, to);
    }
    if (before - total_ > threshold) return true;
    for (size_t i = 0; i < ids.size(); ++i) set_width(ids[i], undo_[i]);
    return false;
  }

  void widen_singly() {
    const auto widen = [&](Id id) {
      if (width(id) == Width::half) try_width({&id, 1}, Width::full);
      if (!widths_.is_shared(id) || id > widths_.partner(id)) return;
      const Id both[] = {id, widths_.partner(id)};
      // Two mixed instructions are as short as a conversion and a packed one, and round less.
      if (forms_[id].mixes())
        try_width(both, Width::full, -1);
      else if (!try_width(both, Width::full))
        try_width(both, Width::half);
    };
    std::for_each(choices_.begin(), choices_.end(), widen);
    std::for_each(choices_.rbegin(), choices_.rend(), widen);
  }

  /// A group joins narrow forms with their partners and narrow sources; a whole one, with all their sources.
  void widen_groups(bool whole) {
    std::erase_if(choices_, [&](Id id) { return width(id) == Width::full; });
    Groups groups(function_.size());
    for (Id id : choices_) {
      if (widths_.is_shared(id)) groups.unite(id, widths_.partner(id));
      for (const Source& source : forms_.sources(id))
        if (source.ref.is_value() && (whole || width(source.ref.id()) != Width::full))
          groups.unite(id, source.ref.id());
    }
    std::vector<Id> members = choices_;
    std::ranges::stable_sort(members, {}, [&](Id id) { return groups.find(id); });
    for (auto first = members.begin(); first != members.end();) {
      const auto last =
          std::find_if(first, members.end(), [&](Id id) { return groups.find(id) != groups.find(*first); });
      try_width({first, last}, Width::full);
      first = last;
    }
  }

  /// A mixing form that is free to choose stays in 16 bits once its sources are there.
  void settle_results() {
    widths_.read_as_half.resize(demands_.size());
    for (uint32_t slot = 0; slot < demands_.size(); ++slot)
      widths_.read_as_half[slot] = demands_[slot].half != 0;
    for (Id id = 0; id < function_.size(); ++id) {
      const Demand& demand = demands_[4 * id];
      const auto is_half = [&](const Source& source) {
        return source.ref.is_value() && widths_.gives_half[source.ref.id()];
      };
      if (is_mixing(id))
        widths_.gives_half[id] =
            demand.full == 0 && (demand.half != 0 || (function_[id].is(flag::mediump) &&
                                                      std::ranges::any_of(forms_.sources(id), is_half)));
      else if (forms_[id].op != FormOp::compare)
        widths_.gives_half[id] |= width(id) == Width::half || width(id) == Width::packed;
    }
  }

  const Function& function_;
  const Constants& constants_;
  const Forms& forms_;
  Widths& widths_;
  const Pairing& pairs_;
  std::vector<Demand> demands_;
  std::vector<Id> choices_;  ///< The 32-bit forms that are, so far, narrow.
  std::vector<Width> undo_;
  int total_ = 0;
};

}  // namespace

Widths choose_widths(const Shader& shader, Forms& forms) {
  const Function& function = shader.entry();
  Widths widths;
  widths.forms.resize(function.size());
  widths.gives_half.reserve(function.size());
  for (const Inst& inst : function.insts)
    widths.gives_half.push_back(inst.type.width() == 16 || inst.type.width() == 8);
  if (!forms.has_narrow_forms()) return widths;
  widths.pairs = find_pairs(shader, forms);
  WidthChooser(shader, forms, widths).run();
  return widths;
}

}  // namespace mezzo::rdna2
