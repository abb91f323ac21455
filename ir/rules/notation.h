// How rules are written, inside namespace mezzo::ir::notation:
//
//   constexpr auto table = rule_table({exact(fadd(a, -0.0), a), inexact(fadd(a, 0.0), a)});
//   const RuleSet my_rules = table.set();
//
// A wrong arity, an operand of the wrong kind of type, an unbound variable or a swizzle in a pattern fails
// the build. A commutative operation matches both ways round. `a["yx"]` swizzles a variable in a replacement;
// such a rule needs a condition on the variable's lane count. A rule should not add instructions, since what
// it matched may have other uses.
#pragma once

#include "ir/rules/rule.h"
#include "ir/signature.h"

namespace mezzo::ir::notation {

consteval void check(bool holds, const char* fault) {
  if (!holds) throw std::logic_error(fault);
}

/// The kinds of type that an expression could have.
enum Kinds : uint8_t { bools = 1, ints = 2, floats = 4, any_kind = 7 };

struct Expr : Tree {
  uint8_t kinds = any_kind;

  consteval Expr() = default;
  consteval Expr(double number) : kinds(floats) { nodes[0].number = float(number); }
  consteval Expr(int number) : kinds(ints) { nodes[0].number = float(number); }
  consteval Expr(bool truth) : kinds(bools) { nodes[0].number = truth; }

  consteval Expr operator[](std::string_view letters) const {
    check(nodes[0].kind == Node::variable, "only a variable takes a swizzle");
    check(!letters.empty() && letters.size() <= 4 && letters.find_first_not_of("xyzw") == letters.npos,
          "bad swizzle");
    Expr swizzled = *this;
    swizzled.nodes[0].swizzle = Ref::value(0, 4).swizzle(letters);
    return swizzled;
  }
};

consteval Expr variable(uint8_t index) {
  Expr expr;
  expr.nodes[0] = {.kind = Node::variable, .index = index};
  return expr;
}

inline constexpr Expr a = variable(0), b = variable(1), c = variable(2), j = variable(3), k = variable(4);

consteval uint8_t kinds_of(const TypePattern& pattern) {
  if (pattern.kind == TypePattern::tied_float || pattern.kind == TypePattern::free_float ||
      is_float(pattern.scalar))
    return floats;
  if (pattern.kind == TypePattern::tied_int || pattern.kind == TypePattern::free_int ||
      is_int(pattern.scalar))
    return ints;
  return pattern.scalar == Scalar::bool_ ? bools : any_kind;
}

consteval Expr operation(Op op, std::string_view signature_text, std::initializer_list<Expr> operands) {
  const Signature signature = parse_signature(signature_text);
  check(signature.repeats || operands.size() == signature.count, "wrong number of operands");
  Expr expr;
  Node& root = expr.nodes[0] = {.kind = Node::operation, .op = op};
  expr.kinds = kinds_of(signature.result);
  for (const Expr& operand : operands) {
    check(operand.kinds & kinds_of(signature.operand(root.index++)), "an operand has the wrong kind of type");
    check(root.size + operand.nodes[0].size <= Tree::capacity, "the expression is too large");
    std::copy_n(operand.nodes, operand.nodes[0].size, expr.nodes + root.size);
    root.size += operand.nodes[0].size;
  }
  return expr;
}

#define OP(name, signature, properties, immediate)              \
  template <class... Operands>                                  \
  consteval Expr name(Operands... operands) {                   \
    return operation(Op::name, signature, {Expr(operands)...}); \
  }
#include "ir/ops.def"
#undef OP

consteval Rule make_rule(const Expr& pattern, const Expr& replacement, bool is_exact) {
  check(pattern.nodes[0].kind == Node::operation, "a pattern starts with an operation");
  check(pattern.kinds & replacement.kinds, "the replacement has another kind of type");
  unsigned bound = 0;
  for (const Node& node : pattern.nodes) {
    check(!node.swizzle, "a pattern cannot swizzle");
    if (node.kind == Node::variable) bound |= 1u << node.index;
  }
  for (const Node& node : replacement.nodes)
    check(node.kind != Node::variable || bound >> node.index & 1, "unbound variable");
  return {pattern, replacement, is_exact};
}

consteval Rule exact(const Expr& pattern, const Expr& replacement) {
  return make_rule(pattern, replacement, true);
}
consteval Rule inexact(const Expr& pattern, const Expr& replacement) {
  return make_rule(pattern, replacement, false);
}

consteval uint64_t needed_features(const Node* root) {
  uint64_t needs = 0;
  unsigned seen = 0;
  for (const Node* child = root + 1; child != root + root->size; child += child->size) {
    if (child->kind == Node::operation) {
      needs |= feature::operand_from(child->op);
    } else if (child->kind == Node::literal) {
      const bool is_whole = child->number == 0 || child->number == 1 || child->number == -1;
      needs |= is_whole ? feature::whole_number_operand : feature::constant_operand;
    } else {
      if (child->index >= first_constant_variable) needs |= feature::constant_operand;
      if (seen >> child->index & 1) needs |= feature::equal_operands;
      seen |= 1u << child->index;
    }
  }
  return needs;
}

template <size_t Count>
struct RuleTable {
  uint16_t starts[op_count + 1] = {};
  uint64_t needs[Count] = {};
  Rule rules[Count];

  constexpr RuleSet set() const { return {rules, needs, starts}; }
};

/// Buckets rules by their root. Those that come first are tried first.
template <size_t Count>
consteval RuleTable<Count> rule_table(const Rule (&rules)[Count]) {
  RuleTable<Count> table;
  uint16_t placed[op_count] = {};
  for (const Rule& rule : rules) ++table.starts[unsigned(rule.pattern.nodes[0].op) + 1];
  for (unsigned op = 0; op < op_count; ++op) table.starts[op + 1] += table.starts[op];
  for (const Rule& rule : rules) {
    const auto op = unsigned(rule.pattern.nodes[0].op);
    const unsigned index = table.starts[op] + placed[op]++;
    table.rules[index] = rule;
    table.needs[index] = needed_features(rule.pattern.nodes);
  }
  return table;
}

}  // namespace mezzo::ir::notation
