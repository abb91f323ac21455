// L-values, aggregates and opaque values: where they are, and how they are loaded, stored and copied.
#include "frontend/translate/translator.h"
#include "ir/deref.h"

namespace mezzo::frontend {

using namespace glslang;
using ir::Op;
using ir::Ref;
using ir::unset;

namespace {

/// Beyond this many leaves, an array is walked by a loop.
constexpr uint32_t most_unrolled_leaves = 256;

/// A Ref that stands for the selection of all of `count` lanes.
Ref all_lanes(unsigned count) { return Ref::value(0, count); }

}  // namespace

Ref swizzled(Ref vector, const TIntermBinary& access) {
  if (access.getOp() == EOpIndexDirect) return vector[constant_index(*access.getRight())];
  SmallVector<unsigned, 4> lanes;
  for (const TIntermNode* lane : access.getRight()->getAsAggregate()->getSequence())
    lanes.push_back(constant_index(*lane));
  return vector.swizzle(lanes);
}

Place Translator::place(const Node& node) {
  if (const Symbol* symbol = node.getAsSymbolNode()) {
    const TBuiltInVariable built_in = symbol->getQualifier().builtIn;
    const bool is_computed = symbol->getQualifier().isSpecConstant() || built_in == EbvObjectToWorld3x4 ||
                             built_in == EbvWorldToObject3x4;
    if (!is_computed) return symbol_place(*symbol);
    if (!is_value_type(node.getType())) return place(*symbol->getConstSubtree());
  }
  if (const TIntermConstantUnion* constant = node.getAsConstantUnion()) return {.constant = constant};
  const TOperator op = operator_of(node);
  if (op == EOpIndexDirectStruct) return member_place(*node.getAsBinaryNode());
  if (is_access(op)) {
    const TIntermBinary& access = *node.getAsBinaryNode();
    return access.getLeft()->isArray() || access.getLeft()->isMatrix() ? element_place(access)
                                                                       : lanes_place(access);
  }
  if (is_value_type(node.getType())) {
    const Rvalue held = value(node);
    const Place result = temporary(node.getType(), is_lowered(node));
    store(result, held);
    return result;
  }
  if (const TIntermSelection* selection = node.getAsSelectionNode()) return chosen_place(*selection);
  const Operands operands(*node.getAsOperator());
  switch (op) {
    case EOpComma: return place(last_of(*node.getAsOperator()));
    case EOpAssign: {
      const Symbol* variable = operands[0].getAsSymbolNode();
      const Place target = place(operands[0]);
      if (!variable || !module_.sole_value(*variable)) assign(target, operands[1]);
      return target;
    }
    case EOpFunctionCall: {
      Rvalue none;
      return call(*node.getAsAggregate(), none);
    }
    case EOpCopyObject: {
      Place marked = place(operands[0]);
      marked.descriptor.nonuniform = marked.sampler.nonuniform = true;
      return marked;
    }
    case EOpConvUint64ToAccStruct:
    case EOpConvUvec2ToAccStruct: {
      const Ref address = full(operands[0]);
      return {b_.op(Op::acceleration_structure_at, ir::Scalar::ptr, {address}, 0,
                    module_.types.resource(node.getType(), b_.loc))};
    }
    case EOpConstructTextureSampler: {
      Place combined = place(operands[0]);
      combined.sampler = place(operands[1]).descriptor;
      return combined;
    }
    default:
      if (!is_constructor(op))
        unsupported(locate(node.getLoc()), "this use of '" + type_name(node.getType()) + "'");
      return constructed_place(*node.getAsOperator());
  }
}

Place Translator::symbol_place(const Symbol& symbol) {
  locate_at(symbol);
  if (const Local* local = locals_.find(key_of(symbol)))
    return local->variable != unset ? Place{b_.deref_var(local->variable)} : local->bound;
  if (const TIntermConstantUnion* constant = module_.sole_value(symbol))
    return {b_.deref_var(module_.table(*constant, is_mediump(symbol), view(symbol.getName())))};
  if (module_.globals.holds(symbol)) return global_place(module_.globals.find(symbol));
  return {b_.deref_var(add_local(symbol))};
}

ir::VariableId Translator::add_local(const Symbol& symbol) {
  const ir::VariableId id = b_.function()[temporary(symbol.getType(), is_mediump(symbol)).deref.id()].imm;
  ir::Variable& variable = context_.shader.variables[id];
  variable.name = context_.shader.names.add(view(symbol.getName()));
  variable.starts_undefined = false;
  variable.qualifiers.precise = symbol.getQualifier().noContraction;
  if (const DeclarationState* state = context_.precision.declaration_at(key_of(symbol)))
    variable.loc = locate(state->declared.loc);
  return locals_[key_of(symbol)].variable = id;
}

Place Translator::temporary(const TType& type, bool mediump) {
  if (owner_ == unset)
    unsupported(b_.loc, "an array size that selects from an aggregate by a specialization constant");
  const ir::TypeId held = module_.types.convert(type, {}, mediump, b_.loc).type;
  if (held == unset) unsupported(b_.loc, "this use of '" + type_name(type) + "'");
  const ir::VariableId id = b_.add_local(held, owner_);
  context_.shader.variables[id].starts_undefined = true;
  context_.shader.variables[id].qualifiers.mediump = mediump && context_.marks();
  return {b_.deref_var(id)};
}

Place Translator::global_place(const Global& global) {
  Place result{.descriptor = {global.descriptor}};
  if (global.data == unset) return result;
  module_.globals.mark_used(global.data);
  result.deref = b_.deref_var(global.data);
  if (global.member != unset) result.deref = b_.deref_field(result.deref, global.member);
  return result;
}

Place Translator::member_place(const TIntermBinary& access) {
  const Node& whole = *access.getLeft();
  const TTypeLoc& member = selected_member(access);
  if (whole.isReference()) {
    const Ref address = value(whole).vector();
    locate_at(access);
    const ir::TypeId block =
        context_.shader.types[module_.types.convert(whole.getType(), {}, false, b_.loc).type].element;
    const Ref target = b_.deref_cast(address, block, whole.getType().getBufferReferenceAlignment());
    return {b_.deref_field(target, constant_index(*access.getRight()))};
  }
  if (whole.getBasicType() == EbtBlock) {
    const TIntermBinary* element = is_access(operator_of(whole)) ? whole.getAsBinaryNode() : nullptr;
    const TType& block = (element ? *element->getLeft() : whole).getType();
    if (const std::optional<Global> moved =
            module_.globals.find_moved(block, member, locate(access.getLoc()))) {
      const Ref vertex = element ? index(*element->getRight()) : Ref();
      locate_at(access);
      const Place variable = global_place(*moved);
      return vertex ? Place{b_.deref_index(variable.deref, vertex)} : variable;
    }
  }
  Place result = place(whole);
  locate_at(access);
  if (whole.getBasicType() == EbtBlock && result.descriptor) result = {deref(result.descriptor)};
  if (result.descriptor) {
    for (const TTypeLoc* earlier = members_of(whole.getType()).data(); earlier != &member; ++earlier)
      result.descriptor.variable += resource_count(*earlier->type);
    if (resource_count(*member.type) == 0) result.descriptor = {};
  }
  if (!result.deref && !result.constant) return result;
  const Ref parent = deref(result);
  const uint32_t field = module_.types.field(member);
  return {field == unset ? Ref() : b_.deref_field(parent, field), result.descriptor};
}

Place Translator::element_place(const TIntermBinary& access) {
  const Node& array = *access.getLeft();
  Place result = place(array);
  const Ref at = index(*access.getRight());
  locate_at(access);
  if (Descriptor& descriptor = result.descriptor) {
    const Ref length = b_.i32(array.getType().getOuterArraySize());
    descriptor.index =
        descriptor.index ? b_.op(Op::iadd, {b_.op(Op::imul, {descriptor.index, length}), at}) : at;
    descriptor.nonuniform |= access.getRight()->getQualifier().isNonUniform();
  }
  if (!result.deref && !result.constant) return result;
  return {b_.deref_index(deref(result, is_lowered(access)), at), result.descriptor};
}

Place Translator::lanes_place(const TIntermBinary& access) {
  Place result = place(*access.getLeft());
  const Ref outer = result.lanes ? result.lanes : all_lanes(access.getLeft()->getVectorSize());
  if (access.getOp() == EOpIndexIndirect) {
    result.dynamic_lane = index(*access.getRight());
    if (result.lanes) {
      ir::Value lanes{{ir::Scalar::i32, outer.lanes()}};
      for (unsigned lane = 0; lane < outer.lanes(); ++lane) lanes.bits[lane] = outer.source_lane(lane);
      result.dynamic_lane = b_.op(Op::extract_dynamic, {b_.constant(lanes), result.dynamic_lane});
    }
    result.lanes = {};
    return result;
  }
  result.lanes = swizzled(outer, access);
  return result;
}

Place Translator::constructed_place(const Operator& constructor) {
  const Operands arguments(constructor);
  locate_at(constructor);
  if (resource_count(constructor.getType()) > 0) unsupported(b_.loc, "constructing an aggregate of samplers");
  const Place result = temporary(constructor.getType(), is_lowered(constructor));
  for (uint32_t i = 0; i < arguments.size(); ++i) assign({b_.deref_child(result.deref, i)}, arguments[i]);
  return result;
}

Place Translator::chosen_place(const TIntermSelection& selection) {
  const Ref condition = full(*selection.getCondition());
  locate_at(selection);
  if (selection.getType().containsOpaque()) unsupported(b_.loc, "choosing between opaque values with '?:'");
  const Place result = temporary(selection.getType(), is_lowered(selection));
  b_.begin_if(condition);
  assign(result, *selection.getTrueBlock()->getAsTyped());
  b_.begin_else();
  assign(result, *selection.getFalseBlock()->getAsTyped());
  b_.end_if();
  return result;
}

/// `mediump` chooses the width of the table, for a constant.
Ref Translator::deref(const Place& place, bool mediump) {
  if (owner_ == unset)
    unsupported(b_.loc, "an array size that selects from an aggregate by a specialization constant");
  if (place.constant) return b_.deref_var(module_.table(*place.constant, mediump));
  return place.deref ? place.deref : deref(place.descriptor);
}

Ref Translator::deref(const Descriptor& descriptor) {
  if (!descriptor) unsupported(b_.loc, "an opaque value that is not a uniform");
  module_.globals.mark_used(descriptor.variable);
  const Ref variable = b_.deref_var(descriptor.variable);
  return descriptor.index ? b_.deref_index(variable, descriptor.index, descriptor.nonuniform) : variable;
}

/// The deref of a place that is a scalar, or one lane of a vector.
Ref Translator::lane_deref(const Place& place) {
  if (place.lanes) return b_.deref_index(place.deref, b_.i32(place.lanes.source_lane(0)));
  return place.dynamic_lane ? b_.deref_index(place.deref, place.dynamic_lane) : place.deref;
}

Ref Translator::select_lanes(Ref vector, const Place& place) {
  if (place.lanes) return vector.swizzled_like(place.lanes);
  return place.dynamic_lane ? b_.op(Op::extract_dynamic, {vector, place.dynamic_lane}) : vector;
}

Rvalue Translator::load(const Place& place, const TType& type) {
  const Ref source = deref(place);
  if (type.isMatrix()) {
    Rvalue matrix;
    for (int column = 0; column < type.getMatrixCols(); ++column)
      matrix.push_back(b_.load(b_.deref_child(source, column)));
    return matrix;
  }
  const Ref loaded = select_lanes(b_.load(source), place);
  return type.getBasicType() == EbtBool ? represent(b_, loaded, ir::Scalar::bool_, false) : loaded;
}

/// Outputs and shared variables have 32 bits here, but other compilers may give mediump ones only 16.
Ref Translator::as_declared(const Place& target, Ref value) {
  if (!context_.options.as_declared || context_.mode != MediumpMode::bits16) return value;
  const ir::Mode mode = ir::mode_of(context_.shader, b_.function(), target.deref);
  const bool may_narrow = (mode == ir::Mode::output || mode == ir::Mode::shared) &&
                          ir::access_of(context_.shader, b_.function(), target.deref).mediump;
  return may_narrow ? represent(b_, value, b_.type_of(value).with_width(16).scalar(), false) : value;
}

void Translator::store(const Place& place, const Rvalue& value) {
  if (value.count > 1) {
    for (unsigned column = 0; column < value.count; ++column)
      store({b_.deref_child(place.deref, column)}, value[column]);
    return;
  }
  const ir::Type& type = context_.shader.types[b_.pointee(place.deref)];
  const unsigned lanes = type.value.lanes();
  const Ref stored = represent(b_, as_declared(place, value.vector()), type.value.scalar(), type.is_signed);
  if (place.dynamic_lane) {
    // Other invocations may write the other lanes of a vector that is not private.
    const ir::Mode mode = ir::mode_of(context_.shader, b_.function(), place.deref);
    const bool is_own = mode == ir::Mode::local || mode == ir::Mode::private_;
    if (!is_own) return b_.store(lane_deref(place), stored);
    return b_.store(place.deref,
                    b_.op(Op::insert_dynamic, {b_.load(place.deref), stored, place.dynamic_lane}));
  }
  if (!place.lanes) return b_.store(place.deref, stored);
  std::array<unsigned, 4> sources{};
  unsigned mask = 0;
  for (unsigned lane = 0; lane < place.lanes.lanes(); ++lane) {
    sources[place.lanes.source_lane(lane)] = lane;
    mask |= 1u << place.lanes.source_lane(lane);
  }
  b_.store(place.deref, stored.swizzle(std::span(sources).first(lanes)), mask);
}

void Translator::assign(const Place& target, const Node& source) {
  if (is_value_type(source.getType())) return store(target, value(source));
  if (!target.deref || source.getType().isOpaque()) unsupported(b_.loc, "assigning an opaque value");
  copy(target, place(source));
}

/// Walks two aggregates of one GLSL type.
template <class Visit>
void Translator::for_each_leaf(Ref first, Ref second, Visit visit) {
  const ir::Types& types = context_.shader.types;
  const ir::TypeId id = b_.pointee(first);
  if (!types[id].is_aggregate()) return visit(first, second);
  const bool is_array = types[id].kind == ir::TypeKind::array;
  const uint32_t count = types.child_count(id);
  if (count == 0 || types.child_count(b_.pointee(second)) == 0)
    throw CompileError(b_.loc, "an array of unknown size cannot be copied or compared");
  const Node* specialized_length = module_.types.specialized_length(id);
  if (specialized_length || (is_array && count > 1 && types.leaf_count(id) > most_unrolled_leaves)) {
    const Ref length = specialized_length ? index(*specialized_length) : b_.i32(count);
    const Ref start = b_.i32(0);
    const Ref at = b_.begin_loop({&start, 1})[0];
    b_.begin_if(b_.op(Op::ile, {length, at}));
    b_.break_();
    b_.end_if();
    const Ref element = b_.deref_index(first, at);
    for_each_leaf(element, b_.deref_index(second, at), visit);
    const Ref next = b_.op(Op::iadd, {at, b_.i32(1)});
    b_.repeat({&next, 1});
    b_.end_loop();
    return;
  }
  for (uint32_t i = 0; i < count; ++i) {
    const Ref child = b_.deref_child(first, i);
    for_each_leaf(child, b_.deref_child(second, i), visit);
  }
}

void Translator::copy(const Place& target, const Place& source) {
  int next = 0;
  if (source.constant && context_.shader.types.leaf_count(b_.pointee(target.deref)) <= most_unrolled_leaves)
    return store_constant(target.deref, source.constant->getConstArray(), next);
  for_each_leaf(target.deref, deref(source), [&](Ref to, Ref from) { store({to}, b_.load(from)); });
}

void Translator::store_constant(Ref target, const TConstUnionArray& values, int& next) {
  const ir::Types& types = context_.shader.types;
  const ir::TypeId id = b_.pointee(target);
  if (types[id].is_leaf())
    return b_.store(target, take_constant(context_.shader, values, next, types[id].value));
  for (uint32_t i = 0; i < types.child_count(id); ++i)
    store_constant(b_.deref_child(target, i), values, next);
}

/// Both sides are copied to private variables first. There, each leaf has the width of its declared
/// precision and a bool is a bool, and the right side cannot change the left one.
Ref Translator::aggregates_equal(const Operator& node) {
  const Operands operands(node);
  const bool mediump = is_lowered(node);
  std::array<Place, 2> sides;
  for (size_t i = 0; i < sides.size(); ++i)
    assign(sides[i] = temporary(operands[i].getType(), mediump), operands[i]);
  locate_at(node);
  const Place equal = temporary(node.getType(), false);
  store(equal, b_.boolean(true));
  for_each_leaf(sides[0].deref, sides[1].deref, [&](Ref left, Ref right) {
    const Ref left_value = b_.load(left);
    const Ref same = all_equal(b_, left_value, b_.load(right));
    store(equal, b_.op(Op::band, {b_.load(equal.deref), same}));
  });
  const Ref result = b_.load(equal.deref);
  return node.getOp() == EOpEqual ? result : b_.op(Op::bnot, {result});
}

void Translator::clear(Ref target) {
  for_each_leaf(target, target, [&](Ref leaf, Ref) {
    b_.store(leaf, b_.zero(context_.shader.types[b_.pointee(leaf)].value));
  });
}

}  // namespace mezzo::frontend
