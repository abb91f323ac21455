// Gives each variable that the shader uses its place: an entry in a descriptor table, or bytes in shared
// memory, in scratch memory or in the constants after the code.
#pragma once

#include <vector>

#include "backend/rdna2/abi.h"
#include "ir/shader.h"

namespace mezzo::rdna2 {

class Layout {
 public:
  /// Records the bindings and the memory sizes in `metadata`.
  Layout(const ir::Shader& shader, Metadata& metadata);

  /// The byte at which a variable in shared, scratch or constant memory starts.
  uint32_t offset_of(ir::VariableId variable) const { return places_[variable]; }
  const DescriptorBinding& binding_of(ir::VariableId variable) const {
    return metadata_.bindings[places_[variable]];
  }
  /// How many descriptors a variable of this type holds; 0 if it has no size.
  uint32_t descriptor_count(ir::TypeId type) const;

  // For types with no layout of their own.
  uint32_t size_of(ir::TypeId type, ir::Mode mode) const { return extent_of(type, mode).size; }
  uint32_t member_offset(const ir::Type& record, uint32_t member, ir::Mode mode) const;

  std::vector<uint32_t> take_constant_data() { return std::move(constant_data_); }

 private:
  struct Extent {
    uint32_t size = 0;  ///< A multiple of the alignment. Saturates far above any memory's size.
    uint32_t alignment = 4;
  };

  const Extent& extent_of(ir::TypeId type, ir::Mode mode) const {
    return extents_[mode == ir::Mode::table][type];
  }
  void measure_types(ir::Mode mode);
  void place_in_memory(ir::VariableId id, uint32_t& used, uint32_t limit, const char* memory);
  void place_table(ir::VariableId id);
  void write_leaves(ir::TypeId type, uint32_t offset, ir::Refs& leaves);
  void place_descriptors(std::vector<ir::VariableId> variables);
  DescriptorBinding describe(const ir::Variable& variable) const;

  const ir::Shader& shader_;
  Metadata& metadata_;
  std::vector<Extent> extents_[2];  ///< In other memory, and in tables.
  std::vector<uint32_t> places_;
  std::vector<uint32_t> constant_data_;
};

/// The bytes that one lane takes in memory.
constexpr unsigned lane_bytes(ir::ValueType type) { return type.is_bool() ? 4 : type.width() / 8; }

/// Tables hold 16-bit floats as 32-bit ones, which the scalar unit can load and any instruction can read.
constexpr ir::ValueType stored_type(ir::ValueType type, ir::Mode mode) {
  return mode == ir::Mode::table && type.scalar() == ir::Scalar::f16 ? type.with_width(32) : type;
}

/// Whether it is a block in shared memory. All of those start at address 0, in their declared layout.
bool is_shared_block(const ir::Shader& shader, const ir::Variable& variable);

}  // namespace mezzo::rdna2
