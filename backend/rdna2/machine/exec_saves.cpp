// Gives each divergent construct the SGPRs from which it restores exec; emit_control.cpp writes the
// instructions. A construct that starts with the lanes that an earlier one saved reuses that mask.
#include "backend/rdna2/machine/stages.h"

namespace mezzo::rdna2::machine {
namespace {

/// The ways in which lanes leave a construct without reaching its end.
struct Exits {
  bool by_break = false;
  bool by_discard = false;
  bool by_inner_break = false;
};

/// Sets `loses_lanes`, and returns for each construct whether fewer lanes may go on after it than entered.
std::vector<uint8_t> find_lost_lanes(Program& program) {
  std::vector<uint8_t> shrinks(program.constructs.size());
  std::vector<Exits> open(1);
  for (const Inst& inst : program.code) {
    if (inst.opens()) open.emplace_back();
    if (inst.pseudo == Pseudo::discard) open.back().by_discard = true;
    if (inst.pseudo == Pseudo::break_loop && (inst.flags & flag::parted)) open.back().by_break = true;
    if (!inst.closes()) continue;

    const Exits exits = open.back();
    open.pop_back();
    Construct& construct = program.construct(inst);
    const bool breaks_out = !construct.is_loop && (exits.by_break || exits.by_inner_break);
    construct.loses_lanes = exits.by_discard || (!construct.is_loop && exits.by_inner_break);
    shrinks[inst.fields.immediate] = breaks_out || exits.by_discard;
    open.back().by_discard |= exits.by_discard;
    open.back().by_inner_break |= breaks_out;
  }
  return shrinks;
}

}  // namespace

void plan_exec_saves(Program& program) {
  if (program.constructs.empty()) return;
  const std::vector<uint8_t> shrinks = find_lost_lanes(program);
  Value copy_of_exec;
  std::vector<Value> copy_at_entry;
  for (const Inst& inst : program.code) {
    if (inst.pseudo == Pseudo::discard) copy_of_exec = {};
    if (!inst.is_control() || inst.is_jump()) continue;
    Construct& construct = program.construct(inst);

    if (inst.opens() && construct.divergent) {
      construct.saves = construct.loses_lanes || !copy_of_exec.present();
      construct.saved = construct.saves ? program.new_temp(program.mask_class()) : copy_of_exec;
      program.temps[construct.saved.id].reassigned = true;
      if (!construct.loses_lanes) copy_of_exec = construct.saved;
    }
    if (inst.opens()) copy_at_entry.push_back(copy_of_exec);

    if (inst.closes()) {
      copy_of_exec = shrinks[inst.fields.immediate] ? Value() : copy_at_entry.back();
      copy_at_entry.pop_back();
    } else {
      const bool varies = construct.is_loop
                              ? construct.repeats && (construct.divergent || construct.loses_lanes)
                              : construct.divergent;
      copy_of_exec = varies ? Value() : copy_at_entry.back();
    }
  }
}

}  // namespace mezzo::rdna2::machine
