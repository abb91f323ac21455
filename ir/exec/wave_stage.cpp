// What the stage gives a wave and takes from it: inputs, built-in values, derivatives, discards and outputs.
#include "ir/evaluate.h"
#include "ir/exec/wave.h"
#include "ir/immediates.h"

namespace mezzo::exec {

using namespace ir;

namespace {

using Triple = std::array<uint32_t, 3>;

Value integers(ValueType type, std::array<uint64_t, 4> numbers) {
  Value value{type};
  for (unsigned lane = 0; lane < type.lanes(); ++lane) value.set_int(lane, numbers[lane]);
  return value;
}

Value reals(ValueType type, std::array<float, 4> numbers) {
  Value value{type};
  for (unsigned lane = 0; lane < type.lanes(); ++lane) value.set_float(lane, numbers[lane]);
  return value;
}

Triple position_in(Triple size, uint32_t index) {
  return {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
}

}  // namespace

void Wave::read_inputs() {
  const bool is_fragment = shader_.stage == Stage::fragment;
  for (unsigned lane : Lanes{is_fragment ? active_ : 0})
    if (!pixel(lane).covered) helpers_ |= lane_bit(lane);
  for (const Place& leaf : launch_.inputs) {
    for (unsigned lane : Lanes{active_}) {
      const Value value = leaf.is_built_in() ? built_in(leaf, lane)
                          : is_fragment      ? interpolated(leaf, lane)
                                             : launch_.interface.input(launch_.job, leaf, first_ + lane);
      store(leaf.pointer, value, 15, lane);
    }
  }
}

void Wave::write_outputs() {
  for (const Place& leaf : launch_.outputs) {
    const ValueType type = shader_.types[leaf.type].value;
    for (unsigned lane : Lanes{lanes_below(count_) & ~helpers_}) {
      const unsigned written = ~unwritten_components(leaf.pointer, type, lane);
      launch_.interface.set_output(launch_.result, launch_.job.invocation_count(), leaf,
                                   invocation(lane).index, load(leaf.pointer, type, lane), written);
    }
  }
}

Value Wave::built_in(const Place& leaf, unsigned lane) const {
  const Job& job = launch_.job;
  const ValueType type = shader_.types[leaf.type].value;
  const Triple size = shader_.modes.workgroup_size;
  const Triple local = position_in(size, first_ + lane), group = position_in(job.dispatch.groups, group_);
  const auto triple = [&](Triple numbers) { return integers(type, {numbers[0], numbers[1], numbers[2]}); };
  const auto mask = [&](LaneMask lanes) {
    lanes &= lanes_below(job.wave_size);
    return integers(type, {lanes, lanes >> 32});
  };
  switch (leaf.qualifiers.built_in) {
    case BuiltIn::vertex_index:
    case BuiltIn::vertex_id:
    case BuiltIn::local_invocation_index: return integers(type, {first_ + lane});
    case BuiltIn::instance_index:
    case BuiltIn::base_instance: return integers(type, {job.vertices.instance});
    case BuiltIn::num_workgroups: return triple(job.dispatch.groups);
    case BuiltIn::workgroup_id: return triple(group);
    case BuiltIn::local_invocation_id: return triple(local);
    case BuiltIn::global_invocation_id:
      return triple(
          {group[0] * size[0] + local[0], group[1] * size[1] + local[1], group[2] * size[2] + local[2]});
    case BuiltIn::subgroup_size: return integers(type, {job.wave_size});
    case BuiltIn::subgroup_invocation_id: return integers(type, {lane});
    case BuiltIn::num_subgroups:
      return integers(type, {(launch_.group_invocations() + job.wave_size - 1) / job.wave_size});
    case BuiltIn::subgroup_id: return integers(type, {first_ / job.wave_size});
    case BuiltIn::subgroup_eq_mask: return mask(lane_bit(lane));
    case BuiltIn::subgroup_ge_mask: return mask(~lanes_below(lane));
    case BuiltIn::subgroup_gt_mask: return mask(~lanes_below(lane + 1));
    case BuiltIn::subgroup_le_mask: return mask(lanes_below(lane + 1));
    case BuiltIn::subgroup_lt_mask: return mask(lanes_below(lane));
    default: return shader_.stage == Stage::fragment ? fragment_built_in(leaf, lane) : Value{type};
  }
}

Value Wave::fragment_built_in(const Place& leaf, unsigned lane) const {
  const FragmentDraw& draw = launch_.job.fragments;
  const ValueType type = shader_.types[leaf.type].value;
  const float x = float(pixel(lane).x) + 0.5f, y = float(pixel(lane).y) + 0.5f;
  const auto weights = [&](Barycentrics at) { return reals(type, {1 - at.i - at.j, at.i, at.j}); };
  switch (leaf.qualifiers.built_in) {
    case BuiltIn::frag_coord: {
      const float shift = shader_.modes.pixel_center_integer ? 0.5f : 0;
      return reals(type, {float(draw.left) + x - shift, float(draw.top) + y - shift, depth_at(draw, x, y),
                          inverse_w_at(draw, x, y)});
    }
    case BuiltIn::point_coord: {
      Value across_viewport = reals(type, {x / float(draw.width), y / float(draw.height)});
      across_viewport.undefined = true;  // The primitive is a triangle.
      return across_viewport;
    }
    case BuiltIn::front_facing: return integers(type, {draw.front_facing});
    case BuiltIn::sample_position: return reals(type, {0.5f, 0.5f});
    case BuiltIn::fully_covered:
    case BuiltIn::sample_mask: return integers(type, {pixel(lane).covered});
    case BuiltIn::helper_invocation: return integers(type, {!pixel(lane).covered});
    case BuiltIn::bary_coord: return weights(perspective_weights(draw, x, y));
    case BuiltIn::bary_coord_no_perspective: return weights(linear_weights(draw, x, y));
    case BuiltIn::frag_size:
    case BuiltIn::frag_invocation_count: return integers(type, {1, 1});
    default: return {type};
  }
}

Value Wave::interpolated(const Place& leaf, unsigned lane, Float3 offset) const {
  const auto corner = [&](uint32_t index) { return launch_.interface.input(launch_.job, leaf, index); };
  Value value = corner(leaf.corner);
  if (leaf.qualifiers.interpolation == Interpolation::flat || !value.type.is_float() ||
      value.type.width() == 64)
    return value;

  const auto weigh =
      leaf.qualifiers.interpolation == Interpolation::no_perspective ? linear_weights : perspective_weights;
  const Pixel at = pixel(lane);
  const Barycentrics weights =
      weigh(launch_.job.fragments, float(at.x) + 0.5f + offset[0], float(at.y) + 0.5f + offset[1]);
  const Value second = corner(1), third = corner(2);
  for (unsigned component = 0; component < value.type.lanes(); ++component)
    value.set_float(component,
                    interpolate(float(value.as_float(component)), float(second.as_float(component)),
                                float(third.as_float(component)), weights));
  return value;
}

/// The one sample and the centroid both lie at the centre of the pixel.
void Wave::interpolate_at() {
  for (unsigned lane : Lanes{active_}) {
    const Pointer address = pointer(operands_[0], lane);
    const Float3 offset = inst_->op == Op::interpolate_at_offset ? floats(operands_[1], lane) : Float3{};
    Value result{inst_->type, true};
    for (const Place& leaf : launch_.inputs) {
      const uint64_t component = address.offset - leaf.pointer.offset;
      if (leaf.pointer.variable != address.variable || component >= layout_.cell_count(leaf.type)) continue;
      const Value whole = interpolated(leaf, lane, offset);
      result.undefined =
          address.out_of_range || (inst_->op == Op::interpolate_at_sample && operand(1, lane).bits[0] != 0);
      for (unsigned index = 0; index < inst_->type.lanes(); ++index)
        result.set_float(index, whole.as_float(unsigned(component) + index));
    }
    set(lane, result);
  }
}

/// Where a neighbour is inactive, both are the lane itself, and the derivative is zero.
Wave::LanePair Wave::neighbours(unsigned lane, unsigned axis, bool fine) const {
  const unsigned step = 1 << axis, from = lane & ~(fine ? step : 3u);
  return (active_ >> from & 1) && (active_ >> (from + step) & 1) ? LanePair{from, from + step}
                                                                 : LanePair{lane, lane};
}

void Wave::derivative() {
  const ValueType type = inst_->type;
  const Derivative asked = Derivative(inst_->imm);
  const bool fine = asked == Derivative::fine || (asked == Derivative::either && launch_.options.contrary);
  for (unsigned lane : Lanes{active_}) {
    const auto along = [&](unsigned axis) {
      const LanePair pair = neighbours(lane, axis, fine);
      return evaluate(Op::fsub, type, std::array{operand(0, pair.to), operand(0, pair.from)});
    };
    const auto magnitude = [&](unsigned axis) { return evaluate(Op::fabs, type, std::array{along(axis)}); };
    Value result = inst_->op == Op::fwidth ? evaluate(Op::fadd, type, std::array{magnitude(0), magnitude(1)})
                                           : along(inst_->op == Op::ddy);
    result.undefined = !has_whole_quad(lane);
    set(lane, result);
  }
}

/// A quad of nothing but helpers ends, so that it cannot spin on an atomic that it is not allowed to do.
void Wave::discard() {
  const LaneMask leaving = lanes_where(operands_[0]);
  for (unsigned lane : Lanes{leaving & ~helpers_}) launch_.result.discarded[invocation(lane).index] = true;
  helpers_ |= leaving;
  for (unsigned lane : Lanes{leaving})
    if (inst_->op == Op::discard || (helpers_ >> (lane & ~3u) & 15) == 15) active_ &= ~lane_bit(lane);
}

}  // namespace mezzo::exec
