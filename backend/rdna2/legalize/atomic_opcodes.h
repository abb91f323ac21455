// The instructions for each atomic operation.
#pragma once

#include "backend/rdna2/isa/opcodes.h"
#include "ir/immediates.h"

namespace mezzo::rdna2 {

/// Each pair is for 32 and for 64 bits.
struct AtomicOpcodes {
  Opcode buffer[2];
  Opcode global[2];
  Opcode image;
  Opcode shared[2];
  Opcode shared_returning[2];
};

/// Not for `load` and `store`. `fadd` exists only for 32 bits in shared memory.
constexpr AtomicOpcodes atomic_opcodes(ir::AtomicOp op) {
  using enum Opcode;
#define MEZZO_ATOMIC(name, shared, kind)                                                               \
  {                                                                                                    \
    {buffer_##name, buffer_##name##_x2}, {global_##name, global_##name##_x2}, image_##name,            \
        {shared##_##kind##32, shared##_##kind##64}, {shared##_rtn_##kind##32, shared##_rtn_##kind##64} \
  }
  switch (op) {
    case ir::AtomicOp::iadd: return MEZZO_ATOMIC(atomic_add, ds_add, u);
    case ir::AtomicOp::imin: return MEZZO_ATOMIC(atomic_smin, ds_min, i);
    case ir::AtomicOp::umin: return MEZZO_ATOMIC(atomic_umin, ds_min, u);
    case ir::AtomicOp::imax: return MEZZO_ATOMIC(atomic_smax, ds_max, i);
    case ir::AtomicOp::umax: return MEZZO_ATOMIC(atomic_umax, ds_max, u);
    case ir::AtomicOp::iand: return MEZZO_ATOMIC(atomic_and, ds_and, b);
    case ir::AtomicOp::ior: return MEZZO_ATOMIC(atomic_or, ds_or, b);
    case ir::AtomicOp::ixor: return MEZZO_ATOMIC(atomic_xor, ds_xor, b);
    case ir::AtomicOp::fmin: return MEZZO_ATOMIC(atomic_fmin, ds_min, f);
    case ir::AtomicOp::fmax: return MEZZO_ATOMIC(atomic_fmax, ds_max, f);
    case ir::AtomicOp::compare_exchange: return MEZZO_ATOMIC(atomic_cmpswap, ds_cmpst, b);
    case ir::AtomicOp::fadd: return {.shared = {ds_add_f32}, .shared_returning = {ds_add_rtn_f32}};
    default:
      return {{buffer_atomic_swap, buffer_atomic_swap_x2},
              {global_atomic_swap, global_atomic_swap_x2},
              image_atomic_swap,
              {ds_wrxchg_rtn_b32, ds_wrxchg_rtn_b64},
              {ds_wrxchg_rtn_b32, ds_wrxchg_rtn_b64}};
  }
#undef MEZZO_ATOMIC
}

}  // namespace mezzo::rdna2
