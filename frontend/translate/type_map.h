// glslang's types as IR types, with the offsets and strides of their layout.
#pragma once

#include "frontend/translate/context.h"

namespace mezzo::frontend {

class Module;

/// How a variable holds its data. One GLSL type has an IR type for each way that it is held.
enum class Packing : uint8_t {
  lowered,  ///< Private to an invocation, so mediump may take 16 bits.
  plain,    ///< Seen by others, but with no offsets: stage interfaces, payloads and shared variables.
  loose,    ///< An OpenGL uniform outside a block. It has no offsets, but a bool is a word as in a block.
  std140,
  std430,
  scalar,
};

struct Layout {
  Packing packing = Packing::lowered;
  bool row_major = false;
};

/// An IR type, and in an explicit layout the bytes that it takes.
struct LaidOut {
  ir::TypeId type = ir::unset;
  uint64_t size = 0;
  uint32_t alignment = 1;
};

/// Samplers, images and acceleration structures: what a descriptor holds, and no struct in the IR can.
inline bool is_resource(glslang::TBasicType type) {
  return type == glslang::EbtSampler || type == glslang::EbtAccStruct;
}

/// How many resource variables hold the samplers of a type: one for each path to one, whatever the arrays.
uint32_t resource_count(const glslang::TType& type);

/// Throws past the limit.
void check_array_size(uint64_t elements, SourceLoc loc);

class TypeMap {
 public:
  TypeMap(const Context& context, Module& module)
      : context_(context), types_(context.shader.types), module_(module) {}

  /// The data of `type`, without any resources in it; `unset` when that leaves nothing.
  LaidOut convert(const glslang::TType& type, Layout layout, bool mediump, SourceLoc loc);
  /// The same for one element of an array, or for all of anything else.
  LaidOut convert_element(const glslang::TType& type, Layout layout, bool mediump, SourceLoc loc);
  ir::TypeId resource(const glslang::TType& type, SourceLoc loc);
  /// An array of `element` with the length of one dimension of `type`.
  ir::TypeId array(ir::TypeId element, const glslang::TType& type, int dimension, uint32_t stride = 0);

  /// Appends a member at the next offset that suits it, and advances `whole` past it.
  void place_member(ir::Type& block, LaidOut& whole, ir::Member member, const LaidOut& laid,
                    uint32_t declared_alignment, Layout layout, SourceLoc loc) const;

  /// The number of a member in the IR struct, once that is converted; `unset` for one that was left out.
  uint32_t field(const glslang::TTypeLoc& member) const { return *fields_.find(key_of(member.type)); }
  /// The expression behind a length that specialization sets, or null.
  const Node* specialized_length(ir::TypeId array) const;

  static Layout layout_of_block(const glslang::TQualifier& qualifier);

 private:
  LaidOut vector(ir::ValueType value, bool is_signed, Layout layout);
  LaidOut matrix(const glslang::TType& type, ir::ValueType column, Layout layout);
  LaidOut structure(const glslang::TType& type, Layout layout, SourceLoc loc);
  ir::TypeId reference(const glslang::TType& type, SourceLoc loc);

  const Context& context_;
  ir::Types& types_;
  Module& module_;
  FlatMap<LaidOut> structs_;
  FlatMap<uint32_t> fields_;
  FlatMap<const Node*> lengths_;
  std::vector<std::pair<std::string_view, ir::TypeId>> references_;
};

}  // namespace mezzo::frontend
