// Functions and calls. GLSL passes by copying: in before the call, and out after it.
//
// A scalar or vector that only goes in is a value, and so is such a result. Everything else is a temporary of
// the caller, passed as a deref; a result of that kind comes first.
//
// Some calls are translated in place, with parameters that stand for the arguments themselves: those with an
// opaque parameter, so that every resource is a variable that the back ends can see, and those that only read
// a constant or uniform array, which would otherwise be copied to memory that can be indexed.
#include "frontend/translate/translator.h"

namespace mezzo::frontend {

using namespace glslang;
using ir::Op;
using ir::Ref;
using ir::unset;

namespace {

bool is_leaf(const TType& type) { return is_value_type(type) && !type.isMatrix(); }

bool goes_by_value(const TIntermSymbol& parameter) {
  return is_leaf(parameter.getType()) && !parameter.getQualifier().isParamOutput();
}

}  // namespace

bool Translator::is_mediump(const Symbol& variable) const {
  return context_.marks() && context_.precision.lowered_variable(variable);
}

bool Translator::returns_mediump(const TIntermAggregate& definition) const {
  return context_.marks() && context_.precision.lowered_result(definition);
}

Place Translator::result_place(const TIntermAggregate& definition) {
  if (definition.getBasicType() == EbtVoid) return {};
  const Place result = temporary(definition.getType(), returns_mediump(definition));
  context_.shader.variables.back().qualifiers.precise = definition.getQualifier().noContraction;
  return result;
}

void Translator::function(const TIntermAggregate& definition) {
  locate_at(definition);
  const bool returns_value = is_leaf(definition.getType());
  Place result = bind_parameters(definition);
  if (returns_value) result = result_place(definition);
  if (owner_ == 0) enter_shader();
  body(definition, result);
  if (owner_ == 0 && context_.shader.stage != Stage::geometry) flip_position();
  b_.return_(returns_value ? Rvalue(b_.load(result.deref)).all() : ir::Refs());
}

/// Returns the place of a result that is passed as a deref.
Place Translator::bind_parameters(const TIntermAggregate& definition) {
  uint32_t position = 0;
  const auto receive = [&](const TType& type, bool mediump, bool by_value) {
    const ir::TypeId held = module_.types.convert(type, {}, mediump, b_.loc).type;
    const ir::ValueType value = by_value ? context_.shader.types[held].value : ir::Scalar::ptr;
    return b_.op(Op::param, value, ir::Refs(), position++, by_value ? 0 : held);
  };
  Place result;
  if (definition.getBasicType() != EbtVoid && !is_leaf(definition.getType()))
    result.deref = receive(definition.getType(), returns_mediump(definition), false);
  const TIntermSequence& parameters = parameters_of(definition);
  ir::RefList received;
  for (const TIntermNode* node : parameters) {
    const Symbol& parameter = *node->getAsSymbolNode();
    received.push_back(receive(parameter.getType(), is_mediump(parameter), goes_by_value(parameter)));
  }
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Symbol& parameter = parameter_of(definition, i);
    if (goes_by_value(parameter))
      b_.store(b_.deref_var(add_local(parameter)), received[i]);
    else
      locals_[key_of(parameter)] = {.bound = {received[i]}};
  }
  return result;
}

/// Runs the initializers of global variables.
void Translator::enter_shader() {
  bool cleared_shared = false;
  for (const TIntermNode* object : context_.tree.findLinkerObjects()->getSequence()) {
    const Symbol& symbol = *object->getAsSymbolNode();
    if (!symbol.getQualifier().isNullInit() || symbol.getQualifier().storage != EvqShared) continue;
    clear(symbol_place(symbol).deref);  // Every invocation writes the same zeros.
    cleared_shared = true;
  }
  if (cleared_shared) workgroup_barrier();
  for (const TIntermNode* node : module_.root.getSequence())
    if (operator_of(*node) != EOpFunction && operator_of(*node) != EOpLinkerObjects) statement(node);
}

/// For Options::invert_y, before a vertex leaves the shader.
void Translator::flip_position() {
  if (!context_.options.invert_y) return;
  const ir::Shader& shader = context_.shader;
  const auto flip = [&](Ref position) { b_.store(position, b_.op(Op::fneg, {b_.load(position)}), 0b0010); };
  for (ir::VariableId id = 0; id < shader.variables.size(); ++id) {
    if (shader.variables[id].mode != ir::Mode::output) continue;
    if (shader.variables[id].qualifiers.built_in == ir::BuiltIn::position) flip(b_.deref_var(id));
    const ir::TypeId type = shader.variables[id].type;
    for (uint32_t member = 0; member < shader.types[type].members.size(); ++member)
      if (shader.types[type].members[member].qualifiers.built_in == ir::BuiltIn::position)
        flip(b_.deref_field(b_.deref_var(id), member));
  }
}

/// Whether `parameter` may stand for `argument` itself, because neither can change during the call.
bool Translator::can_share(const Symbol& parameter, const Node& argument) const {
  const auto is_unmodified = [&](const Symbol& symbol) {
    return !symbol.getQualifier().isParamOutput() &&
           !context_.precision.declaration_at(key_of(symbol))->modified;
  };
  if (!parameter.getType().containsArray() || !is_unmodified(parameter)) return false;
  const Node& root = root_of(argument);
  const Symbol* variable = root.getAsSymbolNode();
  if (!variable || variable->isReference()) return root.getAsConstantUnion();
  const TQualifier& qualifier = variable->getQualifier();
  if (variable->getType().containsReference()) return false;
  return qualifier.isUniform() || module_.sole_value(*variable) ||
         (qualifier.isParamInput() && is_unmodified(*variable));
}

bool Translator::goes_in_place(const TIntermAggregate& definition, const Operands& arguments) const {
  // Past these, copying is the lesser cost.
  const bool may_share = inlined_depth_ < 8 && module_.inlined_calls < 1024;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Symbol& parameter = parameter_of(definition, i);
    if (parameter.getType().containsOpaque() || (may_share && can_share(parameter, arguments[i])))
      return true;
  }
  return false;
}

Translator::Argument Translator::pass(const Symbol& parameter, const Node& expression, bool in_place) {
  const TType& type = parameter.getType();
  const TQualifier& qualifier = parameter.getQualifier();
  if (goes_by_value(parameter) && !in_place)
    return {.value = value_in_width(expression, context_.narrows(type) && is_mediump(parameter)).vector()};

  const bool is_plain_value = is_value_type(type) && !qualifier.isParamOutput();
  const Rvalue given = is_plain_value ? value(expression) : Rvalue();
  const Place source = is_plain_value ? Place{} : place(expression);
  const bool is_all_opaque = type.isOpaque() || (source.descriptor && !source.deref);
  if (is_all_opaque || (in_place && can_share(parameter, expression))) return {.passed = source};
  locate_at(expression);
  Place copied = temporary(type, is_mediump(parameter));
  context_.shader.variables.back().qualifiers.precise = qualifier.noContraction;
  copied.descriptor = source.descriptor;
  if (is_plain_value)
    store(copied, given);
  else if (qualifier.isParamInput())
    transfer(copied, source, type);
  return {.passed = copied, .copy_out_to = qualifier.isParamOutput() ? source : Place{}};
}

void Translator::transfer(const Place& target, const Place& source, const TType& type) {
  if (is_value_type(type))
    store(target, load(source, type));
  else
    copy(target, source);
}

/// The result is in the returned place if that has a deref, and else in `returned`.
Place Translator::call(const TIntermAggregate& call, Rvalue& returned) {
  const TIntermAggregate* definition = module_.functions.find(view(call.getName()));
  if (!definition) unsupported(locate(call.getLoc()), "'" + std::string(function_name(call)) + "'");
  const Operands expressions(call);
  const bool in_place = goes_in_place(*definition, expressions);
  SmallVector<Argument, 4> arguments;
  for (size_t i = 0; i < expressions.size(); ++i)
    arguments.push_back(pass(parameter_of(*definition, i), expressions[i], in_place));

  locate_at(call);
  const bool returns_value = is_leaf(call.getType()) && !in_place;
  const Place result = returns_value ? Place{} : result_place(*definition);
  if (in_place) {
    inline_call(*definition, arguments, result);
  } else {
    ir::RefList operands;
    if (result.deref) operands.push_back(result.deref);
    for (const Argument& argument : arguments)
      operands.push_back(argument.value ? argument.value : argument.passed.deref);
    const ir::ValueType type = returns_value ? column_type(call.getType(), context_.narrows(call.getType()) &&
                                                                               returns_mediump(*definition))
                                             : ir::ValueType();
    returned = b_.op(Op::call, type, operands, module_.function_number(*definition));
  }

  locate_at(call);
  for (size_t i = 0; i < arguments.size(); ++i)
    if (arguments[i].copy_out_to.deref)
      transfer(arguments[i].copy_out_to, arguments[i].passed, parameter_of(*definition, i).getType());
  return result;
}

void Translator::inline_call(const TIntermAggregate& definition, std::span<const Argument> arguments,
                             const Place& result) {
  constexpr uint32_t most_calls = 1 << 18;
  constexpr unsigned deepest = 64;
  if (++module_.inlined_calls > most_calls || ++inlined_depth_ > deepest)
    throw CompileError(b_.loc, "too many nested calls of functions with opaque parameters");
  for (size_t i = 0; i < arguments.size(); ++i)
    locals_[key_of(parameter_of(definition, i))] = {.bound = arguments[i].passed};
  body(definition, result);
  --inlined_depth_;
}

}  // namespace mezzo::frontend
