// Moves work that one arm alone needs into that arm. Each moved instruction gets an anchor, the instruction
// or marker that it goes just before. Those with one anchor keep their order, so definitions stay ahead of
// their uses.
#include <algorithm>
#include <numeric>

#include "ir/liveness.h"

#include "passes/passes.h"

namespace mezzo::passes {
namespace {

using namespace ir;

// Keeps the search for a place linear, however deep the code nests.
constexpr unsigned max_levels = 16;

class Mover {
 public:
  explicit Mover(const Function& function)
      : function_(function), enclosing_(enclosing_constructs(function)), anchors_(function.size()) {
    std::ranges::iota(anchors_, 0);
  }

  // Empty when nothing moves.
  std::vector<Id> new_order() {
    sink();
    if (std::ranges::is_sorted(anchors_)) return {};
    std::vector<Id> order(function_.size());
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, {}, [&](Id id) { return 2 * anchors_[id] + (anchors_[id] == id); });
    return order;
  }

 private:
  bool is_loop(Id marker) const { return marker != unset && function_[marker].op == Op::loop; }

  struct Uses {
    Id first = unset;
    Id last = 0;
    // A derivative in a branch reads lanes that did not take it. Shaders rely on those having the value.
    bool feeds_neighbours = false;
  };

  void sink() {
    std::vector<Uses> uses(function_.size());
    for (Id id = function_.size(); id-- > 0;) {
      const Inst& inst = function_[id];
      const bool feeds_neighbours = uses[id].feeds_neighbours || has(inst.op, property::reads_quad);
      const bool is_movable =
          (has(inst.op, property::pure) || inst.is(flag::unchanging)) && !feeds_neighbours;
      if (is_movable && anchors_[id] == id && uses[id].first != unset)
        anchors_[id] = place_near(id, uses[id]);
      // An arm with nothing in it needs no branch, so it is best left so.
      const bool is_bare_jump = has(inst.op, property::jump) && id > 0 &&
                                (function_[id - 1].op == Op::if_ || function_[id - 1].op == Op::else_);
      const Id position = is_bare_jump ? enclosing_[id] : anchors_[id];
      for (Ref operand : function_.operands(inst)) {
        if (!operand.is_value()) continue;
        Uses& of_operand = uses[operand.id()];
        of_operand = {std::min(of_operand.first, position), std::max(of_operand.last, position),
                      of_operand.feeds_neighbours || feeds_neighbours};
      }
    }
  }

  // Before the statement that first uses the value, in the innermost arm that holds all its uses, entering no
  // loop.
  Id place_near(Id id, Uses uses) const {
    Id place = id, statement = uses.first;
    for (unsigned level = 0; enclosing_[statement] != enclosing_[id]; ++level) {
      const Id construct = enclosing_[statement];
      if (level == max_levels || construct == unset) return id;
      if (is_loop(construct)) {
        place = id;
      } else if (place == id) {
        const Id middle = function_.else_of(construct);
        if (uses.last < (statement < middle ? middle : function_.end_of(construct))) place = statement;
      }
      statement = construct;
    }
    return place;
  }

  const Function& function_;
  const std::vector<Id> enclosing_;
  std::vector<Id> anchors_;
};

}  // namespace

void sink_code(Shader& shader) {
  Function& function = shader.entry();
  if (!function.ops.contains(Op::if_)) return;
  const std::vector<Id> order = Mover(function).new_order();
  if (!order.empty()) rearrange(function, order);
}

}  // namespace mezzo::passes
