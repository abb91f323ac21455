// Follows each bit of the result back through the masks and shifts to where it came from.
#include "ir/bit_reversal.h"

namespace mezzo::ir {
namespace {

/// Five exchanges of three operations each.
constexpr unsigned longest_trace = 15;

class Tracer {
 public:
  Tracer(const Shader& shader, const Function& function) : shader_(shader), function_(function) {}

  /// Moves `value` and `bit` one operation back. Fails unless the bit is a copy of just one other.
  bool step(Ref& value, int& bit) const {
    if (!function_.is_whole(value)) return false;
    const Op op = function_[value.id()].op;
    const Refs operands = function_.operands(value.id());
    if (op == Op::ior) return choose(operands[0], operands[1], bit, value);
    if ((op != Op::iand && op != Op::ishl && op != Op::ushr) || !operands[1].is_constant()) return false;
    const uint64_t constant = shader_.constants.bits(operands[1]);
    if (op == Op::iand && !(constant >> bit & 1)) return false;
    bit += op == Op::ishl ? -int(constant % 32) : op == Op::ushr ? int(constant % 32) : 0;
    value = operands[0];
    return bit >= 0 && bit < 32;
  }

  bool choose(Ref first, Ref second, int bit, Ref& chosen) const {
    if (is_masked_out(first, bit) == is_masked_out(second, bit)) return false;
    chosen = is_masked_out(first, bit) ? second : first;
    return true;
  }

  bool is_mask_or_shift(Ref value) const {
    return function_.is_whole(value) &&
           (function_.is(value, Op::iand) || function_.is(value, Op::ishl) ||
            function_.is(value, Op::ushr)) &&
           function_.operands(value.id())[1].is_constant();
  }

 private:
  bool is_masked_out(Ref value, int bit) const {
    for (unsigned depth = 0; depth < 2 && is_mask_or_shift(value); ++depth)
      if (!step(value, bit)) return true;
    return false;
  }

  const Shader& shader_;
  const Function& function_;
};

}  // namespace

Ref reversed_by(const Shader& shader, const Function& function, Ref first, Ref second) {
  const Tracer tracer(shader, function);
  if (!tracer.is_mask_or_shift(first) || !tracer.is_mask_or_shift(second)) return {};
  Ref source;
  for (int result_bit = 0; result_bit < 32; ++result_bit) {
    Ref value;
    int bit = result_bit;
    if (!tracer.choose(first, second, bit, value)) return {};
    for (unsigned length = 0; source ? value != source : bit != 31 - result_bit; ++length)
      if (length == longest_trace || !tracer.step(value, bit)) return {};
    if (bit != 31 - result_bit) return {};
    // The last exchange may mask before it shifts.
    if (!source && function.is(value, Op::iand) && tracer.is_mask_or_shift(value))
      value = function.operands(value.id())[0];
    source = value;
  }
  return source;
}

}  // namespace mezzo::ir
