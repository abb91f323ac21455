// One forward sweep, which goes back to a loop's head only when its back edge has made another phi divergent.
// All invocations still in a loop take the back edge together, so its own phis differ only if their sources
// do.
#include "passes/divergence.h"

#include "ir/liveness.h"

namespace mezzo::passes {

using namespace ir;

std::vector<uint8_t> find_divergent(const Shader& shader, const Function& function,
                                    VariationOf variation_of) {
  std::vector<uint8_t> divergent(function.size());
  const JumpIndex jumps(function);
  const auto differs = [&](Ref operand) { return operand.is_value() && divergent[operand.id()]; };
  std::vector<uint8_t> is_partial{
      false};  // for each open construct: whether only some of the loop's invocations are here

  for (Id id = 0; id < function.size(); ++id) {
    const Inst& inst = function[id];
    const Refs operands = function.operands(inst);
    switch (inst.op) {
      case Op::if_:
        divergent[id] = differs(operands[0]);
        is_partial.push_back(is_partial.back() || divergent[id]);
        break;
      case Op::loop: is_partial.push_back(false); break;
      case Op::end_if:
      case Op::end_loop: is_partial.pop_back(); break;
      case Op::break_:
        divergent[id] = is_partial.back();
        divergent[inst.aux] |= divergent[id];
        break;
      case Op::repeat: {
        bool changed = false;
        for (Id i = 0; i < operands.size(); ++i)
          changed |= differs(operands[i]) && !divergent[inst.aux + 1 + i];
        if (changed) id = inst.aux;
        break;
      }
      case Op::phi: {
        unsigned sources = 0;
        jumps.for_each_source(inst, [&](Ref source) { divergent[id] |= differs(source), ++sources; });
        const Inst& marker = function[inst.aux];
        if (marker.op == Op::end_loop || (marker.op == Op::end_if && sources > 1))
          divergent[id] |= divergent[marker.aux];
        break;
      }
      case Op::else_:
      case Op::yield:
      case Op::return_: break;
      default: {
        const Variation variation = variation_of(shader, function, inst);
        divergent[id] = variation == Variation::divergent ||
                        (variation == Variation::like_operands && std::ranges::any_of(operands, differs));
      }
    }
  }
  return divergent;
}

}  // namespace mezzo::passes
