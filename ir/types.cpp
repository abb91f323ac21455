#include "ir/types.h"

#include <algorithm>

namespace mezzo::ir {
namespace {

constexpr size_t key_count = 128;

size_t key_of(const Type& type) {
  return (type.value.packed() * 2 + type.is_signed + type.element * 37 + type.length * 11) % key_count;
}

}  // namespace

TypeId Types::add(Type type) {
  const auto id = TypeId(types_.size());
  if (types_.empty()) {
    latest_with_key_.assign(key_count, unset);
    types_.reserve(32);
    earlier_with_key_.reserve(32);
  }
  if (type.kind == TypeKind::struct_ || type.kind == TypeKind::reference) {
    earlier_with_key_.push_back(unset);
  } else {
    TypeId& latest = latest_with_key_[key_of(type)];
    for (TypeId other = latest; other != unset; other = earlier_with_key_[other])
      if (types_[other] == type) return other;
    earlier_with_key_.push_back(latest);
    latest = id;
  }
  types_.push_back(std::move(type));
  return id;
}

TypeId Types::vector(ValueType value, bool is_signed) {
  return add({.value = value, .is_signed = is_signed && value.is_int()});
}

TypeId Types::matrix(TypeId column, uint32_t columns, uint32_t stride, bool row_major) {
  return add({.kind = TypeKind::matrix,
              .row_major = row_major,
              .element = column,
              .length = columns,
              .stride = stride});
}

TypeId Types::array(TypeId element, uint32_t length, uint32_t stride) {
  return add({.kind = TypeKind::array, .element = element, .length = length, .stride = stride});
}

uint32_t Types::child_count(TypeId id) const {
  const Type& type = types_[id];
  return type.kind == TypeKind::struct_ ? uint32_t(type.members.size()) : type.length;
}

TypeId Types::child(TypeId id, uint32_t index) const {
  const Type& type = types_[id];
  return type.kind == TypeKind::struct_ ? type.members[index].type : type.element;
}

TypeId Types::without_arrays(TypeId id) const {
  while (types_[id].kind == TypeKind::array) id = types_[id].element;
  return id;
}

uint32_t Types::leaf_count(TypeId id) const {
  const Type& type = types_[id];
  if (!type.is_aggregate()) return 1;
  uint64_t count = type.kind == TypeKind::struct_ ? 0 : uint64_t(type.length) * leaf_count(type.element);
  for (const Member& member : type.members) count += leaf_count(member.type);
  return uint32_t(std::min<uint64_t>(count, unset));
}

uint32_t Types::leaf_offset(TypeId id, uint32_t index) const {
  const Type& type = types_[id];
  if (type.kind != TypeKind::struct_) return index * leaf_count(type.element);
  uint32_t offset = 0;
  for (uint32_t member = 0; member < index; ++member) offset += leaf_count(type.members[member].type);
  return offset;
}

uint64_t Types::explicit_size(TypeId id) const {
  const Type& type = types_[id];
  if (type.kind == TypeKind::struct_) {
    uint64_t size = 0;
    for (const Member& member : type.members)
      size = std::max(size, member.qualifiers.offset + explicit_size(member.type));
    return size;
  }
  if (!type.is_aggregate()) return type.value.lanes() * type.value.width() / 8;
  if (type.length == 0) return 0;
  if (type.row_major) {
    const ValueType column = types_[type.element].value;
    return uint64_t(column.lanes() - 1) * type.stride + type.length * column.width() / 8;
  }
  return uint64_t(type.length - 1) * type.stride + explicit_size(type.element);
}

}  // namespace mezzo::ir
