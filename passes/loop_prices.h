// Which loops are worth unrolling: what that would save on each trip, against the code that it would add.
#pragma once

#include <optional>

#include "ir/rewriter.h"
#include "passes/pipeline.h"

namespace mezzo::passes {

class LoopPrices {
 public:
  LoopPrices(const ir::Shader& shader, const ir::Function& function, const PipelineOptions& options);

  bool may_unroll() const { return may_unroll_; }
  /// The trips of a loop that should be unrolled. `outside` knows the counters of loops being unrolled around
  /// it.
  std::optional<unsigned> worthwhile_trips(ir::Id loop, const ir::Rewriter* outside) const;

 private:
  /// One trip, in instructions, with the inner loops unrolled that are worth it.
  struct Body {
    uint64_t rolled = 0;
    uint64_t unrolled = 0;  ///< What is left once the counters are constants.
    bool indexes_array = false;
    unsigned copies = 1;  ///< Of the body, if its loop is judged by itself.
  };
  /// What a value depends on: counters, values from outside the loop, both, or anything else.
  enum class Knowledge : uint8_t { counted, invariant, mixed, varying };

  Body price(ir::Id loop);
  void find_counters(ir::Id loop);
  Knowledge knowledge_of(ir::Id loop, const ir::Inst& inst) const;
  Knowledge knowledge_of(ir::Id loop, ir::Ref operand) const;
  /// Whether it is an access to a private array that constant indices do away with.
  bool becomes_register(ir::Id loop, const ir::Inst& inst) const;
  unsigned cost_of(const ir::Inst& inst) const;
  bool indexes_private_array(const ir::Inst& inst) const;

  const ir::Shader& shader_;
  const ir::Function& function_;
  const PipelineOptions& options_;
  std::vector<Body> bodies_;  ///< By loop marker.
  std::vector<Knowledge> knowledge_;
  bool may_unroll_ = false;
};

}  // namespace mezzo::passes
