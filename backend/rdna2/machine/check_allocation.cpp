// Checks an allocation without using live ranges: it walks the program, notes which value each half-register
// holds, and looks at every read. VGPRs follow the paths of one lane and SGPRs those of the wave; where paths
// join, a register keeps its value only if all agree.
#include <algorithm>
#include <ranges>

#include "backend/rdna2/machine/allocation.h"

namespace mezzo::rdna2::machine {
namespace {

constexpr uint32_t nothing = 0;

/// The name of the value in each half; empty where no path leads.
using Contents = std::vector<uint32_t>;

void meet(Contents& into, const Contents& from) {
  if (into.empty()) into = from;
  for (size_t half = 0; half < from.size(); ++half)
    if (into[half] != from[half]) into[half] = nothing;
}

struct State {
  Contents wave;
  Contents lane;
};

struct Read {
  Value value;
  uint32_t index;
};

struct CheckedConstruct {
  const Inst* begin;
  State entry;
  State exit;
  Contents skipping;  ///< The wave's state on the branches that pass lanes' work by.
  std::vector<Read> reads_from_outside;
};

class Checker {
 public:
  Checker(const Program& program, const Allocation& allocation)
      : program_(program),
        allocation_(allocation),
        extents_(find_extents(program)),
        defined_at_(program.temps.size(), ~0u) {
    for (const Temp& temp : program.temps) {
      first_name_.push_back(uint32_t(names_.size()));
      for (unsigned half = 0; half < temp.type.halves; ++half) names_.push_back(uint32_t(names_.size() + 1));
    }
    state_.wave.resize(2 * (scalar_registers + allocation.sgpr_slots));
    state_.lane.resize(2 * (allocation.vgprs + allocation.vgpr_slots));
  }

  std::optional<uint32_t> run() {
    for (index_ = 0; index_ < program_.code.size() && !wrong_; ++index_) {
      const Inst& inst = program_.code[index_];
      for (Value source : program_.sources(inst)) read({source, index_});
      if (inst.pseudo == Pseudo::copy) name_after_sources(inst);
      if (inst.is_control())
        follow(inst);
      else
        for (Value result : program_.results(inst)) write(result);
    }
    return wrong_;
  }

 private:
  static constexpr unsigned scalar_registers = 128;

  uint32_t* names_of(Value value) { return &names_[first_name_[value.id] + value.offset]; }

  uint32_t* contents_of(Value value) {
    if (!is_allocated(value.kind)) return nullptr;
    const Place place = allocation_.place(value);
    const bool is_lane = place.file == Kind::vgpr || place.file == Kind::vgpr_slot;
    Contents& contents = is_lane ? state_.lane : state_.wave;
    const size_t registers = place.file == Kind::vgpr_slot   ? allocation_.vgprs
                             : place.file == Kind::sgpr_slot ? scalar_registers
                                                             : 0;
    return contents.empty()
               ? nullptr
               : &contents.at(2 * registers + place.half + value.halves - 1) - (value.halves - 1);
  }

  void check(Read use) {
    const uint32_t* contents = contents_of(use.value);
    if (contents && !state_.lane.empty() &&
        !std::equal(contents, contents + use.value.halves, names_of(use.value)))
      wrong_ = use.index;
  }

  void read(Read use) {
    check(use);
    if (!is_allocated(use.value.kind) || loops_.empty()) return;
    CheckedConstruct& loop = frames_[loops_.back()];
    if (defined_at_[use.value.id] < extents_[loop.begin->fields.immediate].begin)
      loop.reads_from_outside.push_back(use);
  }

  void write(Value value) {
    if (is_allocated(value.kind)) defined_at_[value.id] = std::min(defined_at_[value.id], index_);
    if (uint32_t* contents = contents_of(value)) std::copy_n(names_of(value), value.halves, contents);
  }

  void name_after_sources(const Inst& copy) {
    const Value result = program_.results(copy)[0];
    uint32_t* names = names_of(result);
    for (Value source : program_.sources(copy)) {
      if (source.kind == result.kind && !program_.temps[source.id].reassigned &&
          !program_.temps[result.id].reassigned)
        std::copy_n(names_of(source), source.halves, names);
      names += source.halves;
    }
  }

  CheckedConstruct* innermost_divergent() {
    for (auto& frame : std::views::reverse(frames_))
      if (program_.construct(*frame.begin).divergent) return &frame;
    return nullptr;
  }

  void follow(const Inst& inst) {
    const Construct& construct = program_.construct(inst);
    if (inst.feeds_phis())
      for (Value phi : program_.results(phis_of(program_, extents_, inst))) write(phi);
    if (inst.opens()) {
      if (construct.saves) write(construct.saved);
      if (construct.is_loop) loops_.push_back(frames_.size());
      frames_.push_back({&inst, state_});
    } else if (inst.is_jump()) {
      jump(inst);
    } else {
      CheckedConstruct& frame = frames_.back();
      const Contents wave = std::move(state_.wave);
      state_ = inst.closes() ? frame.exit : frame.entry;
      if (construct.divergent) {
        // The wave may also get here from wherever exec became empty.
        meet(state_.wave, frame.entry.wave);
        meet(state_.wave, wave);
        meet(state_.wave, frame.skipping);
        read({construct.saved, index_});
      }
      if (inst.closes()) close();
    }
  }

  void close() {
    const CheckedConstruct frame = std::move(frames_.back());
    frames_.pop_back();
    if (!program_.construct(*frame.begin).is_loop) return;
    loops_.pop_back();
    if (loops_.empty()) return;
    CheckedConstruct& outer = frames_[loops_.back()];
    for (Read use : frame.reads_from_outside)
      if (defined_at_[use.value.id] < extents_[outer.begin->fields.immediate].begin)
        outer.reads_from_outside.push_back(use);
  }

  void jump(const Inst& inst) {
    CheckedConstruct& target = inst.pseudo == Pseudo::yield ? frames_.back() : frames_[loops_.back()];
    if (inst.pseudo == Pseudo::repeat) return repeat(target);
    meet(target.exit.lane, state_.lane);
    const bool wave_goes_on =
        program_.construct(inst).divergent && (inst.pseudo == Pseudo::yield || (inst.flags & flag::parted));
    meet(wave_goes_on ? innermost_divergent()->skipping : target.exit.wave, state_.wave);
  }

  /// Later turns must find what the first found, and leave with no more than survives a whole turn.
  void repeat(CheckedConstruct& loop) {
    for (Read use : loop.reads_from_outside) check(use);
    const auto forget_overwritten = [](Contents& exit, const Contents& top, const Contents& bottom) {
      for (size_t half = 0; half < std::min(exit.size(), bottom.size()); ++half)
        if (exit[half] == top[half] && bottom[half] != top[half]) exit[half] = nothing;
    };
    forget_overwritten(loop.exit.lane, loop.entry.lane, state_.lane);
    forget_overwritten(loop.exit.wave, loop.entry.wave, state_.wave);
  }

  const Program& program_;
  const Allocation& allocation_;
  const std::vector<Extent> extents_;
  std::vector<uint32_t> defined_at_;
  std::vector<uint32_t> first_name_;  ///< By temporary.
  std::vector<uint32_t> names_;       ///< By half of a temporary; a copy has the names of its sources.
  State state_;
  std::vector<CheckedConstruct> frames_;
  std::vector<size_t> loops_;
  uint32_t index_ = 0;
  std::optional<uint32_t> wrong_;
};

}  // namespace

std::optional<uint32_t> find_wrong_read(const Program& program, const Allocation& allocation) {
  return Checker(program, allocation).run();
}

}  // namespace mezzo::rdna2::machine
