// Takes lowered float operations back to 32 bits, where their mediump marks remain.
//
// Operations that pass 16-bit values to each other form a group. At 16 bits it gains where two lanes share an
// instruction, and pays for each lane that is converted at its edge. `precise` code, 16-bit memory and the
// 16-bit types that the source wrote pin their group.
#include <numeric>

#include "ir/liveness.h"
#include "ir/rewriter.h"
#include "passes/cost.h"
#include "passes/passes.h"

namespace mezzo::passes {
namespace {

using namespace ir;

// Prices are in quarters of an instruction. Hardware can often read a 16-bit operand of a 32-bit multiply or
// add for free, and a multiply and an add often fuse.
constexpr int narrowing_price = 4;
constexpr int widening_price = 2;
constexpr int fusing_pair_gain = 3;
constexpr int pair_gain = 4;

int gain_at_16_bits(const Function& function, const Inst& inst) {
  const int lanes = int(inst.type.lanes()), pairs = lanes / 2;
  switch (inst.op) {
    case Op::narrow: return -narrowing_price * lanes;
    case Op::widen: return -widening_price * lanes;
    case Op::fadd:
    case Op::fsub:
    case Op::fmul: return fusing_pair_gain * pairs;
    case Op::ffma:
    case Op::fmin:
    case Op::fmax:
    case Op::fclamp:
    case Op::fmix:
    case Op::fdiv:
    case Op::select: return pair_gain * pairs;
    case Op::mat_times_vec: return pair_gain * pairs * int(function.operands(inst)[0].lanes());
    default: return is_texture(inst.op) && inst.type.scalar() == Scalar::f16 ? -widening_price * lanes : 0;
  }
}

constexpr int64_t pinned = int64_t(1) << 32;

bool is_conversion(Op op) { return op == Op::narrow || op == Op::widen; }

// Whether the same operation means the same at 32 bits.
bool is_lowered(const Inst& inst) {
  const bool depends_on_width =
      inst.op == Op::load || inst.op == Op::store || inst.op == Op::bitcast || inst.op == Op::repack;
  return !inst.is(flag::precise) && !depends_on_width && (inst.is(flag::mediump) || is_conversion(inst.op));
}

// A flag for each instruction on halves for which `widens(inst, what its group gains at 16 bits)` holds.
std::vector<uint8_t> choose_widened(const Shader& shader, bool (*widens)(const Inst&, int64_t)) {
  const Function& function = shader.entry();
  const std::vector<uint8_t> live = find_live(function);
  const JumpIndex jumps(function);
  std::vector<Id> leaders(function.size());
  std::ranges::iota(leaders, 0);
  const auto leader = [&](Id id) {
    while (leaders[id] != id) id = leaders[id] = leaders[leaders[id]];
    return id;
  };

  std::vector<uint8_t> has_halves(function.size());
  for (Id id = 0; id < function.size(); ++id) {
    const Inst& inst = function[id];
    if (!live[id]) continue;
    has_halves[id] = inst.type.scalar() == Scalar::f16;
    const auto join = [&](Ref operand) {
      if (!operand || shader.type_of(function, operand).scalar() != Scalar::f16) return;
      has_halves[id] = true;
      if (operand.is_value()) leaders[leader(operand.id())] = leader(id);
    };
    if (inst.op == Op::phi) jumps.for_each_source(inst, join);
    if (!has(inst.op, property::control)) std::ranges::for_each(function.operands(inst), join);
  }

  std::vector<int64_t> gains(function.size());
  for (Id id = 0; id < function.size(); ++id) {
    const Inst& inst = function[id];
    const bool is_free = is_lowered(inst) || (only_moves(inst.op) && !inst.is(flag::precise));
    if (has_halves[id]) gains[leader(id)] += is_free ? gain_at_16_bits(function, inst) : pinned;
  }
  for (Id id = 0; id < function.size(); ++id)
    has_halves[id] = has_halves[id] && widens(function[id], gains[leader(id)]);
  return has_halves;
}

class Widener final : public Rewriter {
 public:
  Widener(Builder& builder, const Function& source, const std::vector<uint8_t>& widened)
      : Rewriter(builder, source), widened_(widened) {}

 private:
  // What was a half, at the width of its user.
  Ref for_user(Id user, Ref half) {
    if (widened_[user] && half.is_constant() && b.type_of(half).scalar() == Scalar::f16)
      return b.constant(b.value_of(half).widened());
    return widened_[user] ? b.convert(Op::widen, Scalar::f32, half)
                          : b.convert(Op::narrow, Scalar::f16, half);
  }

  Ref visit(Id id, const Inst& inst, Refs operands) override {
    RefList fitted(operands);
    for (size_t i = 0; i < operands.size(); ++i)
      if (operands[i] && b.shader().type_of(old, old.operands(inst)[i]).scalar() == Scalar::f16)
        fitted[i] = for_user(id, operands[i]);
    if (!widened_[id]) return b.clone(inst, fitted);
    if (is_conversion(inst.op)) return fitted[0];
    Inst wide = inst;
    wide.flags |= flag::mediump;
    if (inst.type.scalar() == Scalar::f16) wide.type = inst.type.with_width(32);
    return b.clone(wide, fitted);
  }

  void pack(Id phi, Ref value, RefList& sent) override {
    sent.push_back(old[phi].type.scalar() == Scalar::f16 ? for_user(phi, value) : value);
  }

  Ref unpack(Id phi, Refs& phis) override {
    if (widened_[phi]) b.describe_merge(phis[0], 0, flag::mediump);
    return take(phis);
  }

  const std::vector<uint8_t>& widened_;
};

void widen_where(Shader& shader, bool (*widens)(const Inst&, int64_t)) {
  if (std::ranges::none_of(shader.entry().insts,
                           [](const Inst& inst) { return inst.type.scalar() == Scalar::f16; }))
    return;
  const std::vector<uint8_t> widened = choose_widened(shader, widens);
  if (std::ranges::contains(widened, 1)) rewrite_with<Widener>(shader, shader.entry(), widened);
}

}  // namespace

void widen_unprofitable(Shader& shader) {
  widen_where(shader, [](const Inst&, int64_t gain) { return gain < 0; });
}

void widen_mediump(Shader& shader) {
  widen_where(shader, [](const Inst& inst, int64_t gain) { return gain < pinned / 2 || is_lowered(inst); });
}

}  // namespace mezzo::passes
