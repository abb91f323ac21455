// Built-in inputs, from the registers that a wave starts with.
#include <fmt/format.h>

#include "backend/rdna2/legalize/legalizer.h"

namespace mezzo::rdna2 {

using namespace ir;

Ref Legalizer::built_in(const Place& place, uint32_t lane) {
  const Math::FullPrecision full(m);
  const BuiltIn which = place.declared->built_in;
  const ValueType type = shader_.types[place.type].value;
  if (which >= BuiltIn::subgroup_eq_mask && which <= BuiltIn::subgroup_lt_mask)
    return type.width() == 64 ? m.join(subgroup_mask(which, 0), subgroup_mask(which, 1))
                              : subgroup_mask(which, lane);
  Ref value = system_value(which, lane);
  if (!value && shader_.stage == Stage::fragment) value = fragment_built_in(place, lane);
  if (!value) unsupported(fmt::format("the built-in input '{}'", name_of(which)));
  return value;
}

/// Those that need no more than their name; absent for others.
Ref Legalizer::system_value(BuiltIn which, uint32_t lane) {
  const Math::FullPrecision full(m);
  const auto& size = metadata_.workgroup_size;
  const uint32_t waves = (size[0] * size[1] * size[2] + options_.wave_size - 1) / options_.wave_size;
  const auto local_id = [&](uint32_t axis) {
    // The minimum tells range analysis the bound, and selection drops it.
    const ArgumentOp id{TargetOp::argument, ArgumentKind::local_id, uint16_t(axis)};
    return m.umin(emit_target(b, Op::target_compute, Scalar::i32, id, {}, size[axis] - 1), size[axis] - 1);
  };
  const auto sum = [&](ArgumentKind first, ArgumentKind second) {
    const Ref term = argument(first);
    return m.iadd(term, argument(second));
  };
  switch (which) {
    case BuiltIn::vertex_index:
    case BuiltIn::vertex_id: return sum(ArgumentKind::vertex_id, ArgumentKind::base_vertex);
    case BuiltIn::instance_index: return sum(ArgumentKind::instance_id, ArgumentKind::base_instance);
    case BuiltIn::instance_id: return argument(ArgumentKind::instance_id);
    case BuiltIn::base_vertex: return argument(ArgumentKind::base_vertex);
    case BuiltIn::base_instance: return argument(ArgumentKind::base_instance);
    case BuiltIn::draw_index: return argument(ArgumentKind::draw_index);
    case BuiltIn::view_index: return argument(ArgumentKind::view_index);
    case BuiltIn::device_index: return b.i32(0);
    case BuiltIn::num_workgroups: return argument(ArgumentKind::workgroup_count, lane);
    case BuiltIn::workgroup_id: return argument(ArgumentKind::workgroup_id, lane);
    case BuiltIn::local_invocation_id: return local_id(lane);
    case BuiltIn::global_invocation_id: {
      const Ref first = m.imul(argument(ArgumentKind::workgroup_id, lane), size[lane]);
      return m.iadd(first, local_id(lane));
    }
    case BuiltIn::local_invocation_index: {
      Ref index = local_id(2);
      for (uint32_t axis : {1, 0}) {
        index = m.imul(index, size[axis]);
        index = m.iadd(index, local_id(axis));
      }
      return index;
    }
    case BuiltIn::subgroup_size: return b.i32(options_.wave_size);
    case BuiltIn::subgroup_invocation_id: return lane_index();
    case BuiltIn::num_subgroups: return b.i32(waves);
    case BuiltIn::subgroup_id:
      return waves == 1 ? b.i32(0) : m.ubitfield_extract(argument(ArgumentKind::workgroup_info), 20, 5);
    default: return {};
  }
}

Ref Legalizer::fragment_built_in(const Place& place, uint32_t lane) {
  const BuiltIn which = place.declared->built_in;
  const auto ancillary = [&](int first, int count) {
    return m.ubitfield_extract(argument(ArgumentKind::ancillary), first, count);
  };
  const auto frag_coord = [&] { return argument(ArgumentKind::frag_coord, lane, Scalar::f32); };
  const auto interpolated = [&](VaryingKind kind, uint32_t word) {
    return varying({.kind = kind, .index = word / 4}, word, Scalar::f32,
                   barycentrics(Interpolation::smooth, false, false));
  };
  switch (which) {
    case BuiltIn::frag_coord:
      if (lane == 3) return m.frcp(frag_coord());
      return lane < 2 && shader_.modes.pixel_center_integer ? m.fsub(frag_coord(), 0.5) : frag_coord();
    case BuiltIn::front_facing: return m.flt(0.0, argument(ArgumentKind::front_face, 0, Scalar::f32));
    case BuiltIn::helper_invocation: return b.op(Op::is_helper, {});
    case BuiltIn::sample_id: return ancillary(8, 4);
    case BuiltIn::sample_position: return m.ffract(frag_coord());
    case BuiltIn::sample_mask: {
      const Ref covered = argument(ArgumentKind::sample_coverage);
      return metadata_.fragment.per_sample ? m.iand(covered, m.ishl(1, ancillary(8, 4))) : covered;
    }
    case BuiltIn::layer: return ancillary(16, 13);
    case BuiltIn::shading_rate: {
      // A fragment is at most two pixels each way.
      const Ref horizontal = m.ishl(ancillary(2, 1), 2);
      return m.ior(horizontal, ancillary(4, 1));
    }
    case BuiltIn::point_coord: return interpolated(VaryingKind::point_coord, lane);
    case BuiltIn::clip_distance: return interpolated(VaryingKind::clip_distance, lane);
    case BuiltIn::cull_distance:
      return interpolated(VaryingKind::clip_distance, declared_length(BuiltIn::clip_distance) + lane);
    case BuiltIn::primitive_id:
      return varying({.kind = VaryingKind::primitive_id, .flat = true}, 0, Scalar::i32, {});
    case BuiltIn::viewport_index:
      return varying({.kind = VaryingKind::viewport_index, .flat = true}, 0, Scalar::i32, {});
    case BuiltIn::bary_coord:
    case BuiltIn::bary_coord_no_perspective: {
      const Ref weights =
          barycentrics(which == BuiltIn::bary_coord ? Interpolation::smooth : Interpolation::no_perspective,
                       place.centroid, place.sample);
      return lane == 0 ? m.fsub(m.fsub(1.0, weights[0]), weights[1]) : weights[lane - 1];
    }
    default: return {};
  }
}

Ref Legalizer::subgroup_mask(BuiltIn which, uint32_t word) {
  if (word >= options_.wave_size / 32) return b.i32(0);
  const int64_t pattern = which == BuiltIn::subgroup_eq_mask                                         ? 1
                          : which == BuiltIn::subgroup_ge_mask || which == BuiltIn::subgroup_lt_mask ? -1
                                                                                                     : -2;
  const Ref shifted = m.ishl(b.integer(int_of_width(options_.wave_size), pattern), lane_index());
  const Ref bits = to_words(shifted)[word];
  return which == BuiltIn::subgroup_lt_mask || which == BuiltIn::subgroup_le_mask ? m.inot(bits) : bits;
}

/// Of a built-in array that the shader uses; else 0.
uint32_t Legalizer::declared_length(BuiltIn which) const {
  for (const Inst& inst : old.insts) {
    const Qualifiers* declared = inst.op == Op::deref_var ? &shader_.variables[inst.imm].qualifiers : nullptr;
    if (inst.op == Op::deref_field)
      declared = &shader_.types[old[old.operands(inst)[0].id()].aux].members[inst.imm].qualifiers;
    if (declared && declared->built_in == which) return shader_.types[inst.aux].length;
  }
  return 0;
}

}  // namespace mezzo::rdna2
