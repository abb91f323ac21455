// Fills a blank job with seeded values.
#include "ir/exec/seeded.h"

#include <bit>
#include <cmath>

#include "ir/exec/random.h"
#include "ir/exec/sampling.h"

namespace mezzo::exec {

using namespace ir;

namespace {

constexpr uint32_t unsized_length = 256;
constexpr uint32_t most_referenced_buffers = 12;

class Seeder {
 public:
  Seeder(const Interface& interface, const SeedOptions& options)
      : interface_(interface),
        options_(options),
        random_(options.seed),
        job_(interface.blank_job(options.width * options.height, unsized_length)) {}

  Job run() {
    shape_the_work();
    for (const Place& root : interface_.roots())
      if (interface_.mode(root) != Mode::output) fill(root);
    return std::move(job_);
  }

 private:
  void shape_the_work() {
    const auto [across, down, deep] = interface_.shader().modes.workgroup_size;
    if (across * down * deep <= 128) job_.dispatch.groups = {2, across * down * deep <= 16 ? 2u : 1u, 1};
    job_.vertices.instance = random_.below(2);
    FragmentDraw& draw = job_.fragments;
    draw.width = options_.width;
    draw.height = options_.height;
    draw.front_facing = random_.percent(70);
    for (unsigned corner = 0; corner < 3; ++corner) {
      draw.depth[corner] = float(random_.real(0.3, 0.7));
      if (options_.perspective) draw.clip_w[corner] = float(random_.real(0.9, 1.1));
    }
  }

  void fill(const Place& root) {
    for (const Place& leaf : interface_.leaves(root, job_.resources)) {
      if (leaf.is_built_in()) continue;
      if (interface_.mode(leaf) == Mode::resource)
        fill_descriptor(leaf);
      else if (interface_.mode(leaf) != Mode::input)
        interface_.layout().store(job_.resources, leaf.pointer, value(leaf));
      else if (job_.stage == Stage::fragment)
        fill_varying(leaf);
      else
        for (uint32_t vertex = 0; vertex < job_.vertices.count; ++vertex)
          interface_.set_input(job_, leaf, vertex, value(leaf));
    }
  }

  std::optional<InputRange> given_range(const Place& leaf, unsigned lane) const {
    return options_.range_of ? std::optional(options_.range_of(leaf, lane)) : std::nullopt;
  }

  uint64_t integer_in(InputRange range) {
    return uint64_t(int64_t(std::floor(random_.real(std::ceil(range.low), std::floor(range.high) + 1))));
  }

  Value value(const Place& leaf) {
    const Type& type = interface_.type(leaf);
    if (type.kind == TypeKind::reference) return {type.value, false, {new_referenced_buffer(leaf)}};
    Value result{type.value};
    for (unsigned lane = 0; lane < type.value.lanes(); ++lane) {
      const std::optional<InputRange> range = given_range(leaf, lane);
      const double sign = random_.percent(12) ? -1 : 1;
      if (type.value.is_float())
        result.set_float(lane,
                         range ? random_.real(range->low, range->high) : sign * random_.real(0.05, 1.25));
      else
        result.set_int(lane, range ? integer_in(*range) : random_.below(4));
    }
    return result;
  }

  /// Each reference gets a buffer of its own. Past a limit they are null, which ends any list.
  uint64_t new_referenced_buffer(const Place& reference) {
    if (referenced_ == most_referenced_buffers) return 0;
    const uint64_t address = device_address(referenced_++);
    job_.resources.buffers.push_back({{}, BufferUse::address_only, {}, address});
    const Place target{reference.name, interface_.type(reference).element, {address}};
    interface_.make_room(job_.resources, target, unsized_length);
    fill(target);
    return address;
  }

  /// The corners of the triangle lie outside the viewport, so they are chosen to put the pixels within range.
  void fill_varying(const Place& leaf) {
    std::array<Value, 3> corners{value(leaf), value(leaf), value(leaf)};
    const bool blends = corners[0].type.is_float() && leaf.qualifiers.interpolation != Interpolation::flat;
    for (unsigned lane = 0; blends && lane < corners[0].type.lanes(); ++lane) {
      const std::optional<InputRange> range = given_range(leaf, lane);
      const double low = range ? range->low : random_.percent(25) ? -1 : 0, high = range ? range->high : 1;
      const double start = random_.real(low, high), end = random_.real(low, high),
                   right = random_.real(low, high);
      const double below = std::clamp(start + end - right, low, high);
      corners[0].set_float(lane, start);
      corners[1].set_float(lane, 2 * right - start);
      corners[2].set_float(lane, 2 * below - start);
    }
    for (uint32_t corner = 0; corner < 3; ++corner) interface_.set_input(job_, leaf, corner, corners[corner]);
  }

  void fill_descriptor(const Place& leaf) {
    const Type& type = interface_.type(leaf);
    const Slot slot = interface_.layout().slot(leaf.pointer);
    for (BoundSampler& bound : job_.resources.samplers) {
      if (bound.slot != slot) continue;
      Sampler& sampler = bound.sampler;
      const bool blends = type.kind == TypeKind::sampler || type.value.is_float();
      sampler.magnify = sampler.minify = blends ? Filter::linear : Filter::nearest;
      if (sampler.unnormalized) continue;
      sampler.mip = sampler.minify;
      for (Wrap& wrap : sampler.wrap)
        wrap = random_.pick({Wrap::repeat, Wrap::repeat, Wrap::mirror, Wrap::clamp});
    }
    if (Image* image = job_.resources.image(slot)) {
      size_image(*image, type.image);
      fill_image(*image, leaf);
    }
  }

  void fill_image(Image& image, const Place& leaf) {
    const bool is_real = image.format.kind == NumberKind::real;
    std::array<InputRange, 4> ranges;
    for (unsigned channel = 0; channel < 4; ++channel)
      ranges[channel] = given_range(leaf, channel).value_or(is_real ? InputRange{0.02, 1} : InputRange{0, 7});
    for (Words4& texel : image.texels) {
      for (unsigned channel = 0; const InputRange& range : ranges)
        texel[channel++] = is_real ? std::bit_cast<uint32_t>(float(random_.real(range.low, range.high)))
                                   : uint32_t(integer_in(range));
      texel = round_to_format(image.format, texel);
    }
  }

  /// Sampled images are small, to keep rounding in coordinates from mattering. Others cover a workgroup or
  /// the viewport.
  void size_image(Image& image, const ImageInfo& declared) const {
    const bool is_flat = image.shape == ImageShape::d1 || image.shape == ImageShape::buffer;
    if (declared.dim == ImageDim::subpass)
      image.extent = {options_.width, options_.height, 1};
    else if (image.shape == ImageShape::d3)
      image.extent = {8, 4, 4};
    else if (image.shape == ImageShape::cube)
      image.extent = {4, 4, 1};
    else
      image.extent = is_flat            ? Extent{declared.storage ? 256u : 16u, 1, 1}
                     : declared.storage ? Extent{32, 16, 1}
                                        : options_.texture;
    if (image.arrayed) image.layers *= 3;
    const bool has_levels = !declared.storage && !declared.multisampled && declared.dim <= ImageDim::cube;
    image.levels = has_levels && options_.mipmaps ? std::bit_width(image.extent.width) : 1;
    image.texels.resize(image.texel_count());
  }

  const Interface& interface_;
  const SeedOptions& options_;
  Random random_;
  Job job_;
  uint32_t referenced_ = 0;
};

}  // namespace

Job seeded_job(const Interface& interface, const SeedOptions& options) {
  return Seeder(interface, options).run();
}

}  // namespace mezzo::exec
