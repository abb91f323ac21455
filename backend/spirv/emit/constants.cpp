// Constants and specialization constants, and what is known about each id.

#include <algorithm>

#include "backend/spirv/emit/declarations.h"

namespace mezzo::spirv {
namespace {

bool fits_16_bits(const ir::Value& scalar, bool is_signed) {
  if (scalar.type.is_int())
    return is_signed ? scalar.as_signed() == int16_t(scalar.bits[0]) : scalar.bits[0] <= 0xffff;
  return fits_half(scalar);
}

/// A number narrower than its word is extended as its type says.
WordBuffer literal(const ir::Value& scalar, bool is_signed) {
  const uint64_t bits = is_signed && scalar.type.is_int() ? uint64_t(scalar.as_signed()) : scalar.bits[0];
  if (scalar.type.width() == 64) return {uint32_t(bits), uint32_t(bits >> 32)};
  return {uint32_t(bits)};
}

}  // namespace

void Declarations::add_trait(Id id, uint8_t trait) {
  if (id >= traits_.size()) traits_.resize(2 * id + 256);
  traits_[id] |= trait;
}

void Declarations::relax(Id id) {
  if (is_relaxed(id) || is_constant(id)) return;
  add_trait(id, relaxed_trait);
  module.decorate(id, spv::DecorationRelaxedPrecision);
}

void Declarations::mark_nonuniform(Id id) {
  if (has_trait(id, nonuniform_trait)) return;
  add_trait(id, nonuniform_trait);
  module.decorate(id, spv::DecorationNonUniform);
}

Id Declarations::constant(const ir::Value& value, bool is_signed) {
  const Id type = value_type(value.type, is_signed);
  require_arithmetic(value.type.scalar());
  if (value.undefined) {
    const Id id = module.constant(spv::OpUndef, type);
    add_trait(id, relaxed_trait);
    return id;
  }
  if (value.type.lanes() > 1) {
    WordBuffer lanes;
    for (unsigned lane = 0; lane < value.type.lanes(); ++lane) {
      const bool repeats = lane > 0 && value.bits[lane] == value.bits[lane - 1];
      lanes.push_back(repeats ? lanes.back()
                              : constant({value.type.scalar(), false, {value.bits[lane]}}, is_signed));
    }
    return composite_constant(type, lanes);
  }
  const Id id = value.type.is_bool()
                    ? module.constant(value.bits[0] ? spv::OpConstantTrue : spv::OpConstantFalse, type)
                    : module.constant(spv::OpConstant, type, literal(value, is_signed));
  add_trait(
      id, constant_trait | (value.type.width() == 32 && fits_16_bits(value, is_signed) ? relaxed_trait : 0));
  return id;
}

Id Declarations::composite_constant(Id type, WordSpan parts) {
  const bool is_specialized =
      std::ranges::any_of(parts, [&](Id part) { return has_trait(part, specialized_trait); });
  const bool fits = std::ranges::all_of(parts, [&](Id part) { return is_relaxed(part); });
  const Id id =
      module.constant(is_specialized ? spv::OpSpecConstantComposite : spv::OpConstantComposite, type, parts);
  add_trait(id, constant_trait | (is_specialized ? specialized_trait : 0) | (fits ? relaxed_trait : 0));
  return id;
}

Id Declarations::computed_constant(Id type, WordSpan operation) {
  const Id id = module.constant(spv::OpSpecConstantOp, type, operation);
  add_trait(id, constant_trait | specialized_trait);
  return id;
}

Id Declarations::spec_constant(uint32_t index) {
  if (spec_constants_[index]) return spec_constants_[index];
  const ir::SpecConstant& declared = shader.spec_constants[index];
  const ir::Value value = shader.constants[declared.default_value];
  const Id type = value_type(value.type, declared.is_signed), id = module.new_id();
  require_arithmetic(value.type.scalar());
  if (value.type.is_bool())
    append(module.globals, value.bits[0] ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse, {type, id});
  else
    append(module.globals, spv::OpSpecConstant, {type, id}, literal(value, declared.is_signed));
  module.decorate(id, spv::DecorationSpecId, {declared.id});
  name(id, declared.name);
  add_trait(id, constant_trait | specialized_trait);
  return spec_constants_[index] = id;
}

Id Declarations::initializer(ir::TypeId id, ir::Refs& leaves) {
  if (shader.types[id].is_leaf()) {
    ir::Value value = shader.constants[leaves[0]];
    value.undefined = false;
    leaves = leaves.subspan(1);
    return constant(value, shader.types[id].is_signed);
  }
  Words parts(shader.types.child_count(id));
  for (uint32_t index = 0; index < parts.size(); ++index)
    parts[index] = initializer(shader.types.child(id, index), leaves);
  return composite_constant(type(id), parts);
}

}  // namespace mezzo::spirv
