#include "test/judges/lavapipe/images.h"

#include <bit>
#include <cmath>
#include <cstring>

namespace mezzo::test::lavapipe {
namespace {

using exec::ImageShape;
using exec::NumberKind;
using exec::TexelFormat;
using Range = TexelFormat::Range;

unsigned channel_bits(TexelFormat format, unsigned channel) {
  if (format.bits == 10) return channel == 3 ? 2 : 10;
  return format.bits == 11 && channel == 2 ? 10 : format.bits;
}

size_t texel_bytes(TexelFormat format) { return format.bits % 8 ? 4 : format.bits / 8 * format.channels; }

float normalized_steps(TexelFormat format, unsigned bits) {
  return float((1u << (bits - (format.range == Range::snorm))) - 1);
}

/// `word` is a value that the format can hold. The 11- and 10-bit floats are halves with no sign and fewer
/// digits.
uint32_t encode(TexelFormat format, unsigned bits, uint32_t word) {
  if (format.kind != NumberKind::real || bits == 32) return word;
  const float value = std::bit_cast<float>(word);
  if (format.range != Range::whole) return uint32_t(std::lrint(value * normalized_steps(format, bits)));
  return std::bit_cast<uint16_t>(_Float16(value)) >> (bits == 16 ? 0 : 15 - bits);
}

uint32_t decode(TexelFormat format, unsigned bits, uint32_t field) {
  const int32_t extended = int32_t(field << (32 - bits)) >> (32 - bits);
  if (format.kind == NumberKind::uint || bits == 32) return field;
  if (format.kind == NumberKind::sint) return uint32_t(extended);
  if (format.range == Range::whole)
    return std::bit_cast<uint32_t>(
        float(std::bit_cast<_Float16>(uint16_t(field << (bits == 16 ? 0 : 15 - bits)))));
  const float steps = format.range == Range::snorm ? float(extended) : float(field);
  return std::bit_cast<uint32_t>(std::max(steps / normalized_steps(format, bits), -1.0f));
}

uint32_t low_mask(unsigned bits) { return uint32_t((1ull << bits) - 1); }

void write_texel(TexelFormat format, exec::Words4 value, uint8_t* place) {
  exec::Words4 packed{};
  for (unsigned channel = 0, position = 0; channel < format.channels; ++channel) {
    const unsigned bits = channel_bits(format, channel);
    packed[position / 32] |= (encode(format, bits, value[channel]) & low_mask(bits)) << position % 32;
    position += bits;
  }
  std::memcpy(place, packed.data(), texel_bytes(format));
}

exec::Words4 read_texel(TexelFormat format, const uint8_t* place) {
  exec::Words4 packed{};
  std::memcpy(packed.data(), place, texel_bytes(format));
  exec::Words4 value{0, 0, 0, format.kind == NumberKind::real ? std::bit_cast<uint32_t>(1.0f) : 1};
  for (unsigned channel = 0, position = 0; channel < format.channels; ++channel) {
    const unsigned bits = channel_bits(format, channel);
    value[channel] = decode(format, bits, packed[position / 32] >> position % 32 & low_mask(bits));
    position += bits;
  }
  return value;
}

VkImageViewType view_type(const exec::Image& image) {
  switch (image.shape) {
    case ImageShape::d1: return image.arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
    case ImageShape::d3: return VK_IMAGE_VIEW_TYPE_3D;
    case ImageShape::cube: return image.arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    default: return image.arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
  }
}

}  // namespace

// VkFormat lists, for each channel count, UNORM, SNORM, two scaled forms, UINT, SINT and SFLOAT in a row;
// the 32-bit formats have only the last three.
VkFormat vulkan_format(TexelFormat format) {
  if (format.bits == 64) unsupported("64-bit images");
  if (format.bits == 11) return VK_FORMAT_B10G11R11_UFLOAT_PACK32;
  int variant = format.kind == NumberKind::uint ? 4 : format.kind == NumberKind::sint ? 5 : 6;
  if (format.range != Range::whole) variant = format.range == Range::snorm;
  if (format.bits == 10) return VkFormat(VK_FORMAT_A2B10G10R10_UNORM_PACK32 + variant);
  if (format.bits == 32) return VkFormat(VK_FORMAT_R32_UINT + 3 * (format.channels - 1) + variant - 4);
  if (format.bits == 16) return VkFormat(VK_FORMAT_R16_UNORM + 7 * (format.channels - 1) + variant);
  return VkFormat(
      (format.channels == 4 ? VK_FORMAT_R8G8B8A8_UNORM : VK_FORMAT_R8_UNORM + 7 * (format.channels - 1)) +
      variant);
}

DeviceImage::DeviceImage(Objects& objects, const exec::Image& image, exec::ImageUse use) : shape_(image) {
  shape_.texels.clear();
  // Only stores depend on the format, and filtering is most exact on 32-bit texels.
  if (use != exec::ImageUse::storage) shape_.format = {image.format.kind, uint8_t(image.is_depth ? 1 : 4)};
  if (image.is_depth) aspect_ = VK_IMAGE_ASPECT_DEPTH_BIT;

  constexpr VkImageUsageFlags usages[] = {0, VK_IMAGE_USAGE_STORAGE_BIT, VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT};
  if (image.shape == ImageShape::buffer)
    create_texel_buffer(objects);
  else
    create_image(objects, image.is_depth ? VK_FORMAT_D32_SFLOAT : vulkan_format(shape_.format),
                 usages[size_t(use)] | VK_IMAGE_USAGE_SAMPLED_BIT);
  const std::vector<uint8_t*> places = texel_addresses();
  for (size_t index = 0; index < places.size(); ++index)
    write_texel(shape_.format, image.texels.at(index), places[index]);
  upload();
}

DeviceImage::DeviceImage(Objects& objects, exec::Extent extent, VkFormat format) : shape_{.extent = extent} {
  const bool is_depth = format == VK_FORMAT_D32_SFLOAT_S8_UINT;
  shape_.format = {NumberKind::uint, uint8_t(is_depth ? 1 : 4)};
  if (is_depth) aspect_ = VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
  create_image(objects, format,
               is_depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
  upload();
}

void DeviceImage::create_image(Objects& objects, VkFormat format, VkImageUsageFlags usage) {
  const bool in_place = shape_.samples != 1;
  if (in_place && (shape_.samples != 4 || !device().is_software)) unsupported("images with so many samples");
  const bool is_cube = shape_.shape == ImageShape::cube;
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .flags = is_cube ? VkImageCreateFlags(VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) : 0,
      .imageType = is_cube ? VK_IMAGE_TYPE_2D : VkImageType(shape_.shape),
      .format = format,
      .extent = {shape_.extent.width, shape_.extent.height, shape_.extent.depth},
      .mipLevels = shape_.levels,
      .arrayLayers = shape_.layers,
      .samples = VkSampleCountFlagBits(shape_.samples),
      .tiling = in_place ? VK_IMAGE_TILING_LINEAR : VK_IMAGE_TILING_OPTIMAL,
      .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  image_ = objects.make(vkCreateImage, vkDestroyImage, info);
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device().handle, image_, &needs);
  if (in_place) {
    const auto [allocation, bytes] = objects.host_memory(needs);
    check(vkBindImageMemory(device().handle, image_, allocation, 0));
    memory_ = {bytes, needs.size};
  } else {
    check(vkBindImageMemory(device().handle, image_, objects.memory(needs), 0));
    // Stencil values follow the depths, one byte each.
    const MappedBuffer staging = objects.buffer(shape_.texel_count() * (texel_bytes(shape_.format) + 1));
    staging_ = staging.handle;
    memory_ = staging.bytes;
  }

  const VkImageViewCreateInfo view_info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = image_,
                                        .viewType = view_type(shape_),
                                        .format = format,
                                        .subresourceRange = {aspect_, 0, shape_.levels, 0, shape_.layers}};
  view = objects.make(vkCreateImageView, vkDestroyImageView, view_info);
}

void DeviceImage::create_texel_buffer(Objects& objects) {
  const MappedBuffer buffer = objects.buffer(shape_.extent.width * texel_bytes(shape_.format));
  memory_ = buffer.bytes;
  const VkBufferViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                    .buffer = buffer.handle,
                                    .format = vulkan_format(shape_.format),
                                    .range = VK_WHOLE_SIZE};
  buffer_view = objects.make(vkCreateBufferView, vkDestroyBufferView, info);
}

std::vector<VkBufferImageCopy> DeviceImage::copy_regions() const {
  std::vector<VkBufferImageCopy> regions;
  const auto add = [&](VkImageAspectFlags aspect, uint32_t level, size_t first_texel) {
    const exec::Extent extent = shape_.level_extent(level);
    regions.push_back({.bufferOffset = first_texel * texel_bytes(shape_.format),
                       .imageSubresource = {aspect, level, 0, shape_.layers},
                       .imageExtent = {extent.width, extent.height, extent.depth}});
  };
  for (uint32_t level = 0; level < shape_.levels; ++level)
    add(aspect_ & ~VK_IMAGE_ASPECT_STENCIL_BIT, level, shape_.level_start(level));
  if (aspect_ & VK_IMAGE_ASPECT_STENCIL_BIT) add(VK_IMAGE_ASPECT_STENCIL_BIT, 0, shape_.texel_count());
  return regions;
}

void DeviceImage::upload() const {
  if (!staging_) return;
  submit([&](VkCommandBuffer commands) {
    const VkImageMemoryBarrier to_general{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                          .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .image = image_,
                                          .subresourceRange = {aspect_, 0, shape_.levels, 0, shape_.layers}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &to_general);
    const auto regions = copy_regions();
    vkCmdCopyBufferToImage(commands, staging_, image_, VK_IMAGE_LAYOUT_GENERAL, uint32_t(regions.size()),
                           regions.data());
  });
}

void DeviceImage::download() const {
  if (!staging_) return;
  submit([&](VkCommandBuffer commands) {
    const auto regions = copy_regions();
    vkCmdCopyImageToBuffer(commands, image_, VK_IMAGE_LAYOUT_GENERAL, staging_, uint32_t(regions.size()),
                           regions.data());
  });
}

std::vector<uint8_t*> DeviceImage::texel_addresses() const {
  const size_t size = texel_bytes(shape_.format), width = shape_.extent.width, height = shape_.extent.height;
  std::vector<uint8_t*> places;
  if (shape_.samples == 1) {
    for (size_t index = 0; index < shape_.texel_count(); ++index) places.push_back(&memory_[index * size]);
    return places;
  }
  const VkImageSubresource first_layer{aspect_, 0, 0};
  VkSubresourceLayout layout{};
  vkGetImageSubresourceLayout(device().handle, image_, &first_layer, &layout);
  const size_t sample_pitch = memory_.size() / shape_.samples;
  for (size_t index = 0; index < shape_.texel_count(); ++index) {
    const size_t pixel = index / shape_.samples, row = pixel / width;
    places.push_back(
        &memory_[layout.offset + row / height * layout.arrayPitch + row % height * layout.rowPitch +
                 pixel % width * size + index % shape_.samples * sample_pitch]);
  }
  return places;
}

std::vector<exec::Words4> DeviceImage::texels() const {
  download();
  std::vector<exec::Words4> values;
  for (const uint8_t* place : texel_addresses()) values.push_back(read_texel(shape_.format, place));
  if (aspect_ & VK_IMAGE_ASPECT_STENCIL_BIT)
    for (size_t index = 0; index < values.size(); ++index)
      values[index][1] = memory_[4 * values.size() + index];
  return values;
}

// The enums of exec::Sampler are in Vulkan's order.
VkSampler make_sampler(Objects& objects, const exec::Sampler& sampler) {
  const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                 .magFilter = VkFilter(sampler.magnify),
                                 .minFilter = VkFilter(sampler.minify),
                                 .mipmapMode = VkSamplerMipmapMode(sampler.mip),
                                 .addressModeU = VkSamplerAddressMode(sampler.wrap[0]),
                                 .addressModeV = VkSamplerAddressMode(sampler.wrap[1]),
                                 .addressModeW = VkSamplerAddressMode(sampler.wrap[2]),
                                 .compareEnable = sampler.compares,
                                 .compareOp = VkCompareOp(sampler.compare),
                                 .minLod = sampler.min_lod,
                                 .maxLod = sampler.max_lod,
                                 .unnormalizedCoordinates = sampler.unnormalized};
  return objects.make(vkCreateSampler, vkDestroySampler, info);
}

}  // namespace mezzo::test::lavapipe
