// Watches glslang declare variables and fold constants, and mends what it gets wrong or does slowly.
//
// glslang folds while it parses, in double, and drops the precision of const variables as it goes; the
// finished tree cannot tell `vec2(K)` from `vec2(2.0)`. No virtual function of the parse context sees these
// steps, but each is a call that the linker resolves. For the static library, its --wrap option routes them
// through the functions below (CMakeLists.txt reads the symbol names from this file); for the shared one, the
// functions take the library's own names. Without a ParseRecorder every hook only forwards.
#include <dlfcn.h>
#include <glslang/MachineIndependent/ParseHelper.h>

#include <utility>

#include "frontend/ast/constants.h"
#include "frontend/ast/parse_facts.h"

namespace mezzo::frontend {

using namespace glslang;

namespace {

constexpr uint32_t none = ConstantOrigin::none;

thread_local ParseFacts* recording = nullptr;

uint64_t place_of(const TSourceLoc& loc) {
  return uint64_t(loc.line) << 32 | uint64_t(uint16_t(loc.column)) << 16 | uint16_t(loc.string);
}

uint32_t origin_of(const TIntermNode* node) {
  const TIntermConstantUnion* constant = node->getAsConstantUnion();
  return constant ? recording->origin_of(*constant) : none;
}

uint32_t add_origin(const ConstantOrigin& origin) {
  recording->origins.push_back(origin);
  return uint32_t(recording->origins.size() - 1);
}

uint32_t joined(uint32_t left, uint32_t right) {
  if (left == none || right == none || left == right) return std::min(left, right);
  const bool highp = recording->origins[left].highp || recording->origins[right].highp;
  return add_origin({.left = left, .right = right, .highp = highp});
}

uint32_t origin_in(uint32_t declaration) {
  const TPrecisionQualifier precision = recording->declarations[declaration].precision;
  return add_origin({.declaration = declaration, .highp = precision != EpqLow && precision != EpqMedium});
}

/// Bools and structs have no precision, so none passes through them.
void set_origin(const TIntermTyped* node, uint32_t origin) {
  if (!node || !node->getAsConstantUnion() || origin == none) return;
  if (node->getBasicType() == EbtBool || node->isStruct()) return;
  recording->origin_by_node[key_of(node)] = origin;
  if (recording->origins[origin].highp) recording->highp_origin_by_place[place_of(node->getLoc())] = origin;
}

void round_if_constant(const TIntermNode* node) {
  if (const TIntermConstantUnion* constant = node ? node->getAsConstantUnion() : nullptr)
    round_constant(constant->getType(), constant->getConstArray());
}

TIntermTyped* folded(TIntermTyped* result, uint32_t origin) {
  round_if_constant(result);
  set_origin(result, origin);
  return result;
}

uint32_t declare(const Declared& declared) {
  recording->declarations.push_back(declared);
  return uint32_t(recording->declarations.size() - 1);
}

uint32_t declaration_of(const TVariable& variable, const TSourceLoc& loc) {
  if (const uint32_t* known = recording->variables.find(variable.getUniqueId())) return *known;
  const auto declared =
      Declared::of(view(variable.getName()), loc, variable.getType(), Declared::Kind::variable);
  return recording->variables[variable.getUniqueId()] = declare(declared);
}

/// glslang folds abs and sign of an integer as if it were 32 bits wide.
void refold_integer(TOperator op, const TIntermConstantUnion& operand, const TIntermTyped& result) {
  TConstUnionArray values = result.getAsConstantUnion()->getConstArray();
  for (int i = 0; i < values.size(); ++i) {
    const int64_t value = integer_value(operand.getConstArray()[i]);
    const int64_t sign = (value > 0) - (value < 0);
    const auto wanted = int64_t(op == EOpSign ? uint64_t(sign) : uint64_t(sign) * uint64_t(value));
    if (operand.getBasicType() == EbtInt8) values[i].setI8Const(int8_t(wanted));
    if (operand.getBasicType() == EbtInt16) values[i].setI16Const(int16_t(wanted));
    if (operand.getBasicType() == EbtInt64) values[i].setI64Const(wanted);
  }
}

/// glslang only marks a variable that is initialized with `{}`. That leaves a const one without values, and
/// one in a loop with those of the last iteration. Returns the assignment that the second needs.
TIntermNode* spell_out_zeros(TParseContext& context, TVariable& variable, const TSourceLoc& loc) {
  const TType& type = variable.getType();
  const bool is_const = type.getQualifier().storage == EvqConst;
  if (!is_const &&
      (context.loopNestingLevel == 0 || type.containsReference() || type.containsSpecializationSize()))
    return nullptr;
  constexpr double most_components = 1 << 20;
  if (component_count(type) > most_components) {
    context.error(loc, "is too large for a null initializer here", variable.getName().c_str(), "");
    variable.getWritableType().getQualifier().makeTemporary();
    return nullptr;
  }
  TIntermediate& tree = context.intermediate;
  if (is_const) variable.setConstArray(zero_constant(type));
  return is_const ? nullptr
                  : tree.addAssign(EOpAssign, tree.addSymbol(variable, loc),
                                   tree.addConstantUnion(zero_constant(type), type, loc), loc);
}

/// In core profiles glslang declares `texture2D` and its kin, but as calls of functions with no body.
void relate_old_texture_function(TIntermAggregate& call) {
  const std::string_view name = function_name(call);
  if (call.isUserDefined() || (!name.starts_with("texture") && !name.starts_with("shadow"))) return;
  if (name.contains("Offset") || name.contains("Size")) return;
  if (name.contains("Proj"))
    call.setOp(name.contains("Lod")    ? EOpTextureProjLod
               : name.contains("Grad") ? EOpTextureProjGrad
                                       : EOpTextureProj);
  else
    call.setOp(name.contains("Lod") ? EOpTextureLod : name.contains("Grad") ? EOpTextureGrad : EOpTexture);
}

struct CallGraphAccess : TIntermediate {
  static TGraph& of(TIntermediate& tree) { return tree.*&CallGraphAccess::callGraph; }
};

/// False if the switch may have this label already.
bool is_new_label(const TIntermSequence* cases, TIntermNode& label) {
  const TIntermTyped* value = label.getAsBranchNode()->getExpression();
  if (!value || !value->getAsConstantUnion()) return false;
  const auto bits = uint32_t(value->getAsConstantUnion()->getConstArray()[0].getIConst());
  return !std::exchange(recording->seen_labels[uint64_t(uintptr_t(cases)) << 28 ^ bits], true);
}

}  // namespace

/// An implicit conversion makes a new node out of our sight, but keeps the location. All tokens of a macro
/// share one location, so only highp is recovered that way: a wrong match is then merely cautious.
uint32_t ParseFacts::origin_of(const TIntermConstantUnion& constant) const {
  if (const uint32_t* origin = origin_by_node.find(key_of(&constant))) return *origin;
  if (constant.isLiteral() || constant.getBasicType() == EbtBool) return none;
  const uint32_t* origin = highp_origin_by_place.find(place_of(constant.getLoc()));
  return origin ? *origin : none;
}

ParseRecorder::ParseRecorder(ParseFacts& facts) { recording = &facts; }
ParseRecorder::~ParseRecorder() { recording = nullptr; }

// Declares glslang's own member function as real_NAME, and opens the definition of its stand-in.
#ifdef MEZZO_SHARED_GLSLANG
#define HOOK(Result, name, symbol, ...)                                                        \
  Result wrap_##name(__VA_ARGS__) asm(symbol);                                                 \
  const auto real_##name = reinterpret_cast<decltype(&wrap_##name)>(dlsym(RTLD_NEXT, symbol)); \
  Result wrap_##name(__VA_ARGS__)
#else
#define HOOK(Result, name, symbol, ...)                  \
  Result real_##name(__VA_ARGS__) asm("__real_" symbol); \
  Result wrap_##name(__VA_ARGS__) asm("__wrap_" symbol); \
  Result wrap_##name(__VA_ARGS__)
#endif

// clang-format off
HOOK(TIntermConstantUnion*, float_literal,
     "_ZNK7glslang13TIntermediate16addConstantUnionEdNS_10TBasicTypeERKNS_10TSourceLocEb",
     const TIntermediate* self, double value, TBasicType type, const TSourceLoc& loc, bool literal) {
  TIntermConstantUnion* result = real_float_literal(self, value, type, loc, literal);
  if (recording) round_if_constant(result);
  return result;
}

HOOK(TIntermTyped*, fold_unary, "_ZNK7glslang20TIntermConstantUnion4foldENS_9TOperatorERKNS_5TTypeE",
     const TIntermConstantUnion* self, TOperator op, const TType& type) {
  if (!recording) return real_fold_unary(self, op, type);
  round_if_constant(self);
  // Halves round to even at run time, so they must here too.
  TIntermTyped* result = real_fold_unary(self, op == EOpRound ? EOpRoundEven : op, type);
  if (result && (op == EOpAbs || op == EOpSign) && self->isIntegerDomain()) refold_integer(op, *self, *result);
  return folded(result, origin_of(self));
}

HOOK(TIntermTyped*, fold_binary, "_ZNK7glslang20TIntermConstantUnion4foldENS_9TOperatorEPKNS_12TIntermTypedE",
     const TIntermConstantUnion* self, TOperator op, const TIntermTyped* right) {
  if (!recording) return real_fold_binary(self, op, right);
  round_if_constant(self);
  round_if_constant(right);
  return folded(real_fold_binary(self, op, right), joined(origin_of(self), origin_of(right)));
}

HOOK(TIntermTyped*, fold_call, "_ZN7glslang13TIntermediate4foldEPNS_16TIntermAggregateE",
     TIntermediate* self, TIntermAggregate* call) {
  if (!recording || !call || !self->areAllChildConst(call)) return real_fold_call(self, call);
  uint32_t origin = none;
  for (const TIntermNode* argument : call->getSequence()) {
    round_if_constant(argument);
    origin = joined(origin, origin_of(argument));
  }
  return folded(real_fold_call(self, call), origin);
}

HOOK(TIntermTyped*, fold_swizzle,
     "_ZN7glslang13TIntermediate11foldSwizzleEPNS_12TIntermTypedERNS_17TSwizzleSelectorsIiEERKNS_10TSourceLocE",
     TIntermediate* self, TIntermTyped* vector, TSwizzleSelectors<int>& lanes, const TSourceLoc& loc) {
  TIntermTyped* result = real_fold_swizzle(self, vector, lanes, loc);
  if (recording) set_origin(result, origin_of(vector));
  return result;
}

HOOK(TIntermTyped*, fold_access, "_ZN7glslang13TIntermediate15foldDereferenceEPNS_12TIntermTypedEiRKNS_10TSourceLocE",
     TIntermediate* self, TIntermTyped* whole, int index, const TSourceLoc& loc) {
  TIntermTyped* result = real_fold_access(self, whole, index, loc);
  if (!recording) return result;
  if (whole->isStruct() && !whole->isArray()) {
    const TTypeLoc& member = members_of(whole->getType())[index];
    const std::string_view name = view(member.type->getFieldName());
    set_origin(result, origin_in(declare(Declared::of(name, member.loc, *member.type, Declared::Kind::member))));
  } else {
    set_origin(result, origin_of(whole));
  }
  return result;
}

HOOK(TIntermTyped*, conditional, "_ZN7glslang13TIntermediate12addSelectionEPNS_12TIntermTypedES2_S2_RKNS_10TSourceLocE",
     TIntermediate* self, TIntermTyped* condition, TIntermTyped* yes, TIntermTyped* no, const TSourceLoc& loc) {
  TIntermTyped* result = real_conditional(self, condition, yes, no, loc);
  if (recording && result && result->getAsConstantUnion()) folded(result, joined(origin_of(yes), origin_of(no)));
  return result;
}

HOOK(TIntermTyped*, use_variable,
     "_ZN7glslang13TParseContext14handleVariableERKNS_10TSourceLocEPNS_7TSymbolEPKNSt7__cxx1112basic_stringIcSt11char_traitsIcENS_14pool_allocatorIcEEEE",
     TParseContext* self, const TSourceLoc& loc, TSymbol* symbol, const TString* name) {
  TIntermTyped* result = real_use_variable(self, loc, symbol, name);
  const TVariable* variable = recording && symbol ? symbol->getAsVariable() : nullptr;
  // The nodes of built-in variables with no precision later take on that of their neighbours.
  if (variable && (result->getAsConstantUnion() || view(*name).starts_with("gl_"))) {
    const uint32_t declaration = declaration_of(*variable, TSourceLoc{});
    if (result->getAsConstantUnion()) set_origin(result, origin_in(declaration));
  }
  return result;
}

HOOK(TIntermNode*, declare_variable,
     "_ZN7glslang13TParseContext15declareVariableERKNS_10TSourceLocERNSt7__cxx1112basic_stringIcSt11char_traitsIcENS_14pool_allocatorIcEEEERKNS_11TPublicTypeEPNS_11TArraySizesEPNS_12TIntermTypedE",
     TParseContext* self, const TSourceLoc& loc, TString& name, const TPublicType& type, TArraySizes* sizes,
     TIntermTyped* initializer) {
  TIntermNode* result = real_declare_variable(self, loc, name, type, sizes, initializer);
  TSymbol* symbol = recording && !self->symbolTable.atBuiltInLevel() ? self->symbolTable.find(name) : nullptr;
  if (TVariable* variable = symbol ? symbol->getAsVariable() : nullptr) {
    declaration_of(*variable, loc);
    if (initializer && variable->getType().getQualifier().isNullInit()) result = spell_out_zeros(*self, *variable, loc);
    if (!variable->getConstArray().empty()) round_constant(variable->getType(), variable->getConstArray());
  }
  return result;
}

HOOK(TIntermTyped*, call, "_ZN7glslang13TParseContext18handleFunctionCallERKNS_10TSourceLocEPNS_9TFunctionEP11TIntermNode",
     TParseContext* self, const TSourceLoc& loc, TFunction* function, TIntermNode* arguments) {
  TIntermTyped* result = real_call(self, loc, function, arguments);
  if (!recording) return result;
  round_if_constant(result);
  if (operator_of(*result) == EOpFunctionCall) relate_old_texture_function(*result->getAsAggregate());
  const TOperator op = operator_of(*result);
  if (function->getBuiltInOp() == EOpNull && op > EOpScoping)
    recording->built_in_names[op] = view(function->getName());
  return result;
}

// glslang compares each call with all earlier ones of its caller, and each case with all earlier ones of its switch.
HOOK(void, note_call,
     "_ZN7glslang13TIntermediate14addToCallGraphER9TInfoSinkRKNSt7__cxx1112basic_stringIcSt11char_traitsIcENS_14pool_allocatorIcEEEESB_",
     TIntermediate* self, TInfoSink& log, const TString& caller, const TString& callee) {
  if (!recording) return real_note_call(self, log, caller, callee);
  CallGraphAccess::of(*self).emplace_front(caller, callee);
}

HOOK(void, add_case, "_ZN7glslang13TParseContext23wrapupSwitchSubsequenceEPNS_16TIntermAggregateEP11TIntermNode",
     TParseContext* self, TIntermAggregate* statements, TIntermNode* label) {
  TIntermSequence* cases = self->switchSequenceStack.back();
  if (!recording || !label || !is_new_label(cases, *label)) return real_add_case(self, statements, label);
  real_add_case(self, statements, nullptr);
  cases->push_back(label);
}
// clang-format on

}  // namespace mezzo::frontend
