// Finds the operation that makes a sample go wrong, by experiment.
//
// The first value that differs is rarely the cause: many differ harmlessly, and even an overflow may be
// clamped away. So the shader runs in 32-bit types, with its mediump results rounded to 16 bits only up to
// some point in the code. A bisection finds the operation at which moving that point on breaks the output.
#pragma once

#include "cli/precision/check/reproducer.h"
#include "cli/precision/subject.h"

namespace mezzo::cli {

MEZZO_NAMED_ENUM(FaultKind, drift, underflow, overflow, nan)

struct Event {
  FaultKind kind;
  SourceLoc loc;
  std::string message;
};

struct Culprit {
  Event cause;
  std::optional<Event> consequence;  ///< Where a later operation turns it into a NaN or an infinity.
};

class CulpritFinder {
 public:
  /// Both must outlive this.
  CulpritFinder(const Subject& subject, const Trial& trial);

  Culprit find(const Reproducer& reproducer) const;

 private:
  const Subject& subject_;
  const Trial& trial_;
  ir::Shader probe_;
};

}  // namespace mezzo::cli
