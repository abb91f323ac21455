// PNG files. Texels are the stored 8-bit values over 255, with no sRGB decoding, and the top row comes first.
#pragma once

#include <string>
#include <string_view>

#include "ir/exec/job.h"

namespace mezzo::cli {

struct Picture {
  uint32_t width = 0, height = 0;
  std::vector<std::array<uint8_t, 4>> pixels;
};

/// The most pixels that a picture, a viewport or an image may have.
inline constexpr uint64_t most_pixels = 4096 * 4096;

/// Throws std::runtime_error, with the reason alone.
Picture decode_png(std::string_view file);
std::string encode_png(const Picture& picture);

/// Floats are clamped to 0..1, and integers to 0..255. Channels outside `written` are black and opaque.
std::array<uint8_t, 4> to_pixel(exec::Words4 texel, exec::NumberKind kind, unsigned written = 15);

/// The colour output at `location`. Discarded pixels are transparent.
Picture picture_of(const exec::FragmentDraw& draw, const exec::Result& result, uint32_t location,
                   exec::NumberKind kind);

/// Level 0, with any layers or slices below one another.
Picture picture_of(const exec::Image& image);

}  // namespace mezzo::cli
