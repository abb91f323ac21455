// Algebraic rules as constant data. ir/rules/notation.h is how they are written.
#pragma once

#include <string>

#include "ir/ops.h"

namespace mezzo::ir {

struct Function;
struct Shader;

/// One node of a pattern or a replacement.
struct Node {
  enum Kind : uint8_t { operation, variable, literal };

  Kind kind = literal;
  uint8_t index = 0;  ///< A variable's number, or an operation's operand count.
  uint8_t size = 1;   ///< Nodes in the subtree.
  Op op = Op::vec;
  Ref swizzle;       ///< The lanes that a replacement takes from a variable; absent for all.
  float number = 0;  ///< A literal, of whatever type stands there. -1 is all ones, and 1 is true.
};

/// A tree, in prefix order.
struct Tree {
  static constexpr unsigned capacity = 9;
  Node nodes[capacity];
};

/// A pattern's variables: a, b and c match any operand, j and k only constants.
inline constexpr std::string_view variable_names = "abcjk";
inline constexpr unsigned first_constant_variable = 3;

/// What a rule's condition can look at.
struct Match {
  const Shader& shader;
  const Function& function;
  ValueType type;   ///< Of the matched instruction.
  bool is_mediump;  ///< The replacement may run at 16 bits, whatever its type.
  Ref a, b, c, j, k;
};

struct Rule {
  Tree pattern;
  Tree replacement;
  bool is_exact =
      true;  ///< It gives the same bits, NaNs alike. Other rules never touch `precise` instructions.
  bool (*condition)(const Match&) = nullptr;

  constexpr Rule when(bool (*test)(const Match&)) const {
    Rule rule = *this;
    rule.condition = test;
    return rule;
  }
};

/// A summary of an instruction's operands. A rule is tried only if the instruction has all that its pattern
/// needs.
namespace feature {
inline constexpr uint64_t constant_operand = uint64_t(1) << 63;
inline constexpr uint64_t equal_operands = uint64_t(1) << 62;
inline constexpr uint64_t whole_number_operand = uint64_t(1) << 61;  ///< -1, 0 or 1 in every lane.
constexpr uint64_t operand_from(Op op) { return uint64_t(1) << unsigned(op) % 61; }
}  // namespace feature

/// Rules by the opcode at their root, in order of priority.
class RuleSet {
 public:
  constexpr RuleSet(const Rule* rules, const uint64_t* needs, const uint16_t* starts)
      : rules_(rules), needs_(needs), starts_(starts) {}

  std::span<const Rule> all() const { return {rules_, starts_[op_count]}; }
  unsigned begin(Op op) const { return starts_[unsigned(op)]; }
  unsigned end(Op op) const { return starts_[unsigned(op) + 1]; }
  uint64_t needs(unsigned rule) const { return needs_[rule]; }

 private:
  const Rule* rules_;
  const uint64_t* needs_;
  const uint16_t* starts_;
};

/// The rules that hold on every target. No opcode is a root in two of them.
extern const RuleSet float_rules, integer_rules, logic_rules, conversion_rules;

/// As in "fadd(a, -0) -> a".
std::string to_string(const Rule& rule);

}  // namespace mezzo::ir
