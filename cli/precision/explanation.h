// What the precision rules allow on each line, beside what the final ISA does there.
#pragma once

#include "cli/precision/subject.h"

namespace mezzo::cli {

/// Instructions by the width that they work in. Moves, scalar and memory instructions are not counted.
struct WidthCounts {
  uint32_t half = 0;   ///< Packed ones too, and interpolations and texture reads that give halves.
  uint32_t mixed = 0;  ///< They multiply in 32 bits, and convert for free.
  uint32_t full = 0;
  uint32_t conversions = 0;

  WidthCounts& operator+=(const WidthCounts& other);
  bool any() const { return half || mixed || full || conversions; }
};

/// What became of an operation of the source.
enum class Outcome : uint8_t {
  half,
  mixed,
  full_by_rule,    ///< Its decision has the cause.
  full_by_cost,    ///< Some or all of it, although it may be lowered.
  full_for_range,  ///< A built-in function with steps that could overflow 16 bits.
  no_code,         ///< It may be lowered, but was fused, folded or dropped, or there is no ISA.
};

struct ExplainedOperation {
  const frontend::PrecisionDecision* decision;
  Outcome outcome;
};

struct ExplainedLine {
  SourceLoc loc;
  std::string_view text;
  WidthCounts instructions;
  std::vector<ExplainedOperation> operations;
};

struct Explanation {
  std::vector<ExplainedLine> lines;  ///< Those with operations or instructions, file by file.
  WidthCounts total;
  IsaBuild lowered, full;
};

/// By the rules alone, whatever it costs.
inline bool may_be_lowered(const frontend::PrecisionDecision& decision) {
  return decision.lowered || decision.cause.reason == frontend::PrecisionReason::cost;
}

Explanation explain(const Subject& subject);

}  // namespace mezzo::cli
