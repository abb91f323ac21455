// For stages that add instructions: takes a program's code, and writes the new code back as the stage walks
// the old. Adding an instruction moves the operand pool, so spans of operands must be fetched again after it.
#pragma once

#include "backend/rdna2/machine/program.h"

namespace mezzo::rdna2::machine {

class Rewriter {
 public:
  explicit Rewriter(Program& program) : program_(program) {
    code_.reserve(program.code.size() + program.code.size() / 8 + 8);
  }

  /// The location of added instructions.
  void set_location(SourceLoc loc) { loc_ = loc; }
  void keep(const Inst& inst) { code_.push_back(inst); }
  void add(Pseudo pseudo, Values results, Values sources) {
    keep(program_.make({.pseudo = pseudo, .loc = loc_}, results, sources));
  }
  void add(Opcode opcode, Values results, Values sources) {
    keep(program_.make({.opcode = opcode, .loc = loc_}, results, sources));
  }
  Value copy(RegClass type, Value source) {
    const Value result = program_.new_temp(type);
    add(Pseudo::copy, {result}, {source});
    return result;
  }
  /// Logic on lane masks, given its 32-bit opcode.
  void mask_logic(Opcode narrow, Value result, Values sources) {
    add(program_.mask_opcode(narrow), {result}, sources);
  }
  /// The lanes in both masks, either of which may be negated. Constants fold.
  Value both(Value a, Value b);

  void finish() { program_.code = std::move(code_); }

 private:
  Program& program_;
  std::vector<Inst> code_;
  SourceLoc loc_;
};

inline Value Rewriter::both(Value a, Value b) {
  if (a.is_constant()) return a.id != 0 ? b : a;
  if (b.is_constant()) return b.id != 0 ? a : b;
  if (a.negate) std::swap(a, b);
  const Value result = program_.new_temp(program_.mask_class());
  mask_logic(a.negate   ? Opcode::s_nor_b32
             : b.negate ? Opcode::s_andn2_b32
                        : Opcode::s_and_b32,
             result, {a.plain(), b.plain()});
  return result;
}

}  // namespace mezzo::rdna2::machine
