// Replays the body of a counted loop once for each iteration, inside a loop that runs once and receives its
// breaks. The builder folds the counter and the exit test; unwrap_blocks then removes the wrapper.
#include "ir/deref.h"
#include "ir/liveness.h"
#include "passes/cost.h"
#include "passes/passes.h"
#include "passes/trip_count.h"

namespace mezzo::passes {
namespace {

using namespace ir;

struct Budget {
  unsigned trips;
  uint64_t cost;
};

// What the test, the step and the branches of a rolled loop cost.
constexpr uint64_t loop_overhead = 8;
constexpr Budget usual_budget = {32, 512};
// Constant indices take an array out of memory, which is worth much more code.
constexpr Budget indexing_budget = {64, 2048};
constexpr Budget requested_budget = {1024, 65536};
// Bounds the growth from nests whose inner counts depend on outer counters, which no estimate sees.
constexpr uint64_t growth_allowance = 16384;

class LoopPrices {
 public:
  LoopPrices(const Shader& shader, const Function& function, const PipelineOptions& options)
      : shader_(shader), function_(function), options_(options), bodies_(function.size()) {
    std::vector<Body> open(1);
    for (Id id = 0; id < function.size(); ++id) {
      const Inst& inst = function[id];
      if (inst.op == Op::loop) open.emplace_back();
      open.back().cost += options.for_hardware ? machine_cost(function, inst)
                                               : !has(inst.op, property::control) + 3 * (inst.op == Op::if_);
      open.back().indexes_array |= indexes_private_array(inst);
      if (inst.op != Op::end_loop) continue;
      const Body body = bodies_[inst.aux] = open.back();
      open.pop_back();
      const std::optional<unsigned> trips = worthwhile_trips(inst.aux, nullptr);
      open.back().cost += trips ? unrolled_cost(inst.aux, *trips) : body.cost;
      open.back().indexes_array |= body.indexes_array;
      may_unroll_ |= trips.has_value();
    }
  }

  bool may_unroll() const { return may_unroll_; }

  uint64_t unrolled_cost(Id loop, unsigned trips) const {
    return (std::max(bodies_[loop].cost, loop_overhead + 1) - loop_overhead) * trips;
  }

  std::optional<unsigned> worthwhile_trips(Id loop, const Rewriter* outside) const {
    const Body& body = bodies_[loop];
    const auto hint = Hint(function_[loop].imm);
    if (hint == Hint::dont_unroll) return std::nullopt;
    const Budget budget = !options_.for_hardware || options_.level == OptLevel::size
                              ? Budget{16, body.cost + loop_overhead / 2}
                          : hint == Hint::unroll ? requested_budget
                          : body.indexes_array   ? indexing_budget
                                                 : usual_budget;
    const std::optional<unsigned> trips = trip_count(shader_, function_, loop, budget.trips, outside);
    return trips && (*trips <= 1 || unrolled_cost(loop, *trips) <= budget.cost) ? trips : std::nullopt;
  }

 private:
  struct Body {
    uint64_t cost = 0;
    bool indexes_array = false;
  };

  bool indexes_private_array(const Inst& inst) const {
    if (inst.op != Op::deref_index || function_.operands(inst)[1].is_constant()) return false;
    const Mode mode = mode_of(shader_, function_, function_.operands(inst)[0]);
    return mode == Mode::local || mode == Mode::private_ || mode == Mode::input || mode == Mode::output;
  }

  const Shader& shader_;
  const Function& function_;
  const PipelineOptions& options_;
  std::vector<Body> bodies_;
  bool may_unroll_ = false;
};

class Unroller final : public Rewriter {
 public:
  Unroller(Builder& builder, const Function& source, const LoopPrices& prices)
      : Rewriter(builder, source), prices_(prices) {}

 private:
  void visit_loop(Id marker) override {
    const bool has_room = b.function().size() <
                          std::min<uint64_t>(8 * uint64_t(old.size()) + growth_allowance, Ref::max_id / 8);
    const std::optional<unsigned> trips = has_room ? prices_.worthwhile_trips(marker, this) : std::nullopt;
    if (!trips) return Rewriter::visit_loop(marker);

    const Id end = old.end_of(marker), repeat = end - 1;
    b.begin_loop();
    for (unsigned trip = 0; trip <= *trips && b.reachable(); ++trip) {
      bind_phis(marker, trip == 0 ? marker : repeat);
      replay(marker + 1, repeat);
    }
    assert(!b.reachable());
    receive(end, b.end_loop());
  }

  const LoopPrices& prices_;
};

}  // namespace

bool unroll_loops(Shader& shader, const PipelineOptions& options) {
  if (!shader.entry().ops.contains(Op::loop) || shader.folding == Folding::none) return false;
  // Dead loops and phis would be counted, and have nothing to map to.
  remove_dead_code(shader.entry());
  const LoopPrices prices(shader, shader.entry(), options);
  if (prices.may_unroll()) rewrite_with<Unroller>(shader, shader.entry(), prices);
  return prices.may_unroll();
}

}  // namespace mezzo::passes
