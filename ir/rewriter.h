// Replays a function, or a region of it, into a builder under a value map. Every pass that changes code works
// this way, and so do cloning, inlining and unrolling. Dead code is skipped, and the builder simplifies the
// rest.
#pragma once

#include <vector>

#include "ir/builder.h"

namespace mezzo::ir {

class Rewriter {
 public:
  /// `source` and the builder's function are different objects of one shader.
  Rewriter(Builder& builder, const Function& source);
  virtual ~Rewriter() = default;

  /// Replays the whole function.
  void run() { replay(0, old.size()); }
  /// Replays [begin, end), which holds whole constructs, until a jump is taken. Values from outside the range
  /// must be bound, by an earlier replay or by `bind`. A range may be replayed many times.
  void replay(Id begin, Id end);

  /// What stands for an operand of the source.
  Ref mapped(Ref operand) const {
    return operand.is_value() ? map_[operand.id()].swizzled_like(operand) : operand;
  }
  void bind(Id source_id, Ref value) { map_[source_id] = value; }
  bool is_live(Id source_id) const { return live_[source_id]; }

 protected:
  /// Each live instruction but control flow, with its operands mapped and the builder's location and flags
  /// set from it. The result stands for its value, and may differ in type if all its users expect that.
  virtual Ref visit(Id /*id*/, const Inst& inst, Refs operands) { return b.clone(inst, operands); }
  virtual void visit_return(Refs values) { b.return_(values); }
  /// These replay a construct and bind the phis after it.
  virtual void visit_if(Id marker);
  virtual void visit_loop(Id marker);
  virtual void visit_jump(Id jump);
  virtual void before_else(Id /*marker*/) {}

  /// For passes that change what a phi carries: `pack` turns a value on its way to source phi `phi` into the
  /// values to send, and `unpack` takes as many new phis off the front of `phis` and gives what stands for
  /// the old one.
  virtual void pack(Id /*phi*/, Ref value, RefList& sent) { sent.push_back(value); }
  virtual Ref unpack(Id /*phi*/, Refs& phis) { return take(phis); }
  static Ref take(Refs& values);

  /// The packed values that a jump, or a `loop` marker, sends to the phis of marker `target`; undefined ones
  /// if `sender` is unset.
  virtual RefList send(Id sender, Id target);
  /// Binds the phis of `marker` from the front of `phis`, and returns the rest.
  virtual Refs receive(Id marker, Refs phis);
  /// Binds the phis of `marker` straight to the values of one jump, or of a `loop` marker.
  void bind_phis(Id marker, Id sender);

  Builder& b;
  const Function& old;

 private:
  bool is_carried(Id phi) const;

  std::vector<uint8_t> live_;
  std::vector<Ref> map_;
};

/// An empty function to rewrite `source` into.
Function empty_like(const Function& source);

/// Rebuilds `function` through `Pass(builder, function, arguments...)`, a Rewriter.
template <class Pass = Rewriter, class... Arguments>
void rewrite_with(Shader& shader, Function& function, Arguments&&... arguments) {
  Function rebuilt = empty_like(function);
  {
    Builder builder(shader, rebuilt);
    Pass(builder, function, arguments...).run();
  }
  function = std::move(rebuilt);
}

/// Rebuilds `function`, with `lower(builder, inst, mapped_operands)` in place of each instruction in `ops`.
template <class Lower>
void rewrite(Shader& shader, Function& function, const OpSet& ops, Lower lower) {
  struct Pass final : Rewriter {
    Pass(Builder& builder, const Function& source, const OpSet& ops, Lower& lower)
        : Rewriter(builder, source), ops(ops), lower(lower) {}
    Ref visit(Id, const Inst& inst, Refs operands) override {
      return ops.contains(inst.op) ? lower(b, inst, operands) : b.clone(inst, operands);
    }
    const OpSet& ops;
    Lower& lower;
  };
  if (function.ops.intersects(ops)) rewrite_with<Pass>(shader, function, ops, lower);
}

}  // namespace mezzo::ir
