#include "backend/rdna2/machine/program.h"

namespace mezzo::rdna2::machine {

Opcode Program::mask_opcode(Opcode narrow) const {
  if (wave_size == 32) return narrow;
  using enum Opcode;
  switch (narrow) {
    case s_mov_b32: return s_mov_b64;
    case s_not_b32: return s_not_b64;
    case s_wqm_b32: return s_wqm_b64;
    case s_and_b32: return s_and_b64;
    case s_or_b32: return s_or_b64;
    case s_xor_b32: return s_xor_b64;
    case s_andn2_b32: return s_andn2_b64;
    case s_orn2_b32: return s_orn2_b64;
    case s_nand_b32: return s_nand_b64;
    case s_nor_b32: return s_nor_b64;
    case s_xnor_b32: return s_xnor_b64;
    case s_cselect_b32: return s_cselect_b64;
    case s_bcnt1_i32_b32: return s_bcnt1_i32_b64;
    case s_ff1_i32_b32: return s_ff1_i32_b64;
    case s_flbit_i32_b32: return s_flbit_i32_b64;
    case s_lshl_b32: return s_lshl_b64;
    case s_lshr_b32: return s_lshr_b64;
    case s_bitcmp1_b32: return s_bitcmp1_b64;
    case s_cmp_eq_u32: return s_cmp_eq_u64;
    case s_cmp_lg_u32: return s_cmp_lg_u64;
    case s_and_saveexec_b32: return s_and_saveexec_b64;
    case s_andn1_saveexec_b32: return s_andn1_saveexec_b64;
    case s_or_saveexec_b32: return s_or_saveexec_b64;
    default: assert(!"the opcode has no 64-bit form"); return narrow;
  }
}

Inst Program::make(Inst model, Values results, Values sources) {
  model.first = uint32_t(operands.size());
  model.result_count = uint32_t(results.size());
  model.source_count = uint32_t(sources.size());
  for (Value value : results) operands.push_back(value);
  for (Value value : sources) operands.push_back(value);
  return model;
}

std::vector<Extent> find_extents(const Program& program) {
  std::vector<Extent> extents(program.constructs.size());
  if (extents.empty()) return extents;
  for (uint32_t index = 0; index < program.code.size(); ++index) {
    const Inst& inst = program.code[index];
    if (!inst.is_control() || inst.is_jump()) continue;
    Extent& extent = extents[inst.fields.immediate];
    (inst.opens() ? extent.begin : inst.closes() ? extent.end : extent.middle) = index;
  }
  return extents;
}

const Inst& phis_of(const Program& program, std::span<const Extent> extents, const Inst& jump) {
  const Extent& target = extents[jump.fields.immediate];
  const bool to_header = jump.pseudo == Pseudo::repeat || jump.pseudo == Pseudo::begin_loop;
  return program.code[to_header ? target.begin : target.end];
}

}  // namespace mezzo::rdna2::machine
