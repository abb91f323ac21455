// The shared passes by name, for the pipeline and for running them by hand.
#pragma once

#include <span>
#include <string_view>

#include "passes/pipeline.h"

namespace mezzo::passes {

struct NamedPass {
  std::string_view name;
  std::string_view summary;
  /// Returns false only if it certainly changed nothing.
  bool (*run)(ir::Shader&, const PipelineOptions&);
};

std::span<const NamedPass> all_passes();
/// Null if there is no such pass.
const NamedPass* find_pass(std::string_view name);

/// Runs a pass through `run_pass`. Calls are inlined first if any remain.
bool run_named_pass(ir::Shader& shader, const NamedPass& pass, const PipelineOptions& options);

}  // namespace mezzo::passes
