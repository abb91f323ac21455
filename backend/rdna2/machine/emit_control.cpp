// Turns structured control flow into exec changes and branches. It runs after allocation, when it is known
// which arms are empty.
//
// A divergent `if` saves the lanes that enter it and restores them at its end. If it loses lanes on the way,
// it saves those that wait for the other arm instead, and adds them back. Either way a lane that breaks is
// simply not given back to exec until its loop restores the lanes that entered it.
//
// Wherever exec may have become empty, a branch skips to the next point where lanes come back: the next join
// of the innermost divergent construct, or the end of the shader. `clean_branches` removes those that do not
// pay.
#include <algorithm>
#include <utility>

#include "backend/rdna2/machine/instruction_facts.h"
#include "backend/rdna2/machine/parallel_copy.h"

namespace mezzo::rdna2::machine {
namespace {

using Label = int32_t;

struct Arm {
  bool has_code = false;
  bool breaks = false;
};

struct Frame {
  const Construct* construct;
  Label outer_skip;
  Label next = 0;  ///< The top of a loop, or the `else` arm of a uniform `if`.
  Label end = 0;
  std::array<Arm, 2> arms{};
  bool lanes_wait = false;  ///< Some lanes are out of exec, and come back at the end of the `if`.
};

/// An instruction that writes or reads a saved exec.
struct SaveAccess {
  size_t index;
  uint32_t temp;
};

class ControlEmitter {
 public:
  explicit ControlEmitter(Output& out)
      : out_(out),
        program_(out.program),
        extents_(find_extents(program_)),
        copy_(out),
        clean_(program_),
        exec_(out.exec()) {}

  void run() {
    survey();
    const Label finish = skip_ = new_label();
    for (index_ = 0; index_ < program_.code.size(); ++index_) {
      const Inst& inst = program_.code[index_];
      out_.loc = inst.loc;
      if (index_ == last_export_ && index_ != 0) place(finish);
      if (inst.is_hardware())
        emit_instruction(out_, inst);
      else
        emit_pseudo(inst);
      if (!extents_.empty()) clean_.pass(inst);
    }
    if (last_export_ == 0) place(finish);
    drop_exec_changes();
    out_.add(Opcode::s_endpgm);
    drop_unread_saves();
  }

 private:
  void survey() {
    reads_.resize(program_.temps.size());
    for (uint32_t index = 0; index < program_.code.size(); ++index) {
      const Inst& inst = program_.code[index];
      for (Value source : program_.sources(inst))
        if (source.kind == Kind::sgpr) ++reads_[source.id];
      if (inst.opcode == Opcode::exp) last_export_ = index;
      has_permlane_ |= inst.opcode == Opcode::v_permlane16_b32 || inst.opcode == Opcode::v_permlanex16_b32;
    }
  }

  void emit_pseudo(const Inst& inst) {
    switch (inst.pseudo) {
      case Pseudo::copy: return copy(inst);
      case Pseudo::discard:
      case Pseudo::demote: return discard(program_.sources(inst)[0]);
      case Pseudo::begin_whole_wave:
        return out_.mask_logic(Opcode::s_or_saveexec_b32, out_.registers(program_.results(inst)[0]),
                               {Operand::integer(-1)});
      case Pseudo::end_whole_wave:
        return out_.mask_logic(Opcode::s_mov_b32, exec_, {out_.registers(program_.sources(inst)[0])});
      case Pseudo::begin_if: return begin_if(inst);
      case Pseudo::begin_else: return begin_else();
      case Pseudo::end_if: return end_if();
      case Pseudo::begin_loop: return begin_loop(inst);
      case Pseudo::end_loop: return end_loop();
      case Pseudo::yield:
      case Pseudo::break_loop:
      case Pseudo::repeat: return jump(inst);
      default: assert(inst.pseudo == Pseudo::arguments);
    }
  }

  Label new_label() { return label_count_++; }
  void place(Label label) { out_.add(Opcode::label).fields.immediate = label; }
  void branch(Opcode opcode, Label target) { out_.add(opcode).fields.immediate = target; }
  void skip_if_no_lanes() { branch(Opcode::s_cbranch_execz, skip_); }

  void copy(const Inst& inst) {
    Place target = out_.allocation.place(program_.results(inst)[0]);
    for (Value source : program_.sources(inst)) {
      copy_.add(target, source);
      target = target + source.halves;
    }
    if (!copy_.empty()) copy_.emit();
  }

  void add_phi_copies(const Inst& jump) {
    const std::span<const Value> phis = program_.results(phis_of(program_, extents_, jump));
    const std::span<const Value> values = program_.sources(jump);
    assert(phis.size() == values.size());
    for (size_t slot = 0; slot < phis.size(); ++slot) {
      // Slots are not cleared at the start as registers are.
      const bool needs_zero = values[slot].kind == Kind::undefined && is_slot(phis[slot].kind);
      copy_.add(out_.allocation.place(phis[slot]),
                needs_zero ? Value{0, Kind::constant, 0, phis[slot].halves} : values[slot]);
    }
  }

  // Saved masks. One that is spilled passes through a spare.

  Operand saved_registers(Value saved) const {
    return saved.kind == Kind::sgpr ? out_.registers(saved) : out_.spare_mask(1);
  }
  Place spare_place() const { return {Kind::sgpr, 2 * out_.spare_mask(1).index()}; }

  /// For an instruction that is added next.
  Operand read_saved(Value saved) {
    if (saved.kind != Kind::sgpr) {
      copy_.add(spare_place(), saved);
      copy_.emit();
    }
    ++reads_[saved.id];
    save_reads_.push_back({out_.code.size(), saved.id});
    return saved_registers(saved);
  }

  void store_saved(Value saved) {
    if (saved.kind == Kind::sgpr) return;
    ++reads_[saved.id];
    copy_.add(out_.allocation.place(saved), spare_place(), saved.halves);
    copy_.emit();
  }

  void restore(Value saved) {
    drop_exec_changes();
    out_.mask_logic(Opcode::s_mov_b32, exec_, {read_saved(saved)});
  }

  /// Removes the changes of exec that the code ends in, since it is about to be replaced. A branch among them
  /// goes too if it leads here.
  void drop_exec_changes() {
    std::vector<Instruction>& code = out_.code;
    const auto is_label = [](const Instruction& instruction) { return instruction.opcode == Opcode::label; };
    const auto labels = std::find_if_not(code.rbegin(), code.rend(), is_label).base();
    auto kept = labels;
    for (; kept != code.begin(); --kept) {
      const Instruction& last = kept[-1];
      const auto is_target = [&](const Instruction& label) {
        return label.fields.immediate == last.fields.immediate;
      };
      const bool leads_here =
          last.opcode == Opcode::s_cbranch_execz && std::any_of(labels, code.end(), is_target);
      if (!leads_here && last.results[0] != exec_) break;
    }
    for (; !save_reads_.empty() && save_reads_.back().index >= size_t(kept - code.begin());
         save_reads_.pop_back())
      --reads_[save_reads_.back().temp];
    code.erase(kept, labels);
  }

  void drop_unread_saves() {
    constexpr Opcode dropped = Opcode::s_code_end;
    for (const SaveAccess& access : saves_) {
      if (reads_[access.temp] != 0) continue;
      Instruction& save = out_.code[access.index];
      const bool negates = save.opcode == program_.mask_opcode(Opcode::s_andn1_saveexec_b32);
      const bool only_saves = save.opcode == program_.mask_opcode(Opcode::s_mov_b32);
      save.opcode =
          only_saves ? dropped : program_.mask_opcode(negates ? Opcode::s_andn2_b32 : Opcode::s_and_b32);
      save.results[0] = exec_;
      save.sources[1] = save.sources[0];
      save.sources[0] = exec_;
    }
    if (!saves_.empty())
      std::erase_if(out_.code, [](const Instruction& instruction) { return instruction.opcode == dropped; });
  }

  // Narrowing exec.

  /// Makes the comparison just emitted write exec, if it is the condition and has no other use.
  bool compare_into_exec(Value condition, Operand saved) {
    const Inst& previous = program_.code[index_ - 1];
    // v_permlane must not follow v_cmpx.
    if (has_permlane_ || condition.kind != Kind::sgpr || reads_[condition.id] != 1) return false;
    if (!previous.is_hardware() || info(previous.opcode).format != Format::vopc) return false;
    if (program_.results(previous)[0] != condition.plain() || !info(previous.opcode).has(property::compares))
      return false;
    Instruction& compare = out_.code.back();
    for (Operand source : {compare.sources[0], compare.sources[1]})
      if (source.code < saved.code + saved.dwords && saved.code < source.code + source.dwords) return false;
    compare.opcode = compare_to_exec(condition.negate ? inverse_compare(compare.opcode) : compare.opcode);
    compare.results[0] = {};
    return true;
  }

  void narrow(Value condition) {
    if (compare_into_exec(condition, {})) return;
    out_.mask_logic(condition.negate ? Opcode::s_andn2_b32 : Opcode::s_and_b32, exec_,
                    {exec_, out_.registers(condition)});
  }

  void save_and_narrow(const Construct& construct, Value condition) {
    if (!construct.saves) return narrow(condition);
    const Operand saved = saved_registers(construct.saved);
    std::vector<Instruction>& code = out_.code;
    if (compare_into_exec(condition, saved)) {
      saves_.push_back({code.size() - 1, construct.saved.id});
      out_.mask_logic(Opcode::s_mov_b32, saved, {exec_});
      std::swap(code.back(), code[code.size() - 2]);
    } else {
      saves_.push_back({code.size(), construct.saved.id});
      out_.mask_logic(condition.negate ? Opcode::s_andn1_saveexec_b32 : Opcode::s_and_saveexec_b32, saved,
                      {out_.registers(condition)});
    }
    if (construct.loses_lanes) {
      ++reads_[construct.saved.id];
      out_.mask_logic(Opcode::s_xor_b32, saved, {saved, exec_});
    }
    store_saved(construct.saved);
  }

  void leave_with_all_lanes() {
    if (loops_.empty() || skip_ != frames_[loops_.back()].end)
      out_.mask_logic(Opcode::s_mov_b32, exec_, {Operand::integer(0)});
    branch(Opcode::s_branch, skip_);
  }

  void discard(Value condition) {
    if (condition.is_constant() && condition.id == 0) return;
    Operand lanes;
    for (size_t frame : loops_) {
      const Construct& loop = *frames_[frame].construct;
      if (!loop.divergent) continue;
      if (!lanes.present()) lanes = active_lanes_of(condition);
      const Operand saved = read_saved(loop.saved);
      out_.mask_logic(Opcode::s_andn2_b32, saved, {saved, lanes});
      store_saved(loop.saved);
    }
    if (condition.is_constant()) return leave_with_all_lanes();
    if (lanes.present())
      out_.mask_logic(Opcode::s_andn2_b32, exec_, {exec_, lanes});
    else
      narrow(condition.negated());
    skip_if_no_lanes();
  }

  Operand active_lanes_of(Value condition) {
    if (condition.is_constant()) return exec_;
    if (!condition.negate && clean_.contains(condition)) return out_.registers(condition);
    out_.mask_logic(condition.negate ? Opcode::s_andn2_b32 : Opcode::s_and_b32, out_.spare_mask(0),
                    {exec_, out_.registers(condition)});
    return out_.spare_mask(0);
  }

  // Constructs.

  void branch_unless(Value condition, Label target) {
    if (condition.is_constant()) {
      if (condition.id == 0) branch(Opcode::s_branch, target);
      return;
    }
    if (condition.kind != Kind::scc) {
      const Operand mask = out_.registers(condition);
      if (clean_.contains(condition) && mask.code == operand_code::vcc)
        return branch(condition.negate ? Opcode::s_cbranch_vccnz : Opcode::s_cbranch_vccz, target);
      out_.mask_logic(Opcode::s_and_b32, out_.spare_mask(0), {exec_, mask});
    }
    branch(condition.negate ? Opcode::s_cbranch_scc1 : Opcode::s_cbranch_scc0, target);
  }

  Arm describe_arm(uint32_t opener, uint32_t closer) {
    const Inst& jump = program_.code[closer - 1];
    Arm arm{closer - opener > 2, jump.pseudo == Pseudo::break_loop};
    if (!arm.has_code) {
      add_phi_copies(jump);
      arm.has_code = !copy_.empty();
      copy_.clear();
    }
    return arm;
  }

  void begin_if(const Inst& inst) {
    const Value condition = program_.sources(inst)[0];
    Frame& frame = frames_.emplace_back(Frame{&program_.construct(inst), skip_});
    if (!frame.construct->divergent) {
      frame.next = new_label();
      frame.end = new_label();
      return branch_unless(condition, frame.next);
    }

    const Extent& extent = extents_[inst.fields.immediate];
    frame.arms = {describe_arm(extent.begin, extent.middle), describe_arm(extent.middle, extent.end)};
    const auto [then_arm, else_arm] = frame.arms;
    if (!then_arm.has_code && !else_arm.has_code && !then_arm.breaks && !else_arm.breaks)
      return keep_save(frame);
    const bool else_first = !then_arm.has_code && (else_arm.has_code || then_arm.breaks);
    const Arm other = frame.arms[!else_first];
    const Value lanes = else_first ? condition.negated() : condition;
    frame.lanes_wait = other.has_code || !other.breaks;
    if (frame.lanes_wait) {
      save_and_narrow(*frame.construct, lanes);
      skip_ = new_label();
    } else {
      narrow(lanes);
    }
    skip_if_no_lanes();
  }

  /// An `if` with no code still saves exec for the later ones that count on it.
  void keep_save(const Frame& frame) {
    if (frame.construct->saves) save(frame.construct->saved);
  }

  void save(Value saved) {
    saves_.push_back({out_.code.size(), saved.id});
    out_.mask_logic(Opcode::s_mov_b32, saved_registers(saved), {exec_});
    store_saved(saved);
  }

  /// Replaces the running lanes with those that wait.
  void switch_to_waiting_lanes(const Construct& construct) {
    if (construct.loses_lanes) return restore(construct.saved);
    out_.mask_logic(Opcode::s_andn2_b32, exec_, {read_saved(construct.saved), exec_});
  }

  void begin_else() {
    Frame& frame = frames_.back();
    const Construct& construct = *frame.construct;
    if (!construct.divergent) return place(frame.next);
    if (!frame.arms[0].has_code || !frame.arms[1].has_code) return;

    place(skip_);
    frame.lanes_wait = !frame.arms[0].breaks;
    if (frame.lanes_wait && construct.loses_lanes) {
      const Operand saved = read_saved(construct.saved);
      out_.mask_logic(Opcode::s_or_saveexec_b32, saved, {saved});
      out_.mask_logic(Opcode::s_xor_b32, exec_, {exec_, saved});
      store_saved(construct.saved);
    } else {
      switch_to_waiting_lanes(construct);
    }
    skip_ = frame.lanes_wait ? new_label() : frame.outer_skip;
    skip_if_no_lanes();
  }

  void end_if() {
    const Frame frame = frames_.back();
    const Construct& construct = *frame.construct;
    frames_.pop_back();
    if (!construct.divergent) return place(frame.end);
    if (!frame.lanes_wait) {
      if (frame.arms[0].breaks && frame.arms[1].breaks) leave_with_all_lanes();
      return;
    }

    place(std::exchange(skip_, frame.outer_skip));
    const bool last_breaks = frame.arms[frame.arms[1].has_code].breaks;
    if (last_breaks)
      switch_to_waiting_lanes(construct);
    else if (construct.loses_lanes)
      out_.mask_logic(Opcode::s_or_b32, exec_, {exec_, read_saved(construct.saved)});
    else
      restore(construct.saved);
    if (last_breaks || construct.loses_lanes) skip_if_no_lanes();
  }

  void begin_loop(const Inst& inst) {
    const Construct& construct = program_.construct(inst);
    add_phi_copies(inst);
    copy_.emit();
    if (construct.saves) save(construct.saved);
    loops_.push_back(frames_.size());
    const Frame& frame = frames_.emplace_back(Frame{&construct, skip_, new_label(), new_label()});
    if (construct.divergent) skip_ = frame.end;
    if (construct.repeats) place(frame.next);
  }

  void end_loop() {
    const Frame frame = frames_.back();
    frames_.pop_back();
    loops_.pop_back();
    place(frame.end);
    skip_ = frame.outer_skip;
    if (!frame.construct->divergent) return;
    restore(frame.construct->saved);
    if (frame.construct->loses_lanes) skip_if_no_lanes();
  }

  void jump(const Inst& inst) {
    add_phi_copies(inst);
    copy_.emit();
    const Frame& frame = frames_.back();
    if (inst.pseudo == Pseudo::repeat) return branch(Opcode::s_branch, frame.next);
    // Lanes leave a divergent arm by staying out of exec, and a last arm ends where it is going.
    if (!frame.construct->is_loop && frame.construct->divergent) return;
    if (inst.flags & flag::parted) return leave_with_all_lanes();
    const Frame& target = inst.pseudo == Pseudo::yield ? frame : frames_[loops_.back()];
    if (&target != &frame || !program_.code[index_ + 1].closes()) branch(Opcode::s_branch, target.end);
  }

  Output& out_;
  const Program& program_;
  const std::vector<Extent> extents_;
  ParallelCopy copy_;
  CleanMasks clean_;
  const Operand exec_;

  uint32_t index_ = 0;
  uint32_t last_export_ = 0;
  bool has_permlane_ = false;
  std::vector<uint32_t> reads_;  ///< By SGPR temporary.
  std::vector<SaveAccess> saves_;
  std::vector<SaveAccess> save_reads_;
  std::vector<Frame> frames_;
  std::vector<size_t> loops_;  ///< Indices in `frames_`.
  Label label_count_ = 0;
  Label skip_ = 0;
};

}  // namespace

void emit_program(Output& out) { ControlEmitter(out).run(); }

}  // namespace mezzo::rdna2::machine
