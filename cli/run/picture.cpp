// Reads and writes PNG through libpng, and turns results into pictures.
#include "cli/run/picture.h"

#include <png.h>

#include <bit>
#include <cmath>

namespace mezzo::cli {

Picture decode_png(std::string_view file) {
  png_image png{.version = PNG_IMAGE_VERSION};
  if (!png_image_begin_read_from_memory(&png, file.data(), file.size()))
    throw std::runtime_error(png.message);
  if (uint64_t(png.width) * png.height > most_pixels) {
    png_image_free(&png);
    throw std::runtime_error("it has more than " + std::to_string(most_pixels) + " pixels");
  }
  png.format = PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;  // Or libpng would apply a gamma curve to 16-bit files.
  Picture picture{png.width, png.height};
  picture.pixels.resize(size_t(png.width) * png.height);
  if (!png_image_finish_read(&png, nullptr, picture.pixels.data(), 0, nullptr))
    throw std::runtime_error(png.message);
  return picture;
}

std::string encode_png(const Picture& picture) {
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = picture.width,
                .height = picture.height,
                .format = PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string file(size, '\0');
  if (!png_image_write_to_memory(&png, file.data(), &size, 0, picture.pixels.data(), 0, nullptr))
    throw std::runtime_error(png.message);
  file.resize(size);
  return file;
}

std::array<uint8_t, 4> to_pixel(exec::Words4 texel, exec::NumberKind kind, unsigned written) {
  std::array<uint8_t, 4> pixel{0, 0, 0, 255};
  for (unsigned channel = 0; channel < 4; ++channel) {
    const double level = kind == exec::NumberKind::real
                             ? std::round(std::bit_cast<float>(texel[channel]) * 255.0)
                         : kind == exec::NumberKind::sint ? double(int32_t(texel[channel]))
                                                          : double(texel[channel]);
    if (written >> channel & 1) pixel[channel] = level > 0 ? uint8_t(std::min(level, 255.0)) : 0;
  }
  return pixel;
}

Picture picture_of(const exec::FragmentDraw& draw, const exec::Result& result, uint32_t location,
                   exec::NumberKind kind) {
  Picture picture{draw.width, draw.height};
  picture.pixels.resize(size_t(draw.width) * draw.height);
  const exec::Output* output = result.output(exec::OutputKind::location, location);
  for (size_t index = 0; output && index < picture.pixels.size(); ++index)
    if (!result.discarded[index])
      picture.pixels[index] = to_pixel(output->values[index], kind, output->written[index]);
  return picture;
}

Picture picture_of(const exec::Image& image) {
  Picture picture{image.extent.width, image.extent.height * image.extent.depth * image.layers};
  for (size_t index = 0; index < image.level_start(1); index += image.samples)
    picture.pixels.push_back(
        to_pixel(image.texels[index], image.format.kind, (1 << image.format.channels) - 1));
  return picture;
}

}  // namespace mezzo::cli
