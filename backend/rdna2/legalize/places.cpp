// Follows derefs, to a descriptor and a byte offset or to a word of the stage's interface.
#include <algorithm>

#include "backend/rdna2/legalize/legalizer.h"
#include "ir/ranges.h"

namespace mezzo::rdna2 {

using namespace ir;

namespace {

constexpr uint32_t words_per_location = 4;

bool is_interface(Mode mode) { return mode == Mode::input || mode == Mode::output; }
bool is_coherent(const Qualifiers& declared) {
  return declared.coherence != Coherence::none || declared.volatile_;
}
uint32_t or_zero(uint32_t number) { return number == unset ? 0 : number; }

}  // namespace

const Legalizer::Place& Legalizer::place_of(const Inst& access, unsigned slot) const {
  return places_[place_numbers_[old.operands(access)[slot].id()]];
}

void Legalizer::add_place(Id id, const Inst& deref, Refs operands) {
  Place place;
  if (deref.op == Op::deref_var) {
    place = root_place(deref.imm);
  } else if (deref.op == Op::deref_cast) {
    place.address = operands[0];
    place.offset.alignment_log2 = uint8_t(std::countr_zero(deref.imm | 16));
  } else {
    place = place_of(deref);
    deref.op == Op::deref_field ? enter_member(place, deref.imm) : enter_element(place, operands[1]);
  }
  place.type = deref.aux;
  place_numbers_[id] = uint32_t(places_.size());
  places_.push_back(place);
}

Legalizer::Place Legalizer::root_place(VariableId id) const {
  const Variable& variable = shader_.variables[id];
  const Qualifiers& declared = variable.qualifiers;
  Place place{
      .variable = id, .mode = variable.mode, .coherent = is_coherent(declared), .declared = &declared};
  switch (variable.mode) {
    case Mode::input:
    case Mode::output:
      place.interpolation = declared.interpolation;
      place.centroid = declared.centroid;
      place.sample = declared.sample;
      if (declared.built_in == BuiltIn::none)
        place.word = words_per_location * or_zero(declared.location) + or_zero(declared.component);
      break;
    case Mode::atomic_counter:
      place.offset.constant = or_zero(declared.offset);
      place.has_own_layout = false;
      [[fallthrough]];
    case Mode::uniform:
    case Mode::storage:
    case Mode::resource: place.descriptor.constant = layout_.binding_of(id).offset; break;
    case Mode::push_constant: break;
    default:
      place.offset.constant = layout_.offset_of(id);
      place.has_own_layout = is_shared_block(shader_, variable);
  }
  return place;
}

uint32_t Legalizer::location_count(TypeId id) const {
  const Type& type = shader_.types[id];
  if (type.is_leaf()) return type.value.width() * type.value.lanes() > 128 ? 2 : 1;
  uint32_t count = type.length == 0 ? 0 : type.length * location_count(type.element);
  for (const Member& member : type.members) count += location_count(member.type);
  return count;
}

void Legalizer::enter_member(Place& place, uint32_t member) const {
  const Type& record = shader_.types[place.type];
  const Qualifiers& declared = record.members[member].qualifiers;
  place.coherent |= is_coherent(declared);
  if (!is_interface(place.mode)) {
    place.offset.constant +=
        place.has_own_layout ? declared.offset : layout_.member_offset(record, member, place.mode);
    return;
  }
  uint32_t location = place.word / words_per_location;
  for (uint32_t index = 0; index <= member; ++index) {
    const Member& passed = record.members[index];
    if (passed.qualifiers.location != unset) location = passed.qualifiers.location;
    if (index < member) location += location_count(passed.type);
  }
  place.word =
      declared.built_in == BuiltIn::none ? words_per_location * location + or_zero(declared.component) : 0;
  place.declared = &declared;
  if (declared.interpolation != Interpolation::smooth) place.interpolation = declared.interpolation;
  place.centroid |= declared.centroid;
  place.sample |= declared.sample;
}

void Legalizer::enter_interface_element(Place& place, uint32_t index) const {
  const Type& whole = shader_.types[place.type];
  // What an index out of range reaches is undefined, so it may as well be something that exists.
  if (index >= (whole.is_leaf() ? whole.value.lanes() : whole.length)) index = 0;
  if (place.declared->built_in != BuiltIn::none)
    place.word += index;
  else if (whole.is_leaf())
    place.word += index * (whole.value.width() == 64 ? 2 : 1);
  else if (place.interpolation == Interpolation::per_vertex &&
           place.type == shader_.variables[place.variable].type)
    place.vertex = uint8_t(index % 3);
  else
    place.word += index * words_per_location * location_count(whole.element);
}

void Legalizer::enter_element(Place& place, Ref index) {
  index = b.canonical(m.resize(index, 32, false));
  if (is_interface(place.mode)) return enter_interface_element(place, uint32_t(b.value_of(index).bits[0]));

  const Type& whole = shader_.types[place.type];
  const bool is_bound = place.mode == Mode::uniform || place.mode == Mode::storage;
  if (place.mode == Mode::resource ||
      (is_bound && shader_.types[shader_.types.without_arrays(place.type)].is_block)) {
    const uint32_t stride =
        layout_.binding_of(place.variable).stride * layout_.descriptor_count(whole.element);
    return advance(place.descriptor, index, stride, false);
  }

  uint32_t stride = whole.stride;
  if (whole.is_leaf()) {
    stride = place.lane_stride ? place.lane_stride : lane_bytes(stored_type(whole.value, place.mode));
  } else if (!place.has_own_layout) {
    stride = layout_.size_of(whole.element, place.mode);
  } else if (whole.kind == TypeKind::matrix && whole.row_major) {
    place.lane_stride = whole.stride;
    stride = lane_bytes(shader_.types[whole.element].value);
  }
  advance(place.offset, index, stride, is_bound || place.mode == Mode::shared || place.mode == Mode::table);
}

/// `index` as the sum of a value, which may be absent, and a constant.
std::pair<Ref, uint32_t> Legalizer::split_constant(Ref index, unsigned depth) {
  if (index.is_constant()) return {{}, uint32_t(b.value_of(index).bits[0])};
  const Op op = b.function()[index.id()].op;
  if (depth == 0 || (op != Op::iadd && op != Op::ishl && op != Op::imul && op != Op::ior)) return {index, 0};
  const Ref first = b.function().operands(index.id())[0], second = b.function().operands(index.id())[1];
  if (op != Op::iadd && !second.is_constant()) return {index, 0};
  const auto [other, number] = split_constant(second, depth - 1);
  if (op == Op::ior && (integer_bits(shader_, b.function(), first).possible & number)) return {index, 0};
  const auto [rest, constant] = split_constant(first, depth - 1);
  const bool scales = op == Op::ishl || op == Op::imul;
  const uint32_t total = !scales          ? constant + number
                         : op == Op::imul ? constant * number
                                          : constant << number % 32;
  if (total == 0 || !rest) return {index, 0};
  return {scales ? m.op(op, {rest, second}) : other ? m.iadd(rest, other) : rest, total};
}

/// In `a[i + 1]`, `i` may be -1. The 1 can go to the instruction only if it is not, or if addresses can wrap.
void Legalizer::advance(Offset& offset, Ref index, uint32_t stride, bool can_wrap) {
  constexpr uint32_t far = 1 << 16;
  constexpr unsigned split_depth = 4;
  const Function& function = b.function();
  if (const auto [rest, constant] = split_constant(index, split_depth);
      rest && constant != 0 && uint64_t(constant) * stride < far) {
    const bool may_be_negative = integer_bits(shader_, function, rest).most > INT32_MAX;
    if (can_wrap || !may_be_negative) {
      offset.constant += constant * stride;
      offset.may_wrap |= may_be_negative;
      index = b.canonical(rest);
    }
  }
  if (index.is_constant()) {
    offset.constant += uint32_t(b.value_of(index).bits[0]) * stride;
    return;
  }
  const Ref bytes = m.imul(index, stride);
  offset.variable = offset.variable ? m.iadd(offset.variable, bytes) : bytes;
  const int alignment =
      std::countr_zero(integer_bits(shader_, function, index).possible) + std::countr_zero(stride);
  offset.alignment_log2 = uint8_t(std::min<int>(offset.alignment_log2, alignment));
}

}  // namespace mezzo::rdna2
