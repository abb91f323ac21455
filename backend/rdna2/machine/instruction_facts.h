// What the stages need to know about a machine instruction beyond its row in the instruction table.
#pragma once

#include <optional>

#include "backend/rdna2/machine/program.h"

namespace mezzo::rdna2::machine {

inline bool is_scalar_unit(Unit unit) { return unit <= Unit::scalar_memory; }
inline bool is_memory_unit(Unit unit) {
  return unit == Unit::scalar_memory || (unit >= Unit::shared_memory && unit <= Unit::texture);
}

/// Its result arrives later, through a wait counter.
inline bool is_load(const Inst& inst) {
  return inst.is_hardware() && inst.result_count != 0 && is_memory_unit(info(inst.opcode).unit);
}

/// Whether it is needed even if its results are not.
inline bool has_effect(const Inst& inst) {
  if (!inst.is_hardware()) return inst.pseudo != Pseudo::copy && inst.pseudo != Pseudo::live_lanes;
  return (inst.flags & flag::ordered) || info(inst.opcode).has(property::effect | property::stores);
}

/// Nothing is scheduled across it.
inline bool ends_stretch(const Inst& inst) {
  return inst.pseudo >= Pseudo::begin_whole_wave || inst.pseudo == Pseudo::arguments;
}

/// Whether a store or a discard can change what it gives.
bool depends_on_effects(const Program& program, const Inst& inst);

inline bool clobbers_scc(const Inst& inst) {
  if (!inst.is_hardware()) return inst.pseudo != Pseudo::copy;
  return (inst.flags & flag::masked) || info(inst.opcode).has(property::writes_scc);
}

/// The slot of the source that must be in the first result's register.
std::optional<unsigned> tied_slot(const Program& program, const Inst& inst);

/// The type by which a constant in this slot is encoded.
OperandType constant_type(Opcode opcode, unsigned slot, Value constant);

/// Whether a source is a constant that is not inline.
bool is_literal(Opcode opcode, unsigned slot, Value source);

/// The three-source opcode that can stand in for a 16-bit one where a literal rules out SDWA.
std::optional<Opcode> three_source_form(Opcode opcode);

/// The opcode that does the same with the high half of its data register.
std::optional<Opcode> high_half_form(Opcode opcode);

/// A select of halves uses SDWA, which takes its mask only from vcc.
inline bool needs_vcc(const Program& program, const Inst& inst) {
  return inst.is_hardware() && inst.opcode == Opcode::v_cndmask_b32 &&
         (program.results(inst)[0].halves == 1 || inst.fields.uses_sdwa() ||
          inst.fields.shuffle != LaneShuffle::none);
}

/// Follows a walk through the code, and knows which lane masks have zeros for all inactive lanes.
class CleanMasks {
 public:
  explicit CleanMasks(const Program& program) : program_(program) {}

  void pass(const Inst& inst);
  /// Ignores `negate`.
  bool contains(Value mask) const {
    if (mask.kind == Kind::exec) return true;
    return mask.kind == Kind::sgpr && mask.id < stretch_of_.size() && stretch_of_[mask.id] == stretch_;
  }

 private:
  bool gives_clean_mask(const Inst& inst) const;

  const Program& program_;
  std::vector<uint32_t> stretch_of_;
  uint32_t stretch_ = 1;  ///< Counts changes of exec.
};

}  // namespace mezzo::rdna2::machine
