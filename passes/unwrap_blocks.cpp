// A loop that never repeats is a block with early exits. What follows an `if` that may break is moved into
// its arms, so that each break becomes a yield: `if c { break x }; rest; break y` turns into `if c { x } else
// { rest; y }`. Where both arms go on, the rest is copied, so that is done only for a little plain
// arithmetic.
#include "ir/rewriter.h"
#include "passes/cost.h"
#include "passes/passes.h"

namespace mezzo::passes {
namespace {

using namespace ir;

// Each level of a divergent `if` holds a saved lane mask.
constexpr unsigned max_depth = 16;
constexpr unsigned max_copied_cost = 6;

bool runs_once(const Function& function, Id loop) {
  return function[function.end_of(loop) - 1].op == Op::break_;
}

class Unwrapper final : public Rewriter {
 public:
  Unwrapper(Builder& builder, const Function& source)
      : Rewriter(builder, source), may_break_(source.size()), seen_in_(source.size(), unset) {
    std::vector<Id> open;
    for (Id id = 0; id < old.size(); ++id) {
      const Op op = old[id].op;
      if (op == Op::if_ || op == Op::loop) open.push_back(id);
      if (op == Op::end_if || op == Op::end_loop) open.pop_back();
      if (op != Op::break_) continue;
      for (size_t i = open.size() - 1; old[open[i]].op == Op::if_ && !may_break_[open[i]]; --i)
        may_break_[open[i]] = true;
    }
  }

 private:
  // The jump that ends the region, or an `if` before it that may break.
  Id next_turn(Id id) const {
    for (; !has(old[id].op, property::jump) && !may_break_[id]; ++id)
      if (old[id].op == Op::if_ || old[id].op == Op::loop) id = old.end_of(id);
    return id;
  }

  // A dry run of `emit_to_exit`.
  bool is_affordable(Id from, Id loop, unsigned depth, unsigned& copied) {
    for (;;) {
      const Id turn = next_turn(from);
      if (seen_in_[turn] == loop) {
        for (Id id = from; id < turn; ++id) {
          if (!is_live(id) || old[id].op == Op::phi) continue;
          if (!can_speculate(old, old[id]) || has(old[id].op, property::reads_quad)) return false;
          copied += machine_cost(old, old[id]);
        }
        if (copied > max_copied_cost || old[turn].op == Op::if_) return false;
      }
      seen_in_[turn] = loop;
      if (old[turn].op == Op::break_) return true;
      if (old[turn].op == Op::if_)
        return depth < max_depth && is_affordable(turn + 1, loop, depth + 1, copied) &&
               is_affordable(old.else_of(turn) + 1, loop, depth + 1, copied);
      from = old.target_of(turn) + 1;
    }
  }

  // Replays from `from` until the block is left, and returns the values that leave it.
  RefList emit_to_exit(Id from) {
    while (b.reachable()) {
      const Id turn = next_turn(from);
      replay(from, turn);
      b.loc = old[turn].loc;
      if (old[turn].op == Op::break_) return send(turn, old.target_of(turn));
      if (old[turn].op == Op::if_) {
        b.flags = old[turn].flags;
        b.begin_if(mapped(old.operands(turn)[0]), Hint(old[turn].imm));
        b.yield(emit_to_exit(turn + 1));
        b.begin_else();
        b.yield(emit_to_exit(old.else_of(turn) + 1));
        b.flags = old[turn].flags;
        return b.end_if();
      }
      bind_phis(old.target_of(turn), turn);
      from = old.target_of(turn) + 1;
    }
    return {};
  }

  void visit_loop(Id marker) override {
    unsigned copied = 0;
    if (!runs_once(old, marker) || !is_affordable(marker + 1, marker, 0, copied))
      return Rewriter::visit_loop(marker);
    bind_phis(marker, marker);
    receive(old.end_of(marker), emit_to_exit(marker + 1));
  }

  std::vector<uint8_t> may_break_;
  std::vector<Id> seen_in_;
};

}  // namespace

void unwrap_blocks(Shader& shader) {
  Function& function = shader.entry();
  if (!function.ops.contains(Op::loop)) return;
  for (Id id = 0; id < function.size(); ++id)
    if (function[id].op == Op::loop && runs_once(function, id))
      return rewrite_with<Unwrapper>(shader, function);
}

}  // namespace mezzo::passes
