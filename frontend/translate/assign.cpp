#include "frontend/translate/assign.h"

#include <algorithm>

#include "frontend/parse/limits.h"

namespace mezzo::frontend {

using ir::Mode;
using ir::unset;
using Kind = InterfaceItem::Kind;

namespace {

/// The items of one stage, each with the field that takes its number (null for a member's own location).
struct StageItems {
  InterfacePlan items;
  std::vector<uint32_t*> fields;
  std::vector<SourceLoc> locs;

  void add(InterfaceItem item, uint32_t* field, SourceLoc loc) {
    items.push_back(std::move(item));
    fields.push_back(field);
    locs.push_back(loc);
  }
};

std::optional<uint32_t> if_set(uint32_t number) {
  return number == unset ? std::nullopt : std::optional(number);
}

/// Blocks match by the name of the block. Each stage has its own block of loose uniforms.
std::string interface_name(const ir::Shader& shader, const ir::Variable& variable) {
  const ir::Type& type = shader.types[shader.types.without_arrays(variable.type)];
  const std::string_view name = shader.names[type.is_block ? type.name : variable.name];
  return std::string(name == default_block_name ? "" : name);
}

std::optional<ResourceClass> class_of(const ir::Shader& shader, const ir::Variable& variable) {
  const ir::Type& type = shader.types[shader.types.without_arrays(variable.type)];
  if (variable.mode == Mode::storage) return ResourceClass::storage_block;
  if (variable.mode == Mode::uniform && type.is_block) return ResourceClass::uniform_block;
  if (variable.mode != Mode::resource) return std::nullopt;
  if (type.kind == ir::TypeKind::sampler) return ResourceClass::sampler;
  return type.image.storage && type.image.dim != ir::ImageDim::subpass ? ResourceClass::image
                                                                       : ResourceClass::texture;
}

void add_locations(ir::Shader& shader, std::span<const Slots> slots, StageItems& stage) {
  for (const Slots& taken : slots) {
    ir::Variable& variable = shader.variables[taken.variable];
    if (variable.qualifiers.built_in != ir::BuiltIn::none) continue;
    const Kind kind = variable.mode == Mode::input    ? Kind::input
                      : variable.mode == Mode::output ? Kind::output
                                                      : Kind::uniform_location;
    if (kind != Kind::uniform_location && taken.count > limits::locations)
      throw CompileError(variable.loc, "'" + interface_name(shader, variable) + "' passes the limit of " +
                                           std::to_string(limits::locations) + " locations");
    const bool is_member = taken.member_location != unset;
    const uint32_t location = is_member ? taken.member_location : variable.qualifiers.location;
    stage.add({shader.stage, kind, is_member ? "" : interface_name(shader, variable), taken.count,
               if_set(location)},
              is_member ? nullptr : &variable.qualifiers.location, variable.loc);
  }
}

void add_bindings(const Context& context, const FlatMap<bool>& used, StageItems& stage) {
  ir::Shader& shader = context.shader;
  for (ir::VariableId id = 0; id < shader.variables.size(); ++id) {
    ir::Variable& variable = shader.variables[id];
    const std::optional<ResourceClass> kind = class_of(shader, variable);
    if (!kind) continue;
    const ir::Type& type = shader.types[variable.type];
    // In OpenGL, each element of an array has a binding of its own.
    const uint32_t count =
        !context.targets_vulkan() && type.kind == ir::TypeKind::array ? std::max(type.length, 1u) : 1;
    ir::Qualifiers& qualifiers = variable.qualifiers;
    const uint8_t round = !used.find(id) ? 2 : qualifiers.set == unset;
    const uint32_t base = context.options.binding_base(shader.stage, *kind);
    if (qualifiers.set == unset) qualifiers.set = 0;
    if (qualifiers.binding != unset) qualifiers.binding += base;
    stage.add({shader.stage, Kind::binding, interface_name(shader, variable), count,
               if_set(qualifiers.binding), qualifiers.set, base, round},
              &qualifiers.binding, variable.loc);
  }
}

/// Two stages with the same varyings agree if both declare them in the order of their names. So when they
/// disagree, at least one of them gets this note.
void note_unordered_varyings(const Context& context, const StageItems& stage, Kind kind) {
  const Stage stage_kind = context.shader.stage;
  if (stage_kind == (kind == Kind::input ? Stage::vertex : Stage::fragment)) return;
  const std::string* previous = nullptr;
  for (size_t i = 0; i < stage.items.size(); ++i) {
    const InterfaceItem& item = stage.items[i];
    if (item.kind != kind || item.number) continue;
    if (previous && item.name < *previous)
      return context.diagnostics.note(
          stage.locs[i],
          "varyings with no location are numbered in the order of declaration; unless the other "
          "stage declares the same ones in this order, compile both together with --link");
    previous = &item.name;
  }
}

/// OpenGL counts the bindings of textures, images and each kind of block apart; Vulkan counts them together.
void warn_of_shared_bindings(const Context& context) {
  const ir::Shader& shader = context.shader;
  FlatMap<const ir::Variable*> owners;
  for (const ir::Variable& variable : shader.variables) {
    if (!class_of(shader, variable)) continue;
    const ir::Variable* owner = std::exchange(owners[variable.qualifiers.binding], &variable);
    if (!owner || class_of(shader, *owner) == class_of(shader, variable)) continue;
    context.diagnostics.warning(variable.loc, "shared-binding",
                                "in Vulkan, binding " + std::to_string(variable.qualifiers.binding) +
                                    " also belongs to '" + interface_name(shader, *owner) +
                                    "'; the -f...-binding-base options keep kinds of resource apart");
  }
}

}  // namespace

InterfacePlan assign_interface(const Context& context, std::span<const Slots> slots,
                               const FlatMap<bool>& used) {
  StageItems stage;
  add_locations(context.shader, slots, stage);
  add_bindings(context, used, stage);

  // A program's plan lists this stage's items in the same order.
  InterfacePlan assigned;
  for (const InterfaceItem& item : context.options.program)
    if (item.stage == context.shader.stage) assigned.push_back(item);
  if (assigned.size() != stage.items.size()) {
    for (const Kind kind : {Kind::input, Kind::output}) note_unordered_varyings(context, stage, kind);
    assign_numbers(assigned = stage.items);
  }
  for (size_t i = 0; i < assigned.size(); ++i)
    if (stage.fields[i]) *stage.fields[i] = *assigned[i].number;
  if (context.targets_vulkan() && context.parsed.language.dialect == Dialect::opengl)
    warn_of_shared_bindings(context);
  return std::move(stage.items);
}

}  // namespace mezzo::frontend
