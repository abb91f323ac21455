#include "passes/varyings.h"

#include <fmt/format.h>

#include <utility>

#include "ir/deref.h"
#include "ir/diagnostics.h"

namespace mezzo::passes {
namespace {

using namespace ir;

constexpr uint32_t max_locations = 4096;

bool is_built_in(const Shader& shader, const Variable& variable) {
  const auto names_built_in = [](const auto& part) { return part.qualifiers.built_in != BuiltIn::none; };
  const Type& type = shader.types[shader.types.without_arrays(variable.type)];
  return names_built_in(variable) || std::ranges::any_of(type.members, names_built_in);
}

bool is_per_vertex(const Shader& shader, const Variable& variable) {
  if (shader.types[variable.type].kind != TypeKind::array || variable.qualifiers.patch) return false;
  switch (shader.stage) {
    case Stage::tess_control:
    case Stage::mesh: return true;
    case Stage::tess_evaluation:
    case Stage::geometry: return variable.mode == Mode::input;
    default: return variable.qualifiers.interpolation == Interpolation::per_vertex;
  }
}

}  // namespace

Varyings::Varyings(const Shader& shader, Mode mode) : shader_(shader), extents_(shader.variables.size()) {
  for (VariableId id = 0; id < shader.variables.size(); ++id) {
    const Variable& variable = shader.variables[id];
    if (variable.mode != mode || is_built_in(shader, variable)) continue;
    Extent& extent = extents_[id];
    extent = {uint32_t(leaves_.size()), 0, is_per_vertex(shader, variable)};
    uint32_t location = 0;
    add_leaves(id, extent.is_per_vertex ? shader.types[variable.type].element : variable.type,
               variable.qualifiers, location);
    extent.leaf_count = uint32_t(leaves_.size()) - extent.first_leaf;
  }
}

void Varyings::add_leaves(VariableId variable, TypeId id, Qualifiers place, uint32_t& location) {
  const Type& type = shader_.types[id];
  if (place.location != unset) location = std::exchange(place.location, unset);
  has_specialized_length_ |= bool(type.length_expression);
  if (type.is_aggregate()) {
    for (uint32_t index = 0; index < shader_.types.child_count(id); ++index) {
      Qualifiers child = type.kind == TypeKind::struct_ ? type.members[index].qualifiers : place;
      child.patch |= place.patch;
      child.sample |= place.sample;
      add_leaves(variable, shader_.types.child(id, index), child, location);
    }
    return;
  }
  if (location >= max_locations)
    throw CompileError(shader_.variables[variable].loc,
                       fmt::format("a varying passes the limit of {} locations", max_locations));
  const VaryingLeaf leaf{variable,
                         id,
                         4 * location + (place.component == unset ? 0 : place.component),
                         type.value.width() == 64 ? 2u : 1u,
                         type.value.lanes(),
                         place.patch,
                         place.sample};
  const uint32_t end = leaf.component(leaf.lanes);
  if (leaf_by_component_.size() < end) leaf_by_component_.resize(end, unset);
  for (unsigned lane = 0; lane < leaf.lanes; ++lane)
    leaf_by_component_[leaf.component(lane)] = uint32_t(leaves_.size());
  leaves_.push_back(leaf);
  location = (end + 3) / 4;
}

std::span<const VaryingLeaf> Varyings::leaves_of(VariableId variable) const {
  if (variable >= extents_.size()) return {};
  return leaves().subspan(extents_[variable].first_leaf, extents_[variable].leaf_count);
}

const VaryingLeaf* Varyings::leaf_at(uint32_t component) const {
  const uint32_t index = component < leaf_by_component_.size() ? leaf_by_component_[component] : unset;
  return index == unset ? nullptr : &leaves_[index];
}

Varyings::Reach Varyings::reach(const Function& function, Ref operand) const {
  if (!operand.is_value() || !is_deref(function[operand.id()].op)) return {};
  const VariableId variable = root_variable(function, operand);
  const std::span<const VaryingLeaf> all = leaves_of(variable);
  if (all.empty()) return {};

  const Types& types = shader_.types;
  const DerefPath path = path_of(function, operand);
  uint32_t first = 0;
  for (size_t depth = 1 + extents_[variable].is_per_vertex; depth < path.size(); ++depth) {
    const TypeId whole = function[path[depth - 1]].aux;
    const Ref index = optional_operand(function.operands(path[depth]), 1);
    const bool is_known =
        !types[whole].is_leaf() &&
        (!index || (index.is_constant() && shader_.constants.bits(index) < types.child_count(whole)));
    if (!is_known) return {all.subspan(first, types.leaf_count(whole))};
    first +=
        types.leaf_offset(whole, index ? uint32_t(shader_.constants.bits(index)) : function[path[depth]].imm);
  }
  if (!types[pointee(function, operand)].is_leaf()) return {all};
  return {all.subspan(first, 1), true};
}

}  // namespace mezzo::passes
