// `mezzo [options] FILE...`: compiles a batch. Each input succeeds or fails by itself, and what the inputs
// have to say appears in their order, whichever thread finishes first.
#include <algorithm>
#include <mutex>

#include "cli/commands.h"
#include "cli/compile/plan.h"
#include "cli/driver/parallel.h"
#include "cli/driver/program.h"
#include "cli/inspect/sarif.h"
#include "cli/io/depfile.h"
#include "cli/io/diagnostic_text.h"
#include "cli/io/output.h"
#include "cli/stats/stats_report.h"

namespace mezzo::cli {
namespace {

struct Outcome {
  bool succeeded = false;
  std::string standard_output;
  std::string messages;
  std::vector<ShaderStatistics> measured;
  std::vector<std::string> sarif;
};

void deliver(const std::string& path, std::string_view contents, Outcome& outcome) {
  if (path == "-")
    outcome.standard_output += contents;
  else
    write_output(path, contents);
}

/// Every stage of a program depends on the files of all.
std::vector<std::string> files_read(std::span<const Job> jobs, std::span<const Compilation> stages) {
  std::vector<std::string> paths;
  for (const Job& job : jobs)
    if (job.input.path != "-") paths.push_back(job.input.path);
  for (const Compilation& stage : stages)
    for (std::string& path : frontend::included_files(stage.sources)) paths.push_back(std::move(path));
  return paths;
}

/// Statistics describe gfx1030 code. After another kind of output, this compiles the stages again, without
/// repeating their warnings and dumps.
bool compile_for_statistics(std::span<Compilation> stages, Outcome& outcome) {
  std::vector<Settings> quiet;
  quiet.reserve(stages.size());
  std::vector<Compilation> again;
  for (const Compilation& stage : stages) {
    quiet.push_back(stage.settings);
    quiet.back().no_warnings = true;
    again.emplace_back(stage.sources.files[0].name, stage.sources.files[0].text, quiet.back());
  }
  const bool succeeded = emit_program(emit_kind("isa"), again).has_value();
  for (size_t index = 0; index < stages.size(); ++index) {
    stages[index].statistics = again[index].statistics;
    outcome.messages += diagnostic_text(again[index].diagnostics, again[index].sources);
  }
  return succeeded;
}

/// `jobs` is one input, or the stages of a program, which succeed or fail together.
Outcome run_jobs(const Request& request, const EmitKind& kind, std::span<const Job> jobs) {
  Outcome outcome;
  try {
    std::vector<Settings> settings(jobs.size(), request.settings);
    std::vector<Compilation> stages;
    for (size_t index = 0; index < jobs.size(); ++index) {
      settings[index].source.stage = jobs[index].input.stage;
      settings[index].no_warnings |= !jobs[index].output;
      settings[index].is_standard_output = jobs[index].output == "-";
      stages.push_back(Compilation::from_file(jobs[index].input.path, settings[index]));
    }
    const auto outputs = emit_program(jobs[0].output ? kind : emit_kind("preprocessed"), stages);
    for (const Compilation& stage : stages) {
      outcome.messages += stage.messages();
      if (request.sarif) outcome.sarif.push_back(sarif_results(stage.diagnostics, stage.sources));
    }
    if (!outputs) return outcome;
    if (request.stats.is_wanted() && !stages[0].statistics && !compile_for_statistics(stages, outcome))
      return outcome;

    for (size_t index = 0; index < jobs.size(); ++index) {
      const Job& job = jobs[index];
      // The rule goes first, so that a build never finds a new output beside an old rule.
      if (job.depfile)
        deliver(*job.depfile,
                dependency_rule(job.target, files_read(jobs, stages), request.phony_dependencies), outcome);
      if (job.output) deliver(*job.output, (*outputs)[index], outcome);
      if (stages[index].statistics) outcome.measured.push_back({job.input.path, *stages[index].statistics});
    }
    outcome.succeeded = true;
  } catch (const std::exception& error) {
    outcome.messages += program_error(error.what());
    Diagnostics failure;
    failure.error({}, error.what());
    if (request.sarif) outcome.sarif.push_back(sarif_results(failure, {{{jobs[0].input.path}}}));
  }
  return outcome;
}

/// Shows each outcome as soon as all before it have been shown.
class OrderedReport {
 public:
  explicit OrderedReport(size_t count) : waiting_(count) {}

  void add(size_t index, Outcome outcome) {
    const std::lock_guard lock(mutex_);
    waiting_[index] = std::move(outcome);
    for (; shown_ < waiting_.size() && waiting_[shown_]; ++shown_) {
      show(*waiting_[shown_]);
      waiting_[shown_].reset();
    }
  }

  const std::vector<std::string>& sarif() const { return sarif_; }
  bool all_succeeded() const { return all_succeeded_; }
  const std::vector<ShaderStatistics>& measured() const { return measured_; }

 private:
  void show(const Outcome& outcome) {
    all_succeeded_ &= outcome.succeeded;
    sarif_.append_range(outcome.sarif);
    measured_.append_range(outcome.measured);
    write_messages(outcome.messages);
    if (output_is_lost_) return;
    try {
      write_output("-", outcome.standard_output);
    } catch (const std::exception& error) {
      write_messages(program_error(error.what()));
      output_is_lost_ = true;
      all_succeeded_ = false;
    }
  }

  std::mutex mutex_;
  std::vector<std::optional<Outcome>> waiting_;
  std::vector<std::string> sarif_;
  std::vector<ShaderStatistics> measured_;
  size_t shown_ = 0;
  bool all_succeeded_ = true;
  bool output_is_lost_ = false;
};

int compile_batch(Arguments arguments, Request defaults) {
  std::optional<Request> request = parse_request(arguments, std::move(defaults));
  if (!request) return success;
  const Plan plan = make_plan(*request);
  const StatsReport statistics(request->stats);
  if (plan.folder) create_folders(*plan.folder);

  const size_t stages = request->link ? plan.jobs.size() : 1, programs = plan.jobs.size() / stages;
  OrderedReport report(programs);
  const unsigned threads = programs == 1 ? 1 : request->threads ? request->threads : usable_cores();
  for_each_in_parallel(programs, threads, [&](size_t index) {
    report.add(index, run_jobs(*request, *plan.kind, std::span(plan.jobs).subspan(index, stages)));
  });
  if (request->sarif) write_output(*request->sarif, sarif_log(report.sarif()));
  const bool standard_output_is_free =
      request->sarif != "-" &&
      std::ranges::none_of(plan.jobs, [](const Job& job) { return job.output == "-" || job.depfile == "-"; });
  const bool within_thresholds =
      statistics.deliver(report.measured(), report.all_succeeded(), standard_output_is_free);
  return report.all_succeeded() && within_thresholds ? success : input_fault;
}

}  // namespace

int compile_command(Arguments arguments, bool as_glslc) {
  return compile_batch(arguments, {.as_glslc = as_glslc});
}

int opt_command(Arguments arguments) {
  Request defaults;
  defaults.settings.passes_on_ir.emplace();
  return compile_batch(arguments, std::move(defaults));
}

}  // namespace mezzo::cli
