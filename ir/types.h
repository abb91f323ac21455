// The types of variables. SSA values have the simpler ValueType.
#pragma once

#include <vector>

#include "ir/names.h"
#include "ir/qualifiers.h"
#include "ir/value.h"

namespace mezzo::ir {

/// An index into Types.
using TypeId = uint32_t;

MEZZO_NAMED_ENUM(TypeKind, vector, matrix, array, struct_, reference, image, sampler, sampled_image,
                 acceleration_structure, ray_query)

MEZZO_NAMED_ENUM(ImageDim, d1, d2, d3, cube, rect, buffer, subpass)

/// Spelled as the GLSL layout qualifiers.
MEZZO_NAMED_ENUM(ImageFormat, unknown, rgba32f, rgba16f, r32f, rgba8, rgba8_snorm, rg32f, rg16f,
                 r11f_g11f_b10f, r16f, rgba16, rgb10_a2, rg16, rg8, r16, r8, rgba16_snorm, rg16_snorm,
                 rg8_snorm, r16_snorm, r8_snorm, rgba32i, rgba16i, rgba8i, r32i, rg32i, rg16i, rg8i, r16i,
                 r8i, rgba32ui, rgba16ui, rgba8ui, r32ui, rgb10_a2ui, rg32ui, rg16ui, rg8ui, r16ui, r8ui,
                 r64ui, r64i)

struct ImageInfo {
  ImageDim dim = ImageDim::d2;
  ImageFormat format = ImageFormat::unknown;
  bool arrayed = false;
  bool multisampled = false;
  bool shadow = false;
  bool storage = false;

  bool operator==(const ImageInfo&) const = default;
};

struct Member {
  NameId name = 0;
  TypeId type = unset;
  Qualifiers qualifiers;

  bool operator==(const Member&) const = default;
};

struct Type {
  TypeKind kind = TypeKind::vector;
  /// vector (scalars included): what a load gives. reference: i64. image: the scalar type of a texel.
  ValueType value;
  bool is_signed = false;  ///< Whether the source calls those integers signed.
  bool row_major = false;
  bool is_block = false;
  /// array: an element. matrix: a column. reference: the block, which may come later in the table.
  TypeId element = unset;
  /// Elements or columns; 0 for an unsized array. The default, when there is a `length_expression`.
  uint32_t length = 0;
  /// In an explicit layout, the bytes between elements or columns (rows, if row_major); else 0.
  uint32_t stride = 0;
  Ref length_expression;  ///< A value of Shader::spec_code, where specialization sets the length.
  ImageInfo image;
  NameId name = 0;
  std::vector<Member> members;

  /// Whether a load or a store takes it whole.
  bool is_leaf() const { return kind == TypeKind::vector || kind == TypeKind::reference; }
  bool is_aggregate() const { return kind >= TypeKind::matrix && kind <= TypeKind::struct_; }
  bool operator==(const Type&) const = default;
};

/// The type table. Equal types share an id, except structs and references, which are distinct by declaration.
/// Adding a type invalidates references to others.
class Types {
 public:
  TypeId add(Type type);
  TypeId vector(ValueType value, bool is_signed = false);
  TypeId matrix(TypeId column, uint32_t columns, uint32_t stride = 0, bool row_major = false);
  TypeId array(TypeId element, uint32_t length, uint32_t stride = 0);

  const Type& operator[](TypeId id) const { return types_[id]; }
  /// For closing a cycle of references, and for specializing a length.
  Type& edit(TypeId id) { return types_[id]; }
  size_t size() const { return types_.size(); }

  /// The members, elements or columns of an aggregate.
  uint32_t child_count(TypeId id) const;
  TypeId child(TypeId id, uint32_t index) const;
  /// The type under all array dimensions.
  TypeId without_arrays(TypeId id) const;
  /// How many leaves it holds, in depth-first order; an opaque type counts as one. Saturates at `unset`.
  uint32_t leaf_count(TypeId id) const;
  /// How many leaves of an aggregate come before its child `index`.
  uint32_t leaf_offset(TypeId id, uint32_t index) const;
  /// The bytes from the start of an explicitly laid out type to the end of its last leaf.
  uint64_t explicit_size(TypeId id) const;

 private:
  std::vector<Type> types_;
  std::vector<TypeId> latest_with_key_;  // chains of the types that could be equal
  std::vector<TypeId> earlier_with_key_;
};

}  // namespace mezzo::ir
