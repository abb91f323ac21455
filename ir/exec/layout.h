// Where each part of a variable lies while a shader runs. Buffers and push constants are bytes in the layout
// that the source declared. All other variables are cells, one for each scalar, in depth-first order.
#pragma once

#include "ir/exec/job.h"
#include "ir/shader.h"

namespace mezzo::exec {

/// The value of a deref.
struct Pointer {
  uint64_t offset = 0;                  ///< Bytes or cells into the variable; or a device address.
  ir::VariableId variable = ir::unset;  ///< `unset` behind a buffer reference.
  uint32_t element = 0;                 ///< Within an array of descriptors.
  uint32_t lane_stride = 0;             ///< In a column of a row-major matrix, the bytes between its lanes.
  uint32_t out_of_range = false;        ///< An index on the way was past its array.
};

class Layout {
 public:
  explicit Layout(const ir::Shader& shader);

  ir::Mode mode(const Pointer& pointer) const {
    return pointer.variable == ir::unset ? ir::Mode::device : shader_.variables[pointer.variable].mode;
  }
  bool is_in_bytes(const Pointer& pointer) const;
  bool is_descriptor_array(const Pointer& pointer, ir::TypeId type) const;
  Slot slot(const Pointer& pointer) const;
  /// Saturates far above what can be allocated.
  uint64_t cell_count(ir::TypeId type) const { return cell_counts_[type]; }

  Pointer root(ir::VariableId variable) const;
  /// Member, element, column or lane `index` of the `type` at `pointer`.
  Pointer step(Pointer pointer, ir::TypeId type, uint64_t index) const;

  /// The buffer or push constants that `pointer` is in, or null; and the pointer's offset there.
  std::vector<uint8_t>* bytes(Resources& resources, const Pointer& pointer, uint64_t& offset) const;
  /// What lies outside its buffer reads as zero and undefined.
  ir::Value load(const Resources& resources, const Pointer& pointer, ir::ValueType type) const;
  /// Writes the lanes in `mask`. Returns false if any lay outside the buffer.
  bool store(Resources& resources, const Pointer& pointer, const ir::Value& value, unsigned mask = 15) const;
  /// How many elements of the unsized array at `pointer` its buffer holds.
  uint32_t unsized_length(const Resources& resources, const Pointer& pointer, ir::TypeId array) const;

 private:
  const ir::Shader& shader_;
  std::vector<uint64_t> cell_counts_;
};

/// The bytes of one lane in a buffer.
inline unsigned byte_size(ir::ValueType type) { return type.is_bool() ? 4 : type.width() / 8; }

/// Makes `values` the defaults of their constants, and brings array lengths and the workgroup size in line.
void apply_specializations(ir::Shader& shader, std::span<const Specialization> values);

}  // namespace mezzo::exec
