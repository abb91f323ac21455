#include "frontend/translate/module.h"

#include "frontend/translate/qualifiers.h"
#include "frontend/translate/translator.h"

namespace mezzo::frontend {

using namespace glslang;

Module::Module(const Context& context)
    : context(context),
      root(*context.tree.getTreeRoot()->getAsAggregate()),
      functions(root),
      types(context, *this),
      globals(context, types) {}

InterfacePlan Module::translate() {
  ir::Shader& shader = context.shader;
  const TIntermAggregate& entry_point = *functions.find(context.tree.getEntryPointMangledName());
  shader.modes = convert_execution_modes(context, locate(entry_point.getLoc()));
  declare_workgroup_size();
  try {
    declare_globals();
  } catch (CompileError& error) {
    if (!error.loc.known())
      error.loc = locate(entry_point.getLoc());  // A redeclared built-in block has no place.
    throw;
  }
  function_number(entry_point);
  for (uint32_t number = 0; number < definitions_.size(); ++number) {
    const TIntermAggregate& definition = *definitions_[number];
    ir::Function function;
    function.name = shader.names.add(function_name(definition));
    ir::Builder builder(shader, function);
    Translator(*this, builder, number).function(definition);
    shader.functions.push_back(std::move(function));
  }
  return globals.finish();
}

void Module::declare_workgroup_size() {
  ir::Shader& shader = context.shader;
  for (int axis = 0; axis < 3; ++axis) {
    const int id = context.tree.getLocalSizeSpecId(axis);
    if (id == TQualifier::layoutNotSet) continue;
    const ir::Ref size =
        shader.constants.intern(ir::Value::splat(ir::Scalar::i32, shader.modes.workgroup_size[axis]));
    shader.modes.workgroup_size_spec[axis] = uint32_t(shader.spec_constants.size());
    shader.spec_constants.push_back({.id = uint32_t(id), .default_value = size});
  }
}

void Module::declare_globals() {
  for (const TIntermNode* object : context.tree.findLinkerObjects()->getSequence()) {
    const TIntermSymbol& symbol = *object->getAsSymbolNode();
    if (symbol.getQualifier().hasSpecConstantId())
      spec_constant(symbol);
    else if (!sole_value(symbol))
      globals.declare(symbol);
  }
}

uint32_t Module::function_number(const TIntermAggregate& definition) {
  if (const uint32_t* known = function_numbers_.find(key_of(&definition))) return *known;
  definitions_.push_back(&definition);
  return function_numbers_[key_of(&definition)] = uint32_t(definitions_.size() - 1);
}

ir::VariableId Module::table(const TIntermConstantUnion& constant, bool mediump, std::string_view name) {
  // All uses of a const variable share their components.
  const uint64_t key = key_of(&constant.getConstArray()[0]) | mediump;
  if (const ir::VariableId* known = tables_.find(key)) return *known;
  const SourceLoc loc = locate(constant.getLoc());
  ir::Variable variable{.name = context.shader.names.add(name),
                        .type = types.convert(constant.getType(), {}, mediump, loc).type,
                        .mode = ir::Mode::table,
                        .qualifiers = {.mediump = mediump},
                        .loc = loc};
  variable.initializer = constant_leaves(context.shader, variable.type, constant.getConstArray());
  return tables_[key] = context.shader.add_variable(std::move(variable));
}

const TIntermConstantUnion* Module::sole_value(const TIntermSymbol& symbol) const {
  const TStorageQualifier storage = symbol.getQualifier().storage;
  if (!symbol.isArray() || symbol.isStruct() || (storage != EvqTemporary && storage != EvqGlobal))
    return nullptr;
  const DeclarationState* state = context.precision.declaration_at(key_of(symbol));
  return state && state->writes == 1 && state->assigned ? state->assigned->getAsConstantUnion() : nullptr;
}

uint32_t Module::spec_constant(const TIntermSymbol& symbol) {
  if (const uint32_t* known = spec_constants_.find(key_of(symbol))) return *known;
  ir::Shader& shader = context.shader;
  int next = 0;
  const ir::Ref by_default = symbol.getConstSubtree() ? specialized(*symbol.getConstSubtree(), true)
                                                      : take_constant(shader, symbol.getConstArray(), next,
                                                                      scalar_of(symbol.getBasicType()));
  if (!by_default.is_constant())
    throw CompileError(locate(symbol.getConstSubtree()->getLoc()),
                       "the default of a specialization constant is not constant");
  shader.spec_constants.push_back({
      .name = shader.names.add(view(symbol.getName())),
      .id = symbol.getQualifier().layoutSpecConstantId,
      .default_value = by_default,
      .is_signed = is_signed(symbol.getBasicType()),
  });
  return spec_constants_[key_of(symbol)] = uint32_t(shader.spec_constants.size() - 1);
}

ir::Ref Module::specialized(const Node& expression, bool defaults) {
  if (!scratch_builder_) scratch_builder_.emplace(context.shader, scratch_);
  // Defaults must fold even when the shader's own code is to stay as written.
  const ir::Folding folding = std::exchange(context.shader.folding, ir::Folding::exact);
  const ir::Ref value =
      Translator(*this, *scratch_builder_, ir::unset).specialized_scalar(expression, defaults);
  context.shader.folding = folding;
  return value;
}

/// Equal lengths must be one value, or their arrays would differ in type; the simplified value tells. The one
/// in Shader::spec_code stays as written, because a rule could bring in an operation that SPIR-V cannot
/// specialize. glslang knows the default of a bare constant only, and takes any expression for 1.
SpecializedLength Module::specialized_length(const Node& length) {
  const ir::Ref simplified = specialized(length, false);
  if (const SpecializedLength* known = lengths_.find(simplified.packed())) return *known;
  ir::Shader& shader = context.shader;
  const ir::Ref by_default = specialized(length, true);
  const int64_t count = by_default.is_constant() ? shader.constants[by_default].as_signed() : 1;
  SpecializedLength result{{}, uint32_t(std::max<int64_t>(count, 1))};
  if (simplified.is_value()) {
    if (!spec_builder_) spec_builder_.emplace(shader, shader.spec_code);
    const ir::Folding folding = std::exchange(shader.folding, ir::Folding::none);
    result.expression = Translator(*this, *spec_builder_, ir::unset).specialized_scalar(length, false);
    shader.folding = folding;
  }
  return lengths_[simplified.packed()] = result;
}

}  // namespace mezzo::frontend
