// Turns the operands of texture and image instructions into calls of ir/exec/sampling.h.
#include "ir/deref.h"
#include "ir/exec/wave.h"
#include "ir/immediates.h"

namespace mezzo::exec {

using namespace ir;

namespace {

/// How many coordinates come before the layer.
unsigned position_count(const Image& image) {
  if (image.shape == ImageShape::d3 || image.shape == ImageShape::cube) return 3;
  return image.shape == ImageShape::d2 ? 2 : 1;
}

Value from_texel(ValueType type, Words4 texel) {
  if (type.width() == 64)
    return {type, false, {texel[0] | uint64_t(texel[1]) << 32, 0, 0, type.lanes() == 4}};
  Value value{type};
  for (unsigned lane = 0; lane < type.lanes(); ++lane) set_lane_from_word(value, lane, texel[lane]);
  return value;
}

Words4 to_texel(const Image& image, const Value& value) {
  if (value.type.width() == 64) return {uint32_t(value.bits[0]), uint32_t(value.bits[0] >> 32)};
  Words4 texel{};
  for (unsigned lane = 0; lane < value.type.lanes(); ++lane)
    texel[lane] = lane_to_word(value, lane, image.format.kind == NumberKind::sint);
  return texel;
}

}  // namespace

const Type& Wave::image_type() const { return shader_.types[pointee(*function_, operands_[0])]; }

Float3 Wave::floats(Ref operand, unsigned lane) const {
  if (!operand) return {};
  const Value value = get(operand, lane);
  return {float(value.as_float(0)), float(value.as_float(1)), float(value.as_float(2))};
}

void Wave::texture() {
  const Op op = inst_->op;
  const bool has_effect = has(op, property::writes);
  const bool asks_residency = info(op).immediate == Immediate::texture && (inst_->imm & texture_residency);
  for (unsigned lane : Lanes{active_, launch_.options.contrary}) {
    const Pointer descriptor = pointer(operands_[0], lane);
    Image* image =
        descriptor.out_of_range ? nullptr : launch_.result.resources.image(layout_.slot(descriptor));
    if (!image || asks_residency || (has_effect && (helpers_ >> lane & 1))) {
      set(lane, {inst_->type, !asks_residency});
      continue;
    }
    switch (op) {
      case Op::image_size: set(lane, image_size(*image, lane)); break;
      case Op::image_levels: set(lane, {inst_->type, false, {image->levels}}); break;
      case Op::image_samples: set(lane, {inst_->type, false, {image->samples}}); break;
      case Op::image_atomic: set(lane, image_atomic(*image, lane)); break;
      case Op::image_store:
        store_texel(*image, texel_address(*image, lane), to_texel(*image, operand(TextureSlot::data, lane)));
        break;
      case Op::fetch:
      case Op::image_load: {
        const Words4* texel = find_texel(*image, texel_address(*image, lane));
        set(lane, texel ? from_texel(inst_->type, *texel) : Value{inst_->type, true});
        break;
      }
      default: set(lane, filtered(*image, lane));
    }
  }
}

/// Before any bias. Outside fragment shaders there are no neighbours, and the level is the first.
float Wave::level_of_detail(const Image& image, const Sampler& sampler, unsigned lane) const {
  const Ref coord = slot(TextureSlot::coord);
  const bool implicit = !slot(TextureSlot::ddx);
  if (implicit &&
      (inst_->op == Op::sample_lod || inst_->op == Op::gather || shader_.stage != Stage::fragment))
    return 0;
  const bool is_cube = image.shape == ImageShape::cube;
  // Hardware sees only where each direction meets the cube, not how long it is.
  const auto position = [&](unsigned of) {
    Float3 point = floats(coord, of);
    const float scale = is_cube && implicit ? project_on_cube(point).major : 1;
    for (float& component : point) component /= scale;
    return point;
  };
  Float3 gradients[2] = {floats(slot(TextureSlot::ddx), lane), floats(slot(TextureSlot::ddy), lane)};
  for (unsigned axis = 0; axis < 2; ++axis) {
    if (implicit) {
      const LanePair pair = neighbours(lane, axis, launch_.options.contrary);
      const Float3 from = position(pair.from), to = position(pair.to);
      gradients[axis] = {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
    }
    if (is_cube) gradients[axis] = gradient_on_face(position(lane), gradients[axis]);
  }
  return lod_from_gradients(image, sampler, gradients[0], gradients[1]);
}

Value Wave::filtered(const Image& image, unsigned lane) const {
  const Ref separate = slot(TextureSlot::sampler);
  const Sampler* sampler =
      launch_.result.resources.sampler(layout_.slot(pointer(separate ? separate : operands_[0], lane)));
  if (!sampler) return {inst_->type, true};

  const Value coord = operand(TextureSlot::coord, lane);
  Lookup lookup{floats(slot(TextureSlot::coord), lane)};
  if (image.shape == ImageShape::cube) lookup.aim(lookup.position);
  if (image.arrayed) lookup.layer = float(coord.as_float(position_count(image)));
  lookup.lod = level_of_detail(image, *sampler, lane) + floats(slot(TextureSlot::lod), lane)[0];
  if (const Ref least = slot(TextureSlot::min_lod)) lookup.min_lod = floats(least, lane)[0];
  if (const Ref reference = slot(TextureSlot::compare)) lookup.reference = floats(reference, lane)[0];
  if (const Ref offset = slot(TextureSlot::offset))
    for (unsigned axis = 0; axis < offset.lanes(); ++axis)
      lookup.offset[axis] = int32_t(get(offset, lane).as_signed(axis));

  Words4 texel{};
  if (inst_->op == Op::query_lod) {
    const auto [level, lod] = query_lod(image, *sampler, lookup.lod);
    texel = {std::bit_cast<uint32_t>(level), std::bit_cast<uint32_t>(lod)};
  } else if (inst_->op == Op::gather) {
    texel = gather(image, *sampler, lookup, inst_->imm & gather_component_mask);
  } else {
    texel = sample(image, *sampler, lookup);
  }
  Value value = from_texel(inst_->type, texel);
  const bool level_matters =
      image.levels > 1 || sampler->minify != sampler->magnify || inst_->op == Op::query_lod;
  value.undefined = level_matters && has(inst_->op, property::reads_quad) &&
                    shader_.stage == Stage::fragment && !has_whole_quad(lane);
  return value;
}

TexelAddress Wave::texel_address(const Image& image, unsigned lane) const {
  const auto integer = [&](unsigned index, unsigned component) {
    return slot(index) && component < slot(index).lanes()
               ? uint32_t(operand(index, lane).as_signed(component))
               : 0;
  };
  const unsigned axes = image.shape == ImageShape::cube ? 2 : position_count(image);
  std::array<int32_t, 3> position{};
  for (unsigned axis = 0; axis < axes; ++axis)
    position[axis] = int32_t(integer(TextureSlot::coord, axis) + integer(TextureSlot::offset, axis));
  if (image_type().image.dim == ImageDim::subpass)
    position = {int32_t(pixel(lane).x), int32_t(pixel(lane).y)};
  return {position[0],
          position[1],
          position[2],
          int32_t(integer(TextureSlot::coord, axes)),
          int32_t(integer(TextureSlot::lod, 0)),
          int32_t(integer(TextureSlot::sample, 0))};
}

Value Wave::image_size(const Image& image, unsigned lane) const {
  const uint64_t level = slot(TextureSlot::lod) ? operand(TextureSlot::lod, lane).bits[0] : 0;
  if (level >= image.levels) return {inst_->type, true};
  const Extent extent = image.level_extent(uint32_t(level));
  Words4 sizes{extent.width, extent.height, extent.depth};
  if (image_type().image.arrayed)
    sizes[inst_->type.lanes() - 1] = image.layers / (image.shape == ImageShape::cube ? 6 : 1);
  return from_texel(inst_->type, sizes);
}

Value Wave::image_atomic(Image& image, unsigned lane) {
  const ValueType type = image_type().value.with_lanes(1);
  Words4* texel = find_texel(image, texel_address(image, lane));
  if (!texel) return {type, true};
  const Value old = from_texel(type, *texel);
  const Value updated = atomic_result(old, slot(TextureSlot::data), slot(TextureSlot::compare), lane);
  *texel = round_to_format(image.format, to_texel(image, updated));
  return old;
}

}  // namespace mezzo::exec
