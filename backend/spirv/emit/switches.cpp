#include "backend/spirv/emit/switches.h"

#include <algorithm>

#include "ir/liveness.h"

namespace mezzo::spirv {
namespace {

using ir::Op;
using ir::Ref;

constexpr size_t most_constants = 16383;  // The limit of one OpSwitch.
constexpr size_t most_test_instructions = 256;

/// For each `if`, whether it must stay one: a break cannot leave a switch for the end of another, and
/// invocations with different selectors need not stay together for a subgroup operation.
std::vector<uint8_t> find_pinned(const ir::Function& function) {
  struct Open {
    ir::Id marker, outermost_left;
  };
  std::vector<uint8_t> pinned(function.size());
  std::vector<Open> open{{0, ir::unset}};
  for (ir::Id id = 0; id < function.size(); ++id) {
    const ir::Inst& inst = function[id];
    ir::Id left = inst.op == Op::break_ ? inst.aux : has(inst.op, ir::property::convergent) ? 0 : ir::unset;
    if (inst.op == Op::if_ || inst.op == Op::loop) open.push_back({id, ir::unset});
    if (inst.op == Op::end_if || inst.op == Op::end_loop) {
      left = open.back().outermost_left;
      pinned[open.back().marker] = left < open.back().marker;
      open.pop_back();
    }
    open.back().outermost_left = std::min(open.back().outermost_left, left);
  }
  return pinned;
}

/// The `if` on `selector` that is all of the else arm of `marker`, apart from its own test; or `unset`.
ir::Id lone_if_in_else(const ir::Function& function, ir::Id marker, Ref selector,
                       const std::vector<uint32_t>& uses) {
  const ir::Id first = function.else_of(marker) + 1;
  ir::Id inner = first;
  while ((function[inner].op == Op::ieq || function[inner].op == Op::bor) && uses[inner] == 1) ++inner;
  if (function[inner].op != Op::if_ ||
      function.after_phis(function.end_of(inner)) + 1 != function.end_of(marker))
    return ir::unset;
  const Switches::Test test = Switches::test_of(function, inner);
  const size_t inside =
      size_t(std::ranges::count_if(test.instructions, [&](ir::Id id) { return id >= first; }));
  return test.selector == selector && inside == inner - first ? inner : ir::unset;
}

}  // namespace

Switches::Test Switches::test_of(const ir::Function& function, ir::Id marker) {
  Test test;
  for (ir::RefList rest(function.operands(marker)); !rest.empty();) {
    const Ref condition = rest.back();
    rest.pop_back();
    if (!function.is_whole(condition) || test.instructions.size() == most_test_instructions) return {};
    test.instructions.push_back(condition.id());
    const ir::Refs operands = function.operands(condition.id());
    if (function.is(condition, Op::bor)) {
      rest.append(operands);
      continue;
    }
    if (!function.is(condition, Op::ieq) || !operands[0].is_value() || !operands[1].is_constant() ||
        function[operands[0].id()].type.width() != 32 || (test.selector && test.selector != operands[0]))
      return {};
    test.selector = operands[0];
    test.constants.push_back(operands[1]);
  }
  return test;
}

Switches::Switches(const ir::Shader& shader, const ir::Function& function, size_t fewest_constants) {
  if (!function.ops.contains(Op::if_) || !function.ops.contains(Op::ieq)) return;
  next_.resize(function.size());
  const std::vector<uint32_t> uses = count_uses(function);
  std::vector<uint8_t> settled = find_pinned(function);
  std::vector<ir::Id> chain;
  std::vector<uint64_t> values;
  for (ir::Id head = 0; head < function.size(); ++head) {
    if (function[head].op != Op::if_ || settled[head]) continue;
    const Ref selector = test_of(function, head).selector;
    if (!selector) continue;
    chain.clear();
    values.clear();
    for (ir::Id link = head; link != ir::unset; link = lone_if_in_else(function, link, selector, uses)) {
      chain.push_back(link);
      settled[link] = true;
      for (const Ref constant : test_of(function, link).constants)
        values.push_back(shader.constants.bits(constant));
    }
    std::ranges::sort(values);
    if (values.size() < fewest_constants || values.size() > most_constants ||
        std::ranges::adjacent_find(values) != values.end())
      continue;
    for (size_t index = 0; index < chain.size(); ++index)
      next_[chain[index]] = index + 1 < chain.size() ? chain[index + 1] : ir::unset;
  }
}

}  // namespace mezzo::spirv
