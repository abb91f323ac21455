// The physical instructions that the last stages write and then improve.
#pragma once

#include <initializer_list>
#include <span>
#include <vector>

#include "backend/rdna2/machine/allocation.h"

namespace mezzo::rdna2::machine {

/// The final code as it is being written.
class Output {
 public:
  Output(const Program& source, const Allocation& places, uint32_t spill_offset)
      : program(source), allocation(places), first_spill_byte(spill_offset) {
    code.reserve(source.code.size() + source.code.size() / 4 + 8);
  }

  Instruction& add(Opcode opcode, Operand result = {}, std::initializer_list<Operand> sources = {}) {
    Instruction& instruction = code.emplace_back();
    instruction.opcode = opcode;
    instruction.results[0] = result;
    std::copy(sources.begin(), sources.end(), instruction.sources.begin());
    instruction.loc = loc;
    return instruction;
  }
  /// An instruction on lane masks, given its 32-bit opcode.
  void mask_logic(Opcode narrow, Operand result, std::initializer_list<Operand> sources) {
    add(program.mask_opcode(narrow), result, sources);
  }

  static Operand registers(Place place, unsigned dwords = 1) {
    assert(place.file == Kind::sgpr || place.file == Kind::vgpr);
    return place.file == Kind::vgpr ? Operand::vgpr(place.index(), dwords)
                                    : Operand::sgpr(place.index(), dwords);
  }
  Operand registers(Value value) const { return registers(allocation.place(value), value.dword_count()); }
  Operand exec() const { return Operand::exec(program.wave_size); }
  /// One of two masks that hold nothing between instructions of the machine IR. Copies use the second.
  Operand spare_mask(unsigned which) const {
    return Operand::sgpr(allocation.first_spare_sgpr + 2 * which, program.wave_size / 32);
  }

  const Program& program;
  const Allocation& allocation;
  const uint32_t first_spill_byte;
  std::vector<Instruction> code;
  SourceLoc loc;
};

inline Opcode opposite_branch(Opcode branch) {
  // The table lists the conditional branches in pairs.
  constexpr auto first = unsigned(Opcode::s_cbranch_scc0);
  return Opcode(first + ((unsigned(branch) - first) ^ 1));
}

/// Writes a hardware instruction of the machine IR.
void emit_instruction(Output& out, const Inst& inst);

/// Writes the start of the program: zeros for the registers that undefined values would leave unwritten.
void clear_undefined_registers(Output& out);

/// Writes the whole program, with its control flow as exec changes and branches.
void emit_program(Output& out);

/// Removes branches that gain nothing, and code that none reaches.
void clean_branches(std::vector<Instruction>& code);

/// Moves the tests of loops to their ends. Requires the labels that `clean_branches` leaves.
void rotate_loops(std::vector<Instruction>& code);

/// Adds the waits that loads and exports need.
void insert_waits(std::vector<Instruction>& code);

/// Marks runs of loads that should reach the cache together.
void form_clauses(std::vector<Instruction>& code);

}  // namespace mezzo::rdna2::machine
