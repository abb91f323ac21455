// What is done with the stages of one program together. Their locations and bindings must have been assigned
// together.
#pragma once

#include <span>

#include "ir/diagnostics.h"
#include "ir/shader.h"
#include "passes/pipeline.h"

namespace mezzo::passes {

/// Whether the outputs of a stage are the inputs of the one after it.
constexpr bool feeds_next_stage(Stage stage) { return stage < Stage::fragment || stage == Stage::mesh; }

/// Reports, at the consumer's declarations, the inputs that the producer does not provide. Takes shaders as
/// the front end leaves them.
void check_varyings(const ir::Shader& producer, const ir::Shader& consumer, Diagnostics& diagnostics);

/// Reports the resources of `later` whose binding holds another type of descriptor in `earlier`.
void check_bindings(const ir::Shader& earlier, const ir::Shader& later, Diagnostics& diagnostics);

/// Takes checked stages in pipeline order, each after `optimize` under `options`. Constant varyings move into
/// the stage that reads them, and unread ones go, with the code that computes them. The varyings that stay
/// keep their locations, and the outputs of the last stage stay as they are.
void link_varyings(std::span<ir::Shader* const> stages, const PipelineOptions& options);

}  // namespace mezzo::passes
