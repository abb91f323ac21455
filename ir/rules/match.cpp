#include "ir/rules/match.h"

#include <utility>

#include "ir/builder.h"
#include "ir/observer.h"
#include "ir/rules/rule.h"

namespace mezzo::ir {
namespace {

uint64_t literal_bits(float number, Scalar scalar) {
  return is_float(scalar) ? float_to_bits(number, scalar) : uint64_t(int64_t(number)) & bit_mask(scalar);
}

// Constants with equal lanes are interned as one lane.
bool is_uniform_constant(Ref operand) { return operand.is_constant() && operand.is_splat(); }

bool is_whole_number(const Constants& constants, Ref constant) {
  if (!constant.is_splat()) return false;
  const Scalar scalar = constants.scalar(constant);
  const uint64_t bits = constants.bits(constant);
  if (!is_float(scalar)) return bits <= 1 || bits == bit_mask(scalar);
  const uint64_t magnitude = bits & bit_mask(scalar) >> 1;
  return magnitude == 0 || magnitude == float_to_bits(1, scalar);
}

uint64_t features_of(const Builder& builder, Refs operands) {
  uint64_t features = 0;
  for (size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].is_value()) {
      features |= feature::operand_from(builder.function()[operands[i].id()].op);
    } else if (operands[i]) {
      features |= feature::constant_operand;
      if (is_whole_number(builder.shader().constants, operands[i])) features |= feature::whole_number_operand;
    }
    for (size_t earlier = 0; earlier < i; ++earlier)
      if (operands[earlier] == operands[i]) features |= feature::equal_operands;
  }
  return features;
}

bool is_precision_conversion(Op op) { return op >= Op::narrow && op <= Op::uwiden; }

// Walks a pattern in prefix order. Each operation sets what its children must match, and tries the other
// order of commutative operands when the rest of the pattern fails.
class Matcher {
 public:
  Matcher(Builder& builder, const Rule& rule, const Inst& root)
      : builder_(builder), rule_(rule), root_(root) {}

  bool matches(Refs operands) {
    return match_operands(0, root_, operands, Ref(), flag::mediump | (root_.flags & flag::unsigned_));
  }

  Ref replace() {
    const SourceLoc outer_loc = std::exchange(builder_.loc, root_.loc);
    const Flags outer_flags = std::exchange(builder_.flags, flags_);
    const Ref result = build(rule_.replacement.nodes, root_.type);
    builder_.loc = outer_loc;
    builder_.flags = outer_flags;
    return result;
  }

 private:
  // `lanes` picks among the lanes of a lanewise `inst`; absent for all. The replacement is precise if any
  // matched instruction is, and mediump if all are.
  bool match_operands(unsigned index, const Inst& inst, Refs operands, Ref lanes, Flags flags) {
    const Node* nodes = rule_.pattern.nodes;
    if (operands.size() != nodes[index].index || (inst.is(flag::precise) && !rule_.is_exact)) return false;
    flags |= inst.flags & flag::precise;
    if ((inst.flags ^ flags) & flag::precision && !is_precision_conversion(inst.op))
      flags &= ~flag::precision;

    unsigned child = index + 1;
    for (Ref operand : operands) {
      subjects_[child] = lanes ? builder_.canonical(operand.swizzled_like(lanes)) : operand;
      child += nodes[child].size;
    }
    if (match_from(index + 1, flags)) return true;
    if (!has(inst.op, property::commutes)) return false;
    std::swap(subjects_[index + 1], subjects_[index + 1 + nodes[index + 1].size]);
    return match_from(index + 1, flags);
  }

  bool match_from(unsigned index, Flags flags) {
    const Function& function = builder_.function();
    if (index == rule_.pattern.nodes[0].size) {
      flags_ = flags;
      return !rule_.condition ||
             rule_.condition({builder_.shader(), function, root_.type, bool(flags & flag::mediump), bound_[0],
                              bound_[1], bound_[2], bound_[3], bound_[4]});
    }
    const Node& node = rule_.pattern.nodes[index];
    const Ref subject = subjects_[index];
    if (node.kind == Node::literal) {
      const Constants& constants = builder_.shader().constants;
      return is_uniform_constant(subject) &&
             constants.bits(subject) == literal_bits(node.number, constants.scalar(subject)) &&
             match_from(index + 1, flags);
    }
    if (node.kind == Node::variable) {
      Ref& bound = bound_[node.index];
      if (bound) return bound == subject && match_from(index + 1, flags);
      if (node.index >= first_constant_variable && !subject.is_constant()) return false;
      bound = subject;
      if (match_from(index + 1, flags)) return true;
      bound = {};
      return false;
    }
    if (!function.is(subject, node.op)) return false;
    const Inst& inst = function[subject.id()];
    if (function.is_whole(subject)) return match_operands(index, inst, function.operands(inst), Ref(), flags);
    return has(inst.op, property::lanewise) &&
           match_operands(index, inst, function.operands(inst), subject, flags);
  }

  Ref variable(const Node& node) const {
    return node.swizzle ? bound_[node.index].swizzled_like(node.swizzle) : bound_[node.index];
  }

  // The type that an operation's signature ties together and its common lane count, as far as the operands
  // tell. Lanes come back as 0, and the scalar as none, where only literals stand.
  std::pair<Scalar, unsigned> operand_shape(const Node* node) const {
    const Signature& signature = info(node->op).signature;
    Scalar tied = Scalar::none;
    unsigned lanes = 0, position = 0;
    for (const Node* child = node + 1; child != node + node->size; child += child->size, ++position) {
      const auto [scalar, child_lanes] = shape(child);
      if (signature.operand(position).is_tied() && scalar != Scalar::none) tied = scalar;
      if (signature.operand(position).lanes == TypePattern::common_lanes && child_lanes) lanes = child_lanes;
    }
    return {tied, lanes};
  }

  std::pair<Scalar, unsigned> shape(const Node* node) const {
    if (node->kind == Node::literal) return {Scalar::none, 0};
    if (node->kind == Node::variable)
      return {builder_.type_of(variable(*node)).scalar(), variable(*node).lanes()};
    const TypePattern& result = info(node->op).signature.result;
    const auto [tied, lanes] = operand_shape(node);
    return {result.is_tied() ? tied : result.scalar,
            result.lanes % TypePattern::free_lanes ? result.lanes : lanes};
  }

  // `expected` settles what the operands leave open: the type of a literal, or the result of a conversion.
  Ref build(const Node* node, ValueType expected) {
    if (node->kind == Node::variable) return variable(*node);
    if (node->kind == Node::literal)
      return builder_.integer(expected, int64_t(literal_bits(node->number, expected.scalar())));
    const Signature& signature = info(node->op).signature;
    auto [tied, lanes] = operand_shape(node);
    if (tied == Scalar::none) tied = expected.scalar();
    if (lanes == 0) lanes = expected.lanes();

    RefList operands;
    for (const Node* child = node + 1; child != node + node->size; child += child->size) {
      const TypePattern& pattern = signature.operand(operands.size());
      const Scalar scalar = pattern.is_tied()                    ? tied
                            : pattern.kind == TypePattern::exact ? pattern.scalar
                                                                 : Scalar::i32;
      operands.push_back(
          build(child, ValueType(scalar, pattern.lanes % TypePattern::free_lanes ? pattern.lanes : lanes)));
    }
    if (!signature.needs_result_type()) return builder_.op(node->op, operands);
    if (has(node->op, property::lanewise) && operands.size() == 1)
      return builder_.convert(node->op, expected.scalar(), operands[0]);
    return builder_.op(node->op, expected, operands);
  }

  Builder& builder_;
  const Rule& rule_;
  const Inst& root_;
  Ref subjects_[Tree::capacity];
  Ref bound_[variable_names.size()];
  Flags flags_ = 0;
};

}  // namespace

Ref apply_rules(Builder& builder, const RuleSet& rules, const Inst& inst, Refs operands) {
  const unsigned begin = rules.begin(inst.op), end = rules.end(inst.op);
  if (begin == end) return {};
  const uint64_t features = features_of(builder, operands);
  for (unsigned index = begin; index < end; ++index) {
    if (rules.needs(index) & ~features) continue;
    const Rule& rule = rules.all()[index];
    if (!rule.is_exact && builder.shader().folding != Folding::inexact) continue;
    Matcher matcher(builder, rule, inst);
    if (!matcher.matches(operands)) continue;
    if (Observer* observer = builder.shader().observer) observer->rule_fired(rule, inst.loc);
    return matcher.replace();
  }
  return {};
}

Ref apply_common_rules(Builder& builder, const Inst& inst, Refs operands) {
  for (const RuleSet* rules : {&float_rules, &integer_rules, &logic_rules, &conversion_rules})
    if (rules->begin(inst.op) != rules->end(inst.op)) return apply_rules(builder, *rules, inst, operands);
  return {};
}

}  // namespace mezzo::ir
