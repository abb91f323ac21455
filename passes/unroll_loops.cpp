// Replays the body of a counted loop once for each iteration, inside a loop that runs once and receives its
// breaks. The builder folds the counter and the exit test; unwrap_blocks then removes the wrapper.
#include "ir/liveness.h"
#include "ir/rewriter.h"
#include "passes/loop_prices.h"
#include "passes/passes.h"

namespace mezzo::passes {
namespace {

using namespace ir;

// Bounds the growth from nests whose inner counts depend on outer counters, which no estimate sees.
constexpr uint64_t growth_allowance = 16384;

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
