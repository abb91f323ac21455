// How instruction selection writes machine IR. The builder derives result classes from the instruction table
// and makes operands legal, so the caller may give any mix of VGPRs, SGPRs and constants, and never touches
// exec.
//
// 16-bit operands are half-sized values, and the later stages choose op_sel, SDWA, mixlo or mixhi, and
// d16_hi to reach them; always name the opcode for the low half. A packed instruction reads a half for both
// of its results, and a dword as (low, high). v_fma_mix reads a half as f16 and a dword as f32. Leave the
// fields `negate`, `negate_high`, `absolute`, `op_sel` and `op_sel_hi` clear: they come from the values.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "backend/rdna2/machine/program.h"

namespace mezzo::rdna2::machine {

class Builder {
 public:
  explicit Builder(unsigned wave_size);

  /// The source position of what is emitted from now on.
  void set_location(SourceLoc loc) { loc_ = loc; }
  const Program& program() const { return program_; }

  RegClass mask_class() const { return program_.mask_class(); }
  Value mask_constant(bool set) const { return program_.mask_constant(set); }
  /// May be the source of any scalar instruction, which then stays where it is.
  Value exec() const { return program_.exec(); }
  /// s_and_b64 for s_and_b32 in wave64, and so on for logic, moves, selects, bit counts and s_cmp_eq/lg_u32.
  Opcode mask_opcode(Opcode narrow) const { return program_.mask_opcode(narrow); }
  /// A constant, or two SGPRs when no operand can hold it.
  Value constant64(uint64_t bits);

  /// What the wave starts with in register `reg`. Call it at any time.
  Value argument(RegClass type, unsigned reg);
  /// The address of the constants after the code, as an argument in the free pair of SGPRs at `reg`.
  Value constant_data_address(unsigned reg) {
    return argument(RegClass::sgpr(2), program_.constant_data_sgpr = reg);
  }
  /// Sets m0 for the rest of the program. Call it once, outside control flow; it is dropped if not used.
  void set_m0(Value value);

  /// Emits an instruction and returns its first result, which for s_cmp is scc. Sources go in the slots of
  /// isa/instruction.h, with `{}` for an absent one, followed by scc if the opcode reads it. Any number of
  /// scc values may be live. The last source of a tied opcode is the result's old value; so is an extra
  /// source on a DPP instruction. A buffer or image atomic returns as many registers as its data has. Flags
  /// are those of program.h. Unused results and instructions are removed later.
  Value emit(Opcode opcode, Values sources, Fields fields = Fields(), unsigned flags = flag::none);
  /// Keeps memory accesses on their side, and waits for those in flight: to LDS, and if asked to vector
  /// memory too.
  void fence(bool includes_vector_memory);
  /// The second result of the instruction just emitted: a carry mask, or scc.
  Value second_result() const;

  /// The parts laid end to end. They may be halves, constants or undefined, and live in any register file; a
  /// VGPR goes to an SGPR from the first active lane. Adjacent parts of one temporary need no instruction.
  Value vector(Kind file, Values parts);
  /// `value` in the given file: itself if it is there. scc becomes 0 or 1, and an SGPR becomes scc if not 0.
  Value to(Kind file, Value value);
  /// All lanes or none, from scc.
  Value scc_to_mask(Value scc);

  // Conditions are scc, a lane mask or a mask constant, and may be `negated()`. Values on jumps may be
  // constants, undefined, or in another file than their phi, but not scc. Each arm and body ends in one jump.

  /// An `if` that is not divergent takes scc, or a mask that is the same in all active lanes.
  void begin_if(Value condition, bool divergent);
  void begin_else();
  /// A phi in SGPRs is whole registers, but a jump may give it a low half. Returns the phis, valid until the
  /// next call of the builder.
  std::span<const Value> end_if(std::span<const RegClass> phis);
  std::span<const Value> begin_loop(std::span<const RegClass> phis, Values initial);
  std::span<const Value> end_loop(std::span<const RegClass> phis);
  void yield(Values values);
  void break_loop(Values values);
  /// Only at the end of the loop's body.
  void repeat(Values values);

  /// Ends the lanes for which the condition holds. The program must then end, outside control flow, in an
  /// export that has `done` and `valid_mask`.
  void discard(Value condition);
  /// Turns them into helper lanes.
  void demote(Value condition);
  /// The mask of lanes that are not helpers at this point.
  Value live_lanes();

  /// Enables every lane, and returns the mask of those that were active. Until `end_whole_wave`, there is no
  /// control flow, and vector results and sources are `Kind::wave_vgpr`: bring values in with `to` before the
  /// section, and out with `to` after it.
  Value begin_whole_wave();
  void end_whole_wave();

  /// Ends the program; s_endpgm is added later.
  Program finish();

 private:
  struct Open {
    uint32_t construct;
    uint32_t begin;          ///< Index in the code.
    uint32_t loop;           ///< The innermost loop's construct, this one included.
    bool lanes_have_parted;  ///< There is a divergent `if` between here and that loop.
  };

  Inst& append(Pseudo pseudo, Values results, Values sources, uint32_t construct = 0);
  std::span<const Value> append_phis(Pseudo pseudo, std::span<const RegClass> phis, Values sources);
  void append_jump(Pseudo pseudo, Values values, uint32_t target);
  void open(bool is_loop, bool divergent);
  bool fold_conditional_discard();
  Value as_mask(Value condition);
  Value copy(RegClass type, Values parts);
  Value scalar_vector(Values parts);
  Value scalar_pair(Value low, Value high);
  RegClass result_class(Opcode opcode, unsigned slot, std::span<const Value> sources,
                        const Fields& fields) const;

  // legal_operands.cpp
  void legalize(Opcode opcode, std::span<Value> sources, const Fields& fields, Value result);
  void legalize_scalar_alu(Opcode opcode, std::span<Value> sources);
  void legalize_vector_alu(Opcode opcode, std::span<Value> sources, const Fields& fields, Value result);
  void legalize_memory(Opcode opcode, std::span<Value> sources);
  void limit_scalar_sources(Opcode opcode, std::span<Value> sources);
  void remove_literals(Opcode opcode, std::span<Value> sources, unsigned allowed);
  Value in_sgprs(Value value);
  Value in_vgprs(Value value);
  Value in_low_half(Value value);
  void pin_halves(std::span<Value> sources, Value result);

  Program program_;
  SourceLoc loc_;
  std::vector<Value> arguments_;
  std::vector<Open> open_;
  std::vector<Value> phis_;
  Value m0_;
  Value outer_exec_;  ///< Present in a whole-wave section.

  /// Copies that legalization made in the current straight-line stretch, for reuse.
  struct Moved {
    Value from;
    Value to;
    uint32_t last_use;
  };
  std::array<Moved, 16> moved_{};
  unsigned moved_count_ = 0;
  Moved* find_moved(Kind file, Value value);
  Value moved(Kind file, Value value);
};

}  // namespace mezzo::rdna2::machine
