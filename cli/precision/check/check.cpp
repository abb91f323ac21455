#include "cli/precision/check/check.h"

#include <fmt/format.h>

namespace mezzo::cli {
namespace {

std::string place_of(const Reproducer& reproducer) {
  const exec::Job& job = reproducer.job;
  const uint32_t index = reproducer.cell.index;
  if (!reproducer.outputs.is_per_invocation(reproducer.cell) || job.invocation_count() == 1) return "";
  return job.stage == Stage::vertex
             ? fmt::format("vertex {}", index)
             : fmt::format("pixel {}, {}", index % job.fragments.width, index / job.fragments.width);
}

Fault fault_at(const Sample& sample, const Trial& trial, const ir::Shader& lowered,
               const CulpritFinder& finder) {
  Reproducer reproducer = reproduce(trial, lowered, sample);
  const auto show = [&](const Reading& reading) { return reproducer.outputs.show(reproducer.cell, reading); };
  return {finder.find(reproducer),
          reproducer.outputs.name_of(reproducer.cell),
          reproducer.actual ? std::optional(show(*reproducer.actual)) : std::nullopt,
          show(reproducer.expected),
          place_of(reproducer),
          std::move(reproducer.inputs),
          std::move(reproducer.run_options),
          trial.batches[sample.batch].number};
}

/// Makes everything highp, and then gives back to mediump all that the check allows.
DeclarationSet find_mend(const Subject& subject, const Trial& trial) {
  const DeclarationSet mediump = subject.declared(false);
  // A search that would take a slow shader this long is given up.
  constexpr uint64_t work_budget = 100'000'000;
  uint64_t work = 0;
  const auto passes = [&](const DeclarationSet& restored, Effort effort) {
    if (work > work_budget) return false;
    work += effort == Effort::glance ? trial.work / std::min<size_t>(trial.batches.size(), 8) : 0;
    return trial.accepts(subject.runnable(MediumpMode::bits16, without(mediump, restored)), effort);
  };
  const DeclarationSet restored = take_passing(mediump, passes);
  if (work > work_budget) return {};
  if (restored.empty() && !passes({}, Effort::thorough)) return {};  // A built-in variable is at fault.
  DeclarationSet mend = without(mediump, restored);
  std::ranges::sort(mend, {}, [&](uint32_t index) {
    const SourceLoc loc = subject.report().declarations[index].name.loc;
    return std::tuple(loc.file, loc.line, loc.column);
  });
  return mend;
}

}  // namespace

DeclarationSet take_passing(const DeclarationSet& candidates,
                            const std::function<bool(const DeclarationSet&, Effort)>& passes) {
  DeclarationSet taken = candidates;
  for (const Effort effort : {Effort::glance, Effort::thorough})
    taken = take_accepted(taken, [&](const DeclarationSet& set) { return passes(set, effort); });
  return taken;
}

CheckResult check(const Subject& subject, const Trial& trial, const ir::Shader& lowered) {
  CheckResult result{trial.invocations, trial.unfinished, trial.sampler.unranged_inputs(),
                     trial.compare(lowered)};
  if (result.errors.empty() && !trial.outputs.cells.empty())
    throw CompileError({}, "no sample wrote a finite result to compare; give the inputs a --range");
  if (std::ranges::none_of(result.errors, [](const OutputError& error) { return error.witness.has_value(); }))
    return result;

  const CulpritFinder finder(subject, trial);
  const auto line_of = [](const Fault& fault) {
    return std::pair(fault.culprit.cause.loc.file, fault.culprit.cause.loc.line);
  };
  for (const OutputError& error : result.errors) {
    if (!error.witness) continue;
    Fault fault = fault_at(*error.witness, trial, lowered, finder);
    if (!std::ranges::contains(result.faults, line_of(fault), line_of))
      result.faults.push_back(std::move(fault));
  }
  result.mend = find_mend(subject, trial);
  return result;
}

}  // namespace mezzo::cli
