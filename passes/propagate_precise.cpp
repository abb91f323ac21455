// `precise` and `invariant` ask for the same result wherever an expression appears, so they hold for all that
// feeds it: operands, phi sources, the conditions that choose among those, and what is stored in the private
// memory it reads.
#include <utility>

#include "ir/deref.h"
#include "ir/liveness.h"
#include "passes/passes.h"

namespace mezzo::passes {
namespace {

using namespace ir;

class Propagator {
 public:
  explicit Propagator(Shader& shader)
      : function_(shader.entry()),
        jumps_(function_),
        enclosing_(enclosing_constructs(function_)),
        stores_(shader.variables.size()) {
    for (Id id = 0; id < function_.size(); ++id) {
      const Inst& inst = function_[id];
      if (inst.is(flag::precise)) pending_.push_back(id);
      if (inst.op != Op::store) continue;
      if (const VariableId variable = accessed_variable(function_, inst); variable != unset)
        stores_[variable].push_back(id);
    }
  }

  void run() {
    while (!pending_.empty()) {
      const Id id = pending_.back();
      pending_.pop_back();
      visit(id);
    }
  }

 private:
  void mark(Id id) {
    if (id == unset || function_[id].is(flag::precise)) return;
    function_.insts[id].flags |= flag::precise;
    pending_.push_back(id);
  }
  void mark(Ref operand) {
    if (operand.is_value()) mark(operand.id());
  }

  void visit(Id id) {
    const Inst& inst = function_[id];
    if (inst.op == Op::phi) {
      jumps_.for_each(inst.aux, [&](Id jump) {
        mark(function_.operands(jump)[inst.imm]);
        mark(enclosing_[jump]);
      });
      return;
    }
    if (inst.op == Op::if_ || inst.op == Op::store) mark(enclosing_[id]);
    if (inst.op == Op::loop) return jumps_.for_each(inst.aux, [&](Id exit) { mark(enclosing_[exit]); });
    for (Ref operand : function_.operands(inst)) mark(operand);
    if (inst.op != Op::load) return;
    if (const VariableId variable = accessed_variable(function_, inst); variable != unset)
      for (Id store : std::exchange(stores_[variable], {})) mark(store);
  }

  Function& function_;
  const JumpIndex jumps_;
  const std::vector<Id> enclosing_;
  std::vector<std::vector<Id>> stores_;
  std::vector<Id> pending_;
};

}  // namespace

bool has_precise(const Shader& shader) {
  return std::ranges::any_of(shader.functions, [](const Function& function) {
    return std::ranges::any_of(function.insts, [](const Inst& inst) { return inst.is(flag::precise); });
  });
}

void propagate_precise(Shader& shader) {
  if (has_precise(shader)) Propagator(shader).run();
}

}  // namespace mezzo::passes
