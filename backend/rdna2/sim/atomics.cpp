// The read-modify-write operations that LDS, buffers, global memory and images share.
#include <algorithm>
#include <cstring>

#include "backend/rdna2/sim/numbers.h"
#include "backend/rdna2/sim/units.h"

namespace mezzo::rdna2::sim {
namespace {

// clang-format off
#define IN_MEMORY(name)                                                             \
  buffer_atomic_##name : case buffer_atomic_##name##_x2 : case global_atomic_##name \
      : case global_atomic_##name##_x2 : case image_atomic_##name
#define IN_LDS(name, kind) \
  name##_##kind##32 : case name##_rtn_##kind##32 : case name##_##kind##64 : case name##_rtn_##kind##64

uint64_t new_value(Opcode opcode, unsigned width, uint64_t old, uint64_t data, uint64_t second_data) {
  const auto real = [&](uint64_t bits) {
    return width == 32 ? single_value(uint32_t(bits)) : std::bit_cast<double>(bits);
  };
  using enum Opcode;
  switch (opcode) {
    case IN_MEMORY(swap): case ds_wrxchg_rtn_b32: case ds_wrxchg_rtn_b64: return data;
    case IN_MEMORY(cmpswap): return old == second_data ? data : old;
    case IN_LDS(ds_cmpst, b): return old == data ? second_data : old;
    case IN_MEMORY(add): case IN_LDS(ds_add, u): return old + data;
    case IN_MEMORY(sub): case IN_LDS(ds_sub, u): return old - data;
    case IN_MEMORY(smin): case IN_LDS(ds_min, i): return std::min(sign_extend(old, width), sign_extend(data, width));
    case IN_MEMORY(smax): case IN_LDS(ds_max, i): return std::max(sign_extend(old, width), sign_extend(data, width));
    case IN_MEMORY(umin): case IN_LDS(ds_min, u): return std::min(old, data);
    case IN_MEMORY(umax): case IN_LDS(ds_max, u): return std::max(old, data);
    case IN_MEMORY(and): case IN_LDS(ds_and, b): return old & data;
    case IN_MEMORY(or): case IN_LDS(ds_or, b): return old | data;
    case IN_MEMORY(xor): case IN_LDS(ds_xor, b): return old ^ data;
    case IN_MEMORY(fmin): case IN_LDS(ds_min, f): return real(data) < real(old) ? data : old;
    case IN_MEMORY(fmax): case IN_LDS(ds_max, f): return real(data) > real(old) ? data : old;
    case ds_add_f32: case ds_add_rtn_f32: return single_bits(real(old) + real(data));
    default: unsupported("this instruction");
  }
  // clang-format on
}

}  // namespace

uint64_t apply_atomic(Opcode opcode, void* memory, unsigned bytes, uint64_t data, uint64_t second_data) {
  uint64_t old = 0;
  std::memcpy(&old, memory, bytes);
  const uint64_t updated = new_value(opcode, bytes * 8, old, data, second_data);
  std::memcpy(memory, &updated, bytes);
  return old;
}

}  // namespace mezzo::rdna2::sim
