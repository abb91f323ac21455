// Lanes reach the end of a divergent construct at different times, and a scalar copy is not masked by exec.
// So a lane-mask phi there becomes a mask that starts empty, to which each jump adds its lanes; every lane
// takes exactly one jump. Any other scalar phi gets the same value from all jumps, and is simply assigned.
//
// An arm that holds nothing but a jump costs no exec change and no branch, so its lanes are added before the
// `if`.
#include <algorithm>
#include <utility>

#include "backend/rdna2/machine/instruction_facts.h"
#include "backend/rdna2/machine/rewriter.h"
#include "backend/rdna2/machine/stages.h"

namespace mezzo::rdna2::machine {
namespace {

class PhiGatherer {
 public:
  explicit PhiGatherer(Program& program)
      : program_(program),
        extents_(find_extents(program)),

        clean_(program),
        out_(program) {}

  void run() {
    for (uint32_t index = 0; index < program_.code.size(); ++index) {
      Inst inst = program_.code[index];
      out_.set_location(inst.loc);
      if (inst.opens()) start_gathering(inst);
      if (inst.pseudo == Pseudo::begin_if && program_.construct(inst).divergent) empty_arms(inst);
      if (inst.pseudo == Pseudo::yield || inst.pseudo == Pseudo::break_loop) {
        gather(inst, program_.exec());
        drop_gathered(inst, program_.sources(inst), inst.source_count);
      }
      if (inst.closes()) drop_gathered(inst, program_.results(inst), inst.result_count);
      clean_.pass(inst);
      out_.keep(inst);
    }
    out_.finish();
  }

 private:
  const Inst& end_of(const Inst& control) const {
    return program_.code[extents_[control.fields.immediate].end];
  }
  Value phi(const Inst& control, unsigned slot) const { return program_.results(end_of(control))[slot]; }
  bool is_gathered(const Inst& control, Value phi) const {
    return phi.kind == Kind::sgpr && program_.construct(control).divergent;
  }

  void start_gathering(const Inst& begin) {
    for (unsigned slot = 0; slot < end_of(begin).result_count; ++slot) {
      const Value gathered = phi(begin, slot);
      if (!is_gathered(begin, gathered)) continue;
      Temp& temp = program_.temps[gathered.id];
      temp.reassigned = true;
      if (temp.type.is_mask && begin.pseudo == Pseudo::begin_if && start_from_empty_arm(begin, slot))
        continue;
      out_.add(Pseudo::copy, {gathered}, {Value{0, Kind::constant, 0, gathered.halves}});
    }
  }

  /// The jump of an arm, if the arm holds nothing else.
  const Inst* lone_jump(const Inst& begin_if, bool is_else) const {
    const Extent& extent = extents_[begin_if.fields.immediate];
    const Inst& first = program_.code[(is_else ? extent.middle : extent.begin) + 1];
    return first.is_jump() ? &first : nullptr;
  }

  Value arm_lanes(const Inst& begin_if, bool is_else) const {
    const Value condition = program_.sources(begin_if)[0];
    return is_else ? condition.negated() : condition;
  }

  static bool adds_no_lanes(Value value) { return !value.is_sgpr() && value.id == 0; }

  bool start_from_empty_arm(const Inst& begin_if, unsigned slot) {
    for (bool is_else : {false, true}) {
      const Inst* jump = lone_jump(begin_if, is_else);
      if (!jump || jump->pseudo != Pseudo::yield || adds_no_lanes(program_.sources(*jump)[slot])) continue;
      const Value lanes = out_.both(arm_lanes(begin_if, is_else), take_source(*jump, slot));
      if (lanes.negate)
        out_.mask_logic(Opcode::s_not_b32, phi(begin_if, slot), {lanes.plain()});
      else
        out_.add(Pseudo::copy, {phi(begin_if, slot)}, {lanes});
      return true;
    }
    return false;
  }

  Value take_source(const Inst& jump, unsigned slot) {
    Value& source = program_.sources(jump)[slot];
    return std::exchange(source, Value::undefined(source.halves));
  }

  /// Adds the jump's values for `lanes`, which is exec or a condition, to the gathered phis of its target.
  void gather(const Inst& jump, Value lanes) {
    for (unsigned slot = 0; slot < jump.source_count; ++slot) {
      const Value gathered = phi(jump, slot);
      if (!is_gathered(jump, gathered)) continue;
      const bool is_mask = program_.temps[gathered.id].type.is_mask;
      if (!is_mask && lanes.kind != Kind::exec && program_.sources(jump)[slot].is_vgpr()) continue;
      const Value value = take_source(jump, slot);
      if (value.kind == Kind::undefined || (is_mask && adds_no_lanes(value))) continue;
      if (is_mask)
        out_.mask_logic(Opcode::s_or_b32, gathered, {gathered, active_part(value, lanes)});
      else
        out_.add(Pseudo::copy, {gathered}, {value});
    }
  }

  Value active_part(Value value, Value lanes) {
    if (lanes.kind == Kind::exec) return clean_.contains(value) ? value : out_.both(lanes, value);
    const bool is_clean = clean_.contains(value) || (clean_.contains(lanes) && !lanes.negate);
    const Value set = out_.both(lanes, value);
    return is_clean ? set : out_.both(program_.exec(), set);
  }

  void empty_arms(const Inst& begin_if) {
    for (bool is_else : {true, false})
      if (const Inst* jump = lone_jump(begin_if, is_else)) gather(*jump, arm_lanes(begin_if, is_else));
  }

  /// The end marker still lists all phis when its jumps come here, and itself comes last.
  void drop_gathered(Inst& control, std::span<Value> operands, uint32_t& count) {
    uint32_t kept = 0;
    for (unsigned slot = 0; slot < count; ++slot)
      if (!is_gathered(control, phi(control, slot))) operands[kept++] = operands[slot];
    count = kept;
  }

  Program& program_;
  const std::vector<Extent> extents_;

  CleanMasks clean_;
  Rewriter out_;
};

}  // namespace

void gather_scalar_phis(Program& program) {
  const auto has_gathered_phi = [&](const Inst& inst) {
    if (!inst.closes() || !program.construct(inst).divergent) return false;
    const std::span<const Value> phis = program.results(inst);
    return std::any_of(phis.begin(), phis.end(), [](Value phi) { return phi.kind == Kind::sgpr; });
  };
  if (std::any_of(program.code.begin(), program.code.end(), has_gathered_phi)) PhiGatherer(program).run();
}

}  // namespace mezzo::rdna2::machine
