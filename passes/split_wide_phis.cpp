// A 64-bit value lives in two registers. As two phis its halves are allocated apart, and a half that never
// changes, or is never used, costs nothing. The builder cancels the splits and joins that meet.
#include "ir/rewriter.h"
#include "passes/passes.h"

namespace mezzo::passes {
namespace {

using namespace ir;

class PhiSplitter final : public Rewriter {
 public:
  using Rewriter::Rewriter;

 private:
  void pack(Id phi, Ref value, RefList& sent) override {
    if (old[phi].type.width() != 64) return sent.push_back(value);
    sent.push_back(b.low_half(value));
    sent.push_back(b.high_half(value));
  }

  Ref unpack(Id phi, Refs& phis) override {
    const Ref low = take(phis);
    return old[phi].type.width() == 64 ? b.op(Op::join_halves, old[phi].type, {low, take(phis)}) : low;
  }
};

}  // namespace

void split_wide_phis(Shader& shader) {
  const auto is_wide_phi = [](const Inst& inst) { return inst.op == Op::phi && inst.type.width() == 64; };
  if (std::ranges::any_of(shader.entry().insts, is_wide_phi))
    rewrite_with<PhiSplitter>(shader, shader.entry());
}

}  // namespace mezzo::passes
