#include "backend/rdna2/isa/metadata_json.h"

#include <nlohmann/json.hpp>

#define NAMED(name) {Enum::name, #name},
/// Writes an enum's values by name.
#define JSON_ENUM(Type, ...)                                                                               \
  static auto& names_of(Type) {                                                                            \
    using Enum = Type;                                                                                     \
    static constexpr Name<Type> names[] = {NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NAMED, __VA_ARGS__))}; \
    return names;                                                                                          \
  }                                                                                                        \
  static void to_json(nlohmann::json& json, Type value) {                                                  \
    for (const auto& known : names_of(value))                                                              \
      if (known.value == value) json = known.text;                                                         \
  }                                                                                                        \
  static void from_json(const nlohmann::json& json, Type& value) {                                         \
    for (const auto& known : names_of(value))                                                              \
      if (json == known.text) return void(value = known.value);                                            \
    throw std::invalid_argument("unknown " #Type);                                                         \
  }

namespace mezzo {
namespace {

template <class Enum>
struct Name {
  Enum value;
  char text[24];
};

}  // namespace

JSON_ENUM(Stage, vertex, fragment, compute)

}  // namespace mezzo

namespace mezzo::rdna2 {

JSON_ENUM(ArgumentKind, scratch_base, descriptor_table, push_constant_table, push_constant_word,
          vertex_buffer_table, sample_positions, base_vertex, base_instance, draw_index, view_index,
          workgroup_count, primitive_mask, workgroup_id, workgroup_info, scratch_offset, perspective_sample,
          perspective_center, perspective_centroid, linear_sample, linear_center, linear_centroid, frag_coord,
          front_face, ancillary, sample_coverage, pixel_position, vertex_id, instance_id, local_id)
JSON_ENUM(DescriptorKind, uniform_buffer, storage_buffer, texel_buffer, image, sampler, image_and_sampler)
JSON_ENUM(VaryingKind, location, clip_distance, point_coord, primitive_id, viewport_index)
JSON_ENUM(ExportFormat, none, float16, uint16, sint16, bits32)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Argument, kind, reg, index)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DescriptorBinding, set, binding, kind, table, offset, stride, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VertexAttribute, location, per_instance)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Varying, kind, index, components, flat, half, per_vertex)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PositionExports, point_size, layer, viewport_index, clip_distances,
                                   cull_distances)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColorExport, format, components)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FragmentState, colors, dual_source, writes_depth, writes_stencil,
                                   writes_sample_mask, discards, early_tests, per_sample)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Metadata, stage, wave_size, vgprs, sgprs, spilled_vgprs, spilled_sgprs,
                                   lds_bytes, scratch_bytes, user_sgprs, arguments, bindings,
                                   push_constant_bytes, writes_memory, attributes, varyings, positions,
                                   fragment, workgroup_size)

/// Raise it when a loader written for the previous one would misread the metadata.
constexpr int metadata_version = 1;

std::string metadata_to_json(const Metadata& metadata) {
  nlohmann::json json = metadata;
  json["version"] = metadata_version;
  json["target"] = "gfx1030";
  json["float_mode"] = float_mode;
  json["table_address_high"] = table_address_high;
  return json.dump();
}

std::optional<Metadata> metadata_from_json(std::string_view text) {
  try {
    const auto json = nlohmann::json::parse(text);
    if (json.at("version") != metadata_version) return std::nullopt;
    return json.get<Metadata>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

}  // namespace mezzo::rdna2
