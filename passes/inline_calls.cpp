// Inlines from the entry point down, in one sweep, so the work is that of writing the result once.
#include <fmt/format.h>

#include <memory>

#include "ir/diagnostics.h"
#include "ir/rewriter.h"
#include "passes/passes.h"

namespace mezzo::passes {
namespace {

using namespace ir;

constexpr unsigned max_call_depth = 4096;
// Calls that fold away add no instructions, so the limit on those would not stop an exponential call tree.
constexpr uint64_t max_replayed = 8 * uint64_t(Ref::max_id);

class Inliner;

struct Progress {
  std::vector<std::unique_ptr<Inliner>> callees;  // one each: with no recursion, none is in use twice at once
  unsigned depth = 0;
  uint64_t replayed = 0;
};

class Inliner final : public Rewriter {
 public:
  Inliner(Builder& builder, const Function& source, Progress& progress)
      : Rewriter(builder, source), progress_(progress) {}

 private:
  Ref visit(Id, const Inst& inst, Refs operands) override {
    if (inst.op == Op::call) return expand(inst, operands);
    if (inst.op == Op::param) return arguments_[inst.imm];
    if (inst.op == Op::deref_var && progress_.depth > 0 && b.shader().variables[inst.imm].mode == Mode::local)
      return b.deref_var(local_copy(inst.imm));
    return b.clone(inst, operands);
  }

  void visit_return(Refs values) override {
    if (progress_.depth == 0) return b.return_(values);
    result_ = optional_operand(values, 0);
  }

  Ref expand(const Inst& call, Refs arguments) {
    const Function& source = b.shader().functions[call.imm];
    progress_.replayed += source.size();
    if (progress_.depth == max_call_depth)
      throw CompileError(call.loc, fmt::format("calls nest past the limit of {}", max_call_depth));
    if (progress_.replayed > max_replayed)
      throw CompileError(call.loc, fmt::format("inlining passes the limit of {} instructions", max_replayed));
    std::unique_ptr<Inliner>& callee = progress_.callees[call.imm];
    if (!callee) callee = std::make_unique<Inliner>(b, source, progress_);

    ++progress_.depth;
    callee->arguments_ = arguments;
    callee->copy_locals();
    callee->run();
    --progress_.depth;
    return callee->result_;
  }

  // Each call gets locals of its own, so that one call's dynamic index does not keep another's array in
  // memory.
  void copy_locals() {
    if (!has_run_) {
      for (Id id = 0; id < old.size(); ++id)
        if (is_live(id) && old[id].op == Op::deref_var &&
            b.shader().variables[old[id].imm].mode == Mode::local)
          locals_.push_back(old[id].imm);
      std::ranges::sort(locals_);
      locals_.erase(std::unique(locals_.begin(), locals_.end()), locals_.end());
      has_run_ = true;
    }
    first_copy_ = VariableId(b.shader().variables.size());
    for (VariableId local : locals_) {
      Variable copy = b.shader().variables[local];
      copy.function = 0;
      b.shader().add_variable(std::move(copy));
    }
  }

  VariableId local_copy(VariableId local) const {
    return first_copy_ + VariableId(std::ranges::lower_bound(locals_, local) - locals_.begin());
  }

  Progress& progress_;
  Refs arguments_;
  Ref result_;
  bool has_run_ = false;
  std::vector<VariableId> locals_;
  VariableId first_copy_ = 0;
};

}  // namespace

void inline_calls(Shader& shader) {
  if (shader.entry().ops.contains(Op::call)) {
    Progress progress;
    progress.callees.resize(shader.functions.size());
    rewrite_with<Inliner>(shader, shader.entry(), progress);
  }
  shader.functions.resize(1);
}

}  // namespace mezzo::passes
