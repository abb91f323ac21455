// Uniform ways to read glslang's tree, shared by precision inference and translation.
#pragma once

#include <glslang/Include/intermediate.h>

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/ast/flat_map.h"

namespace mezzo::frontend {

using Node = glslang::TIntermTyped;

inline std::string_view view(const glslang::TString& text) { return {text.data(), text.size()}; }

/// The operands of an operator, whether glslang made it a unary, binary or aggregate node.
class Operands {
 public:
  explicit Operands(const glslang::TIntermOperator& node);

  size_t size() const { return list_ ? list_->size() : count_; }
  const Node& operator[](size_t i) const { return list_ ? *(*list_)[i]->getAsTyped() : *pair_.at(i); }
  const Node& back() const { return (*this)[size() - 1]; }

 private:
  const glslang::TIntermSequence* list_ = nullptr;
  std::array<const Node*, 2> pair_{};
  size_t count_ = 0;
};

/// The operator of `node`, or EOpNull when it is a symbol, constant or statement.
inline glslang::TOperator operator_of(const TIntermNode& node) {
  const glslang::TIntermOperator* operation = node.getAsOperator();
  return operation ? operation->getOp() : glslang::EOpNull;
}

inline bool within(glslang::TOperator op, glslang::TOperator first, glslang::TOperator last) {
  return op >= first && op <= last;
}

/// Selects an element, member or lanes of its left operand.
inline bool is_access(glslang::TOperator op) {
  return op >= glslang::EOpIndexDirect && op <= glslang::EOpVectorSwizzle;
}
inline bool is_assignment(glslang::TOperator op) {
  return op >= glslang::EOpAssign && op <= glslang::EOpRightShiftAssign;
}
inline bool is_increment(glslang::TOperator op) {
  return op >= glslang::EOpPostIncrement && op <= glslang::EOpPreDecrement;
}
/// Converts between the numeric and bool types.
inline bool is_conversion(glslang::TOperator op) {
  return op >= glslang::EOpConvInt8ToBool && op <= glslang::EOpConvDoubleToFloat;
}
inline bool is_constructor(glslang::TOperator op) {
  return op > glslang::EOpConstructGuardStart && op < glslang::EOpConstructGuardEnd;
}
/// The operator that `op=` applies.
glslang::TOperator applied_operator(glslang::TOperator assignment);

/// The value of a constant index, swizzle lane or member number.
inline int constant_index(const TIntermNode& node) {
  return node.getAsConstantUnion()->getConstArray()[0].getIConst();
}

/// The members of a struct, a block, or the block that a buffer reference points to.
inline const glslang::TTypeList& members_of(const glslang::TType& type) {
  return *(type.isReference() ? type.getReferentType() : &type)->getStruct();
}

/// The member that an EOpIndexDirectStruct node selects.
inline const glslang::TTypeLoc& selected_member(const glslang::TIntermBinary& access) {
  return members_of(access.getLeft()->getType())[constant_index(*access.getRight())];
}

/// What an access chain starts from.
inline const Node& root_of(const Node& access) {
  const Node* node = &access;
  while (is_access(operator_of(*node))) node = node->getAsBinaryNode()->getLeft();
  return *node;
}

/// Identifies the variable that a symbol names. Unnamed parameters all have the id 0.
inline uint64_t key_of(const glslang::TIntermSymbol& symbol) {
  return symbol.getId() != 0 ? uint64_t(symbol.getId()) : key_of(&symbol);
}

/// The type as GLSL spells it, without qualifiers.
std::string type_name(const glslang::TType& type);

/// A function's name without the parameter types that glslang appends.
std::string_view function_name(const glslang::TIntermAggregate& definition_or_call);

inline const glslang::TIntermSequence& parameters_of(const glslang::TIntermAggregate& definition) {
  return definition.getSequence()[0]->getAsAggregate()->getSequence();
}

inline const glslang::TIntermSymbol& parameter_of(const glslang::TIntermAggregate& definition, size_t i) {
  return *parameters_of(definition)[i]->getAsSymbolNode();
}

/// The function definitions of a shader, by mangled name.
class FunctionIndex {
 public:
  explicit FunctionIndex(const glslang::TIntermAggregate& root);

  /// Null for a function with no body.
  const glslang::TIntermAggregate* find(std::string_view mangled_name) const;

 private:
  std::vector<const glslang::TIntermAggregate*> sorted_;
};

}  // namespace mezzo::frontend
