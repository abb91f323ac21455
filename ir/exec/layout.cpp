// Pointer arithmetic, and checked access to buffers.
#include "ir/exec/layout.h"

#include <cstring>

#include "ir/evaluate.h"

namespace mezzo::exec {

using namespace ir;

Layout::Layout(const Shader& shader) : shader_(shader), cell_counts_(shader.types.size()) {
  constexpr uint64_t saturated = uint64_t(1) << 31;
  for (TypeId id = 0; id < shader.types.size(); ++id) {
    const Type& type = shader.types[id];
    uint64_t count = type.is_leaf() ? type.value.lanes() : 0;
    if (type.kind == TypeKind::array || type.kind == TypeKind::matrix)
      count = type.length * cell_counts_[type.element];
    for (const Member& member : type.members) count += cell_counts_[member.type];
    cell_counts_[id] = std::min(count, saturated);
  }
}

bool Layout::is_in_bytes(const Pointer& pointer) const {
  const Mode where = mode(pointer);
  return where == Mode::uniform || where == Mode::storage || where == Mode::push_constant ||
         where == Mode::atomic_counter || where == Mode::device;
}

bool Layout::is_descriptor_array(const Pointer& pointer, TypeId type) const {
  if (shader_.types[type].kind != TypeKind::array) return false;
  const Mode where = mode(pointer);
  return where == Mode::resource || ((where == Mode::uniform || where == Mode::storage) &&
                                     shader_.types[shader_.types.without_arrays(type)].is_block);
}

Slot Layout::slot(const Pointer& pointer) const {
  const Qualifiers& declared = shader_.variables[pointer.variable].qualifiers;
  return {declared.set == unset ? 0 : declared.set, declared.binding, pointer.element};
}

Pointer Layout::root(VariableId variable) const {
  const Variable& declared = shader_.variables[variable];
  const bool has_offset = declared.mode == Mode::atomic_counter && declared.qualifiers.offset != unset;
  return {has_offset ? declared.qualifiers.offset : 0, variable};
}

Pointer Layout::step(Pointer pointer, TypeId id, uint64_t index) const {
  const Type& type = shader_.types[id];
  const bool in_bytes = is_in_bytes(pointer);
  if (type.kind == TypeKind::struct_) {
    if (in_bytes) pointer.offset += type.members[index].qualifiers.offset;
    for (size_t before = 0; !in_bytes && before < index; ++before)
      pointer.offset += cell_counts_[type.members[before].type];
    return pointer;
  }
  const uint64_t length = type.is_leaf() ? type.value.lanes() : type.length;
  if (length != 0 ? index >= length : !in_bytes && mode(pointer) != Mode::resource) {
    pointer.out_of_range = true;
  } else if (is_descriptor_array(pointer, id)) {
    pointer.element = uint32_t(pointer.element * length + index);
  } else if (!in_bytes) {
    pointer.offset += index * (type.is_leaf() ? 1 : cell_counts_[type.element]);
  } else if (type.is_leaf()) {
    pointer.offset += index * (pointer.lane_stride ? pointer.lane_stride : byte_size(type.value));
  } else if (type.kind == TypeKind::matrix && type.row_major) {
    pointer.offset += index * byte_size(shader_.types[type.element].value);
    pointer.lane_stride = type.stride;
  } else {
    pointer.offset +=
        index * (type.stride ? type.stride : 4 * cell_counts_[type.element]);  // Counters have no stride.
  }
  return pointer;
}

std::vector<uint8_t>* Layout::bytes(Resources& resources, const Pointer& pointer, uint64_t& offset) const {
  offset = pointer.offset;
  if (pointer.out_of_range) return nullptr;
  if (mode(pointer) == Mode::push_constant) return &resources.push_constants;
  if (mode(pointer) != Mode::device) {
    Buffer* buffer = resources.buffer(slot(pointer));
    return buffer ? &buffer->bytes : nullptr;
  }
  for (Buffer& buffer : resources.buffers) {
    offset = pointer.offset - buffer.address;
    if (buffer.address != 0 && offset <= UINT32_MAX) return &buffer.bytes;
  }
  return nullptr;
}

namespace {

/// Lane `lane` of the vector at `offset`; null unless all its bytes exist.
uint8_t* lane_bytes(std::vector<uint8_t>* bytes, uint64_t offset, const Pointer& pointer, ValueType type,
                    unsigned lane) {
  const uint64_t start =
      offset + uint64_t(lane) * (pointer.lane_stride ? pointer.lane_stride : byte_size(type));
  const bool exists = bytes && start < bytes->size() && byte_size(type) <= bytes->size() - start;
  return exists ? bytes->data() + start : nullptr;
}

}  // namespace

Value Layout::load(const Resources& resources, const Pointer& pointer, ValueType type) const {
  uint64_t offset = 0;
  std::vector<uint8_t>* memory = bytes(const_cast<Resources&>(resources), pointer, offset);
  Value value{type};
  for (unsigned lane = 0; lane < type.lanes(); ++lane) {
    const uint8_t* source = lane_bytes(memory, offset, pointer, type, lane);
    if (source) std::memcpy(&value.bits[lane], source, byte_size(type));
    if (type.is_bool()) value.bits[lane] = value.bits[lane] != 0;
    value.undefined |= !source;
  }
  return value;
}

bool Layout::store(Resources& resources, const Pointer& pointer, const Value& value, unsigned mask) const {
  uint64_t offset = 0;
  std::vector<uint8_t>* memory = bytes(resources, pointer, offset);
  bool all_stored = true;
  for (unsigned lane = 0; lane < value.type.lanes(); ++lane) {
    if (!(mask >> lane & 1)) continue;
    uint8_t* target = lane_bytes(memory, offset, pointer, value.type, lane);
    if (target) std::memcpy(target, &value.bits[lane], byte_size(value.type));
    all_stored &= target != nullptr;
  }
  return all_stored;
}

uint32_t Layout::unsized_length(const Resources& resources, const Pointer& pointer, TypeId array) const {
  uint64_t offset = 0;
  const std::vector<uint8_t>* memory = bytes(const_cast<Resources&>(resources), pointer, offset);
  const uint32_t stride = shader_.types[array].stride;
  return memory && stride != 0 && offset < memory->size() ? uint32_t((memory->size() - offset) / stride) : 0;
}

void apply_specializations(Shader& shader, std::span<const Specialization> values) {
  for (SpecConstant& constant : shader.spec_constants) {
    for (const Specialization& given : values) {
      if (given.id != constant.id) continue;
      Value value{shader.constants.scalar(constant.default_value)};
      value.set_int(0, value.type.is_bool() ? given.bits != 0 : given.bits);
      constant.default_value = shader.constants.intern(value);
    }
  }
  const auto current = [&](uint32_t index) {
    return shader.constants[shader.spec_constants[index].default_value];
  };
  for (unsigned axis = 0; axis < 3; ++axis)
    if (const uint32_t index = shader.modes.workgroup_size_spec[axis]; index != unset)
      shader.modes.workgroup_size[axis] = uint32_t(current(index).bits[0]);

  std::vector<Value> results;
  const auto value_of = [&](Ref ref) {
    return ref.is_value() ? results[ref.id()].swizzled_like(ref) : shader.constants[ref];
  };
  for (const Inst& inst : shader.spec_code.insts) {
    std::vector<Value> operands;
    for (Ref operand : shader.spec_code.operands(inst)) operands.push_back(value_of(operand));
    results.push_back(inst.op == Op::spec_constant ? current(inst.imm)
                      : can_evaluate(inst.op)      ? evaluate(inst.op, inst.type, operands, inst.imm)
                                                   : Value{});
  }
  for (TypeId id = 0; id < shader.types.size(); ++id)
    if (const Ref length = shader.types[id].length_expression)
      shader.types.edit(id).length = uint32_t(value_of(length).bits[0]);
}

}  // namespace mezzo::exec
