// Expressions that have a value. glslang's tree has no sequencing, so order is made here: operands go left
// to right, a variable is loaded when it is met, and the indices of an l-value come before the right side.
#include "frontend/precision/rules.h"
#include "frontend/translate/translator.h"

namespace mezzo::frontend {

using namespace glslang;
using ir::Op;
using ir::Ref;

namespace {

/// Whether a constant index could still name an element that is not there, or a descriptor that is not bound.
bool may_lack_elements(const TType& type) {
  return type.isArray() &&
         (type.isUnsizedArray() || type.getOuterArrayNode() || type.getBasicType() == EbtBlock);
}

/// Whether evaluating `node` needlessly is harmless, and cheaper than a branch around it.
bool is_cheap(const Node& node, int depth = 3) {
  if (node.getAsConstantUnion()) return true;
  if (node.getAsSymbolNode()) {
    const TQualifier& qualifier = node.getQualifier();
    return qualifier.storage != EvqBuffer && qualifier.storage != EvqShared && !qualifier.isPipeOutput() &&
           !node.isReference();
  }
  const TOperator op = operator_of(node);
  if (op == EOpNull || node.isReference()) return false;
  const Operands operands(*node.getAsOperator());
  if (is_access(op))
    return op != EOpIndexIndirect && !may_lack_elements(operands[0].getType()) &&
           is_cheap(operands[0], depth);
  const bool is_light = op == EOpNegative || op == EOpLogicalNot || op == EOpAdd || op == EOpSub ||
                        op == EOpAnd || (op >= EOpEqual && op <= EOpGreaterThanEqual) ||
                        (op >= EOpLogicalOr && op <= EOpLogicalAnd);
  if (depth == 0 || !is_light || !is_value_type(operands[0].getType())) return false;
  return is_cheap(operands[0], depth - 1) && is_cheap(operands.back(), depth - 1);
}

}  // namespace

Translator::Stamp::Stamp(Translator& translator, const Node& node) : b_(translator.b_) {
  translator.locate_at(node);
  const ir::Flags precision =
      isTypeUnsignedInt(node.getBasicType()) ? ir::flag::precision : ir::flag::mediump;
  b_.flags = (translator.is_lowered(node) ? precision : 0) |
             (node.getQualifier().noContraction ? ir::flag::precise : 0);
}

void Translator::locate_at(const TIntermNode& node) {
  if (node.getLoc().line != 0) b_.loc = locate(node.getLoc());
}

/// Constant expressions are evaluated at highp, those of specialization constants too.
bool Translator::is_lowered(const Node& node) const {
  return context_.marks() && context_.precision.lowered(node) && !node.getQualifier().isSpecConstant();
}

Ref Translator::specialized_scalar(const Node& expression, bool defaults) {
  use_defaults_ = defaults;
  return full(expression);
}

void Translator::evaluate(const Node& node) {
  if (const TIntermSelection* selection = as_if(node)) return branch(*selection, {});
  if (is_value_type(node.getType()) || node.getBasicType() == EbtVoid)
    value(node);
  else
    place(node);
}

Rvalue Translator::in_width(const Rvalue& value, const Node& node, bool narrow) {
  const TBasicType type = node.getBasicType();
  const ir::Scalar wanted = scalar_of(type, narrow);
  return value.map([&](Ref column) { return represent(b_, column, wanted, is_signed(type)); });
}

Ref Translator::index(const Node& node) { return b_.resize(full(node), 32, is_signed(node.getBasicType())); }

Rvalue Translator::value(const Node& node) {
  if (node.getType().isCoopMat()) unsupported(locate(node.getLoc()), E_GL_NV_cooperative_matrix);
  if (const Symbol* symbol = node.getAsSymbolNode()) return symbol_value(*symbol);
  if (const TIntermConstantUnion* constant = node.getAsConstantUnion()) {
    if (node.getBasicType() == EbtString)
      unsupported(locate(node.getLoc()), "a string outside debugPrintfEXT");
    Rvalue result;
    for (int column = 0, next = 0; column < std::max(node.getMatrixCols(), 1); ++column)
      result.push_back(
          take_constant(context_.shader, constant->getConstArray(), next, column_type(node.getType())));
    return result;
  }
  if (const TIntermSelection* selection = node.getAsSelectionNode()) return conditional(*selection);
  const Operator& operator_node = *node.getAsOperator();
  const TOperator op = operator_node.getOp();
  if (is_access(op)) return access_value(*node.getAsBinaryNode());
  if (is_assignment(op) || is_increment(op)) return assignment(operator_node);
  if (op == EOpLogicalAnd || op == EOpLogicalOr) return short_circuit(*node.getAsBinaryNode());
  if (op == EOpComma) return value(last_of(operator_node));
  if (op == EOpFunctionCall) {
    Rvalue returned;
    const Place result = call(*node.getAsAggregate(), returned);
    return result.deref ? load(result, node.getType()) : returned;
  }
  if ((op == EOpEqual || op == EOpNotEqual) && !is_value_type(Operands(operator_node)[0].getType()))
    return aggregates_equal(operator_node);
  if (op > EOpScoping)
    if (const std::optional<Rvalue> result = special_built_in(operator_node)) return *result;
  return operation(operator_node);
}

Rvalue Translator::symbol_value(const Symbol& symbol) {
  if (symbol.getQualifier().isSpecConstant()) return specialized(symbol);
  locate_at(symbol);
  if (symbol.getQualifier().builtIn != EbvNone)
    if (const std::optional<Rvalue> reshaped = reshaped_built_in(symbol)) return *reshaped;
  const Place source = symbol_place(symbol);
  const Stamp stamp(*this, symbol);
  return load(source, symbol.getType());
}

/// A constant derived from others is computed anew at each use, but each of its parts only once.
Rvalue Translator::specialized(const Symbol& symbol) {
  const auto read = [&](uint32_t number) {
    const Ref by_default = context_.shader.spec_constants[number].default_value;
    return use_defaults_ ? by_default : b_.op(Op::spec_constant, b_.type_of(by_default), ir::Refs(), number);
  };
  if (symbol.getQualifier().builtIn == EbvWorkGroupSize) {
    const ir::ExecutionModes& modes = context_.shader.modes;
    ir::RefList sizes;
    for (int axis = 0; axis < 3; ++axis) {
      const uint32_t number = modes.workgroup_size_spec[axis];
      sizes.push_back(number == ir::unset ? b_.i32(modes.workgroup_size[axis]) : read(number));
    }
    return b_.vec(sizes);
  }
  if (symbol.getQualifier().hasSpecConstantId() || !symbol.getConstSubtree())
    return read(module_.spec_constant(symbol));
  if (const Rvalue* known = derived_constants_.find(key_of(symbol))) return *known;
  constexpr unsigned deepest = 4096;
  if (++derived_depth_ > deepest) throw CompileError(b_.loc, "too long a chain of specialization constants");
  const Rvalue result = value(*symbol.getConstSubtree());
  if (--derived_depth_ == 0)
    derived_constants_ = {};
  else
    derived_constants_[key_of(symbol)] = result;
  return result;
}

Rvalue Translator::access_value(const TIntermBinary& access) {
  const Node& whole = *access.getLeft();
  const TOperator op = access.getOp();
  if (op != EOpIndexDirectStruct && !whole.isArray() && !whole.isMatrix()) {
    const Ref vector = value(whole).vector();
    if (op != EOpIndexIndirect) return swizzled(vector, access);
    const Ref lane = index(*access.getRight());
    const Stamp stamp(*this, access);
    return b_.op(Op::extract_dynamic, {vector, lane});
  }
  const Place source = place(access);
  const Stamp stamp(*this, access);
  return load(source, access.getType());
}

Rvalue Translator::conditional(const TIntermSelection& selection) {
  if (selection.getBasicType() == EbtVoid) {
    branch(selection, {});
    return {};
  }
  const Node& yes = *selection.getTrueBlock()->getAsTyped();
  const Node& no = *selection.getFalseBlock()->getAsTyped();
  const bool is_narrow = narrow(selection);
  if (const TIntermConstantUnion* known = selection.getCondition()->getAsConstantUnion())
    return value(known->getConstArray()[0].getBConst() ? yes : no);
  const Ref condition = full(*selection.getCondition());
  Rvalue result;
  if (selection.getQualifier().isSpecConstant() || (is_cheap(yes, 1) && is_cheap(no, 1))) {
    const Rvalue first = value_in_width(yes, is_narrow), second = value_in_width(no, is_narrow);
    const Stamp stamp(*this, selection);
    for (unsigned column = 0; column < first.count; ++column)
      result.push_back(b_.op(Op::select, {condition.splat(first[0].lanes()), first[column], second[column]}));
    return result;
  }
  locate_at(selection);
  b_.begin_if(condition);
  const Rvalue first = value_in_width(yes, is_narrow);
  b_.yield(first.all());
  b_.begin_else();
  b_.yield(value_in_width(no, is_narrow).all());
  const Stamp stamp(*this, selection);
  const ir::RefList merged = b_.end_if();
  for (unsigned column = 0; column < first.count; ++column) result.push_back(merged[column]);
  return result;
}

Ref Translator::short_circuit(const TIntermBinary& node) {
  const bool is_and = node.getOp() == EOpLogicalAnd;
  const Ref left = full(*node.getLeft());
  if (node.getQualifier().isSpecConstant() || is_cheap(*node.getRight())) {
    const Ref right = full(*node.getRight());
    locate_at(node);
    return b_.op(is_and ? Op::band : Op::bor, {left, right});
  }
  locate_at(node);
  b_.begin_if(left);
  b_.yield(is_and ? full(*node.getRight()) : b_.boolean(true));
  b_.begin_else();
  b_.yield(is_and ? b_.boolean(false) : full(*node.getRight()));
  return b_.end_if()[0];
}

Rvalue Translator::assignment(const Operator& node) {
  const Operands operands(node);
  const TOperator op = node.getOp();
  const Place target = place(operands[0]);
  if (op == EOpAssign) {
    const Rvalue stored = value(operands[1]);
    locate_at(node);
    store(target, stored);
    return stored;
  }
  // As in glslang, the right side comes before the target is read.
  const bool is_narrow = narrow(node);
  Rvalue right = is_increment(op) ? Rvalue() : value_in_width(operands[1], is_narrow);
  locate_at(node);
  const Rvalue old = load(target, operands[0].getType());
  const Rvalue left = in_width(old, operands[0], is_narrow);
  if (is_increment(op)) {
    const ir::ValueType type = b_.type_of(left[0]).with_lanes(1);
    right = type.is_float() ? b_.real(type, 1) : b_.integer(type, 1);
  }
  Rvalues both{left, right};
  const Rvalue stored = compute(node, applied_operator(op), both);
  store(target, stored);
  return op == EOpPostIncrement || op == EOpPostDecrement ? old : stored;
}

/// Evaluates all but the last operand of a comma, and returns that one.
const Node& Translator::last_of(const Operator& comma) {
  const Operands parts(comma);
  for (size_t i = 0; i + 1 < parts.size(); ++i) evaluate(parts[i]);
  return parts.back();
}

Rvalue Translator::operation(const Operator& node) {
  const Operands operands(node);
  const size_t narrow_operands = narrow(node) ? precision_rule(node.getOp()).deciding_operands : 0;
  Rvalues values;
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!is_value_type(operands[i].getType())) break;
    const Rvalue operand = value(operands[i]);
    locate_at(node);
    values.push_back(in_width(operand, operands[i], i < narrow_operands));
  }
  if (values.size() != operands.size()) values.clear();
  return compute(node, node.getOp(), values);
}

Rvalue Translator::compute(const Operator& node, TOperator op, Rvalues& values) {
  const Operands operands(node);
  const TBasicType result_type = node.getBasicType();
  const Stamp stamp(*this, node);
  if (!values.empty() && op != EOpConstructReference && (is_conversion(op) || is_constructor(op))) {
    const ir::Scalar scalar = scalar_of(result_type, narrow(node));
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = values[i].map([&](Ref column) {
        return convert(b_, column, operands[i].getBasicType(), scalar, is_signed(result_type));
      });
    return is_conversion(op) ? values[0] : construct(b_, node.getType(), values);
  }
  const auto result =
      values.empty() ? std::nullopt : apply(b_, op, operands[0].getBasicType(), node.getType(), values);
  if (!result)
    unsupported(b_.loc, op == EOpSpirvInst ? E_GL_EXT_spirv_intrinsics
                                           : "'" + operation_name(node, *context_.parsed.facts) + "'");
  // Bit counts are 32 bits wide in the IR, and in GLSL as wide as a sized operand.
  if (node.isIntegerDomain() && !takes_precision(result_type))
    return b_.resize(result->vector(), ir::bit_width(scalar_of(result_type)), true);
  return *result;
}

}  // namespace mezzo::frontend
