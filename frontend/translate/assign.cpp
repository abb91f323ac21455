// Both go in the order of declaration, as `glslangValidator --aml --amb` does. Where glslang would give out a
// number that is taken (beside an explicit location, or to a resource that is never used), we take a free one.
#include "frontend/translate/assign.h"

#include <algorithm>

namespace mezzo::frontend {

using ir::Mode;
using ir::unset;

namespace {

/// The taken numbers of one space, as sorted ranges that do not touch.
class Numbers {
 public:
  void reserve(uint64_t first, uint64_t count) {
    Range range{first, first + count};
    auto at = std::partition_point(taken_.begin(), taken_.end(), [&](Range other) { return other.end < first; });
    auto past = at;
    for (; past != taken_.end() && past->first <= range.end; ++past)
      range = {std::min(range.first, past->first), std::max(range.end, past->end)};
    taken_.insert(taken_.erase(at, past), range);
  }

  /// Takes the first `count` free numbers in a row, from `lowest` on.
  uint32_t take(uint64_t lowest, uint64_t count) {
    for (const Range range : taken_)
      if (range.end > lowest && range.first < lowest + count) lowest = range.end;
    reserve(lowest, count);
    return uint32_t(lowest);
  }

 private:
  struct Range {
    uint64_t first;
    uint64_t end;
  };
  std::vector<Range> taken_;
};

std::optional<ResourceClass> class_of(const ir::Shader& shader, const ir::Variable& variable) {
  const ir::Type& type = shader.types[shader.types.without_arrays(variable.type)];
  if (variable.mode == Mode::storage) return ResourceClass::storage_block;
  if (variable.mode == Mode::uniform && type.is_block) return ResourceClass::uniform_block;
  if (variable.mode != Mode::resource) return std::nullopt;
  if (type.kind == ir::TypeKind::sampler) return ResourceClass::sampler;
  return type.image.storage && type.image.dim != ir::ImageDim::subpass ? ResourceClass::image : ResourceClass::texture;
}

}  // namespace

void assign_locations(const Context& context, std::span<const Slots> slots) {
  ir::Shader& shader = context.shader;
  Numbers inputs, outputs, uniforms;
  const auto space_of = [&](Mode mode) -> Numbers& {
    return mode == Mode::input ? inputs : mode == Mode::output ? outputs : uniforms;
  };
  for (const Slots& taken : slots) {
    const ir::Variable& variable = shader.variables[taken.variable];
    const uint32_t location = std::min(taken.member_location, variable.qualifiers.location);
    if (location != unset) space_of(variable.mode).reserve(location, taken.count);
  }
  for (const Slots& wanted : slots) {
    ir::Variable& variable = shader.variables[wanted.variable];
    ir::Qualifiers& qualifiers = variable.qualifiers;
    if (wanted.member_location == unset && qualifiers.location == unset && qualifiers.built_in == ir::BuiltIn::none)
      qualifiers.location = space_of(variable.mode).take(0, wanted.count);
  }
}

void assign_bindings(const Context& context, const FlatMap<bool>& used) {
  ir::Shader& shader = context.shader;
  struct Resource {
    ir::Qualifiers& qualifiers;
    uint32_t lowest;
    uint32_t count;
    int round;
  };
  constexpr int rounds = 4;
  std::vector<Resource> resources;
  for (ir::VariableId id = 0; id < shader.variables.size(); ++id) {
    ir::Variable& variable = shader.variables[id];
    const std::optional<ResourceClass> kind = class_of(shader, variable);
    if (!kind) continue;
    const ir::Type& type = shader.types[variable.type];
    // In OpenGL, each element of an array has a binding of its own.
    const uint32_t count = !context.targets_vulkan() && type.kind == ir::TypeKind::array ? std::max(type.length, 1u) : 1;
    ir::Qualifiers& qualifiers = variable.qualifiers;
    const int round = qualifiers.binding != unset ? 0 : !used.find(id) ? 3 : qualifiers.set != unset ? 1 : 2;
    if (qualifiers.set == unset) qualifiers.set = 0;
    resources.push_back({qualifiers, context.options.binding_base(shader.stage, *kind), count, round});
  }
  FlatMap<Numbers> sets;
  for (int round = 0; round < rounds; ++round) {
    for (const Resource& resource : resources) {
      if (resource.round != round) continue;
      Numbers& bindings = sets[resource.qualifiers.set];
      if (round == 0)
        bindings.reserve(resource.qualifiers.binding += resource.lowest, resource.count);
      else
        resource.qualifiers.binding = bindings.take(resource.lowest, resource.count);
    }
  }
}

}  // namespace mezzo::frontend
