// Every rule is tested from its table.
#include <catch2/catch.hpp>

#include "ir/rewriter.h"
#include "ir/rules/notation.h"
#include "ir/text.h"
#include "ir/validate.h"
#include "test/ir/rule_instance.h"

namespace mezzo::ir {
namespace notation {
constexpr auto expand_dot = rule_table({exact(fdot(a, b), fadd(fmul(a["x"], b["x"]), fmul(a["y"], b["y"])))});
}

namespace {

const RuleSet* const common_sets[] = {&float_rules, &integer_rules, &logic_rules, &conversion_rules};

bool is_unary_16_bit(const Shader& shader) {
  return shader.spec_constants.size() == 1 &&
         shader.constants[shader.spec_constants[0].default_value].type.width() == 16;
}

void check_rule(const Rule& rule, std::mt19937& random) {
  unsigned firings = 0;
  bool swept = false;
  for (unsigned attempt = 0; attempt < 30000 && (firings == 0 || (firings < 25 && attempt < 1000));
       ++attempt) {
    const std::optional<test::RuleInstance> instance = test::instantiate(rule, 0, random);
    if (!instance || !instance->fired) continue;
    ++firings;
    const Shader& shader = instance->shader;
    std::string fault = validate(shader).value_or(Violation()).message;
    if (fault.empty())
      fault = rule.is_exact ? test::differs_on_edge_values(shader, random)
                            : test::is_far_off_on_ordinary_values(shader, random);
    if (fault.empty() && rule.is_exact && is_unary_16_bit(shader) && !std::exchange(swept, true))
      fault = test::differs_on_any_16_bit_value(shader);
    if (fault.empty()) continue;
    FAIL_CHECK(fault << '\n' << print(shader));
    return;
  }
  CHECK(firings > 0);
}

TEST_CASE("each rule fires on its pattern and keeps the value") {
  for (const RuleSet* rules : common_sets)
    for (const Rule& rule : rules->all()) {
      INFO(to_string(rule));
      std::mt19937 random(1);
      check_rule(rule, random);
    }
}

TEST_CASE("no inexact rule touches precise code") {
  std::mt19937 random(2);
  for (const RuleSet* rules : common_sets)
    for (const Rule& rule : rules->all())
      for (int attempt = 0; attempt < 20 && !rule.is_exact; ++attempt) {
        const auto instance = test::instantiate(rule, flag::precise, random);
        if (!instance) continue;
        INFO(to_string(rule));
        REQUIRE(!instance->fired);
        REQUIRE(test::differs_on_edge_values(instance->shader, random).empty());
      }
}

TEST_CASE("an opcode's rules are all in one set") {
  for (unsigned op = 0; op < op_count; ++op)
    CHECK(std::ranges::count_if(
              common_sets, [&](const RuleSet* set) { return set->begin(Op(op)) != set->end(Op(op)); }) <= 1);
}

TEST_CASE("a swizzle in a replacement composes with the operand's own") {
  Shader shader = parse(R"(shader frag
func @main {
  return
}
func @f {
  %v = param f32x4 [0]
  %w = param f32x2 [1]
  %d = fdot f32 %v.zy, %w
  return %d
})");
  Function lowered;
  Builder b(shader, lowered);
  const RuleSet rules = notation::expand_dot.set();
  b.lowering_rules = &rules;
  Rewriter(b, shader.functions[1]).run();
  shader.functions[1] = lowered;
  const std::string text = print(shader);
  CHECK(text.contains("fmul f32 %v.z, %w.x"));
  CHECK(text.contains("fmul f32 %v.y, %w.y"));
}

}  // namespace
}  // namespace mezzo::ir
