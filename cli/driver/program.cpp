#include "cli/driver/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "frontend/translate/translate.h"
#include "passes/link.h"

namespace mezzo::cli {
namespace {

constexpr SourceLoc file_start = {1, 1, 0};

std::vector<size_t> pipeline_order(std::span<const Compilation> stages) {
  std::vector<size_t> order(stages.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, {}, [&](size_t index) {
    const Stage stage = stages[index].language.stage;
    return std::pair(stage == Stage::fragment, stage);
  });
  return order;
}

bool may_follow(Stage earlier, Stage later) {
  switch (later) {
    case Stage::tess_control: return earlier == Stage::vertex;
    case Stage::tess_evaluation: return earlier <= Stage::tess_control;
    case Stage::geometry: return earlier == Stage::vertex || earlier == Stage::tess_evaluation;
    case Stage::mesh: return earlier == Stage::task;
    case Stage::fragment: return passes::feeds_next_stage(earlier) && earlier != Stage::tess_control;
    default: return earlier >= Stage::ray_generation && earlier != later;
  }
}

void check_order(const Compilation& earlier, const Compilation& later) {
  const Stage first = earlier.language.stage, second = later.language.stage;
  if (may_follow(first, second)) return;
  const std::string& other = earlier.sources.files[0].name;
  throw CompileError(
      file_start, first == second ? fmt::format("the program already has a .{} stage, '{}'",
                                                stage_extension(first), other)
                                  : fmt::format("in a program, a .{} stage cannot follow the .{} stage '{}'",
                                                stage_extension(second), stage_extension(first), other));
}

/// Each owns a pool, and pools nest, so they must go in the reverse order.
struct ParsedStages {
  std::vector<std::unique_ptr<frontend::ParsedShader>> all;

  ~ParsedStages() {
    while (!all.empty()) all.pop_back();
  }
};

}  // namespace

/// Goes on after an error, so that every stage shows its own.
bool Program::for_each_stage(const std::function<void(size_t)>& step) {
  bool succeeded = true;
  for (size_t index = 0; index < stages_.size(); ++index)
    succeeded &= stages_[index].run([&] { step(index); });
  return succeeded;
}

bool Program::translate(MediumpMode mediump, Linked& linked) {
  ParsedStages parsed;
  std::vector<frontend::InterfacePlan> declared;
  const bool parses = for_each_stage([&](size_t index) {
    parsed.all.push_back(stages_[index].parse());
    declared.push_back(frontend::declared_interface(*parsed.all.back(), stages_[index].settings.source));
  });
  if (!parses) return false;

  const std::vector<size_t> order = pipeline_order(stages_);
  frontend::InterfacePlan plan;
  for (size_t at = 0; at < order.size(); ++at) {
    Compilation& stage = stages_[order[at]];
    if (at > 0 && !stage.run([&] { check_order(stages_[order[at - 1]], stage); })) return false;
    plan.append_range(declared[order[at]]);
  }
  frontend::assign_numbers(plan);

  linked.shaders.resize(stages_.size());
  return for_each_stage([&](size_t index) {
    frontend::Options options = stages_[index].settings.source;
    options.mediump = mediump;
    options.program = plan;
    linked.shaders[index] = stages_[index].translate_parsed(
        *parsed.all[index], options, linked.reports.empty() ? nullptr : &linked.reports[index]);
  });
}

bool Program::check(const Linked& linked) {
  const frontend::Options& options = stages_[0].settings.source;
  std::vector<const ir::Shader*> pipeline;
  bool succeeded = true;
  for (const size_t index : pipeline_order(stages_)) {
    const ir::Shader& shader = linked.shaders[index];
    Diagnostics& diagnostics = stages_[index].diagnostics;
    succeeded &= stages_[index].run([&] {
      if (!pipeline.empty() && passes::feeds_next_stage(pipeline.back()->stage))
        passes::check_varyings(*pipeline.back(), shader, diagnostics);
      // OpenGL counts the bindings of each type apart.
      if (options.target_env == TargetEnv::opengl) return;
      for (const ir::Shader* earlier : pipeline) passes::check_bindings(*earlier, shader, diagnostics);
    });
    pipeline.push_back(&shader);
  }
  return succeeded;
}

bool Program::optimize(Linked& linked) {
  // Each back end optimizes again for its own ends, so nothing here is done for the hardware's sake.
  const passes::PipelineOptions options{
      .level = stages_[0].settings.source.opt_level, .for_hardware = false, .is_last_run = false};
  const bool optimizes = for_each_stage([&](size_t index) {
    passes::PipelineOptions with_warnings = options;
    with_warnings.warnings = &stages_[index].diagnostics;
    passes::optimize(linked.shaders[index], with_warnings);
  });
  if (!optimizes || options.level == OptLevel::none) return optimizes;

  std::vector<ir::Shader*> pipeline;
  for (const size_t index : pipeline_order(stages_)) pipeline.push_back(&linked.shaders[index]);
  return stages_[0].run([&] {
    try {
      passes::link_varyings(pipeline, options);
    } catch (const CompileError& error) {
      // Its location may be in any stage.
      throw CompileError(file_start, fmt::format("in a stage of this program: {}", error.what()));
    }
  });
}

std::optional<ir::Shader> Program::shader_of(const Compilation& stage, MediumpMode mediump,
                                             frontend::PrecisionReport* report) {
  Linked& linked = by_mediump_[size_t(mediump)];
  if (linked.shaders.empty() || (report && linked.reports.empty())) {
    linked.reports.resize(report ? stages_.size() : 0);
    if (!translate(mediump, linked) || !check(linked) || !optimize(linked)) return std::nullopt;
  }
  const size_t index = &stage - stages_.data();
  if (report) *report = linked.reports[index];
  return linked.shaders[index];
}

std::optional<std::vector<std::string>> emit_program(const EmitKind& kind, std::span<Compilation> stages) {
  Program program(stages);
  std::vector<std::string> outputs;
  for (Compilation& stage : stages) {
    stage.program = stages.size() > 1 ? &program : nullptr;
    outputs.push_back(emit(kind, stage).value_or(""));
    stage.program = nullptr;
    if (std::ranges::any_of(stages, [](const Compilation& each) { return each.diagnostics.has_errors(); }))
      return std::nullopt;
  }
  return outputs;
}

}  // namespace mezzo::cli
