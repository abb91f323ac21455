// Stages match as Vulkan has it: by location, component and scalar type, and an output may have more lanes
// than the input. As in OpenGL, only an input that the code names needs an output, and namesakes must have
// one shape.
#include <fmt/format.h>

#include "ir/deref.h"
#include "passes/link.h"
#include "passes/varyings.h"

namespace mezzo::passes {
namespace {

using namespace ir;

std::vector<uint8_t> named_variables(const Shader& shader) {
  std::vector<uint8_t> is_named(shader.variables.size());
  for (const Function& function : shader.functions)
    for (const Inst& inst : function.insts)
      if (inst.op == Op::deref_var) is_named[inst.imm] = true;
  return is_named;
}

std::string_view shown_name(const Shader& shader, VariableId id) {
  const Type& type = shader.types[shader.types.without_arrays(shader.variables[id].type)];
  return shader.names[type.is_block ? type.name : shader.variables[id].name];
}

std::string describe(const Shader& shader, const VaryingLeaf& leaf) {
  const Type& type = shader.types[leaf.type];
  const char* kind = type.value.is_float() ? "float" : type.is_signed ? "int" : "uint";
  return fmt::format("{}{} {}-bit {}{}", leaf.patch ? "per patch, " : "", leaf.lanes, type.value.width(),
                     kind, leaf.lanes > 1 ? "s" : "");
}

class VaryingCheck {
 public:
  VaryingCheck(const Shader& producer, const Shader& consumer)
      : producer_(producer),
        consumer_(consumer),
        outputs_(producer, Mode::output),
        inputs_(consumer, Mode::input),
        is_written_(named_variables(producer)),
        is_read_(named_variables(consumer)) {}

  void run(Diagnostics& diagnostics) const {
    for (VariableId id = 0; id < consumer_.variables.size(); ++id) {
      const std::string_view name = shown_name(consumer_, id);
      // A fixed-function varying that nothing writes is undefined, but no error.
      if (inputs_.leaves_of(id).empty() || name.starts_with("gl_")) continue;
      const SourceLoc loc = consumer_.variables[id].loc;
      const VaryingLeaf* source = outputs_.leaf_at(inputs_.leaves_of(id)[0].first_component);
      const bool is_namesake = source && shown_name(producer_, source->variable) == name;
      if (!is_read_[id] && !is_namesake) continue;
      if (const std::string fault = mismatch(id, is_namesake ? source->variable : unset); !fault.empty())
        diagnostics.error(loc, fmt::format("input '{}' {}", name, fault));
      else if (is_read_[id] && !is_written_[source->variable])
        diagnostics.warning(loc, "unwritten-varying",
                            fmt::format("input '{}' is read, but {} never writes it", name, producer_name()));
    }
  }

 private:
  std::string producer_name() const { return fmt::format("the .{} stage", stage_extension(producer_.stage)); }

  /// Empty when the outputs provide all of `input`.
  std::string mismatch(VariableId input, VariableId namesake) const {
    for (const VaryingLeaf& leaf : inputs_.leaves_of(input)) {
      const VaryingLeaf* first = outputs_.leaf_at(leaf.first_component);
      if (namesake != unset && (!first || first->variable != namesake))
        return fmt::format("is larger than the output of that name in {}", producer_name());
      if (!first)
        return fmt::format("has no output at location {} in {}", leaf.first_component / 4, producer_name());
      for (unsigned lane = 0; lane < leaf.lanes; ++lane)
        if (!provides(outputs_.leaf_at(leaf.component(lane)), leaf))
          return fmt::format("takes {} from location {}, where '{}' of {} has {}", describe(consumer_, leaf),
                             leaf.first_component / 4, shown_name(producer_, first->variable),
                             producer_name(), describe(producer_, *first));
    }
    return "";
  }

  bool provides(const VaryingLeaf* output, const VaryingLeaf& input) const {
    if (!output) return false;
    const Type &given = producer_.types[output->type], &taken = consumer_.types[input.type];
    return output->patch == input.patch && given.value.scalar() == taken.value.scalar() &&
           (given.value.is_float() || given.is_signed == taken.is_signed);
  }

  const Shader &producer_, &consumer_;
  const Varyings outputs_, inputs_;
  const std::vector<uint8_t> is_written_, is_read_;
};

struct Binding {
  uint64_t slot;
  std::string_view descriptor;
  VariableId variable;
};

/// A combined descriptor also serves a lone texture or sampler, so those three are one type here.
std::string_view descriptor_type(const Shader& shader, const Variable& variable) {
  const Type& type = shader.types[shader.types.without_arrays(variable.type)];
  if (variable.mode == Mode::uniform) return "a uniform buffer";
  if (variable.mode == Mode::storage) return "a storage buffer";
  if (type.kind == TypeKind::acceleration_structure) return "an acceleration structure";
  if (type.image.dim == ImageDim::subpass) return "an input attachment";
  return type.image.storage ? "a storage image" : "a texture or sampler";
}

std::vector<Binding> used_bindings(const Shader& shader) {
  const std::vector<uint8_t> is_named = named_variables(shader);
  std::vector<Binding> bindings;
  for (VariableId id = 0; id < shader.variables.size(); ++id) {
    const Qualifiers& place = shader.variables[id].qualifiers;
    if (is_named[id] && place.binding != unset)
      bindings.push_back(
          {uint64_t(place.set) << 32 | place.binding, descriptor_type(shader, shader.variables[id]), id});
  }
  std::ranges::stable_sort(bindings, {}, &Binding::slot);
  return bindings;
}

}  // namespace

void check_varyings(const Shader& producer, const Shader& consumer, Diagnostics& diagnostics) {
  VaryingCheck(producer, consumer).run(diagnostics);
}

void check_bindings(const Shader& earlier, const Shader& later, Diagnostics& diagnostics) {
  const std::vector<Binding> taken = used_bindings(earlier);
  for (const Binding& binding : used_bindings(later)) {
    const auto others = std::ranges::equal_range(taken, binding.slot, {}, &Binding::slot);
    if (others.empty() || std::ranges::contains(others, binding.descriptor, &Binding::descriptor)) continue;
    const Variable& variable = later.variables[binding.variable];
    diagnostics.error(
        variable.loc,
        fmt::format("'{}' is {} at set {}, binding {}, where the .{} stage has {}, '{}'",
                    shown_name(later, binding.variable), binding.descriptor, variable.qualifiers.set,
                    variable.qualifiers.binding, stage_extension(earlier.stage), others[0].descriptor,
                    shown_name(earlier, others[0].variable)));
  }
}

}  // namespace mezzo::passes
