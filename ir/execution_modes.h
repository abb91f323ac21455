// The layout declarations that hold for a whole shader. A new field also needs a line in ir/text/fields.h.
#pragma once

#include "ir/value.h"

namespace mezzo::ir {

MEZZO_NAMED_ENUM(Primitive, none, points, lines, lines_adjacency, line_strip, triangles, triangles_adjacency,
                 triangle_strip, quads, isolines)
MEZZO_NAMED_ENUM(Spacing, none, equal, fractional_even, fractional_odd)
MEZZO_NAMED_ENUM(VertexOrder, none, cw, ccw)
MEZZO_NAMED_ENUM(DepthLayout, any, greater, less, unchanged)
MEZZO_NAMED_ENUM(Interlock, none, pixel_ordered, pixel_unordered, sample_ordered, sample_unordered,
                 shading_rate_ordered, shading_rate_unordered)

struct ExecutionModes {
  std::array<uint32_t, 3> workgroup_size = {1, 1, 1};  ///< The defaults, where specialization sets them.
  std::array<uint32_t, 3> workgroup_size_spec = {unset, unset,
                                                 unset};  ///< Indices into Shader::spec_constants.
  uint32_t vertices = unset;  ///< Of a patch; at most, for geometry and mesh shaders.
  uint32_t primitives = unset;
  uint32_t invocations = unset;
  Primitive input_primitive = Primitive::none;
  Primitive output_primitive = Primitive::none;
  Spacing spacing = Spacing::none;
  VertexOrder vertex_order = VertexOrder::none;
  DepthLayout depth_layout = DepthLayout::any;
  Interlock interlock = Interlock::none;
  bool point_mode = false;
  bool transform_feedback = false;
  bool multiple_streams = false;
  bool origin_lower_left = false;
  bool pixel_center_integer = false;
  bool early_fragment_tests = false;
  bool post_depth_coverage = false;
  bool depth_replacing = false;
  bool vulkan_memory_model = false;
  bool subgroup_uniform_control_flow = false;
  bool storage_buffer_class = false;  ///< `#pragma use_storage_buffer`.
};

}  // namespace mezzo::ir
