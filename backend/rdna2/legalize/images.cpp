// Texture and image operations as hardware instructions with their addresses in order (RDNA2 ISA, 8.2).
#include <algorithm>

#include "backend/rdna2/legalize/atomic_opcodes.h"
#include "backend/rdna2/legalize/legalizer.h"

namespace mezzo::rdna2 {

using namespace ir;
using Slot = TextureSlot;
using Shape = ir::ImageDim;

namespace {

constexpr uint8_t used_channels = 0;
constexpr uint32_t faces_per_cube = 6;

rdna2::ImageDim hardware_dim(const ImageInfo& image) {
  using enum rdna2::ImageDim;
  if (image.multisampled) return image.arrayed ? d2_msaa_array : d2_msaa;
  switch (image.dim) {
    case Shape::d1: return image.arrayed ? d1_array : d1;
    case Shape::d3: return d3;
    case Shape::cube: return image.storage ? d2_array : cube;
    default: return image.arrayed ? d2_array : d2;
  }
}

/// From the spelling, in which each channel has a letter before any digit.
unsigned channel_count(ImageFormat format) {
  if (format == ImageFormat::r11f_g11f_b10f) return 3;
  if (format == ImageFormat::unknown || format == ImageFormat::rgb10_a2 || format == ImageFormat::rgb10_a2ui)
    return 4;
  return unsigned(name_of(format).find_first_of("1368"));
}

void append_lanes(RefList& list, Ref vector) {
  for (unsigned lane = 0; vector && lane < vector.lanes(); ++lane) list.push_back(vector[lane]);
}

bool is_zero(Math& m, Ref value) {
  value = m.b.canonical(value);
  return value.is_constant() && m.b.value_of(value).bits[0] == 0;
}

/// Six bits in each byte.
Ref pack_offsets(Math& m, Ref offsets) {
  Ref packed = m.b.i32(0);
  for (unsigned axis = 0; axis < offsets.lanes(); ++axis)
    packed = m.ior(packed, m.ishl(m.iand(offsets[axis], 63), 8 * axis));
  return packed;
}

/// A direction as the hardware wants it: the face, and a position on it that runs from 1 to 2.
class CubeFace {
 public:
  CubeFace(Math& math, Ref direction)
      : m(math),
        direction_(direction),
        major_(hardware(Opcode::v_cubema_f32)),
        scale_(m.frcp(m.fabs(major_))) {
    centered_ = m.fmul(m.b.vec({hardware(Opcode::v_cubesc_f32), hardware(Opcode::v_cubetc_f32)}), scale_);
  }

  Ref position() const { return m.fadd(centered_, 1.5); }
  Ref face() const { return hardware(Opcode::v_cubeid_f32); }

  /// The quotient rule, with the axes that this face has.
  Ref gradient(Ref change) const {
    const Ref along_x = m.flt(face(), 2.0), along_z = m.fle(4.0, face());
    const auto by_axis = [&](Ref x, Ref y, Ref z) { return m.select(along_x, x, m.select(along_z, z, y)); };
    const Ref mirrored = m.select(m.flt(major_, 0.0), m.fneg(change), change);
    const Ref down = m.fneg(change[1]);
    const Ref across = by_axis(m.fneg(mirrored[2]), change[0], mirrored[0]);
    const Ref on_face = m.b.vec({across, by_axis(down, mirrored[2], down)});
    const Ref outward = m.fmul(by_axis(mirrored[0], mirrored[1], mirrored[2]), 2.0);
    return m.fmul(m.fsub(on_face, m.fmul(centered_, outward)), scale_);
  }

 private:
  Ref hardware(Opcode opcode) const {
    return emit_instruction(m.b, opcode, Scalar::f32, {direction_[0], direction_[1], direction_[2]});
  }

  Math& m;
  Ref direction_;
  Ref major_;  ///< Twice the coordinate along the face's axis.
  Ref scale_;
  Ref centered_;
};

/// Whether it is a constant that loses nothing in 16 bits, or a value that may be held in them.
bool may_be_half(Math& m, Ref value) {
  value = m.b.canonical(value);
  if (value.is_constant())
    return m.convert(Op::f2f, Scalar::f32, m.convert(Op::f2f, Scalar::f16, value)) == value;
  return m.scalar_of(value) == Scalar::f16 || m.b.function()[value.id()].is(flag::mediump);
}

SampleKind::Level level_of(Math& m, Op op, Refs operands) {
  using enum SampleKind::Level;
  const Ref lod = optional_operand(operands, Slot::lod);
  if (optional_operand(operands, Slot::ddx)) return gradients;
  if (op == Op::sample || op == Op::query_lod) return lod && !is_zero(m, lod) ? biased : implicit;
  return lod && !is_zero(m, lod) ? given : zero;
}

}  // namespace

Ref Legalizer::texture(const Inst& inst, Refs operands) {
  switch (inst.op) {
    case Op::fetch:
    case Op::image_load: return fetch(inst, operands);
    case Op::image_store: store_texel(inst, operands, operands[Slot::data]); return {};
    case Op::image_atomic: return atomic(inst, operands);
    case Op::image_size: return image_size(inst, inst.type, optional_operand(operands, Slot::lod));
    case Op::image_levels: return image_size(inst, {Scalar::i32, 4}, {})[3];
    case Op::image_samples: {
      // A multisampled image keeps the logarithm of its sample count where others keep their last level.
      const Ref word = emit_target(b, Op::target_compute, Scalar::i32, TargetOp::descriptor_word,
                                   {image_descriptor(place_of(inst))}, 3);
      return m.ishl(1, m.ubitfield_extract(word, 16, 4));
    }
    default: return sample(inst, operands);
  }
}

Ref Legalizer::image_descriptor(const Place& image) {
  const bool is_buffer = shader_.types[image.type].image.dim == Shape::buffer;
  return descriptor(image, is_buffer ? buffer_descriptor_bytes : image_descriptor_bytes);
}

Ref Legalizer::bundle(Refs values) {
  const Flags outer = std::exchange(b.flags, flag::mediump);
  const Ref result = emit_target(b, Op::target_compute, Scalar::i32, PlainOp{TargetOp::bundle}, values);
  b.flags = outer;
  return result;
}

Ref Legalizer::image_access(const Inst& inst, Opcode opcode, ValueType type, uint8_t channels, Ref data,
                            Refs addresses) {
  const Place& image = place_of(inst);
  const OpcodeInfo& row = rdna2::info(opcode);
  RefList operands = {image_descriptor(image), Ref(), data};
  if (row.format == Format::mimg && row.sources[1] != OperandType::none) {
    const bool is_separate = bool(old.operands(inst)[Slot::sampler]);
    operands[ImageSlot::sampler] =
        descriptor(is_separate ? place_of(inst, Slot::sampler) : image, sampler_descriptor_bytes,
                   is_separate ? 0 : image_descriptor_bytes);
  }
  operands.append(addresses);

  const bool writes = row.has(rdna2::property::stores);
  metadata_.writes_memory |= writes;
  const ImageOp details{
      .dim = hardware_dim(shader_.types[image.type].image),
      .channels = channels,
      .coherent = image.coherent || inst.op == Op::image_atomic,
      .residency = ir::info(inst.op).immediate == Immediate::texture && (inst.imm & texture_residency),
      .has_half_form = row.has(rdna2::property::loads) && !writes};
  const Op effect = writes                             ? Op::target_write
                    : has(inst.op, ir::property::pure) ? Op::target_fetch
                                                       : Op::target_read;
  return emit_target(b, effect, type, details, operands, uint32_t(opcode));
}

Ref Legalizer::texel_result(const Inst& inst, Opcode opcode, uint8_t channels, Refs addresses) {
  const ValueType type = inst.type;
  if (type.is_float() || type.width() == 32) return image_access(inst, opcode, type, channels, {}, addresses);
  if (type.width() < 32)
    return m.resize(image_access(inst, opcode, type.with_width(32), channels, {}, addresses), type.width(),
                    false);
  const Ref words = image_access(inst, opcode, {Scalar::i32, 2}, channels, {}, addresses);
  const Ref zero = b.zero(Scalar::i64);
  return b.vec({m.join(words[0], words[1]), zero, zero, b.integer(Scalar::i64, 1)}).slice(0, type.lanes());
}

Ref Legalizer::sample(const Inst& inst, Refs given) {
  using Level = SampleKind::Level;
  const ImageInfo image = shader_.types[place_of(inst).type].image;
  RefList operands(given);
  // No instruction takes both a level and a lowest level.
  if (inst.op == Op::sample_lod && given.size() > Slot::min_lod && given[Slot::min_lod] && given[Slot::lod])
    operands[Slot::lod] = m.fmax(given[Slot::lod], std::exchange(operands[Slot::min_lod], Ref()));
  const auto slot = [&](unsigned index) { return optional_operand(operands, index); };
  const SampleKind kind{.level = level_of(m, inst.op, operands),
                        .clamps_level = bool(slot(Slot::min_lod)),
                        .compares = bool(slot(Slot::compare)),
                        .has_offsets = slot(Slot::offset) && !is_zero(m, pack_offsets(m, slot(Slot::offset))),
                        .gathers = inst.op == Op::gather};
  const std::optional<Opcode> opcode = inst.op == Op::query_lod ? Opcode::image_get_lod : sample_opcode(kind);
  if (!opcode) unsupported("this texture function");

  RefList addresses;
  {
    const Math::FullPrecision full(m);
    Ref position = m.convert(Op::f2f, Scalar::f32, slot(Slot::coord)), layer;
    Ref gradients[2] = {slot(Slot::ddx), slot(Slot::ddy)};
    if (image.arrayed && inst.op != Op::query_lod) {
      layer = m.fround(position[position.lanes() - 1]);
      position = position.slice(0, position.lanes() - 1);
    } else if (image.arrayed && image.dim != Shape::cube) {
      layer = b.f32(0);
    }
    if (image.dim == Shape::cube) {
      const CubeFace cube(m, position);
      position = cube.position();
      layer = layer ? m.ffma(layer, 8.0, cube.face()) : cube.face();
      for (Ref& gradient : gradients) gradient = gradient ? cube.gradient(gradient) : gradient;
    } else if (image.dim == Shape::rect) {
      const Ref size = m.convert(Op::i2f, Scalar::f32, image_size(inst, {Scalar::i32, 2}, {}));
      position = m.fdiv(position, size);
      for (Ref& gradient : gradients) gradient = gradient ? m.fdiv(gradient, size) : gradient;
    }

    if (kind.has_offsets) addresses.push_back(pack_offsets(m, slot(Slot::offset)));
    if (kind.level == Level::biased) addresses.push_back(slot(Slot::lod));
    append_lanes(addresses, slot(Slot::compare));
    for (Ref gradient : gradients) append_lanes(addresses, gradient);
    // 16-bit addresses are all or nothing, so they are offered only where the position is all there is.
    const bool is_bare = image.dim == Shape::d2 && !layer && !kind.clamps_level &&
                         (kind.level == Level::implicit || kind.level == Level::zero);
    if (is_bare && may_be_half(m, slot(Slot::coord)[0]) && may_be_half(m, slot(Slot::coord)[1]) &&
        options_.narrow_mediump)
      addresses.push_back(bundle(std::array{position[0], position[1]}));
    else
      append_lanes(addresses, position);
    append_lanes(addresses, layer);
    if (kind.level == Level::given) addresses.push_back(slot(Slot::lod));
    append_lanes(addresses, slot(Slot::min_lod));
  }
  const unsigned gathered = kind.compares ? 0 : inst.imm & gather_component_mask;
  return texel_result(inst, *opcode, kind.gathers ? uint8_t(1 << gathered) : used_channels, addresses);
}

RefList Legalizer::texel_address(const Inst& inst, Refs operands) {
  const Math::FullPrecision full(m);
  RefList addresses;
  if (const Ref coord = optional_operand(operands, Slot::coord)) {
    append_lanes(addresses, m.resize(coord, 32, true));
  } else {
    const Ref pixel = argument(ArgumentKind::pixel_position);
    addresses = {m.iand(pixel, 0xffff), m.ushr(pixel, 16)};
  }
  const Ref offset = inst.op == Op::fetch ? optional_operand(operands, Slot::offset) : Ref();
  for (unsigned axis = 0; offset && axis < offset.lanes(); ++axis)
    addresses[axis] = m.iadd(addresses[axis], offset[axis]);
  append_lanes(addresses, optional_operand(operands, Slot::sample));
  return addresses;
}

Ref Legalizer::fetch(const Inst& inst, Refs operands) {
  RefList addresses = texel_address(inst, operands);
  if (shader_.types[place_of(inst).type].image.dim == Shape::buffer)
    return texel_result(inst, Opcode::buffer_load_format_xyzw, used_channels, addresses);
  const Ref level = optional_operand(operands, Slot::lod);
  const bool has_level = level && !is_zero(m, level);
  if (has_level) addresses.push_back(level);
  return texel_result(inst, has_level ? Opcode::image_load_mip : Opcode::image_load, used_channels,
                      addresses);
}

void Legalizer::store_texel(const Inst& inst, Refs operands, Ref texel) {
  constexpr Opcode buffer_stores[] = {Opcode::buffer_store_format_x, Opcode::buffer_store_format_xy,
                                      Opcode::buffer_store_format_xyz, Opcode::buffer_store_format_xyzw};
  const ImageInfo image = shader_.types[place_of(inst).type].image;
  const Ref words = m.width_of(texel) == 64
                        ? to_words(texel[0])
                        : texel.slice(0, std::min(texel.lanes(), channel_count(image.format)));
  image_access(inst, image.dim == Shape::buffer ? buffer_stores[words.lanes() - 1] : Opcode::image_store, {},
               uint8_t((1 << words.lanes()) - 1), words, texel_address(inst, operands));
}

Ref Legalizer::image_atomic(const Inst& inst, AtomicOp op, Refs operands, Ref data, Ref compared) {
  if (op == AtomicOp::load) return fetch(inst, operands);
  if (op == AtomicOp::store) return store_texel(inst, operands, data), Ref();
  const bool is_buffer = shader_.types[place_of(inst).type].image.dim == Shape::buffer;
  const AtomicOpcodes opcodes = atomic_opcodes(op);
  const Ref words = compared ? b.vec({to_words(data), to_words(compared)}) : to_words(data);
  return image_access(inst, is_buffer ? opcodes.buffer[m.width_of(data) == 64] : opcodes.image,
                      b.type_of(data), uint8_t((1 << words.lanes()) - 1), words,
                      texel_address(inst, operands));
}

/// Lane 3 is the number of levels.
Ref Legalizer::image_size(const Inst& inst, ValueType type, Ref level) {
  const Place& place = place_of(inst);
  const ImageInfo image = shader_.types[place.type].image;
  if (image.dim == Shape::buffer)
    return emit_target(b, Op::target_compute, Scalar::i32, TargetOp::descriptor_word,
                       {image_descriptor(place)}, 2);
  const Ref operands[] = {image_descriptor(place), Ref(), Ref(), level ? level : b.i32(0)};
  const Ref size = emit_target(b, Op::target_fetch, type, ImageOp{.dim = hardware_dim(image)}, operands,
                               uint32_t(Opcode::image_get_resinfo));
  if (image.dim != Shape::cube || type.lanes() != 3) return size;
  return b.vec({size.slice(0, 2), m.udiv(m.iand(size[2], 0xffff), faces_per_cube)});
}

}  // namespace mezzo::rdna2
