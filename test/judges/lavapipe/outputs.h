// The outputs that a module declares, word by word.
#pragma once

#include "ir/exec/job.h"
#include "test/judges/module_view.h"

namespace mezzo::test::lavapipe {

struct OutputWord {
  exec::OutputKind kind;
  uint32_t location, component;
  exec::NumberKind number;
  uint32_t offset;  ///< In bytes, within the record that transform feedback makes of a vertex.
};

struct DeclaredOutputs {
  /// Finds the outputs that the code of `module` mentions.
  explicit DeclaredOutputs(const ModuleView& module);

  std::vector<OutputWord> words;
  uint32_t record_bytes = 0;
  Words capture_decorations;  ///< They give each output its place in the record.
};

/// A copy of a vertex module that records its outputs in transform feedback buffer 0. Its code is unchanged.
Words with_capture(const ModuleView& module, const DeclaredOutputs& outputs);

}  // namespace mezzo::test::lavapipe
