// Walks from variables to their parts, and builds the resources that they need.
#include "ir/exec/interface.h"

#include <bit>
#include <cstdlib>

#include "ir/exec/sampling.h"

namespace mezzo::exec {

using namespace ir;

namespace {

constexpr uint64_t largest_buffer = uint64_t(1) << 28;
constexpr size_t most_descriptors = 4096, most_listed_leaves = 1 << 21;
constexpr uint32_t most_unsized_descriptors = 4;

bool is_interface(Mode mode) { return mode >= Mode::input && mode <= Mode::atomic_counter; }

[[noreturn]] void refuse(const Place& place, size_t limit, const char* unit) {
  throw ExecutionError(
      ExecutionError::Cause::unsupported,
      "'" + place.name + "' passes the limit of " + std::to_string(limit) + ' ' + unit + " for a run");
}

/// Reads a format off its GLSL spelling: channel letters, bits, then a suffix for the kind of number.
TexelFormat texel_format(const Type& type) {
  TexelFormat format{number_kind(type)};
  if (type.image.shadow) format.channels = 1;
  if (type.image.format == ImageFormat::unknown) return format;
  const std::string name(name_of(type.image.format));
  const size_t letters = name.find_first_not_of("rgba");
  format.bits = uint8_t(std::atoi(name.c_str() + letters));
  format.channels = format.bits == 10 ? 4 : format.bits == 11 ? 3 : uint8_t(letters);
  if (format.kind == NumberKind::real && !name.ends_with('f'))
    format.range = name.ends_with("snorm") ? TexelFormat::Range::snorm : TexelFormat::Range::unorm;
  return format;
}

}  // namespace

NumberKind number_kind(const Type& type) {
  return type.value.is_float() ? NumberKind::real : type.is_signed ? NumberKind::sint : NumberKind::uint;
}

Image blank_image(const Type& type) {
  constexpr ImageShape shapes[] = {ImageShape::d1, ImageShape::d2,     ImageShape::d3, ImageShape::cube,
                                   ImageShape::d2, ImageShape::buffer, ImageShape::d2};
  Image image{shapes[size_t(type.image.dim)], type.image.arrayed, type.image.shadow, texel_format(type)};
  image.layers = image.shape == ImageShape::cube ? 6 : 1;
  image.samples = type.image.multisampled ? 4 : 1;
  const uint32_t one = image.format.kind == NumberKind::real ? std::bit_cast<uint32_t>(1.0f) : 1;
  image.texels.assign(image.level_start(1), round_to_format(image.format, {one, one, one, one}));
  return image;
}

Interface::Interface(const Shader& shader) : shader_(shader), layout_(shader) {
  for (VariableId id = 0; id < shader.variables.size(); ++id) {
    if (!is_interface(shader.variables[id].mode)) continue;
    const Place variable = whole_variable(id);
    if (!variable.name.empty() || type(variable).kind != TypeKind::struct_)
      roots_.push_back(variable);
    else
      for (uint32_t index = 0; index < type(variable).members.size(); ++index)
        roots_.push_back(child(variable, index));
  }
}

Place Interface::whole_variable(VariableId id) const {
  const Variable& variable = shader_.variables[id];
  Place place{std::string(shader_.names[variable.name]), variable.type, layout_.root(id),
              variable.qualifiers};
  if (place.qualifiers.component == unset) place.qualifiers.component = 0;
  if (place.is_built_in()) place.qualifiers.location = 0;
  return place;
}

const Place* Interface::find(std::string_view name) const {
  for (const Place& root : roots_)
    if (root.name == name) return &root;
  for (const Place& root : roots_)
    if (type(root).is_block && shader_.names[type(root).name] == name) return &root;
  return nullptr;
}

uint32_t Interface::location_count(TypeId id) const {
  const Type& type = shader_.types[id];
  if (type.is_leaf()) return type.value.width() * type.value.lanes() > 128 ? 2 : 1;
  if (type.kind != TypeKind::struct_) return type.length * location_count(type.element);
  uint32_t count = 0;
  for (const Member& member : type.members) count += location_count(member.type);
  return count;
}

uint32_t Interface::child_count(const Place& place, const Resources& resources) const {
  if (type(place).kind != TypeKind::array || type(place).length != 0)
    return shader_.types.child_count(place.type);
  if (!layout_.is_descriptor_array(place.pointer, place.type))
    return layout_.is_in_bytes(place.pointer) ? layout_.unsized_length(resources, place.pointer, place.type)
                                              : 0;
  Slot slot = layout_.slot(place.pointer);
  while (resources.buffer(slot) || resources.image(slot) || resources.sampler(slot)) ++slot.element;
  return slot.element;
}

Place Interface::child(const Place& place, uint32_t index) const {
  const Type& parent = type(place);
  Place part{place.name, shader_.types.child(place.type, index),
             layout_.step(place.pointer, place.type, index), place.qualifiers, place.corner};
  Qualifiers& qualifiers = part.qualifiers;
  const bool has_locations = mode(place) == Mode::input || mode(place) == Mode::output;

  if (parent.kind != TypeKind::struct_) {
    part.name += '[' + std::to_string(index) + ']';
    if (place.is_built_in()) {
      qualifiers.location = index / 4;
      qualifiers.component = index % 4;
    } else if (qualifiers.interpolation == Interpolation::per_vertex) {
      qualifiers.interpolation = Interpolation::flat;
      part.corner = index;
    } else if (has_locations) {
      qualifiers.location += index * location_count(part.type);
    }
    return part;
  }

  const Qualifiers& own = parent.members[index].qualifiers;
  if (!part.name.empty()) part.name += '.';
  part.name += shader_.names[parent.members[index].name];
  for (uint32_t before = 0; has_locations && before <= index; ++before) {
    const Member& member = parent.members[before];
    if (member.qualifiers.location != unset) qualifiers.location = member.qualifiers.location;
    if (before < index) qualifiers.location += location_count(member.type);
  }
  qualifiers.component = own.component == unset ? 0 : own.component;
  qualifiers.built_in = own.built_in;
  qualifiers.mediump = own.mediump;
  qualifiers.readonly |= own.readonly;
  if (own.interpolation == Interpolation::flat || own.interpolation == Interpolation::no_perspective)
    qualifiers.interpolation = own.interpolation;
  if (part.is_built_in()) qualifiers.location = 0;
  return part;
}

void Interface::add_leaves(const Place& place, const Resources& resources, std::vector<Place>& leaves) const {
  if (leaves.size() == most_listed_leaves) refuse(place, most_listed_leaves, "values");
  if (!type(place).is_aggregate()) return leaves.push_back(place);
  for (uint32_t index = 0, count = child_count(place, resources); index < count; ++index)
    add_leaves(child(place, index), resources, leaves);
}

std::vector<Place> Interface::leaves(const Place& place, const Resources& resources) const {
  std::vector<Place> found;
  add_leaves(place, resources, found);
  return found;
}

void Interface::add_descriptor(Resources& resources, const Place& place) const {
  const Type& opaque = type(place);
  const Slot slot = layout_.slot(place.pointer);
  const bool combined = opaque.kind == TypeKind::sampled_image;
  if ((combined || opaque.kind == TypeKind::image) && !resources.image(slot)) {
    const ImageUse use = opaque.image.dim == ImageDim::subpass ? ImageUse::input_attachment
                         : opaque.image.storage                ? ImageUse::storage
                                                               : ImageUse::sampled;
    resources.images.push_back({slot, use, blank_image(opaque)});
  }
  const bool samples = opaque.kind == TypeKind::sampler || (combined && opaque.image.dim != ImageDim::buffer);
  if (samples && !resources.sampler(slot)) {
    Sampler sampler{.compares = opaque.image.shadow, .unnormalized = opaque.image.dim == ImageDim::rect};
    if (sampler.unnormalized) sampler.wrap.fill(Wrap::clamp);
    resources.samplers.push_back({slot, sampler});
  }
}

void Interface::make_room(Resources& resources, const Place& place, uint32_t unsized_length) const {
  const Type& held = type(place);
  if (layout_.is_descriptor_array(place.pointer, place.type)) {
    const uint32_t count = held.length ? held.length : std::min(unsized_length, most_unsized_descriptors);
    for (uint32_t index = 0; index < count; ++index)
      make_room(resources, child(place, index), unsized_length);
    return;
  }
  if (resources.buffers.size() + resources.images.size() + resources.samplers.size() > most_descriptors)
    refuse(place, most_descriptors, "descriptors");
  if (mode(place) == Mode::resource) return add_descriptor(resources, place);
  if (held.kind == TypeKind::struct_)
    for (uint32_t index = 0; index < held.members.size(); ++index)
      make_room(resources, child(place, index), unsized_length);

  uint64_t offset = 0;
  if (!layout_.bytes(resources, place.pointer, offset))
    resources.buffers.push_back({layout_.slot(place.pointer),
                                 mode(place) == Mode::uniform ? BufferUse::uniform : BufferUse::storage});
  std::vector<uint8_t>& bytes = *layout_.bytes(resources, place.pointer, offset);
  uint64_t size = mode(place) == Mode::atomic_counter ? 4 * layout_.cell_count(place.type)
                                                      : shader_.types.explicit_size(place.type);
  if (held.kind == TypeKind::array && held.length == 0) size = uint64_t(unsized_length) * held.stride;
  if (offset + size > largest_buffer) refuse(place, largest_buffer >> 20, "MiB");
  bytes.resize(std::max<size_t>(bytes.size(), (offset + size + 3) / 4 * 4));
}

Job Interface::blank_job(uint32_t invocations, uint32_t unsized_length) const {
  Job job{shader_.stage};
  job.vertices.count = job.fragments.width = invocations;
  job.fragments.height = 1;
  for (const Place& root : roots_) {
    if (mode(root) == Mode::input) {
      for (const Place& leaf : leaves(root))
        if (!leaf.is_built_in()) add_locations(job, leaf);
    } else if (mode(root) != Mode::output) {
      make_room(job.resources, root, unsized_length);
    }
  }
  return job;
}

}  // namespace mezzo::exec
