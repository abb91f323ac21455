// Outputs. Promotion has moved their stores to the end of the shader, so they are collected and then
// exported.
#include <fmt/format.h>

#include "backend/rdna2/legalize/legalizer.h"
#include "ir/diagnostics.h"

namespace mezzo::rdna2 {

using namespace ir;

namespace {

constexpr uint32_t max_distances = 8;
constexpr uint32_t max_color_targets = 8;
constexpr uint32_t max_locations = 4096;

}  // namespace

uint8_t Legalizer::Output::mask() const {
  uint8_t written = 0;
  for (unsigned word = 0; word < words.size(); ++word) written |= bool(words[word]) << word;
  return written;
}

Ref& Legalizer::output_word(const Place& place, uint32_t word) {
  const auto in = [&](Output& output, uint32_t index) -> Ref& {
    output.loc = b.loc;
    return output.words[index % 4];
  };
  switch (const BuiltIn which = place.declared->built_in) {
    case BuiltIn::none: break;
    case BuiltIn::position: return in(position_, word);
    case BuiltIn::point_size: return in(point_state_, 0);
    case BuiltIn::layer: return in(point_state_, 2);
    case BuiltIn::viewport_index: return in(point_state_, 3);
    case BuiltIn::cull_distance: word += declared_length(BuiltIn::clip_distance); [[fallthrough]];
    case BuiltIn::clip_distance:
      if (word >= max_distances) throw CompileError(b.loc, "gfx1030 has 8 clip and cull distances in all");
      return in(distances_[word / 4], word);
    case BuiltIn::frag_depth: return in(depth_state_, 0);
    case BuiltIn::frag_stencil_ref: return in(depth_state_, 1);
    case BuiltIn::sample_mask: return in(depth_state_, 2);
    default: unsupported(fmt::format("the built-in output '{}'", name_of(which)));
  }

  const bool is_color = shader_.stage == Stage::fragment;
  const bool is_second_source = is_color && shader_.variables[place.variable].qualifiers.index == 1;
  metadata_.fragment.dual_source |= is_second_source;
  const uint32_t location = word / 4 + is_second_source;
  if (location >= (is_color ? max_color_targets : max_locations))
    throw CompileError(b.loc, fmt::format("gfx1030 has no output at location {}", location));
  if (location >= locations_.size()) locations_.resize(location + 1);

  Output& output = locations_[location];
  const Scalar type = shader_.types[place.type].value.scalar();
  const bool is_mediump =
      type == Scalar::f32 && place.declared->mediump && options_.narrow_mediump && !m.is_precise();
  const bool is_half = is_color ? type == Scalar::f16 || is_mediump : travels_as_half(place);
  if (output.mask() != 0 && output.is_half != is_half && !is_color)
    unsupported("a location that holds both 16-bit and 32-bit varyings");
  output.is_half = is_half && (output.mask() == 0 || output.is_half);
  return in(output, word);
}

void Legalizer::store_output(const Place& place, Ref value, unsigned mask) {
  const ValueType type = b.type_of(value);
  const bool is_half = place.declared->built_in == BuiltIn::none && travels_as_half(place);
  for (unsigned lane = 0; lane < type.lanes(); ++lane) {
    if (!(mask >> lane & 1)) continue;
    const Ref words = type.width() == 64 ? to_words(value[lane])
                      : type.is_float() ? m.convert(Op::f2f, is_half ? Scalar::f16 : Scalar::f32, value[lane])
                                        : m.resize(value[lane], 32, shader_.types[place.type].is_signed);
    for (unsigned word = 0; word < words.lanes(); ++word)
      output_word(place, place.word + lane * words.lanes() + word) = words[word];
  }
}

void Legalizer::export_output(const Output& output, ExportOp details) {
  if (output.loc.known()) b.loc = output.loc;
  if (output.is_half && shader_.stage == Stage::fragment)
    emit_target(b, Op::target_write, {}, details, std::array{bundle(output.words)});
  else
    emit_target(b, Op::target_write, {}, details, output.words);
}

void Legalizer::export_vertex() {
  PositionExports& exported = metadata_.positions;
  auto& [point_size, unused, layer, viewport] = point_state_.words;
  exported = {bool(point_size), bool(layer), bool(viewport)};
  if (distances_[0].mask() || distances_[1].mask()) {
    exported.clip_distances = uint8_t(declared_length(BuiltIn::clip_distance));
    exported.cull_distances = uint8_t(declared_length(BuiltIn::cull_distance));
  }
  const Output viewport_varying{{viewport}, point_state_.loc};
  if (viewport) {
    const Ref shifted = m.ishl(std::exchange(viewport, Ref()), 16);
    layer = layer ? m.ior(layer, shifted) : shifted;
  }

  // The rasterizer waits for a position, whether or not the shader gives one.
  if (!position_.mask()) position_.words = {b.f32(0), b.f32(0), b.f32(0), b.f32(1)};
  SmallVector<const Output*, 4> positions = {&position_};
  if (point_state_.mask()) positions.push_back(&point_state_);
  for (unsigned group = 0; group < 2 && 4 * group < exported.clip_distances + exported.cull_distances;
       ++group)
    positions.push_back(&distances_[group]);
  for (size_t index = 0; index < positions.size(); ++index)
    export_output(*positions[index], {.target = uint8_t(export_target::position + index),
                                      .done = index + 1 == positions.size()});

  const auto export_varying = [&](const Output& output, VaryingKind kind, uint32_t index) {
    if (!output.mask()) return;
    b.loc = output.loc;
    const uint8_t slot =
        varying_slot({.kind = kind, .index = index, .components = output.mask(), .half = output.is_half});
    export_output(output, {.target = uint8_t(export_target::parameter + slot)});
  };
  for (uint32_t location = 0; location < locations_.size(); ++location)
    export_varying(locations_[location], VaryingKind::location, location);
  for (uint32_t group = 0; group < 2; ++group)
    export_varying(distances_[group], VaryingKind::clip_distance, group);
  export_varying(viewport_varying, VaryingKind::viewport_index, 0);
}

/// The last export tells which pixels survive, so there is always one.
void Legalizer::export_fragment() {
  FragmentState& state = metadata_.fragment;
  state.writes_depth = bool(depth_state_.words[0]);
  state.writes_stencil = bool(depth_state_.words[1]);
  state.writes_sample_mask = bool(depth_state_.words[2]);
  const bool has_colors = !locations_.empty();
  if (depth_state_.mask() || !has_colors)
    export_output(depth_state_,
                  {.target = uint8_t(depth_state_.mask() ? export_target::depth : export_target::null),
                   .done = !has_colors,
                   .valid_mask = !has_colors});
  for (uint8_t target = 0; target < locations_.size(); ++target) {
    const Output& color = locations_[target];
    if (!color.mask()) continue;
    state.colors[target] = {ExportFormat::bits32, color.mask()};
    const bool is_last = target + 1u == locations_.size();
    export_output(color, {.target = target, .done = is_last, .valid_mask = is_last});
  }
}

}  // namespace mezzo::rdna2
