// One forward sweep, like the extension of packs in Larsen and Amarasinghe's superword parallelism. Two forms
// become partners if they are alike and each pair of their sources is one value, two constants, or two values
// that can share a register. Neighbouring lanes of a source vector have the first choice; leftover lanes and
// scalars then find each other within a short window.
#include "backend/rdna2/select/pairing.h"

#include <algorithm>

namespace mezzo::rdna2 {

using namespace ir;

namespace {

constexpr size_t window = 12;

class PairFinder {
 public:
  PairFinder(const Shader& shader, Forms& forms)
      : shader_(shader),
        function_(shader.entry()),
        forms_(forms),
        first_reader_(function_.size(), unset),
        last_reader_(4 * function_.size()) {
    pairs_.partnerships.resize(function_.size());
    pairs_.mates.resize(4 * function_.size());
  }

  Pairing run() {
    for (Id id = function_.size(); id-- > 0;)
      if (forms_.needed_lanes(id))
        forms_.for_each_read(id, [&](Ref lane) {
          first_reader_[lane.id()] = id;
          last_reader_[slot_of(lane)] = std::max(last_reader_[slot_of(lane)], id);
        });
    for (Id id = 0; id < function_.size(); ++id)
      if (forms_.needed_lanes(id)) visit(id);
    // What a loop's phis receive is known only now.
    for (Id id : paired_phis_)
      for (size_t i = 0; i < forms_[id].count; ++i)
        make_mates(forms_.sources(id)[i].ref, forms_.sources(pairs_.partnerships[id].partner)[i].ref);
    return std::move(pairs_);
  }

 private:
  bool may_be_half(Id id) const { return forms_[id].relaxed || forms_[id].width == 16; }
  bool is_free(Ref value) const { return value.is_value() && !pairs_.mates[slot_of(value)].other; }
  bool is_single(Id id) const {
    return pairs_.partnerships[id].partner == unset && is_free(Ref::value(id, 1));
  }

  /// Whether `value` can be computed into the place of the mate of `other`, as a new blue goes beside an old
  /// alpha.
  bool can_replace_mate(Ref value, Ref other, bool other_is_high) const {
    if (!is_free(value) || !other.is_value() || forms_[value.id()].op == FormOp::none) return false;
    const Mate& old = pairs_.mates[slot_of(other)];
    return old.other && old.is_high == other_is_high &&
           (old.other == other || last_reader_[slot_of(old.other)] <= value.id());
  }

  bool can_join(Ref low, Ref high) const {
    return low != high && ((is_free(low) && is_free(high)) || can_replace_mate(low, high, true) ||
                           can_replace_mate(high, low, false));
  }

  void make_mates(Ref low, Ref high) {
    if (!can_join(low, high)) return;
    if (is_free(low)) pairs_.mates[slot_of(low)] = {high, false};
    if (is_free(high)) pairs_.mates[slot_of(high)] = {low, true};
  }

  void visit(Id id) {
    const Form& form = forms_[id];
    const std::span<const Source> sources = forms_.sources(id);
    if (form.op == FormOp::fma && form.width == 32 && try_dot(id)) return;
    if (!may_be_half(id)) return;
    if (form.op == FormOp::texel) return pair_channels(id);
    if (form.op == FormOp::bundle) {
      for (size_t i = 0; i + 1 < sources.size(); i += 2) make_mates(sources[i].ref, sources[i + 1].ref);
      return;
    }
    const bool packs =
        opcodes_of(form.op).packed != Opcode::s_nop || form.op == FormOp::select || form.op == FormOp::phi;
    if (!packs || std::ranges::any_of(sources, &Source::absolute)) return;

    std::erase_if(waiting_, [&](Id other) {
      return forms_.block_of(other) != forms_.block_of(id) || !is_single(other);
    });
    if (!find_partner(id)) {
      if (waiting_.size() == window) waiting_.erase(waiting_.begin());
      waiting_.push_back(id);
    }
  }

  /// An image instruction packs the channels that it returns; a buffer returns all up to the last.
  void pair_channels(Id id) {
    const Inst& inst = function_[id];
    const bool skips =
        rdna2::info(Opcode(inst.aux)).format == Format::mimg && details<ImageOp>(inst).channels == 0;
    Ref low;
    for (unsigned lane = 0; lane < inst.type.lanes(); ++lane) {
      if (skips && !(forms_.needed_lanes(id) >> lane & 1)) continue;
      const Ref channel = function_.ref(id)[lane];
      // A channel that is left over cannot move either.
      pairs_.mates[slot_of(channel)].other = low ? Ref() : channel;
      if (low) pairs_.mates[slot_of(low)] = {}, make_mates(low, channel);
      low = low ? Ref() : channel;
    }
  }

  bool find_partner(Id id) {
    const Flags lane = function_[id].flags;
    if (!is_single(id) || waiting_.empty()) return false;
    const Id latest = waiting_.back();
    if ((lane & lane_flag::odd) && function_[latest].is(lane_flag::even) && try_pair(latest, id, true))
      return true;
    if ((lane & lane_flag::even) && has_odd_neighbour(id)) return false;
    return std::any_of(waiting_.rbegin(), waiting_.rend(),
                       [&](Id other) { return try_pair(other, id, false); });
  }

  bool has_odd_neighbour(Id id) const {
    for (Id next = id + 1; next < function_.size(); ++next)
      if (forms_.needed_lanes(next)) return function_[next].is(lane_flag::odd);
    return false;
  }

  /// `may_join` allows two values to become mates for this; if not, they must be mates already.
  bool can_pack(Ref low, Ref high, bool may_join) const {
    if (!low.is_value() || !high.is_value()) return low.is_constant() && high.is_constant();
    return low == high || pairs_.are_mates(low, high) || (may_join && can_join(low, high));
  }

  /// Values that are computed here can be computed into any half, so they may always join.
  bool sources_line_up(Id low, Id high, bool are_neighbours) const {
    const std::span<const Source> lows = forms_.sources(low), highs = forms_.sources(high);
    const auto is_computed = [&](Ref value) {
      return value.is_value() && forms_[value.id()].op != FormOp::none;
    };
    for (size_t i = 0; i < lows.size(); ++i)
      if (!can_pack(lows[i].ref, highs[i].ref,
                    are_neighbours || (is_computed(lows[i].ref) && is_computed(highs[i].ref))))
        return false;
    return true;
  }

  Id position_of(Ref value) const {
    const Partnership& partnership = pairs_.partnerships[value.id()];
    return partnership.partner == unset ? value.id() : std::max(partnership.position, value.id());
  }

  Id common_position(Id low, Id high) const {
    if (first_reader_[low] > high) return high;
    const auto is_ready = [&](const Source& source) {
      return !source.ref.is_value() || position_of(source.ref) < low;
    };
    return std::ranges::all_of(forms_.sources(high), is_ready) ? low : unset;
  }

  bool try_pair(Id low, Id high, bool are_neighbours) {
    const Form &first = forms_[low], &second = forms_[high];
    if (first.op != second.op || first.clamp != second.clamp || first.scale != second.scale ||
        first.width != second.width)
      return false;
    if (first.op == FormOp::select && function_.operands(low)[0] != function_.operands(high)[0]) return false;
    if (first.op == FormOp::phi) {
      if (!are_neighbours) return false;
      paired_phis_.push_back(low);
      return join(low, high, low, false), make_mates(function_.ref(low), function_.ref(high)), true;
    }
    const Id position = common_position(low, high);
    if (position == unset) return false;

    const std::span<Source> sources = forms_.sources(high);
    const Opcode packed = opcodes_of(first.op).packed;
    if (!sources_line_up(low, high, are_neighbours)) {
      if (sources.size() < 2 || !rdna2::info(packed).has(rdna2::property::commutes)) return false;
      std::swap(sources[0], sources[1]);
      if (!sources_line_up(low, high, are_neighbours)) return std::swap(sources[0], sources[1]), false;
    }
    for (size_t i = 0; i < sources.size(); ++i) make_mates(forms_.sources(low)[i].ref, sources[i].ref);
    join(low, high, position, false);
    make_mates(function_.ref(low), function_.ref(high));
    return true;
  }

  void join(Id low, Id high, Id position, bool is_dot) {
    pairs_.partnerships[low] = {high, position, is_dot};
    pairs_.partnerships[high] = {low, position, is_dot};
  }

  /// The sum is 32-bit, so a form that is not relaxed may use it too, for factors that are halves anyway.
  bool has_half_factors(Id id) const {
    const Form& form = forms_[id];
    const auto is_half = [&](const Source& factor) {
      if (factor.absolute) return false;
      if (form.relaxed || !factor.ref.is_constant())
        return form.relaxed || is_mediump_value(function_, factor.ref);
      const double number = shader_.constants[factor.ref].as_float();
      return bits_to_float(float_to_bits(number, Scalar::f16), Scalar::f16) == number;
    };
    return form.width == 32 && form.scale == OutputScale::none && !function_[id].is(flag::precise) &&
           std::ranges::all_of(forms_.sources(id).first(2), is_half);
  }

  bool try_dot(Id last) {
    const std::span<Source> sources = forms_.sources(last);
    const Source sum = sources[2];
    const bool is_vector_lane = function_[last].is(lane_flag::even | lane_flag::odd) && forms_[last].relaxed;
    if (is_vector_lane || sum.negate || sum.absolute || !forms_.has_one_use(sum.ref) ||
        first_reader_[sum.ref.id()] != last)
      return false;
    const Id first = sum.ref.id();
    const Form& form = forms_[first];
    if ((form.op != FormOp::mul && form.op != FormOp::fma) || form.clamp || !is_single(first) ||
        forms_.block_of(first) != forms_.block_of(last) || !has_half_factors(first) ||
        !has_half_factors(last))
      return false;
    const std::span<const Source> earlier = forms_.sources(first);
    if (form.op == FormOp::fma && earlier[2].absolute) return false;

    for (const bool may_join : {false, true}) {
      for (int order = 0; order < 2; ++order) {
        if (can_pack(earlier[0].ref, sources[0].ref, may_join) &&
            can_pack(earlier[1].ref, sources[1].ref, may_join)) {
          for (unsigned i = 0; i < 2; ++i) make_mates(earlier[i].ref, sources[i].ref);
          return join(first, last, last, true), true;
        }
        std::swap(sources[0], sources[1]);
      }
    }
    return false;
  }

  const Shader& shader_;
  const Function& function_;
  Forms& forms_;
  Pairing pairs_;
  std::vector<Id> first_reader_;
  std::vector<Id> last_reader_;  ///< By slot.
  std::vector<Id> waiting_;
  std::vector<Id> paired_phis_;
};

}  // namespace

bool is_mediump_value(const Function& function, Ref value) {
  return function[value.id()].is(flag::mediump) || function[value.id()].type.width() == 16;
}

Pairing find_pairs(const Shader& shader, Forms& forms) { return PairFinder(shader, forms).run(); }

}  // namespace mezzo::rdna2
