// Everything that a module declares outside its function: types, constants, variables and the entry point.
// Each is written when it is first asked for.
#pragma once

#include "backend/spirv/binary/writer.h"
#include "backend/spirv/compile.h"

namespace mezzo::spirv {

using WordBuffer = SmallVector<uint32_t, 12>;

class Declarations {
 public:
  Declarations(const ir::Shader& shader, const Options& options);

  const ir::Shader& shader;
  const Options& options;
  ModuleWriter module;

  void require(spv::Capability capability) { module.requirements.require(capability); }
  bool has_version(unsigned minor) const { return options.version >= version_1(minor); }
  void name(Id id, ir::NameId name);

  // types.cpp
  Id value_type(ir::ValueType type, bool is_signed = false) {
    Id& id = value_types_[type.packed()][is_signed && type.is_int()];
    return id ? id : id = declare_value_type(type, is_signed);
  }
  Id matrix_type(ir::ValueType column, unsigned columns) {
    return module.type(spv::OpTypeMatrix, {value_type(column), columns});
  }
  Id pointer_type(spv::StorageClass storage, Id pointee) {
    return module.type(spv::OpTypePointer, {storage, pointee});
  }
  Id type(ir::TypeId id) { return types_[id] ? types_[id] : types_[id] = declare_type(id); }
  /// The OpTypeImage of an image, or of a combined image and sampler.
  Id image_type(const ir::Type& image);
  /// From SPIR-V 1.6 on, a `samplerBuffer` is a plain image.
  bool holds_sampler(const ir::Type& image) const {
    return image.kind == ir::TypeKind::sampled_image &&
           !(image.image.dim == ir::ImageDim::buffer && has_version(6));
  }
  /// The pointer type of a reference to `block`.
  Id reference_type(ir::TypeId block);
  /// Must come before an array type with a `length_expression` is asked for.
  void set_length(ir::TypeId array, Id length) { lengths_[array] = length; }
  bool has_narrow_types() const { return has_narrow_types_; }
  /// 8, 16 or both together: the widths that have a storage capability, which also allows conversions.
  unsigned storable_widths() const { return storable_widths_; }
  /// Declares what computing with an 8- or 16-bit type needs, beyond what storing it does.
  void require_arithmetic(ir::ValueType type) {
    if (type.width() == 8) require(spv::CapabilityInt8);
    if (type.width() == 16) require(type.is_float() ? spv::CapabilityFloat16 : spv::CapabilityInt16);
  }

  // constants.cpp
  Id constant(const ir::Value& value, bool is_signed);
  Id uint_constant(uint32_t number) { return constant({ir::Scalar::i32, false, {number}}, false); }
  Id int_constant(uint32_t number) { return constant({ir::Scalar::i32, false, {number}}, true); }
  Id spec_constant(uint32_t index);
  Id composite_constant(Id type, WordSpan parts);
  /// An OpSpecConstantOp; `operation` is the opcode and its operands.
  Id computed_constant(Id type, WordSpan operation);
  bool is_constant(Id id) const { return has_trait(id, constant_trait); }
  /// Whether a value is RelaxedPrecision, or a constant that would lose nothing by it.
  bool is_relaxed(Id id) const { return has_trait(id, relaxed_trait); }
  void relax(Id id);
  void mark_nonuniform(Id id);

  // variables.cpp
  spv::StorageClass storage_class(const ir::Variable& variable) const;
  Id variable(ir::VariableId id) {
    return variables_[id] ? variables_[id] : variables_[id] = declare_variable(id);
  }
  /// Declares all that the application or another stage can see, used or not, as glslang does.
  void declare_interface();
  /// Declares what reading or writing a built-in needs.
  void use_built_in(ir::BuiltIn built_in);
  /// The OpVariables that belong at the start of the function.
  const Words& locals() const { return locals_; }

  // entry_point.cpp
  void declare_entry_point(Id function);
  /// The OpString of a source file; only with debug information.
  Id file_name(uint16_t file) const { return file_names_[file]; }
  void declare_sources();

 private:
  enum Trait : uint8_t {
    constant_trait = 1,
    relaxed_trait = 2,
    block_trait = 4,
    specialized_trait = 8,
    nonuniform_trait = 16
  };
  bool has_trait(Id id, Trait trait) const { return id < traits_.size() && (traits_[id] & trait); }
  void add_trait(Id id, uint8_t trait);

  Id declare_value_type(ir::ValueType type, bool is_signed);
  Id declare_type(ir::TypeId id);
  Id declare_array(ir::TypeId id);
  Id declare_struct(const ir::Type& type);
  void decorate_block(ir::TypeId block, spv::StorageClass storage, bool is_storage_buffer);
  void require_storage(ir::TypeId id, spv::StorageClass storage, bool is_storage_buffer);

  Id initializer(ir::TypeId type, ir::Refs& leaves);

  Id declare_variable(ir::VariableId id);
  /// Decorates a variable, or with `member` set, a member of the struct `target`.
  void decorate(Id target, uint32_t member, const ir::Qualifiers& qualifiers, ir::TypeId type);
  spv::BuiltIn built_in(ir::BuiltIn built_in) const;

  void declare_modes(Id function);
  void declare_workgroup_size(Id function);

  Id value_types_[64][2] = {};
  std::vector<Id> types_, lengths_, references_, variables_, spec_constants_, file_names_;
  std::vector<uint8_t> traits_;
  Words interface_, locals_;
  bool has_narrow_types_ = false;
  unsigned storable_widths_ = 0;
  bool has_references_ = false;
};

}  // namespace mezzo::spirv
