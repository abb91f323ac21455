// What Inst::imm and Inst::aux hold for the opcodes that use them.
#pragma once

#include <bit>
#include <cstdint>

#include "ir/named_enum.h"

namespace mezzo::ir {

/// A control-flow attribute of an `if` or a `loop`.
MEZZO_NAMED_ENUM(Hint, none, flatten, dont_flatten, unroll, dont_unroll)

MEZZO_NAMED_ENUM(AtomicOp, iadd, imin, umin, imax, umax, iand, ior, ixor, exchange, compare_exchange, fadd,
                 fmin, fmax, load, store)

MEZZO_NAMED_ENUM(Reduction, iadd, imul, imin, umin, imax, umax, iand, ior, ixor, fadd, fmul, fmin, fmax, band,
                 bor, bxor)

MEZZO_NAMED_ENUM(Derivative, either, fine, coarse)

MEZZO_NAMED_ENUM(Scope, none, invocation, subgroup, workgroup, shader_call, queue_family, device)

MEZZO_NAMED_ENUM(RayQueryField, ray_t_min, ray_flags, world_ray_origin, world_ray_direction,
                 candidate_aabb_opaque, type, t, instance_custom_index, instance_id, binding_table_offset,
                 geometry_index, primitive_index, barycentrics, front_face, object_ray_origin,
                 object_ray_direction, object_to_world, world_to_object)

/// The ordering of an atomic or a barrier.
struct MemoryOrder {
  enum Storage : uint8_t { buffer = 1, shared = 2, image = 4, output = 8, atomic_counter = 16 };
  enum Semantics : uint8_t { acquire = 1, release = 2, make_available = 4, make_visible = 8, volatile_ = 16 };

  Scope scope = Scope::none;
  uint8_t storage = 0;
  uint8_t semantics = 0;
  uint8_t semantics_if_unequal = 0;

  constexpr uint32_t packed() const { return std::bit_cast<uint32_t>(*this); }
  static constexpr MemoryOrder unpack(uint32_t aux) { return std::bit_cast<MemoryOrder>(aux); }
};

/// Operand positions of texture and image operations.
struct TextureSlot {
  enum : uint8_t {
    image,    ///< A deref to an image, or to a combined image and sampler.
    sampler,  ///< A deref to a separate sampler.
    coord,    ///< With the layer last, already divided by any projector. Absent for an input attachment.
    lod,
    compare,  ///< The depth reference; for image_atomic, the compared value.
    offset,
    ddx,
    ddy,
    min_lod,
    sample,
    data,  ///< What image_store and image_atomic write.
    count,
  };
};

/// Inst::imm of a texture operation.
inline constexpr uint32_t gather_component_mask = 3;
inline constexpr uint32_t texture_residency =
    4;  ///< The result is the access's residency code, not its texel.

}  // namespace mezzo::ir
