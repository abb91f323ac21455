#include "bench/executed/radv_abi.h"

#include <algorithm>

namespace mezzo::bench {
namespace {

using rdna2::ArgumentKind;
using rdna2::DescriptorKind;
using test::ModuleView;

/// What aco-stats reserves for an array without a size.
constexpr uint32_t unsized_array_length = 64;
/// An FMASK descriptor and padding lie between an image and its sampler.
constexpr uint32_t combined_sampler_offset = 80;

struct Declared {
  uint32_t count = 1;
  uint32_t stride = rdna2::buffer_descriptor_bytes;
};

uint32_t descriptor_stride(const ModuleView& module, test::Id type) {
  const bool is_combined = module.opcode(type) == spv::OpTypeSampledImage;
  const test::WordSpan image = module.definition(is_combined ? module.definition(type)[2] : type);
  if (spirv::opcode_of(image) != spv::OpTypeImage || image[3] == spv::DimBuffer) return 16;
  const bool is_storage = image[7] == 2 && image[3] != spv::DimSubpassData;
  return is_combined ? 96 : is_storage ? 32 : 64;
}

Declared declared(const ModuleView& module, test::Id type) {
  uint32_t count = 1;
  for (; module.opcode(type) == spv::OpTypeArray || module.opcode(type) == spv::OpTypeRuntimeArray;
       type = module.definition(type)[2])
    count *= module.opcode(type) == spv::OpTypeArray ? module.definition(module.definition(type)[3])[3]
                                                     : unsized_array_length;
  return {count, descriptor_stride(module, type)};
}

/// A set's table has room for every binding that the module declares.
std::vector<rdna2::DescriptorBinding> lay_out_tables(const rdna2::Metadata& ours, const ModuleView& module) {
  std::map<std::pair<uint32_t, uint32_t>, Declared> slots;
  for (const test::WordSpan variable : module.all(spv::OpVariable))
    if (const auto binding = module.decoration({variable[2]}, spv::DecorationBinding))
      slots[{module.decoration({variable[2]}, spv::DecorationDescriptorSet).value_or(0), *binding}] =
          declared(module, module.pointee(variable[2]));

  std::vector<rdna2::DescriptorBinding> bindings;
  std::map<uint32_t, uint32_t> table_sizes;
  for (const auto& [slot, descriptors] : slots) {
    const uint32_t alignment = std::min(descriptors.stride, 32u);
    const uint32_t offset = (table_sizes[slot.first] + alignment - 1) / alignment * alignment;
    table_sizes[slot.first] = offset + descriptors.count * descriptors.stride;
    for (rdna2::DescriptorBinding binding : ours.bindings) {
      if (std::pair(binding.set, binding.binding) != slot) continue;
      binding.table = binding.set, binding.offset = offset, binding.stride = descriptors.stride;
      bindings.push_back(binding);
      if (binding.kind != DescriptorKind::image_and_sampler) continue;
      bindings.back().kind = DescriptorKind::image;
      binding.kind = DescriptorKind::sampler, binding.offset += combined_sampler_offset;
      bindings.push_back(binding);
    }
  }
  return bindings;
}

/// The registers come in our order, but packed, and with all three workgroup counts or none.
std::vector<rdna2::Argument> list_arguments(const rdna2::Metadata& ours) {
  std::vector<rdna2::Argument> arguments;
  uint8_t next_sgpr = 0;
  const auto add = [&](ArgumentKind kind, uint32_t index = 0) {
    if (std::ranges::any_of(arguments,
                            [&](rdna2::Argument has) { return has.kind == kind && has.index == index; }))
      return;
    arguments.push_back({kind, next_sgpr, uint16_t(index)});
    next_sgpr += rdna2::argument_registers(kind);
  };
  add(ArgumentKind::scratch_base);
  for (const rdna2::DescriptorBinding& binding : ours.bindings)
    add(ArgumentKind::descriptor_table, binding.set);
  for (const rdna2::Argument& argument : ours.arguments) {
    if (is_vector_argument(argument.kind))
      arguments.push_back(argument);
    else if (argument.kind == ArgumentKind::workgroup_count)
      for (uint32_t axis = 0; axis < 3; ++axis) add(argument.kind, axis);
    else if (argument.kind != ArgumentKind::descriptor_table)
      add(argument.kind, argument.index);
  }
  return arguments;
}

}  // namespace

rdna2::Metadata radv_metadata(const rdna2::Metadata& ours, const ModuleView& module,
                              const test::AcoProgram& program) {
  rdna2::Metadata metadata = ours;
  metadata.vgprs = 256, metadata.sgprs = 106;
  metadata.wave_size = program.wave_size;
  metadata.lds_bytes = program.lds_bytes;
  metadata.scratch_bytes = program.scratch_bytes_per_wave / program.wave_size;
  metadata.bindings = lay_out_tables(ours, module);
  metadata.arguments = list_arguments(ours);
  // Built-in varyings come first, and then the locations in order.
  std::ranges::sort(metadata.varyings, {}, [](const rdna2::Varying& varying) {
    return std::pair(varying.kind == rdna2::VaryingKind::location, varying.index);
  });
  for (rdna2::Varying& varying : metadata.varyings) varying.components = 15;
  return metadata;
}

}  // namespace mezzo::bench
