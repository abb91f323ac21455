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
  uint32_t size_of(ir::TypeId type) const { return extents_[type].size; }
  uint32_t member_offset(const ir::Type& record, uint32_t member) const;

  std::vector<uint32_t> take_constant_data() { return std::move(constant_data_); }

 private:
  struct Extent {
    uint32_t size = 0;  ///< A multiple of the alignment. Saturates far above any memory's size.
    uint32_t alignment = 4;
  };

  void measure_types();
  void place_in_memory(ir::VariableId id, uint32_t& used, uint32_t limit, const char* memory);
  void place_table(ir::VariableId id);
  void write_leaves(ir::TypeId type, uint32_t offset, ir::Refs& leaves);
  void place_descriptors(std::vector<ir::VariableId> variables);
  DescriptorBinding describe(const ir::Variable& variable) const;

  const ir::Shader& shader_;
  Metadata& metadata_;
  std::vector<Extent> extents_;
  std::vector<uint32_t> places_;
  std::vector<uint32_t> constant_data_;
};

/// The bytes that one lane takes in memory.
constexpr unsigned lane_bytes(ir::ValueType type) { return type.is_bool() ? 4 : type.width() / 8; }

/// Whether it is a block in shared memory. All of those start at address 0, in their declared layout.
bool is_shared_block(const ir::Shader& shader, const ir::Variable& variable);

}  // namespace mezzo::rdna2
