// Access to single texels, and the rounding that each format applies to a store.
#include <bit>
#include <cmath>
#include <utility>

#include "ir/exec/sampling.h"

namespace mezzo::exec {
namespace {

/// Rounds to a float with five exponent bits, as the 16-, 11- and 10-bit formats have.
float round_to_small_float(float value, int fraction_bits) {
  if (!std::isfinite(value) || value == 0) return value;
  const int step_exponent = std::max(std::ilogb(value), -14) - fraction_bits;
  const float rounded = std::ldexp(std::nearbyint(std::ldexp(value, -step_exponent)), step_exponent);
  return std::fabs(rounded) >= 65536.0f ? std::copysign(INFINITY, value) : rounded;
}

float round_to_steps(float value, float lowest, float steps) {
  if (std::isnan(value)) return 0;
  return std::nearbyint(std::clamp(value, lowest, 1.0f) * steps) / steps + 0.0f;
}

float round_real(TexelFormat format, unsigned bits, float value) {
  if (format.range == TexelFormat::Range::unorm) return round_to_steps(value, 0, float((1u << bits) - 1));
  if (format.range == TexelFormat::Range::snorm)
    return round_to_steps(value, -1, float((1u << (bits - 1)) - 1));
  if (bits == 16) return round_to_small_float(value, 10);
  return round_to_small_float(value < 0 ? 0 : value, int(bits) - 5);
}

unsigned channel_bits(TexelFormat format, unsigned channel) {
  if (format.bits == 10 && channel == 3) return 2;
  return format.bits == 11 && channel == 2 ? 10 : format.bits;
}

uint32_t round_channel(TexelFormat format, unsigned channel, uint32_t word) {
  const unsigned bits = channel_bits(format, channel);
  if (bits == 32) return word;
  if (format.kind == NumberKind::real)
    return std::bit_cast<uint32_t>(round_real(format, bits, std::bit_cast<float>(word)));
  if (format.kind == NumberKind::uint) return std::min(word, (1u << bits) - 1);
  const int32_t limit = 1 << (bits - 1);
  return uint32_t(std::clamp(int32_t(word), -limit, limit - 1));
}

}  // namespace

Words4 round_to_format(TexelFormat format, Words4 value) {
  if (format.bits == 64) return {value[0], value[1], 0, 0};
  Words4 rounded{0, 0, 0, format.kind == NumberKind::real ? std::bit_cast<uint32_t>(1.0f) : 1};
  for (unsigned channel = 0; channel < format.channels; ++channel)
    rounded[channel] = round_channel(format, channel, value[channel]);
  return rounded;
}

const Words4* find_texel(const Image& image, TexelAddress address) {
  const auto within = [](int32_t index, uint32_t count) { return uint32_t(index) < count; };
  if (!within(address.level, image.levels)) return nullptr;
  const Extent extent = image.level_extent(address.level);
  if (!within(address.x, extent.width) || !within(address.y, extent.height) ||
      !within(address.z, extent.depth) || !within(address.layer, image.layers) ||
      !within(address.sample, image.samples))
    return nullptr;
  const size_t row = (size_t(address.layer) * extent.depth + address.z) * extent.height + address.y;
  const size_t within_level = (row * extent.width + address.x) * image.samples + address.sample;
  return &image.texels[image.level_start(address.level) + within_level];
}

Words4* find_texel(Image& image, TexelAddress address) {
  return const_cast<Words4*>(find_texel(std::as_const(image), address));
}

Words4 load_texel(const Image& image, TexelAddress address) {
  const Words4* texel = find_texel(image, address);
  return texel ? *texel : Words4{};
}

void store_texel(Image& image, TexelAddress address, Words4 value) {
  if (Words4* texel = find_texel(image, address)) *texel = round_to_format(image.format, value);
}

}  // namespace mezzo::exec
