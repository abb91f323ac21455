#include "cli/reflect/type_names.h"

#include <fmt/format.h>

namespace mezzo::cli {
namespace {

using ir::TypeKind;

/// What comes before `vec`, `mat`, `sampler` and `image`.
std::string prefix(ir::ValueType type, bool is_signed) {
  if (type.is_bool()) return "b";
  if (type.is_float()) return type.width() == 16 ? "f16" : type.width() == 64 ? "d" : "";
  return (is_signed ? "i" : "u") + (type.width() == 32 ? "" : std::to_string(type.width()));
}

std::string image_name(const ir::Type& type) {
  constexpr const char* dimensions[] = {"1D", "2D", "3D", "Cube", "2DRect", "Buffer", ""};
  const ir::ImageInfo& image = type.image;
  const bool is_combined = type.kind == TypeKind::sampled_image;
  const char* kind = image.dim == ir::ImageDim::subpass ? "subpassInput"
                     : is_combined                      ? "sampler"
                     : image.storage                    ? "image"
                                                        : "texture";
  return fmt::format("{}{}{}{}{}{}", prefix(type.value, type.is_signed), kind, dimensions[size_t(image.dim)],
                     image.multisampled ? "MS" : "", image.arrayed ? "Array" : "",
                     is_combined && image.shadow ? "Shadow" : "");
}

}  // namespace

std::string glsl_name(ir::ValueType type, bool is_signed) {
  if (type.lanes() > 1) return fmt::format("{}vec{}", prefix(type, is_signed), type.lanes());
  if (type.is_bool()) return "bool";
  if (type.scalar() == ir::Scalar::f64) return "double";
  const std::string base = type.is_float() ? "float" : is_signed ? "int" : "uint";
  return type.width() == 32 ? base : fmt::format("{}{}_t", base, type.width());
}

std::string glsl_name(const ir::Types& types, ir::TypeId id) {
  const ir::Type& type = types[id];
  switch (type.kind) {
    case TypeKind::matrix: {
      const ir::ValueType column = types[type.element].value;
      return fmt::format("{}mat{}{}", prefix(column, false), type.length,
                         column.lanes() == type.length ? "" : fmt::format("x{}", column.lanes()));
    }
    case TypeKind::image:
    case TypeKind::sampled_image: return image_name(type);
    case TypeKind::sampler: return "sampler";
    case TypeKind::acceleration_structure: return "accelerationStructureEXT";
    case TypeKind::ray_query: return "rayQueryEXT";
    default: return glsl_name(type.value, type.is_signed);
  }
}

}  // namespace mezzo::cli
