// Types, with their layouts and the capabilities that they need.

#include "backend/spirv/emit/declarations.h"

namespace mezzo::spirv {
namespace {

using ir::ImageDim;
using ir::TypeKind;

// ir::ImageFormat and ir::ImageDim list their members in SPIR-V's order.
static_assert(unsigned(ir::ImageFormat::r64i) == spv::ImageFormatR64i &&
              unsigned(ir::ImageFormat::rgba32i) == spv::ImageFormatRgba32i &&
              unsigned(ImageDim::subpass) == spv::DimSubpassData);

/// What an image needs beyond the capability that the grammar gives for its dimension; Shader for nothing.
spv::Capability shape_capability(const ir::ImageInfo& image) {
  if (image.dim == ImageDim::cube && image.arrayed)
    return image.storage ? spv::CapabilityImageCubeArray : spv::CapabilitySampledCubeArray;
  if (!image.storage) return spv::CapabilityShader;
  switch (image.dim) {
    case ImageDim::d1: return spv::CapabilityImage1D;
    case ImageDim::rect: return spv::CapabilityImageRect;
    case ImageDim::buffer: return spv::CapabilityImageBuffer;
    case ImageDim::d2:
      return image.multisampled ? spv::CapabilityStorageImageMultisample : spv::CapabilityShader;
    default: return spv::CapabilityShader;
  }
}

/// The capability that lets memory hold 8- or 16-bit values without arithmetic on them; Shader when none
/// does.
spv::Capability storage_capability(unsigned width, spv::StorageClass storage, bool is_storage_buffer) {
  const auto pick = [&](spv::Capability for_8, spv::Capability for_16) {
    return width == 8 ? for_8 : for_16;
  };
  switch (storage) {
    case spv::StorageClassUniform:
      if (!is_storage_buffer || width == 8)
        return pick(spv::CapabilityUniformAndStorageBuffer8BitAccess,
                    spv::CapabilityUniformAndStorageBuffer16BitAccess);
      [[fallthrough]];
    case spv::StorageClassStorageBuffer:
    case spv::StorageClassPhysicalStorageBuffer:
      return pick(spv::CapabilityStorageBuffer8BitAccess, spv::CapabilityStorageBuffer16BitAccess);
    case spv::StorageClassPushConstant:
      return pick(spv::CapabilityStoragePushConstant8, spv::CapabilityStoragePushConstant16);
    case spv::StorageClassInput:
    case spv::StorageClassOutput: return pick(spv::CapabilityShader, spv::CapabilityStorageInputOutput16);
    case spv::StorageClassWorkgroup:
      if (!is_storage_buffer) return spv::CapabilityShader;
      return pick(spv::CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR,
                  spv::CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR);
    default: return spv::CapabilityShader;
  }
}

}  // namespace

Declarations::Declarations(const ir::Shader& source, const Options& chosen)
    : shader(source),
      options(chosen),
      module(chosen.version),
      types_(source.types.size()),
      lengths_(types_),
      references_(types_),
      variables_(source.variables.size()),
      spec_constants_(source.spec_constants.size()) {}

void Declarations::name(Id id, ir::NameId name) {
  if (name && (options.debug_sources || options.level == OptLevel::none))
    append_with_string(module.names, spv::OpName, {id}, shader.names[name]);
}

Id Declarations::declare_value_type(ir::ValueType type, bool is_signed) {
  if (type.lanes() > 1)
    return module.type(spv::OpTypeVector, {value_type(type.scalar(), is_signed), type.lanes()});
  if (type.is_none()) return module.type(spv::OpTypeVoid);
  if (type.is_bool()) return module.type(spv::OpTypeBool);
  if (type.width() == 64) require(type.is_float() ? spv::CapabilityFloat64 : spv::CapabilityInt64);
  has_narrow_types_ |= type.width() < 32;
  return type.is_float() ? module.type(spv::OpTypeFloat, {type.width()})
                         : module.type(spv::OpTypeInt, {type.width(), is_signed});
}

Id Declarations::declare_type(ir::TypeId id) {
  const ir::Type& described = shader.types[id];
  switch (described.kind) {
    case TypeKind::vector: return value_type(described.value, described.is_signed);
    case TypeKind::matrix: return matrix_type(shader.types[described.element].value, described.length);
    case TypeKind::array: return declare_array(id);
    case TypeKind::struct_: return declare_struct(described);
    case TypeKind::reference: return reference_type(described.element);
    case TypeKind::image:
    case TypeKind::sampled_image:
      return holds_sampler(described) ? module.type(spv::OpTypeSampledImage, {image_type(described)})
                                      : image_type(described);
    case TypeKind::sampler: return module.type(spv::OpTypeSampler);
    case TypeKind::acceleration_structure:
      if (shader.stage < Stage::ray_generation) require(spv::CapabilityRayQueryKHR);
      return module.type(spv::OpTypeAccelerationStructureKHR);
    case TypeKind::ray_query: return module.type(spv::OpTypeRayQueryKHR);
  }
  return 0;
}

Id Declarations::declare_array(ir::TypeId id) {
  const ir::Type& array = shader.types[id];
  WordBuffer operands{type(array.element)};
  if (lengths_[id] || array.length)
    operands.push_back(lengths_[id] ? lengths_[id] : uint_constant(array.length));
  const auto [result, is_new] = module.intern_type(
      operands.size() > 1 ? spv::OpTypeArray : spv::OpTypeRuntimeArray, operands, array.stride);
  if (is_new && array.stride) module.decorate(result, spv::DecorationArrayStride, {array.stride});
  return result;
}

Id Declarations::declare_struct(const ir::Type& structure) {
  Words members;
  for (const ir::Member& member : structure.members) members.push_back(type(member.type));
  const Id id = module.new_id();
  append(module.globals, spv::OpTypeStruct, {id}, members);
  name(id, structure.name);

  for (uint32_t index = 0; index < members.size(); ++index) {
    const ir::Member& member = structure.members[index];
    if (options.debug_sources || options.level == OptLevel::none)
      append_with_string(module.names, spv::OpMemberName, {id, index}, shader.names[member.name]);
    decorate(id, index, member.qualifiers, member.type);
    const ir::Type& matrix = shader.types[shader.types.without_arrays(member.type)];
    if (matrix.kind != TypeKind::matrix || !matrix.stride) continue;
    module.decorate_member(id, index, matrix.row_major ? spv::DecorationRowMajor : spv::DecorationColMajor);
    module.decorate_member(id, index, spv::DecorationMatrixStride, {matrix.stride});
  }
  return id;
}

Id Declarations::image_type(const ir::Type& described) {
  const ir::ImageInfo& image = described.image;
  require(shape_capability(image));
  if (image.storage && image.multisampled && image.arrayed) require(spv::CapabilityImageMSArray);
  if (described.value.width() == 64) require(spv::CapabilityInt64ImageEXT);
  const uint32_t sampled = image.storage || image.dim == ImageDim::subpass ? 2 : 1;
  return module.type(spv::OpTypeImage,
                     {value_type(described.value.scalar(), described.is_signed), uint32_t(image.dim),
                      image.shadow, image.arrayed, image.multisampled, sampled, uint32_t(image.format)});
}

// A block may refer to itself, so a pointer type is announced, and completed once its block is declared.
Id Declarations::reference_type(ir::TypeId block) {
  if (references_[block]) return references_[block];
  constexpr spv::StorageClass storage = spv::StorageClassPhysicalStorageBuffer;
  const Id id = references_[block] = module.new_id();
  has_references_ = true;
  append(module.globals, spv::OpTypeForwardPointer, {id, storage});
  append(module.globals, spv::OpTypePointer, {id, storage, type(block)});
  decorate_block(block, storage, true);
  return id;
}

void Declarations::decorate_block(ir::TypeId block, spv::StorageClass storage, bool is_storage_buffer) {
  const Id id = type(block);
  require_storage(block, storage, is_storage_buffer);
  if (has_trait(id, block_trait)) return;
  add_trait(id, block_trait);
  module.decorate(id, is_storage_buffer && storage == spv::StorageClassUniform ? spv::DecorationBufferBlock
                                                                               : spv::DecorationBlock);
}

void Declarations::require_storage(ir::TypeId id, spv::StorageClass storage, bool is_storage_buffer) {
  if (!has_narrow_types_) return;
  const ir::Type& held = shader.types[shader.types.without_arrays(id)];
  for (const ir::Member& member : held.members) require_storage(member.type, storage, is_storage_buffer);
  const bool is_matrix = held.kind == TypeKind::matrix;
  const ir::ValueType value = is_matrix ? shader.types[held.element].value : held.value;
  if (value.width() != 8 && value.width() != 16) return;
  const spv::Capability capability = storage_capability(value.width(), storage, is_storage_buffer);
  require(capability);
  if (capability == spv::CapabilityShader || storage == spv::StorageClassWorkgroup || is_matrix)
    require_arithmetic(value.scalar());
  else
    storable_widths_ |= value.width();
}

}  // namespace mezzo::spirv
