// Runs vertex, fragment and compute shaders on the CPU, before or after any pass that keeps derefs.
//
// The invocations of a wave run in lockstep and rejoin at the end of each construct. Arithmetic is that of
// ir/evaluate.h. Reading what was never written, or lies out of range, gives zero; a store out of range is
// dropped.
#pragma once

#include "ir/exec/job.h"
#include "ir/shader.h"

namespace mezzo::exec {

struct Invocation {
  uint32_t index = 0;  ///< The vertex, the pixel (row by row), or the compute invocation (group by group).
  bool is_helper = false;
};

/// One instruction, as one invocation executes it.
struct Step {
  const ir::Function& function;
  ir::Id id;
  Invocation invocation;
  std::span<const ir::Value> operands;  ///< Empty unless `ir::evaluate` knows the opcode.
  unsigned unwritten_lanes = 0;         ///< For a load: a bit for each lane that nothing has been stored to.

  const ir::Inst& inst() const { return function[id]; }
};

class Watcher {
 public:
  virtual ~Watcher() = default;
  /// Sees, and may change, each number that an instruction gives, phis and parameters aside.
  /// `value.undefined` marks where an undefined value arises: an access out of range, or a derivative that
  /// lacks a neighbour.
  virtual void computed(const Step& step, ir::Value& value) = 0;
  virtual void stored_out_of_range(const ir::Inst& /*store*/, Invocation /*invocation*/) {}
};

struct InterpreterOptions {
  Watcher* watcher = nullptr;
  /// Where GLSL leaves a choice, take the other one: invocations reach memory in reverse order, and
  /// derivatives are fine, not coarse. A result that changes with this is not one that executors must agree
  /// on.
  bool contrary = false;
};

/// Throws ExecutionError.
Result interpret(const ir::Shader& shader, const Job& job, const InterpreterOptions& options = {});

}  // namespace mezzo::exec
