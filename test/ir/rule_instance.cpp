#include "test/ir/rule_instance.h"

#include <cmath>

#include "ir/evaluate.h"
#include "ir/observer.h"
#include "ir/rewriter.h"
#include "ir/text/spelling.h"
#include "ir/validate.h"

namespace mezzo::test {
namespace {

using namespace ir;

template <class T>
T pick(std::mt19937& random, std::initializer_list<T> choices) {
  return choices.begin()[random() % choices.size()];
}

uint64_t edge_bits(Scalar scalar, std::mt19937& random) {
  const uint64_t mask = bit_mask(scalar), any = (uint64_t(random()) << 32 | random()) & mask;
  if (!is_float(scalar))
    return pick<uint64_t>(random, {0, 1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 255, 256, mask, mask - 1, mask >> 1,
                                   ~(mask >> 1), any}) &
           mask;
  const double number =
      pick<double>(random, {0, 0.25, 0.5, 1, 1.5, 2, 3, 255, 2049, 65504, 1e30, INFINITY, NAN});
  const uint64_t sign = random() % 3 ? 0 : ~(mask >> 1) & mask;
  return pick<uint64_t>(random, {1, any, float_to_bits(number, scalar), float_to_bits(number, scalar)}) ^
         sign;
}

class PatternWriter {
 public:
  PatternWriter(Builder& builder, std::mt19937& random, bool extremes)
      : b_(builder), random_(random), extremes_(extremes) {}

  Ref write(const Node* node, ValueType type) {
    if (node->kind == Node::literal)
      return type.is_float() ? b_.real(type, node->number) : b_.integer(type, int64_t(node->number));
    if (node->kind == Node::variable) {
      Ref& bound = bound_[node->index];
      if (!bound)
        bound = node->index >= first_constant_variable || random_() % 5 == 0 ? constant(type) : input(type);
      return bound;
    }
    const Signature& signature = info(node->op).signature;
    const Scalar tied = signature.result.is_tied() ? type.scalar() : scalar_for(signature.operand(0));
    const unsigned lanes =
        signature.result.lanes == TypePattern::common_lanes || has(node->op, property::lanewise)
            ? type.lanes()
            : any_lanes();
    RefList operands;
    for (const Node* child = node + 1; child != node + node->size; child += child->size) {
      const TypePattern& pattern = signature.operand(operands.size());
      operands.push_back(write(
          child, {pattern.is_tied() ? tied : scalar_for(pattern), pattern.lanes ? pattern.lanes : lanes}));
    }
    return b_.op(node->op, type, operands);
  }

  Scalar scalar_for(const TypePattern& pattern) {
    const Scalar real = pick(random_, {Scalar::f16, Scalar::f32, Scalar::f64});
    const Scalar integer = pick(random_, {Scalar::i8, Scalar::i16, Scalar::i32, Scalar::i32, Scalar::i64});
    switch (pattern.kind) {
      case TypePattern::exact: return pattern.scalar;
      case TypePattern::tied_float:
      case TypePattern::free_float: return real;
      case TypePattern::tied_int:
      case TypePattern::free_int: return integer;
      default: return pick(random_, {Scalar::bool_, real, real, integer, integer});
    }
  }
  unsigned any_lanes() { return pick(random_, {1u, 1u, 2u, 3u, 4u}); }

 private:
  uint64_t constant_bits(Scalar scalar) {
    if (extremes_) return edge_bits(scalar, random_);
    return is_float(scalar)
               ? float_to_bits(pick(random_, {-2.0, -1.0, 0.0, 0.25, 0.5, 1.0, 1.0, 2.0, 3.0}), scalar)
               : random_() % 8;
  }

  Ref constant(ValueType type) {
    Value value = Value::splat(type, constant_bits(type.scalar()));
    const unsigned shape = random_() % 4, hot_lane = random_() % 4;
    for (unsigned lane = 0; lane < type.lanes(); ++lane) {
      if (shape == 0) value.set_int(lane, constant_bits(type.scalar()));
      if (shape == 1 && type.is_float()) value.set_float(lane, lane == hot_lane ? 1 : 0);
    }
    return b_.constant(value);
  }

  // An unknown value, often behind an operation that bounds it, so that conditions on ranges can hold.
  Ref input(ValueType type) {
    if (type.lanes() > 1 && random_() % 6 == 0) return input(type.scalar()).splat(type.lanes());
    RefList lanes;
    for (unsigned lane = 0; lane < type.lanes(); ++lane) {
      std::vector<SpecConstant>& inputs = b_.shader().spec_constants;
      inputs.push_back({.default_value = b_.zero(type.scalar())});
      lanes.push_back(b_.op(Op::spec_constant, type.scalar(), Refs(), uint32_t(inputs.size() - 1)));
    }
    const Ref value = b_.vec(lanes);
    if (type.is_bool() || random_() % 2) return value;
    if (type.is_int())
      return b_.op(pick(random_, {Op::iand, Op::umin, Op::ushr, Op::ishl, Op::umod, Op::imax}),
                   {value, constant(type)});
    if (random_() % 2)
      return b_.op(pick(random_, {Op::fsat, Op::ffloor, Op::fabs, Op::fsign, Op::ffract}), {value});
    // A product with -1 would become a negation, which gives a NaN another sign.
    const Op op = pick(random_, {Op::fmax, Op::fmin, Op::fmul, Op::fadd});
    const Ref bounded = random_() % 2 ? value : b_.fsat(value), number = constant(type);
    return b_.op(op, {bounded, op == Op::fmul && number == b_.real(type, -1) ? b_.real(type, -2) : number});
  }

  Builder& b_;
  std::mt19937& random_;
  bool extremes_;  // inexact rules promise nothing about extreme constants
  Ref bound_[variable_names.size()];
};

struct FiringWatch final : Observer {
  void rule_fired(const Rule& fired_rule, SourceLoc) override { fired |= &fired_rule == rule; }
  const Rule* rule = nullptr;
  bool fired = false;
};

Value run(const Shader& shader, const Function& function, const std::vector<Value>& inputs) {
  static std::vector<Value> results;
  results.resize(function.size());
  const auto value_of = [&](Ref ref) {
    return ref.is_constant() ? shader.constants[ref] : results[ref.id()].swizzled_like(ref);
  };
  Value operands[4];
  for (Id id = 0;; ++id) {
    const Inst& inst = function[id];
    std::ranges::transform(function.operands(inst), operands, value_of);
    if (inst.op == Op::return_) return operands[0];
    results[id] = inst.op == Op::spec_constant ? inputs[inst.imm]
                                               : evaluate(inst.op, inst.type, {operands, inst.operand_count});
  }
}

template <class Agree, class Bits>
std::string compare(const Shader& shader, unsigned rounds, Bits input_bits, Agree agree) {
  std::vector<Value> inputs;
  for (unsigned round = 0; round < rounds; ++round) {
    inputs.clear();
    for (const SpecConstant& input : shader.spec_constants) {
      const Scalar scalar = shader.constants.scalar(input.default_value);
      inputs.push_back(Value::splat(scalar, input_bits(scalar, round)));
    }
    const Value before = run(shader, shader.functions[0], inputs),
                after = run(shader, shader.functions[1], inputs);
    for (unsigned lane = 0; lane < before.type.lanes(); ++lane) {
      if (before.type == after.type && agree(before, after, lane)) continue;
      std::string text = to_string(before) + " became " + to_string(after) + " for";
      for (const Value& input : inputs) text += ' ' + to_string(input);
      return text;
    }
  }
  return {};
}

bool same_bits(const Value& a, const Value& b, unsigned lane) {
  return a.bits[lane] == b.bits[lane] ||
         (a.type.is_float() && std::isnan(a.as_float(lane)) && std::isnan(b.as_float(lane)));
}

}  // namespace

std::optional<RuleInstance> instantiate(const Rule& rule, Flags flags, std::mt19937& random) {
  RuleInstance instance;
  Shader& shader = instance.shader;
  shader.folding = Folding::none;
  shader.functions.resize(2);
  {
    Builder b(shader, shader.functions[0]);
    b.flags = flags;
    PatternWriter writer(b, random, rule.is_exact || flags == flag::precise);
    const TypePattern& result = info(rule.pattern.nodes[0].op).signature.result;
    const Ref value = writer.write(rule.pattern.nodes,
                                   {writer.scalar_for(result), result.lanes == 1 ? 1 : writer.any_lanes()});
    b.return_({&value, 1});
  }
  shader.functions[1] = shader.functions[0];
  if (validate(shader)) return std::nullopt;

  FiringWatch watch;
  watch.rule = &rule;
  shader.observer = &watch;
  shader.folding = rule.is_exact ? Folding::exact : Folding::inexact;
  rewrite_with(shader, shader.functions[1]);
  shader.observer = nullptr;
  instance.fired = watch.fired;
  return instance;
}

std::string differs_on_edge_values(const Shader& shader, std::mt19937& random) {
  return compare(shader, 200, [&](Scalar scalar, unsigned) { return edge_bits(scalar, random); }, same_bits);
}

std::string differs_on_any_16_bit_value(const Shader& shader) {
  return compare(shader, 1 << 16, [](Scalar, unsigned round) { return round; }, same_bits);
}

std::string is_far_off_on_ordinary_values(const Shader& shader, std::mt19937& random) {
  const auto ordinary = [&](Scalar scalar, unsigned) {
    return is_float(scalar) ? float_to_bits((int(random() % 49) - 24) / 8.0 + 1.0 / 16, scalar)
                            : random() % 100;
  };
  return compare(shader, 50, ordinary, [](const Value& a, const Value& b, unsigned lane) {
    if (!a.type.is_float()) return a.bits[lane] == b.bits[lane];
    return !std::isfinite(a.as_float(lane)) ||
           std::fabs(a.as_float(lane) - b.as_float(lane)) <= 0.02 * (1 + std::fabs(a.as_float(lane)));
  });
}

}  // namespace mezzo::test
