// What each vector ALU opcode computes, apart from how its operands are read and its result is written.
#pragma once

#include "backend/rdna2/isa/opcodes.h"
#include "backend/rdna2/sim/lanes.h"

namespace mezzo::rdna2::sim {

/// A float of any width as a double, or an integer widened by its sign. The operand's type tells which.
union Number {
  double real;
  int64_t integer;
};

using LaneNumbers = std::array<Number, 64>;

struct Computation {
  Opcode opcode;
  LaneMask lanes;
  LaneMask mask_in = 0;  ///< The selector, carry or vcc that it reads.
  std::array<LaneNumbers, 3> sources;

  /// Not yet rounded or truncated to the result's type.
  LaneNumbers result;
  LaneMask mask_out = 0;
};

/// Whether floats reach `compute` as their bits, because the opcode only moves or classifies them.
bool works_on_bits(Opcode opcode);

void compute(Computation& computation);

}  // namespace mezzo::rdna2::sim
