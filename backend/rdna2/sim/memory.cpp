// Images stay in the job's own layout, so an image or sampler descriptor names its object by number. It also
// carries the sizes in their documented places, since shaders read them from there.
#include "backend/rdna2/sim/memory.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace mezzo::rdna2::sim {
namespace {

/// The 32-bit unsigned formats of one to four channels; the signed and float ones follow each.
constexpr uint32_t uint_formats[] = {20, 62, 72, 75};
constexpr exec::NumberKind format_kinds[] = {exec::NumberKind::uint, exec::NumberKind::sint,
                                             exec::NumberKind::real};

constexpr uint32_t identity_swizzle = 0xfac;
constexpr uint32_t first_image_word = 0x01000000;
constexpr uint32_t sampler_mark = 0x00fff000;  ///< The largest level of detail, as drivers usually set it.

uint32_t image_type(const exec::Image& image) {
  if (image.samples > 1) return image.arrayed ? 15 : 14;
  if (image.shape == exec::ImageShape::d1) return image.arrayed ? 12 : 8;
  if (image.shape == exec::ImageShape::d2) return image.arrayed ? 13 : 9;
  return image.shape == exec::ImageShape::d3 ? 10 : 11;
}

/// A T# (section 8.2.6).
ImageDescriptor image_descriptor(const exec::Image& image, uint32_t number) {
  const uint32_t last_x = image.extent.width - 1, last_y = image.extent.height - 1;
  const uint32_t last_level = image.samples > 1 ? std::countr_zero(image.samples) : image.levels - 1;
  return {first_image_word + number,
          BufferDescriptor::format_of(4, image.format.kind) << 20 | last_x << 30,
          last_x >> 2 | last_y << 14 | 1u << 31,
          identity_swizzle | last_level << 16 | image_type(image) << 28,
          std::max(image.extent.depth, image.layers) - 1,
          last_level << 4,
          0,
          0};
}

exec::Words4 sampler_descriptor(uint32_t number) { return {0, sampler_mark, 0, number}; }

}  // namespace

uint32_t BufferDescriptor::format_of(unsigned channels, exec::NumberKind kind) {
  return uint_formats[channels - 1] +
         uint32_t(std::find(format_kinds, format_kinds + 3, kind) - format_kinds);
}

BufferDescriptor BufferDescriptor::unpack(const uint32_t* words) {
  if (words[3] >> 30) fault("the descriptor is not a buffer's");
  if (words[1] >> 31 || words[3] >> 23 & 1) unsupported("swizzled buffers");
  return {words[0] | uint64_t(words[1] & 0xffff) << 32, words[1] >> 16 & 0x3fff, words[2],
          words[3] >> 12 & 127};
}

exec::Words4 BufferDescriptor::pack() const {
  const uint32_t bounds_check = stride ? 1 : 3;
  return {uint32_t(base), uint32_t(base >> 32 & 0xffff) | stride << 16, records,
          identity_swizzle | format << 12 | 1u << 24 | bounds_check << 28};
}

ChannelLayout layout_of(uint32_t buffer_format) {
  for (unsigned channels = 1; channels <= 4; ++channels)
    if (const uint32_t kind = buffer_format - uint_formats[channels - 1]; kind < 3)
      return {channels, format_kinds[kind]};
  unsupported(fmt::format("buffer format {}", buffer_format));
}

uint64_t Memory::map(std::span<uint8_t> bytes, uint64_t address, const exec::TexelFormat* texel_format) {
  if (address == 0) address = (0x100 + regions_.size()) << 33;
  regions_.push_back({address & address_mask, bytes, texel_format});
  return address;
}

uint64_t Memory::map_copy(std::span<const std::byte> bytes, uint64_t address) {
  const auto* first = reinterpret_cast<const uint8_t*>(bytes.data());
  return map(copies_.emplace_back(first, first + bytes.size()), address);
}

Memory::Region& Memory::region(uint64_t address, size_t size) {
  address &= address_mask;
  for (size_t tried = 0; tried < regions_.size(); ++tried) {
    if (regions_[last_found_].holds(address, size)) return regions_[last_found_];
    last_found_ = (last_found_ + 1) % regions_.size();
  }
  fault(fmt::format("there is no memory at {:#x}", address));
}

const uint8_t* Memory::load(uint64_t address, size_t size) {
  const Region& found = region(address, size);
  return &found.bytes[(address & address_mask) - found.address];
}

uint8_t* Memory::store(uint64_t address, size_t size) {
  Region& found = region(address, size);
  const size_t offset = (address & address_mask) - found.address;
  found.stored.resize(found.bytes.size() / 4 + 1);
  for (size_t dword = offset / 4; dword * 4 < offset + size; ++dword) found.stored[dword] = true;
  return &found.bytes[offset];
}

uint32_t Memory::load_cached(uint64_t address) {
  const Region& found = region(address, 1);
  const size_t offset = (address & address_mask) - found.address;
  if (!found.stored.empty() && found.stored[offset / 4])
    fault("a scalar load reads what a vector store wrote, which the scalar cache may not hold");
  uint32_t word = 0;  // A buffer may end in the middle of a dword.
  std::memcpy(&word, &found.bytes[offset], std::min<size_t>(4, found.bytes.size() - offset));
  return word;
}

void Memory::invalidate_scalar_cache() {
  for (Region& mapped : regions_) mapped.stored.clear();
}

ImageDescriptor Memory::describe(exec::Image& image) {
  images_.push_back(&image);
  return image_descriptor(image, uint32_t(images_.size() - 1));
}

exec::Words4 Memory::describe(const exec::Sampler& sampler) {
  samplers_.push_back(&sampler);
  return sampler_descriptor(uint32_t(samplers_.size() - 1));
}

exec::Image* Memory::image(const uint32_t* descriptor) const {
  if (std::ranges::equal(std::span(descriptor, 8), ImageDescriptor{})) return nullptr;
  const uint32_t number = descriptor[0] - first_image_word;
  if (number >= images_.size() ||
      !std::ranges::equal(std::span(descriptor, 8), image_descriptor(*images_[number], number)))
    fault("the descriptor is not an image's");
  return images_[number];
}

const exec::Sampler& Memory::sampler(const uint32_t* descriptor) const {
  static constexpr exec::Sampler unbound;
  if (std::ranges::equal(std::span(descriptor, 4), exec::Words4{})) return unbound;
  const uint32_t number = descriptor[3];
  if (number >= samplers_.size() || !std::ranges::equal(std::span(descriptor, 4), sampler_descriptor(number)))
    fault("the descriptor is not a sampler's");
  return *samplers_[number];
}

}  // namespace mezzo::rdna2::sim
