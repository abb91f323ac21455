// Mediump operations that pass 16-bit values to each other form a group, which is all 16-bit or all 32-bit.
// At 16 bits it gains where two lanes share an instruction, and pays for each lane that is converted at its
// edge. A group that touches `precise` code, or 16-bit types that the source wrote, stays as it is.
#include <numeric>

#include "ir/liveness.h"
#include "ir/rewriter.h"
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

// Whether the same operation means the same at 32 bits.
bool can_widen(const Inst& inst) {
  if (inst.is(flag::precise) || inst.op == Op::load || inst.op == Op::store) return false;
  const bool only_moves = inst.op == Op::vec || inst.op == Op::select || inst.op == Op::phi;
  return only_moves || inst.op == Op::narrow || inst.op == Op::widen ||
         (inst.is(flag::mediump) && inst.op != Op::bitcast && inst.op != Op::repack);
}

// A flag for each instruction that goes back to 32 bits.
std::vector<uint8_t> choose_widened(const Shader& shader, const Function& function) {
  const std::vector<uint8_t> live = find_live(function);
  const JumpIndex jumps(function);
  std::vector<Id> leaders(function.size());
  std::iota(leaders.begin(), leaders.end(), 0);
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
  for (Id id = 0; id < function.size(); ++id)
    if (has_halves[id])
      gains[leader(id)] += can_widen(function[id]) ? gain_at_16_bits(function, function[id]) : INT32_MAX;
  for (Id id = 0; id < function.size(); ++id) has_halves[id] &= gains[leader(id)] < 0;
  return has_halves;
}

class Widener final : public Rewriter {
 public:
  Widener(Builder& builder, const Function& source, const std::vector<uint8_t>& widened)
      : Rewriter(builder, source), widened_(widened) {}

 private:
  // Within a group, only constants are still halves.
  Ref wide(Ref operand) {
    return operand && b.type_of(operand).scalar() == Scalar::f16 ? b.widen(operand) : operand;
  }

  Ref visit(Id id, const Inst& inst, Refs operands) override {
    if (!widened_[id]) return b.clone(inst, operands);
    RefList wide_operands;
    for (Ref operand : operands) wide_operands.push_back(wide(operand));
    if (inst.op == Op::narrow || inst.op == Op::widen) return wide_operands[0];
    Inst wide_inst = inst;
    if (inst.type.scalar() == Scalar::f16) wide_inst.type = inst.type.with_width(32);
    return b.clone(wide_inst, wide_operands);
  }

  void pack(Id phi, Ref value, RefList& sent) override {
    sent.push_back(widened_[phi] ? wide(value) : value);
  }

  const std::vector<uint8_t>& widened_;
};

}  // namespace

void widen_unprofitable(Shader& shader) {
  Function& function = shader.entry();
  if (!function.ops.intersects({Op::narrow, Op::widen})) return;
  const std::vector<uint8_t> widened = choose_widened(shader, function);
  if (std::ranges::count(widened, 1)) rewrite_with<Widener>(shader, function, widened);
}

}  // namespace mezzo::passes
