// The keys are those of `spirv-cross --reflect` wherever it has one, so that tools written for it read this
// too. It is made from the IR's declarations, which no pass removes, so names survive whatever the module
// keeps.

#include "cli/reflect/reflection.h"

#include <nlohmann/json.hpp>

#include "backend/spirv/needs.h"
#include "cli/driver/emit_spirv.h"
#include "cli/reflect/type_names.h"

namespace mezzo::cli {
namespace {

using Document = nlohmann::ordered_json;
using ir::Mode;
using ir::TypeKind;

constexpr int format_version = 1;

/// The list that holds a variable, or null for one that only the shader sees.
const char* list_for(const ir::Variable& variable, const ir::Type& element) {
  const bool is_built_in = variable.qualifiers.built_in != ir::BuiltIn::none ||
                           (element.is_block && element.members[0].qualifiers.built_in != ir::BuiltIn::none);
  switch (variable.mode) {
    case Mode::input: return is_built_in ? "built_in_inputs" : "inputs";
    case Mode::output: return is_built_in ? "built_in_outputs" : "outputs";
    case Mode::uniform: return element.is_block ? "ubos" : "uniforms";
    case Mode::storage: return "ssbos";
    case Mode::push_constant: return "push_constants";
    case Mode::atomic_counter: return "counters";
    case Mode::shader_record: return "shader_records";
    case Mode::task_payload: return "task_payloads";
    case Mode::ray_payload: return "ray_payloads";
    case Mode::incoming_ray_payload: return "incoming_ray_payloads";
    case Mode::hit_attribute: return "hit_attributes";
    case Mode::callable_data: return "callable_data";
    case Mode::incoming_callable_data: return "incoming_callable_data";
    case Mode::resource: break;
    default: return nullptr;
  }
  if (element.kind == TypeKind::sampled_image) return "textures";
  if (element.kind == TypeKind::sampler) return "separate_samplers";
  if (element.kind == TypeKind::acceleration_structure) return "acceleration_structures";
  return element.image.dim == ir::ImageDim::subpass ? "subpass_inputs"
         : element.image.storage                    ? "images"
                                                    : "separate_images";
}

void set_number(Document& entry, const char* key, uint32_t value) {
  if (value != ir::unset) entry[key] = value;
}

void set_flag(Document& entry, const char* key, bool is_set) {
  if (is_set) entry[key] = true;
}

/// The first member of each of these enums is the default.
template <class Enum>
void set_choice(Document& entry, const char* key, Enum value) {
  if (value != Enum()) entry[key] = name_of(value);
}

void add_qualifiers(Document& entry, const ir::Qualifiers& qualifiers) {
  set_number(entry, "set", qualifiers.set);
  set_number(entry, "binding", qualifiers.binding);
  set_number(entry, "location", qualifiers.location);
  set_number(entry, "component", qualifiers.component);
  set_number(entry, "index", qualifiers.index);
  set_number(entry, "input_attachment_index", qualifiers.input_attachment);
  set_number(entry, "offset", qualifiers.offset);
  set_number(entry, "xfb_buffer", qualifiers.xfb_buffer);
  set_number(entry, "xfb_stride", qualifiers.xfb_stride);
  set_choice(entry, "built_in", qualifiers.built_in);
  set_choice(entry, "interpolation", qualifiers.interpolation);
  set_flag(entry, "centroid", qualifiers.centroid);
  set_flag(entry, "sample", qualifiers.sample);
  set_flag(entry, "patch", qualifiers.patch);
  set_flag(entry, "per_primitive", qualifiers.per_primitive);
  set_flag(entry, "invariant", qualifiers.invariant);
  set_flag(entry, "mediump", qualifiers.mediump);
  set_flag(entry, "readonly", qualifiers.readonly);
  set_flag(entry, "writeonly", qualifiers.writeonly);
  set_flag(entry, "restrict", qualifiers.restrict);
  set_flag(entry, "coherent", qualifiers.coherence != ir::Coherence::none || qualifiers.volatile_);
  set_flag(entry, "volatile", qualifiers.volatile_);
}

/// The memory qualifiers that hold for a whole block.
ir::Qualifiers with_shared_access(ir::Qualifiers qualifiers, const ir::Type& block) {
  const auto all = [&](auto field) {
    return std::ranges::all_of(block.members,
                               [&](const ir::Member& member) { return bool(member.qualifiers.*field); });
  };
  for (const auto field : {&ir::Qualifiers::readonly, &ir::Qualifiers::writeonly, &ir::Qualifiers::restrict,
                           &ir::Qualifiers::volatile_})
    qualifiers.*field |= all(field);
  if (all(&ir::Qualifiers::coherence)) qualifiers.coherence = ir::Coherence::plain;
  return qualifiers;
}

class Reflector {
 public:
  explicit Reflector(const ir::Shader& shader)
      : shader_(shader), types_(shader.types), used_(shader.variables.size()) {
    for (const ir::Inst& inst : shader.entry().insts)
      if (inst.op == ir::Op::deref_var) used_[inst.imm] = true;
  }

  Document run() {
    Document document = {{"format_version", format_version},
                         {"entryPoints", Document::array({entry_point()})},
                         {"types", Document::object()}};
    for (ir::VariableId id = 0; id < shader_.variables.size(); ++id) {
      const ir::Variable& declared = shader_.variables[id];
      if (const char* list = list_for(declared, types_[types_.without_arrays(declared.type)]))
        document[list].push_back(variable(id));
    }
    for (const ir::SpecConstant& declared : shader_.spec_constants)
      document["specialization_constants"].push_back(constant(declared));
    // Describing a struct may add others.
    for (size_t index = 0; index < structs_.size(); ++index)
      document["types"][struct_key(index)] = structure(structs_[index]);
    return document;
  }

 private:
  static std::string struct_key(size_t index) { return "_" + std::to_string(index); }

  Document entry_point() const {
    const ir::ExecutionModes& modes = shader_.modes;
    Document entry = {{"name", "main"}, {"mode", stage_extension(shader_.stage)}};
    if (shader_.stage >= Stage::compute && shader_.stage <= Stage::mesh) {
      for (size_t axis = 0; axis < 3; ++axis) {
        const uint32_t constant = modes.workgroup_size_spec[axis];
        entry["workgroup_size"].push_back(constant == ir::unset ? modes.workgroup_size[axis]
                                                                : shader_.spec_constants[constant].id);
        entry["workgroup_size_is_spec_constant_id"].push_back(constant != ir::unset);
      }
      entry["default_workgroup_size"] = modes.workgroup_size;
    }
    set_number(entry, "output_vertices", modes.vertices);
    set_number(entry, "output_primitives", modes.primitives);
    set_number(entry, "invocations", modes.invocations);
    set_choice(entry, "input_primitive", modes.input_primitive);
    set_choice(entry, "output_primitive", modes.output_primitive);
    set_choice(entry, "spacing", modes.spacing);
    set_choice(entry, "vertex_order", modes.vertex_order);
    set_choice(entry, "depth_layout", modes.depth_layout);
    set_flag(entry, "point_mode", modes.point_mode);
    set_flag(entry, "early_fragment_tests", modes.early_fragment_tests);
    set_flag(entry, "depth_replacing", modes.depth_replacing);
    return entry;
  }

  std::string type_name(ir::TypeId id) {
    if (types_[id].kind == TypeKind::reference) id = types_[id].element;
    if (types_[id].kind != TypeKind::struct_) return glsl_name(types_, id);
    const size_t index = size_t(std::ranges::find(structs_, id) - structs_.begin());
    if (index == structs_.size()) structs_.push_back(id);
    return struct_key(index);
  }

  Document typed(ir::NameId name, ir::TypeId id) {
    const ir::TypeId element = types_.without_arrays(id);
    Document entry = {{"name", shader_.names[name]}, {"type", type_name(element)}};
    std::vector<ir::TypeId> arrays;
    for (ir::TypeId array = id; array != element; array = types_[array].element)
      arrays.insert(arrays.begin(), array);
    for (const ir::TypeId array : arrays) {
      entry["array"].push_back(types_[array].length);
      entry["array_size_is_literal"].push_back(!types_[array].length_expression);
    }
    if (id != element && types_[id].stride) entry["array_stride"] = types_[id].stride;
    if (types_[element].stride) entry["matrix_stride"] = types_[element].stride;
    set_flag(entry, "row_major", types_[element].row_major);
    set_flag(entry, "physical_pointer", types_[element].kind == TypeKind::reference);
    return entry;
  }

  Document structure(ir::TypeId id) {
    Document entry = {{"name", shader_.names[types_[id].name]}, {"members", Document::array()}};
    for (const ir::Member& member : types_[id].members) {
      Document described = typed(member.name, member.type);
      add_qualifiers(described, member.qualifiers);
      entry["members"].push_back(std::move(described));
    }
    return entry;
  }

  /// The bytes to bind: with the padding of the last array or matrix, and with no element of an unsized
  /// array.
  uint64_t declared_size(ir::TypeId id) const {
    const ir::Type& type = types_[id];
    if (type.is_leaf()) return types_.explicit_size(id);
    if (type.members.empty())
      return uint64_t(type.stride) * (type.row_major ? types_[type.element].value.lanes() : type.length);
    uint64_t end = 0;
    for (const ir::Member& member : type.members)
      end = std::max(end, member.qualifiers.offset + declared_size(member.type));
    return end;
  }

  Document variable(ir::VariableId id) {
    const ir::Variable& declared = shader_.variables[id];
    const ir::TypeId element = types_.without_arrays(declared.type);
    const ir::Type& type = types_[element];
    const bool is_push_constant = declared.mode == Mode::push_constant;
    Document entry = typed(type.is_block && !is_push_constant ? type.name : declared.name, declared.type);
    if (type.is_block) entry["instance_name"] = shader_.names[declared.name];
    if (type.is_block && declared.mode != Mode::input && declared.mode != Mode::output &&
        type.members[0].qualifiers.offset != ir::unset)
      entry["block_size"] = declared_size(element);
    add_qualifiers(entry,
                   type.is_block ? with_shared_access(declared.qualifiers, type) : declared.qualifiers);
    set_choice(entry, "format", type.image.format);
    set_flag(entry, "push_constant", is_push_constant);
    entry["used"] = bool(used_[id]);
    return entry;
  }

  Document constant(const ir::SpecConstant& declared) const {
    const ir::Value value = shader_.constants[declared.default_value];
    Document entry = {{"name", shader_.names[declared.name]},
                      {"id", declared.id},
                      {"type", glsl_name(value.type, declared.is_signed)}};
    entry["default_value"] = value.type.is_bool()    ? Document(value.bits[0] != 0)
                             : value.type.is_float() ? Document(value.as_float())
                             : declared.is_signed    ? Document(value.as_signed())
                                                     : Document(value.bits[0]);
    return entry;
  }

  const ir::Shader& shader_;
  const ir::Types& types_;
  std::vector<uint8_t> used_;
  std::vector<ir::TypeId> structs_;
};

}  // namespace

std::string emit_reflection(Compilation& compilation) {
  const SpirvProgram program = spirv_program(compilation);
  const spirv::Needs needs = spirv::find_needs(program.shader, program.words);
  Document document = Reflector(program.shader).run();
  document["capabilities"] = needs.capabilities;
  document["extensions"] = needs.extensions;
  document["device_features"] = needs.device_features;
  return document.dump(2, ' ', false, Document::error_handler_t::replace) + '\n';
}

}  // namespace mezzo::cli
