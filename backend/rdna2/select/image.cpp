// Image instructions, and buffer instructions that convert through a format. Only the channels that are read
// are fetched.
#include "backend/rdna2/select/selector.h"

namespace mezzo::rdna2 {

using ir::Inst;
using ir::Op;
using machine::Value;

namespace {

unsigned ordering(const Inst& inst) {
  if (inst.op == Op::target_fetch) return machine::flag::read_only;
  return details<ImageOp>(inst).coherent ? machine::flag::ordered : machine::flag::none;
}

Fields cache_fields(const Inst& inst) {
  const OpcodeInfo& row = info(Opcode(inst.aux));
  const bool bypasses = details<ImageOp>(inst).coherent && !row.is_atomic();
  Fields fields;
  fields.glc = bypasses;
  fields.dlc = bypasses && row.has(property::loads);
  return fields;
}

}  // namespace

Value Selector::image_data(Ref data) {
  if (!data) return {};
  ValueList words;
  for (unsigned lane = 0; lane < data.lanes(); ++lane) words.push_back(value(data, lane));
  return b.vector(Kind::vgpr, words);
}

Value Selector::buffer_texel(Id id, Value index, Value data) {
  using enum Opcode;
  constexpr Opcode loads[2][4] = {
      {buffer_load_format_x, buffer_load_format_xy, buffer_load_format_xyz, buffer_load_format_xyzw},
      {buffer_load_format_d16_x, buffer_load_format_d16_xy, buffer_load_format_d16_xyz,
       buffer_load_format_d16_xyzw}};
  const Inst& inst = function_[id];
  Fields fields = cache_fields(inst);
  fields.has_index = true;
  const Value descriptor = value(function_.operands(inst)[ImageSlot::image]);
  if (data.present()) return b.emit(Opcode(inst.aux), {descriptor, index, Value::constant(0), data}, fields);
  const Opcode load = loads[widths_.gives_half[id]][std::bit_width(forms_.needed_lanes(id)) - 1];
  return b.emit(load, {descriptor, index, Value::constant(0)}, fields, ordering(inst));
}

/// `texel` holds the lanes in `channels`, one after the other.
void Selector::define_texel(Id id, Value texel, unsigned channels) {
  const ir::ValueType type = function_[id].type;
  if (type.is_none() || !forms_.is_read(id)) return;
  const unsigned halves = widths_.gives_half[id] ? 1 : type.width() / 16;
  for (unsigned lane = 0, next = 0; lane < type.lanes(); ++lane)
    if (channels >> lane & 1) define(function_.ref(id)[lane], texel.part(halves * next++, halves));
}

void Selector::select_image(Id id) {
  const Inst& inst = function_[id];
  const auto image = details<ImageOp>(inst);
  const auto opcode = Opcode(inst.aux);
  const Refs operands = function_.operands(inst), descriptors = operands.first(ImageSlot::data);
  const unsigned needed = forms_.needed_lanes(id);
  Fields fields = cache_fields(inst);
  ValueList sources = {{}, {}, image_data(operands[ImageSlot::data])};
  for (Ref address : operands.subspan(ImageSlot::first_address)) {
    const bool is_bundle = address.is_value() && forms_[address.id()].op == FormOp::bundle;
    sources.append(is_bundle ? bundled(address.id()) : ValueList{value(address)});
    fields.a16 |= is_bundle && widths_.forms[address.id()] == Width::half;
  }
  if (info(opcode).format == Format::mubuf) {
    const Value texel = with_descriptors(descriptors, [&] {
      return buffer_texel(id, sources[first_image_address], sources[ImageSlot::data]);
    });
    return define_texel(id, texel, (1u << std::bit_width(needed)) - 1);
  }

  // Lanes that have left the loop still lend their coordinates to derivatives.
  if (info(opcode).has(property::needs_quad) &&
      (divergence_.of(descriptors[0]) || divergence_.of(descriptors[1])))
    for (Value& address : std::span(sources).subspan(first_image_address))
      address = b.to(Kind::wave_vgpr, address);
  fields.unnormalized = !descriptors[ImageSlot::sampler] && opcode != Opcode::image_get_resinfo;
  fields.d16 = widths_.gives_half[id];
  fields.channels = (image.channels ? image.channels : needed) & 15;
  fields.dim = image.dim;
  fields.tfe = image.residency;
  if (image.residency) {
    // The code is written only when a texel is missing, so it starts as 0, after the texel's registers.
    const Value texel = Value::undefined(2 * image_data_dwords(opcode, fields) - 2);
    sources[ImageSlot::data] = b.vector(Kind::vgpr, {texel, Value::constant(0)});
  }
  const Value texel = with_descriptors(descriptors, [&] {
    for (unsigned slot : {ImageSlot::image, ImageSlot::sampler}) sources[slot] = value(descriptors[slot]);
    const Value result = b.emit(opcode, sources, fields, ordering(inst));
    return image.residency ? result.dword(result.dword_count() - 1) : result;
  });
  define_texel(id, texel, image.channels ? 15 : needed);
}

}  // namespace mezzo::rdna2
