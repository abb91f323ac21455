// What a declaration says about a variable or a member. A new field also needs a line in ir/text/fields.h.
#pragma once

#include "ir/value.h"

namespace mezzo::ir {

MEZZO_NAMED_ENUM(BuiltIn, none, position, point_size, clip_distance, cull_distance, vertex_index,
                 instance_index, vertex_id, instance_id, base_vertex, base_instance, draw_index, primitive_id,
                 invocation_id, layer, viewport_index, view_index, device_index, tess_level_outer,
                 tess_level_inner, tess_coord, patch_vertices, frag_coord, point_coord, front_facing,
                 sample_id, sample_position, sample_mask, frag_depth, frag_stencil_ref, helper_invocation,
                 fully_covered, bary_coord, bary_coord_no_perspective, shading_rate, primitive_shading_rate,
                 frag_size, frag_invocation_count, num_workgroups, workgroup_id, local_invocation_id,
                 global_invocation_id, local_invocation_index, subgroup_size, subgroup_invocation_id,
                 num_subgroups, subgroup_id, subgroup_eq_mask, subgroup_ge_mask, subgroup_gt_mask,
                 subgroup_le_mask, subgroup_lt_mask, primitive_point_indices, primitive_line_indices,
                 primitive_triangle_indices, cull_primitive, launch_id, launch_size, world_ray_origin,
                 world_ray_direction, object_ray_origin, object_ray_direction, ray_t_min, ray_t_max,
                 instance_custom_index, object_to_world, world_to_object, hit_kind, incoming_ray_flags,
                 ray_geometry_index, cull_mask)

MEZZO_NAMED_ENUM(Interpolation, smooth, flat, no_perspective, per_vertex)

/// The scope of a `coherent` qualifier; `plain` is the one that names none.
MEZZO_NAMED_ENUM(Coherence, none, plain, subgroup, workgroup, shader_call, queue_family, device)

struct Qualifiers {
  uint32_t location = unset;
  uint32_t component = unset;
  uint32_t index = unset;  ///< For dual-source blending.
  uint32_t set = unset;
  uint32_t binding = unset;
  uint32_t input_attachment = unset;
  uint32_t offset = unset;  ///< Bytes: in a block, in an atomic counter buffer, or for transform feedback.
  uint32_t xfb_buffer = unset;
  uint32_t xfb_stride = unset;
  uint32_t stream = unset;
  BuiltIn built_in = BuiltIn::none;
  Interpolation interpolation = Interpolation::smooth;
  Coherence coherence = Coherence::none;
  bool centroid = false;
  bool sample = false;
  bool patch = false;
  bool per_primitive = false;
  bool invariant = false;
  bool precise = false;
  bool mediump = false;  ///< Declared mediump or lowp, and that counts, whatever the width of the storage.
  bool readonly = false;
  bool writeonly = false;
  bool restrict = false;
  bool volatile_ = false;
  bool non_private = false;

  bool operator==(const Qualifiers&) const = default;
};

}  // namespace mezzo::ir
