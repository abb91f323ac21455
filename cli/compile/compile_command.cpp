// `mezzo [options] FILE...`: compiles a batch. Each input succeeds or fails by itself, and what the inputs
// have to say appears in their order, whichever thread finishes first.
#include <mutex>

#include "cli/commands.h"
#include "cli/compile/link.h"
#include "cli/compile/plan.h"
#include "cli/driver/parallel.h"
#include "cli/io/depfile.h"
#include "cli/io/diagnostic_text.h"
#include "cli/io/output.h"

namespace mezzo::cli {
namespace {

struct Outcome {
  bool succeeded = false;
  std::string standard_output;
  std::string messages;
};

void deliver(const std::string& path, std::string_view contents, Outcome& outcome) {
  if (path == "-")
    outcome.standard_output += contents;
  else
    write_output(path, contents);
}

Outcome run_job(const Request& request, const EmitKind& kind, const Job& job) {
  Outcome outcome;
  try {
    Settings settings = request.settings;
    settings.source.stage = job.input.stage;
    settings.no_warnings |= !job.output;
    Compilation compilation = Compilation::from_file(job.input.path, settings);
    const std::optional<std::string> output =
        emit(job.output ? kind : emit_kind("preprocessed"), compilation);
    outcome.messages = compilation.messages();
    if (!output) return outcome;

    // The rule goes first, so that a build never finds a new output beside an old rule.
    if (job.depfile) {
      std::vector<std::string> inputs = frontend::included_files(compilation.sources);
      if (job.input.path != "-") inputs.insert(inputs.begin(), job.input.path);
      deliver(*job.depfile, dependency_rule(job.target, inputs, request.phony_dependencies), outcome);
    }
    if (job.output) deliver(*job.output, *output, outcome);
    outcome.succeeded = true;
  } catch (const std::exception& error) {
    outcome.messages += program_error(error.what());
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

  bool all_succeeded() const { return all_succeeded_; }

 private:
  void show(const Outcome& outcome) {
    all_succeeded_ &= outcome.succeeded;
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
  size_t shown_ = 0;
  bool all_succeeded_ = true;
  bool output_is_lost_ = false;
};

}  // namespace

int compile_command(Arguments arguments, bool as_glslc) {
  std::optional<Request> request = parse_request(arguments, as_glslc);
  if (!request) return success;
  const Plan plan = make_plan(*request);
  if (request->link && !link_stages(*request)) return input_fault;
  if (plan.folder) create_folders(*plan.folder);

  OrderedReport report(plan.jobs.size());
  const unsigned threads = plan.jobs.size() == 1 ? 1 : request->threads ? request->threads : usable_cores();
  for_each_in_parallel(plan.jobs.size(), threads, [&](size_t index) {
    report.add(index, run_job(*request, *plan.kind, plan.jobs[index]));
  });
  return report.all_succeeded() ? success : input_fault;
}

}  // namespace mezzo::cli
