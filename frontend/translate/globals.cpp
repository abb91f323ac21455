// Vulkan has no loose uniforms, atomic counters, samplers in structs, arrays of arrays of descriptors or
// fixed-function variables. Each is turned here into something that it has; docs/language.md says what.
#include "frontend/translate/globals.h"

#include "frontend/translate/constant_values.h"
#include "frontend/translate/qualifiers.h"

namespace mezzo::frontend {

using namespace glslang;
using ir::Mode;
using ir::unset;
using ir::VariableId;

namespace {

/// glslang's own block of loose uniforms. We lay it out anew, because it may hold samplers.
bool gathers_loose_uniforms(const TType& type) {
  return type.getQualifier().defaultBlock && type.getQualifier().storage == EvqUniform;
}

/// How many elements of gl_FragData the shader writes. glslang declares as many as any device might have.
class FragDataExtent : public TIntermTraverser {
 public:
  explicit FragDataExtent(std::string_view name) : name_(name) {}

  bool visitBinary(TVisit, TIntermBinary* node) override {
    const TIntermSymbol* array = node->getLeft()->getAsSymbolNode();
    if (!array || view(array->getName()) != name_ || node->getOp() != EOpIndexDirect) return true;
    length = std::max(length, constant_index(*node->getRight()) + 1);
    return false;
  }
  bool visitAggregate(TVisit, TIntermAggregate* node) override { return node->getOp() != EOpLinkerObjects; }
  void visitSymbol(TIntermSymbol* symbol) override {
    constexpr int most_attachments = 8;
    if (view(symbol->getName()) == name_) length = std::max(length, most_attachments);
  }

  int length = 1;

 private:
  std::string_view name_;
};

/// The length to give a built-in array in place of glslang's, which suits no device.
std::optional<int> fixed_function_length(const Context& context, std::string_view name, const TType& type) {
  constexpr int texture_units = 8;
  if (!type.isArray()) return std::nullopt;
  const int declared = type.getArraySizes()->getDimSize(type.getArraySizes()->getNumDims() - 1);
  if (name == "gl_TexCoord") return declared == 0 ? texture_units : declared;
  if (!name.contains("FragData")) return std::nullopt;
  FragDataExtent extent(name);
  context.tree.getTreeRoot()->traverse(&extent);
  return std::min(extent.length, declared);
}

}  // namespace

std::optional<Mode> global_mode(const TType& type) {
  const TQualifier& qualifier = type.getQualifier();
  if (qualifier.isPipeInput()) return Mode::input;
  if (qualifier.isPipeOutput()) return Mode::output;
  switch (qualifier.storage) {
    case EvqGlobal: return Mode::private_;
    case EvqShared: return Mode::shared;
    case EvqUniform: return qualifier.isPushConstant() ? Mode::push_constant : Mode::uniform;
    case EvqBuffer: return qualifier.isShaderRecord() ? Mode::shader_record : Mode::storage;
    case EvqPayload: return Mode::ray_payload;
    case EvqPayloadIn: return Mode::incoming_ray_payload;
    case EvqHitAttr: return Mode::hit_attribute;
    case EvqCallableData: return Mode::callable_data;
    case EvqCallableDataIn: return Mode::incoming_callable_data;
    case EvqtaskPayloadSharedEXT: return Mode::task_payload;
    default: return std::nullopt;
  }
}

Globals::Source Globals::source_of(const TIntermSymbol& symbol) const {
  const DeclarationState* declaration = context_.precision.declaration_at(key_of(symbol));
  SourceLoc loc = declaration ? locate(declaration->declared.loc) : SourceLoc{};
  if (!loc.known()) loc = locate(symbol.getLoc());
  if (!loc.known() && symbol.isStruct() && !members_of(symbol.getType()).empty())
    loc = locate(members_of(symbol.getType())[0].loc);
  return {IsAnonymous(symbol.getName()) ? "" : view(symbol.getName()), symbol.getType(), loc,
          context_.marks() && context_.precision.lowered_variable(symbol)};
}

void Globals::declare(const TIntermSymbol& symbol) {
  const TQualifier& qualifier = symbol.getQualifier();
  if (qualifier.storage == EvqSpirvStorageClass)
    unsupported(source_of(symbol).loc, E_GL_EXT_spirv_intrinsics);
  if (qualifier.isHitObjectAttrNV()) unsupported(source_of(symbol).loc, E_GL_NV_shader_invocation_reorder);
  if (qualifier.storage == EvqConst) return;
  // glslang leaves a global whose only qualifier is `restrict` or `nonuniformEXT` marked as a temporary.
  if (!global_mode(symbol.getType()) && qualifier.storage != EvqTemporary)
    unsupported(source_of(symbol).loc, "this storage qualifier");
  // glslang lists gl_VertexID and gl_InstanceID for every vertex shader, so built-ins wait for a use.
  if (view(symbol.getName()).starts_with("gl_") && !symbol.isStruct() && !qualifier.hasXfbOffset()) return;
  if (!gathers_loose_uniforms(symbol.getType())) {
    find(symbol);
    return;
  }
  for (const TTypeLoc& member : members_of(symbol.getType())) {
    const bool mediump = context_.marks() && context_.precision.lowered_member(member);
    const Global global =
        add_loose_uniform({view(member.type->getFieldName()), *member.type, locate(member.loc), mediump});
    by_key_[key_of(member.type)] = global;
  }
  if (default_block_ != unset && qualifier.hasBinding())
    shader_.variables[default_block_].qualifiers.binding = qualifier.layoutBinding;
}

bool Globals::holds(const TIntermSymbol& symbol) const {
  return global_mode(symbol.getType()) || by_key_.find(key_of(symbol));
}

Global Globals::find(const TIntermSymbol& symbol) {
  if (const Global* known = by_key_.find(key_of(symbol))) return *known;
  const Source source = source_of(symbol);
  const bool is_built_in = source.name.starts_with("gl_") && symbol.getBasicType() != EbtBlock;
  const Global global = is_built_in ? add_built_in(source) : add(source);
  if (!symbol.getConstArray().empty()) initialize(global, source, symbol.getConstArray());
  return by_key_[key_of(symbol)] = global;
}

/// Only OpenGL has initializers for uniforms.
void Globals::initialize(const Global& uniform, const Source& source, const TConstUnionArray& values) {
  if (context_.targets_vulkan())
    return context_.diagnostics.warning(
        source.loc, "uniform-initializer",
        "the initializer of uniform '" + std::string(source.name) + "' is ignored");
  ir::Variable& variable = shader_.variables[uniform.data];
  variable.initializer = constant_leaves(shader_, variable.type, values);
}

std::optional<Global> Globals::find_moved(const TType& block, const TTypeLoc& member, SourceLoc use) {
  if (gathers_loose_uniforms(block)) return *by_key_.find(key_of(member.type));
  if (block.getBasicType() != EbtBlock || !is_left_out(context_, *member.type)) return std::nullopt;
  TType moved;
  moved.shallowCopy(*member.type);
  moved.getQualifier().storage = block.getQualifier().storage;
  if (block.isArray()) {
    moved.copyArraySizes(*block.getArraySizes());
    moved.copyArrayInnerSizes(member.type->getArraySizes());
  }
  return find_implied(view(member.type->getFieldName()), moved, use);
}

Global Globals::find_implied(std::string_view name, const TType& type, SourceLoc use) {
  return add_built_in({name, type, use});
}

/// Aliases, such as gl_HitTEXT for gl_RayTmaxEXT, share one variable.
Global Globals::add_built_in(const Source& source) {
  const TQualifier& qualifier = source.type.getQualifier();
  const ir::BuiltIn built_in = source.name == "gl_ViewID_OVR" ? ir::BuiltIn::view_index
                                                              : convert_built_in(context_, qualifier.builtIn);
  std::string key = built_in != ir::BuiltIn::none ? std::to_string(int(built_in)) : std::string(source.name);
  key += qualifier.isPipeInput() ? '<' : '>';
  for (const auto& [known_key, global] : built_ins_)
    if (known_key == key) return global;

  Global global;
  const auto location = fixed_location(shader_.stage, source.name, qualifier.isPipeInput());
  if (qualifier.storage == EvqUniform) {
    global = add_loose_uniform(source);
  } else if (source.name == "gl_ClipVertex" || qualifier.builtIn == EbvBoundingBox) {
    // Nothing reads these in Vulkan: there are no clip planes, and a bounding box is only a hint.
    global.data = add_variable(source, Mode::private_,
                               types_.convert(source.type, {Packing::plain}, false, source.loc).type);
    shader_.variables[global.data].qualifiers = {};
  } else if (built_in != ir::BuiltIn::none || location) {
    TType type;
    type.shallowCopy(source.type);
    if (const std::optional<int> length = fixed_function_length(context_, source.name, source.type)) {
      type.copyArraySizes(*source.type.getArraySizes());
      type.getArraySizes()->setDimSize(type.getArraySizes()->getNumDims() - 1, *length);
    }
    global = add({source.name, type, source.loc, source.mediump});
    ir::Qualifiers& qualifiers = shader_.variables[global.data].qualifiers;
    qualifiers.built_in = built_in;
    qualifiers.location = location.value_or(unset);
    if (source.name.starts_with("gl_SecondaryFrag")) qualifiers.index = 1;
  } else {
    unsupported(source.loc, "the built-in variable '" + std::string(source.name) + "'");
  }
  built_ins_.emplace_back(std::move(key), global);
  return global;
}

Global Globals::add(const Source& source) {
  const Mode mode = global_mode(source.type).value_or(Mode::private_);
  if (source.type.isAtomic()) return add_atomic_counter(source);
  if (source.type.getBasicType() == EbtBlock && (mode == Mode::uniform || mode == Mode::storage))
    return add_block(source);
  if (mode == Mode::uniform) return add_loose_uniform(source);
  if (resource_count(source.type) > 0) unsupported(source.loc, "a sampler or image that is not a uniform");
  const Layout layout{mode == Mode::private_ ? Packing::lowered : Packing::plain};
  const ir::TypeId type = types_.convert(source.type, layout, source.mediump, source.loc).type;
  if (type == unset) return {};
  const VariableId variable = add_variable(source, mode, type);
  if (mode == Mode::input || mode == Mode::output) add_slots(variable, source.type);
  return {.data = variable};
}

Global Globals::add_block(const Source& source) {
  const ir::TypeId block = types_.convert_element(source.type, {}, false, source.loc).type;
  return {.descriptor = add_variable(source, *global_mode(source.type), descriptor_array(block, source, 0))};
}

Global Globals::add_loose_uniform(const Source& source) {
  Global global;
  const bool in_block = context_.targets_vulkan();
  const Layout layout{in_block ? Packing::std140 : Packing::loose};
  const LaidOut laid = types_.convert(source.type, layout, source.mediump, source.loc);
  if (laid.type != unset && in_block) {
    if (default_block_ == unset)
      default_block_ = add_gathering_block(default_block_name, Mode::uniform, source.loc);
    const ir::Member member{shader_.names.add(source.name), laid.type, {.mediump = source.mediump}};
    ir::Type& block = shader_.types.edit(shader_.variables[default_block_].type);
    global = {default_block_, uint32_t(block.members.size())};
    types_.place_member(block, default_block_extent_, member, laid, /*declared_alignment=*/1, layout,
                        source.loc);
  } else if (laid.type != unset) {
    global.data = add_variable(source, Mode::uniform, laid.type);
    add_slots(global.data, source.type);
  }
  if (resource_count(source.type) > 0) {
    global.descriptor = VariableId(shader_.variables.size());
    add_resources(source, std::string(source.name), 0);
  }
  return global;
}

/// `outer_count` is the number of elements in the arrays around `source`, or 0 when there are none.
void Globals::add_resources(const Source& source, const std::string& path, uint64_t outer_count) {
  if (is_resource(source.type.getBasicType())) {
    const ir::TypeId type = descriptor_array(types_.resource(source.type, source.loc), source, outer_count);
    const VariableId variable =
        add_variable({path, source.type, source.loc, source.mediump}, Mode::resource, type);
    if (!context_.targets_vulkan()) add_slots(variable, source.type);
  } else if (source.type.isStruct()) {
    if (source.type.isArray())
      outer_count = std::max<uint64_t>(outer_count, 1) * source.type.getCumulativeArraySize();
    for (const TTypeLoc& member : members_of(source.type)) {
      const bool mediump = context_.marks() && context_.precision.lowered_member(member);
      add_resources({"", *member.type, source.loc, mediump}, path + "." + member.type->getFieldName().c_str(),
                    outer_count);
    }
  }
}

ir::TypeId Globals::descriptor_array(ir::TypeId element, const Source& source, uint64_t outer_count) {
  const TType& type = source.type;
  if (type.isArray()) check_array_size(uint32_t(type.getOuterArraySize()), source.loc);
  if (outer_count == 0 && !type.isArrayOfArrays())
    return type.isArray() ? types_.array(element, type, 0) : element;
  uint64_t count = std::max<uint64_t>(outer_count, 1);
  for (int dimension = 0; type.isArray() && dimension < type.getArraySizes()->getNumDims(); ++dimension) {
    if (type.getArraySizes()->getDimNode(dimension))
      unsupported(source.loc, "a specialized size in an array of arrays of descriptors");
    count *= type.getArraySizes()->getDimSize(dimension);
    check_array_size(count, source.loc);
  }
  return shader_.types.array(element, uint32_t(count));
}

/// For Vulkan, the counters of each binding make up a storage buffer, at their own offsets.
Global Globals::add_atomic_counter(const Source& source) {
  const TQualifier& qualifier = source.type.getQualifier();
  const uint32_t offset = qualifier.hasOffset() ? qualifier.layoutOffset : 0;
  const Layout layout{context_.targets_vulkan() ? Packing::std430 : Packing::plain};
  const ir::TypeId type = types_.convert(source.type, layout, false, source.loc).type;
  if (!context_.targets_vulkan()) {
    const VariableId variable = add_variable(source, Mode::atomic_counter, type);
    shader_.variables[variable].qualifiers.offset = offset;
    return {.data = variable};
  }
  const uint32_t binding = qualifier.hasBinding() ? qualifier.layoutBinding : 0;
  if (!counter_buffers_.find(binding))
    counter_buffers_[binding] =
        add_gathering_block("gl_AtomicCounterBlock_" + std::to_string(binding), Mode::storage, source.loc);
  const VariableId buffer = counter_buffers_[binding];
  std::vector<ir::Member>& members = shader_.types.edit(shader_.variables[buffer].type).members;
  members.push_back({shader_.names.add(source.name),
                     type,
                     {.offset = offset, .coherence = ir::Coherence::plain, .volatile_ = true}});
  return {buffer, uint32_t(members.size() - 1)};
}

VariableId Globals::add_gathering_block(std::string_view name, Mode mode, SourceLoc loc) {
  const ir::TypeId type =
      shader_.types.add({.kind = ir::TypeKind::struct_, .is_block = true, .name = shader_.names.add(name)});
  return shader_.add_variable({.type = type, .mode = mode, .loc = loc});
}

VariableId Globals::add_variable(const Source& source, Mode mode, ir::TypeId type) {
  ir::Qualifiers qualifiers = convert_qualifiers(context_, source.type.getQualifier(), source.loc);
  qualifiers.mediump = source.mediump;
  if (mode == Mode::resource && context_.targets_vulkan()) qualifiers.location = unset;
  return shader_.add_variable({.name = shader_.names.add(source.name),
                               .type = type,
                               .mode = mode,
                               .qualifiers = qualifiers,
                               .loc = source.loc});
}

/// Notes how many locations a variable takes, or each member of it where those have their own.
void Globals::add_slots(VariableId variable, const TType& type) {
  const EShLanguage stage = context_.tree.getStage();
  if (type.getQualifier().isUniform()) {
    slots_.push_back({variable, uint32_t(TIntermediate::computeTypeUniformLocationSize(type))});
    return;
  }
  const bool is_block = type.getBasicType() == EbtBlock;
  if (is_block && view(type.getTypeName()).starts_with("gl_")) return;
  // As a stage other than the vertex one, where a dvec4 takes two locations as Vulkan says.
  const auto count = [](const TType& part) {
    return uint32_t(TIntermediate::computeTypeLocationSize(part, EShLangFragment));
  };
  if (is_block && !type.getQualifier().hasLocation() &&
      members_of(type)[0].type->getQualifier().hasLocation()) {
    for (const TTypeLoc& member : members_of(type))
      slots_.push_back({variable, count(*member.type), member.type->getQualifier().layoutLocation});
  } else {
    const bool is_arrayed = type.isArray() && type.getQualifier().isArrayedIo(stage);
    slots_.push_back({variable, is_arrayed ? count(TType(type, 0)) : count(type)});
  }
}

}  // namespace mezzo::frontend
