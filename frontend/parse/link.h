// The checks of linking, for a program of one shader.
#pragma once

#include <glslang/MachineIndependent/localintermediate.h>

#include "frontend/parse/messages.h"

namespace mezzo::frontend {

class LinkableTree : public glslang::TIntermediate {
 public:
  using TIntermediate::TIntermediate;

  /// Runs glslang's final checks and drops the functions that nothing calls. Calls are checked and arrays
  /// sized here, since glslang takes quadratic time over both, and gives no location.
  void link(Messages& messages);
};

}  // namespace mezzo::frontend
