// Vertex attributes, varyings and derivatives.
#include <algorithm>

#include "backend/rdna2/legalize/legalizer.h"
#include "ir/diagnostics.h"

namespace mezzo::rdna2 {

using namespace ir;

namespace {

constexpr size_t max_varyings = 32;

/// The lanes of a quad that a derivative subtracts: top left is 0, and bottom right is 3.
struct Difference {
  int from;
  int to;
};

Difference quad_difference(bool vertical, bool fine) {
  if (!fine)
    return {dpp::quad_permute(0, 0, 0, 0),
            vertical ? dpp::quad_permute(2, 2, 2, 2) : dpp::quad_permute(1, 1, 1, 1)};
  return vertical ? Difference{dpp::quad_permute(0, 1, 0, 1), dpp::quad_permute(2, 3, 2, 3)}
                  : Difference{dpp::quad_permute(0, 0, 2, 2), dpp::quad_permute(1, 1, 3, 3)};
}

}  // namespace

/// The barycentrics `at` override where the declaration says to interpolate.
Ref Legalizer::input(const Place& place, ValueType type, Ref at) {
  if (place.declared->built_in != BuiltIn::none)
    return m.each_lane(type.lanes(), [&](unsigned lane) { return built_in(place, place.word + lane); });

  const bool is_per_vertex = place.interpolation == Interpolation::per_vertex;
  const bool is_flat =
      is_per_vertex || place.interpolation == Interpolation::flat || !type.is_float() || type.width() == 64;
  const bool is_fragment = shader_.stage == Stage::fragment, is_half = travels_as_half(place);
  if (is_fragment && !is_flat && !at) at = barycentrics(place.interpolation, place.centroid, place.sample);
  const Scalar word_type = is_half ? Scalar::f16 : type.scalar() == Scalar::f32 ? Scalar::f32 : Scalar::i32;
  const auto read = [&](uint32_t word) {
    if (!is_fragment) return vertex_attribute(word, type.scalar() == Scalar::f16 ? Scalar::f16 : word_type);
    const Varying slot{.index = word / 4, .flat = is_flat, .half = is_half, .per_vertex = is_per_vertex};
    return varying(slot, word, word_type, is_flat ? Ref() : at, place.vertex);
  };
  return m.each_lane(type.lanes(), [&](unsigned lane) {
    if (type.width() == 64) {
      const Ref low = read(place.word + 2 * lane);
      return m.join(low, read(place.word + 2 * lane + 1), type.scalar());
    }
    const Ref word = read(place.word + lane);
    return type.is_float() ? m.convert(Op::f2f, type.scalar(), word) : m.resize(word, type.width(), false);
  });
}

/// An input that several regions load is read once, ahead of the outermost construct that holds the first.
void Legalizer::read_shared_inputs(Id marker) {
  const auto loaded_input = [&](Id id) {
    const Ref deref = old[id].op == Op::load ? old.operands(id)[0] : Ref();
    const VariableId variable = old.is(deref, Op::deref_var) ? old[deref.id()].imm : unset;
    return variable != unset && shader_.variables[variable].mode == Mode::input &&
                   old[id].is(flag::unchanging)
               ? variable
               : unset;
  };
  if (input_loads_.empty()) {
    input_loads_.resize(shader_.variables.size());
    for (Id id = marker; id < old.size(); ++id)
      if (loaded_input(id) != unset) ++input_loads_[loaded_input(id)];
  }
  outer_construct_end_ = old.end_of(marker);
  const Flags outer_flags = b.flags;
  for (Id id = marker; id < outer_construct_end_; ++id) {
    const VariableId variable = loaded_input(id);
    if (variable == unset || std::exchange(input_loads_[variable], 0) < 2) continue;
    Place place = root_place(variable);
    place.type = shader_.variables[variable].type;
    b.loc = old[id].loc;
    b.flags = flags_for(old[id]);
    input(place, old[id].type);
  }
  b.loc = old[marker].loc;
  b.flags = outer_flags;
}

bool Legalizer::travels_as_half(const Place& place) const {
  const Scalar type = shader_.types[place.type].value.scalar();
  const bool is_varying = (shader_.stage == Stage::fragment) == (place.mode == Mode::input);
  return is_varying &&
         (type == Scalar::f16 || (type == Scalar::f32 && options_.half_varyings && place.declared->mediump));
}

Ref Legalizer::vertex_attribute(uint32_t word, Scalar type) {
  const uint32_t location = word / 4;
  const bool per_instance = location < 32 && (options_.instanced_attributes >> location & 1);
  std::vector<VertexAttribute>& attributes = metadata_.attributes;
  const auto slot =
      uint32_t(std::ranges::find(attributes, location, &VertexAttribute::location) - attributes.begin());
  if (slot == attributes.size()) attributes.push_back({location, per_instance});

  const Ref operands[] = {load_descriptor(table_address(ArgumentKind::vertex_buffer_table),
                                          {{}, slot * buffer_descriptor_bytes}, buffer_descriptor_bytes),
                          Ref(), Ref(),
                          system_value(per_instance ? BuiltIn::instance_index : BuiltIn::vertex_index, 0)};
  return emit_target(b, Op::target_fetch, {type, 4}, ImageOp{.has_half_form = true}, operands,
                     uint32_t(Opcode::buffer_load_format_xyzw))[word % 4];
}

uint8_t Legalizer::varying_slot(Varying wanted) {
  std::vector<Varying>& varyings = metadata_.varyings;
  auto slot = std::ranges::find_if(
      varyings, [&](Varying other) { return other.kind == wanted.kind && other.index == wanted.index; });
  if (slot == varyings.end()) {
    if (varyings.size() == max_varyings)
      throw CompileError(b.loc, "gfx1030 passes at most 32 locations between stages");
    slot = varyings.insert(slot, wanted);
  }
  if (slot->half != wanted.half) unsupported("a location that holds both 16-bit and 32-bit varyings");
  slot->components |= wanted.components;
  return uint8_t(slot - varyings.begin());
}

/// With no barycentrics, the bits of one vertex.
Ref Legalizer::varying(Varying slot, uint32_t word, Scalar type, Ref at, unsigned vertex) {
  constexpr uint8_t terms[] = {interpolation_term::p0, interpolation_term::p10, interpolation_term::p20};
  slot.components = uint8_t(1 << word % 4);
  const InterpolateOp details{
      .attribute = varying_slot(slot), .channel = uint8_t(word % 4), .term = terms[vertex]};
  const Ref operands[] = {at ? at[0] : at, at ? at[1] : at};
  return emit_target(b, Op::target_compute, type, details, operands);
}

Ref Legalizer::barycentrics(Interpolation interpolation, bool centroid, bool sample) {
  using enum ArgumentKind;
  const Math::FullPrecision full(m);
  const ArgumentKind kind = interpolation == Interpolation::no_perspective
                                ? (sample     ? linear_sample
                                   : centroid ? linear_centroid
                                              : linear_center)
                                : (sample     ? perspective_sample
                                   : centroid ? perspective_centroid
                                              : perspective_center);
  return argument(kind, 0, {Scalar::f32, 2});
}

/// Away from the centre, the barycentrics are extrapolated from their derivatives.
Ref Legalizer::interpolate_at(const Inst& inst, Ref where) {
  const Place& place = place_of(inst);
  Ref at = barycentrics(place.interpolation, inst.op == Op::interpolate_at_centroid, false);
  if (where) {
    const Math::FullPrecision full(m);
    if (inst.op == Op::interpolate_at_sample) {
      const Offset entry{m.ishl(m.iand(where, 7), 3), 0, 3};
      where = m.fsub(load({Space::global, table_address(ArgumentKind::sample_positions), entry, false, true},
                          {Scalar::f32, 2}),
                     0.5);
    }
    const Ref across = derivative(Op::ddx, Derivative::fine, at),
              down = derivative(Op::ddy, Derivative::fine, at);
    at = m.ffma(down, where[1], m.ffma(across, where[0], at));
  }
  return input(place, inst.type, at);
}

Ref Legalizer::derivative(Op op, Derivative kind, Ref value) {
  if (op == Op::fwidth) {
    const Ref across = m.fabs(derivative(Op::ddx, kind, value));
    return m.fadd(across, m.fabs(derivative(Op::ddy, kind, value)));
  }
  const Math::FullPrecision full(m);
  const Difference lanes = quad_difference(op == Op::ddy, kind == Derivative::fine);
  const Ref wide = m.convert(Op::f2f, Scalar::f32, value);
  return m.convert(Op::f2f, m.scalar_of(value), m.each_lane(value.lanes(), [&](unsigned lane) {
    const Ref from =
        emit_target(b, Op::target_compute, Scalar::f32, TargetOp::quad_permute, {wide[lane]}, lanes.from);
    return emit_target(b, Op::target_compute, Scalar::f32, TargetOp::quad_difference, {wide[lane], from},
                       lanes.to);
  }));
}

}  // namespace mezzo::rdna2
