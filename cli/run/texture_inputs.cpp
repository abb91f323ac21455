// A texture is a file name, a colour, or an object with its texels and its sampler's settings.
#include "cli/run/texture_inputs.h"

#include <fmt/format.h>

#include <bit>

#include "cli/run/picture.h"
#include "cli/run/values.h"
#include "frontend/read_file.h"
#include "ir/exec/sampling.h"
#include "ir/named_enum.h"

namespace mezzo::cli {
namespace {

using exec::Image;
using exec::ImageShape;
using exec::Words4;

/// The position of the string `json` in `choices`, a list such as "a, b, c".
unsigned choose(const Json& json, std::string_view choices) {
  const std::optional<unsigned> position = list_position(choices, json.text);
  if (!position) json.fail(fmt::format("expected one of: {}", choices));
  return *position;
}

void read_sampler(const Json& json, exec::Sampler& sampler) {
  const Json* filter = json.member("filter");
  sampler.magnify = sampler.minify =
      filter ? exec::Filter(choose(*filter, filter_names)) : exec::Filter::linear;
  if (!sampler.unnormalized) sampler.mip = sampler.minify;
  if (const Json* wrap = json.member("wrap")) {
    const std::vector<const Json*> axes = flatten(*wrap);
    if (axes.empty() || axes.size() > 3) wrap->fail("expected one way to wrap, or one for each axis");
    for (size_t axis = 0; axis < 3; ++axis)
      sampler.wrap[axis] = exec::Wrap(choose(*axes[std::min(axis, axes.size() - 1)], wrap_names));
  }
  if (const Json* compare = json.member("compare"))
    sampler.compare = exec::Compare(
        choose(*compare, "never, less, equal, less_equal, greater, not_equal, greater_equal, always"));
}

/// `planes` is the depth of a 3D image, and the layers of any other.
void set_size(const Json& json, Image& image, uint64_t width, uint64_t height, uint64_t planes) {
  const double texels = double(width) * double(height) * double(planes) * image.samples;
  if (texels < 1 || texels > double(most_pixels))
    json.fail(fmt::format("an image needs from 1 to {} texels", most_pixels));
  if ((image.shape == ImageShape::d1 || image.shape == ImageShape::buffer) && height != 1)
    json.fail("this image has one row");
  if (image.shape == ImageShape::cube && (width != height || planes % 6 != 0))
    json.fail("a cube needs six square faces");
  const bool is_volume = image.shape == ImageShape::d3;
  if (!image.arrayed && !is_volume && planes != (image.shape == ImageShape::cube ? 6 : 1))
    json.fail("this image is not an array");
  image.extent = {uint32_t(width), uint32_t(height), is_volume ? uint32_t(planes) : 1};
  image.layers = is_volume ? 1 : uint32_t(planes);
  image.levels = 1;
  image.texels.assign(image.level_start(1), exec::round_to_format(image.format, {}));
}

void set_texel(Image& image, size_t index, Words4 value) {
  std::fill_n(&image.texels[index * image.samples], image.samples,
              exec::round_to_format(image.format, value));
}

Picture read_picture(const Json& name, const std::string& folder) {
  if (!name.is(Json::Kind::string)) name.fail("expected the name of a PNG file");
  const std::string path = name.text.starts_with('/') ? name.text : folder + name.text;
  try {
    return decode_png(frontend::read_file(path, 8 * most_pixels));
  } catch (const std::runtime_error& error) {
    name.fail(fmt::format("cannot read '{}' as a PNG: {}", path, error.what()));
  }
}

void read_files(const Json& json, const std::string& folder, Image& image) {
  const std::vector<const Json*> names = flatten(json);
  if (names.empty()) json.fail("expected the name of a PNG file");
  size_t next = 0;
  for (const Json* name : names) {
    const Picture picture = read_picture(*name, folder);
    if (next == 0) set_size(json, image, picture.width, picture.height, names.size());
    if (picture.width != image.extent.width || picture.height != image.extent.height)
      name->fail("all layers of an image must have one size");
    for (const auto& pixel : picture.pixels) {
      Words4 texel{pixel[0], pixel[1], pixel[2], pixel[3]};
      if (image.format.kind == exec::NumberKind::real)
        for (uint32_t& word : texel) word = std::bit_cast<uint32_t>(float(word) / 255);
      set_texel(image, next++, texel);
    }
  }
}

/// One to four numbers for each texel, or one such colour for all.
void read_texels(const Json& json, Image& image) {
  const std::vector<const Json*> numbers = flatten(json);
  const size_t count = image.texels.size() / image.samples;
  const bool one_for_all = numbers.size() % count != 0;
  const size_t channels = one_for_all ? numbers.size() : numbers.size() / count;
  if (channels < 1 || channels > 4)
    json.fail(fmt::format("expected 1 to 4 numbers for each of {} texels", count));
  const bool is_real = image.format.kind == exec::NumberKind::real;
  for (size_t index = 0; index < count; ++index) {
    Words4 texel{0, 0, 0, is_real ? std::bit_cast<uint32_t>(1.0f) : 1};
    for (size_t channel = 0; channel < channels; ++channel)
      texel[channel] = uint32_t(read_scalar(*numbers[(one_for_all ? 0 : index * channels) + channel],
                                            is_real ? ir::Scalar::f32 : ir::Scalar::i32));
    set_texel(image, index, texel);
  }
}

Words4 average_below(const Image& image, exec::TexelAddress at) {
  const exec::Extent finer = image.level_extent(at.level - 1);
  const auto within = [](int32_t index, uint32_t size) { return std::min(index, int32_t(size) - 1); };
  std::array<float, 4> mean{};
  for (int32_t corner = 0; corner < 8; ++corner) {
    const Words4 texel =
        exec::load_texel(image, {within(2 * at.x + (corner & 1), finer.width),
                                 within(2 * at.y + (corner >> 1 & 1), finer.height),
                                 within(2 * at.z + (corner >> 2), finer.depth), at.layer, at.level - 1});
    if (image.format.kind != exec::NumberKind::real) return texel;
    for (unsigned channel = 0; channel < 4; ++channel)
      mean[channel] += std::bit_cast<float>(texel[channel]) / 8;
  }
  return std::bit_cast<Words4>(mean);
}

void add_mipmaps(Image& image) {
  image.levels = std::bit_width(std::max({image.extent.width, image.extent.height, image.extent.depth}));
  image.texels.resize(image.texel_count());
  for (uint32_t level = 1; level < image.levels; ++level) {
    const exec::Extent extent = image.level_extent(level);
    for (size_t index = 0; index < extent.volume() * image.layers; ++index) {
      const size_t row = index / extent.width, plane = row / extent.height;
      const exec::TexelAddress at{int32_t(index % extent.width), int32_t(row % extent.height),
                                  int32_t(plane % extent.depth), int32_t(plane / extent.depth),
                                  int32_t(level)};
      exec::store_texel(image, at, average_below(image, at));
    }
  }
}

void read_image(const Json& json, const ir::ImageInfo& declared, const std::string& folder, Image& image) {
  if (!json.is(Json::Kind::object)) {
    const std::vector<const Json*> items = flatten(json);
    return !items.empty() && items[0]->is(Json::Kind::string) ? read_files(json, folder, image)
                                                              : read_texels(json, image);
  }
  if (const Json* size = json.member("size")) {
    std::array<uint64_t, 3> sides{1, 1, image.shape == ImageShape::cube ? 6u : 1u};
    const std::vector<const Json*> given = flatten(*size);
    if (given.size() > 3) size->fail("expected a width, a height and a depth or number of layers at most");
    for (size_t axis = 0; axis < given.size(); ++axis)
      sides[axis] = read_scalar(*given[axis], ir::Scalar::i32);
    set_size(*size, image, sides[0], sides[1], sides[2]);
  }
  if (const Json* file = json.member("file")) read_files(*file, folder, image);
  if (const Json* texels = json.member("texels")) read_texels(*texels, image);
  if (const Json* mipmaps = json.member("mipmaps"); mipmaps && read_scalar(*mipmaps, ir::Scalar::i32)) {
    if (declared.storage || declared.multisampled || declared.dim > ir::ImageDim::cube)
      mipmaps->fail("this kind of image has no mipmaps");
    add_mipmaps(image);
  }
}

}  // namespace

void read_texture(const Json& json, const exec::Interface& interface, const exec::Place& place,
                  const std::string& folder, exec::Resources& resources) {
  constexpr std::string_view settings = "file, size, texels, mipmaps, filter, wrap, compare";
  for (const Json& item : json.items)
    if (json.is(Json::Kind::object) && !list_position(settings, item.key))
      throw CompileError(item.key_loc,
                         fmt::format("unknown setting '{}'; a texture has: {}", item.key, settings));
  interface.make_room(resources, place);
  const exec::Slot slot = interface.layout().slot(place.pointer);
  for (exec::BoundSampler& bound : resources.samplers)
    if (bound.slot == slot) read_sampler(json, bound.sampler);
  if (Image* image = resources.image(slot)) read_image(json, interface.type(place).image, folder, *image);
}

}  // namespace mezzo::cli
