// The named fields of the IR's records, listed once for the printer and the parser. Each `visit_fields` calls
// `visit(name, member)` with a pointer to every member; the text holds those that differ from their defaults.
#pragma once

#include "ir/immediates.h"
#include "ir/shader.h"

namespace mezzo::ir::text {

#define FIELD(name) visit(list_item(#name, 0), &Record::name)

template <class Record, class Visit>
void visit_fields(Visit visit)
  requires std::is_same_v<Record, Qualifiers>
{
  FIELD(location), FIELD(component), FIELD(index), FIELD(set), FIELD(binding), FIELD(input_attachment);
  FIELD(offset), FIELD(xfb_buffer), FIELD(xfb_stride), FIELD(stream), FIELD(built_in), FIELD(interpolation);
  FIELD(coherence), FIELD(centroid), FIELD(sample), FIELD(patch), FIELD(per_primitive), FIELD(invariant);
  FIELD(precise), FIELD(mediump), FIELD(readonly), FIELD(writeonly), FIELD(restrict), FIELD(volatile_);
  FIELD(non_private);
}

template <class Record, class Visit>
void visit_fields(Visit visit)
  requires std::is_same_v<Record, ExecutionModes>
{
  FIELD(workgroup_size), FIELD(workgroup_size_spec), FIELD(vertices), FIELD(primitives), FIELD(invocations);
  FIELD(input_primitive), FIELD(output_primitive), FIELD(spacing), FIELD(vertex_order), FIELD(depth_layout);
  FIELD(interlock), FIELD(point_mode), FIELD(transform_feedback), FIELD(multiple_streams);
  FIELD(origin_lower_left), FIELD(pixel_center_integer), FIELD(early_fragment_tests),
      FIELD(post_depth_coverage);
  FIELD(depth_replacing), FIELD(vulkan_memory_model), FIELD(subgroup_uniform_control_flow);
  FIELD(storage_buffer_class);
}

template <class Record, class Visit>
void visit_fields(Visit visit)
  requires std::is_same_v<Record, ImageInfo>
{
  FIELD(dim), FIELD(format), FIELD(arrayed), FIELD(multisampled), FIELD(shadow), FIELD(storage);
}

template <class Record, class Visit>
void visit_fields(Visit visit)
  requires std::is_same_v<Record, Type>
{
  FIELD(stride), FIELD(row_major), FIELD(is_block);
}

template <class Record, class Visit>
void visit_fields(Visit visit)
  requires std::is_same_v<Record, Variable>
{
  FIELD(starts_undefined), FIELD(unchanging);
}

template <class Record, class Visit>
void visit_fields(Visit visit)
  requires std::is_same_v<Record, SpecConstant>
{
  FIELD(id), FIELD(is_signed);
}

#undef FIELD

/// The names of the flags, from the lowest bit up.
inline constexpr std::string_view flag_names =
    "precise, mediump, nonuniform, unchanging, unsigned, flag5, flag6, flag7";

/// The spellings of an immediate that is an enum; empty for the other kinds.
constexpr std::string_view immediate_names(Immediate kind) {
  switch (kind) {
    case Immediate::hint: return member_list(Hint{});
    case Immediate::atomic: return member_list(AtomicOp{});
    case Immediate::scope: return member_list(Scope{});
    case Immediate::derivative: return member_list(Derivative{});
    case Immediate::reduction: return member_list(Reduction{});
    case Immediate::ray_query: return member_list(RayQueryField{});
    default: return {};
  }
}

}  // namespace mezzo::ir::text
