// An undefined value needs no copy: its target keeps whatever the register held. Code may still read that
// register, as the side of a select that is not chosen, and no instruction should read one that was never
// written. So each such register is cleared once at the start, unless code that always runs has written it by
// then.
#include <bitset>

#include "backend/rdna2/machine/output.h"

namespace mezzo::rdna2::machine {

void clear_undefined_registers(Output& out) {
  const Program& program = out.program;
  const std::vector<Extent> extents = find_extents(program);
  std::bitset<2 * operand_code::first_vgpr> written;
  const auto note = [&](Value value, bool is_undefined) {
    if (!value.is_vgpr() && value.kind != Kind::sgpr) return;
    const Operand registers = out.registers(value);
    for (unsigned code = registers.code; code < unsigned(registers.code + registers.dwords); ++code) {
      if (is_undefined && !written[code])
        out.add(value.is_vgpr() ? Opcode::v_mov_b32 : Opcode::s_mov_b32, Operand::from_code(code),
                {Operand::integer(0)});
      written[code] = true;
    }
  };

  unsigned depth = 0;
  for (const Inst& inst : program.code) {
    const std::span<const Value> sources = program.sources(inst);
    for (unsigned slot = 0, offset = 0; slot < sources.size(); offset += sources[slot++].halves) {
      if (sources[slot].kind != Kind::undefined) continue;
      if (inst.feeds_phis())
        note(program.results(phis_of(program, extents, inst))[slot], true);
      else if (sources[slot].halves > 1 || sources.size() == 1)
        note(program.results(inst)[0].part(offset, sources[slot].halves), true);
    }
    depth += inst.opens();
    depth -= inst.closes();
    if (depth == 0)
      for (Value result : program.results(inst)) note(result, false);
  }
}

}  // namespace mezzo::rdna2::machine
