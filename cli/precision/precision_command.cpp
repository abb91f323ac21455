// `mezzo precision FILE...`: studies each shader in turn, and prints the reports.
#include <unistd.h>

#include "cli/commands.h"
#include "cli/io/diagnostic_text.h"
#include "cli/io/output.h"
#include "cli/precision/check/pictures.h"
#include "cli/precision/report/report.h"
#include "cli/run/inputs.h"

namespace mezzo::cli {
namespace {

void write_check_files(const PrecisionRequest& request, const Trial& trial, const ir::Shader& lowered,
                       const CheckResult& result) {
  if (request.saved_inputs && !result.passes() && result.faults[0].inputs)
    write_output(*request.saved_inputs, inputs_file_text(*result.faults[0].inputs));
  if (!request.picture) return;
  const uint32_t batch = result.passes() ? trial.batches[0].number : result.faults[0].batch;
  const exec::Job viewport = trial.sampler.viewport(batch, request.picture_size[0], request.picture_size[1]);
  write_output(*request.picture, encode_png(draw_comparison(trial, lowered, viewport)));
}

Findings study(const Subject& subject, const PrecisionRequest& request) try {
  if (!request.checks && !request.suggests) return {explain(subject)};
  if (!subject.can_run()) throw CompileError({}, "only vertex, fragment and compute shaders can be run");
  if (request.picture && subject.language().stage != Stage::fragment)
    throw UsageError("-o is for fragment shaders");
  const Trial trial(subject.runnable(MediumpMode::bits32), request.sampling);
  const ir::Shader lowered = subject.runnable(MediumpMode::bits16);
  Findings findings;
  if (request.checks)
    write_check_files(request, trial, lowered, findings.check.emplace(check(subject, trial, lowered)));
  if (request.suggests) findings.suggestions = suggest(subject, trial, lowered);
  return findings;
} catch (const exec::ExecutionError& error) {
  throw CompileError(error.loc, error.what());
}

std::string report_of(const Subject& subject, const Findings& findings, const PrecisionRequest& request) {
  if (request.as_json) return findings_json(subject, findings);
  const bool colour = uses_colour(request.settings.colour, STDOUT_FILENO);
  if (findings.explanation) return explanation_text(subject, *findings.explanation, colour);
  std::string text = findings.check ? check_text(subject, *findings.check, request, colour) : "";
  if (findings.suggestions)
    text += (text.empty() ? "" : "\n") + suggestions_text(subject, *findings.suggestions, colour);
  return text;
}

/// Returns whether the shader compiles, and passes any check.
bool report_on(const PrecisionRequest::File& file, const PrecisionRequest& request, std::string& report) try {
  Settings settings = request.settings;
  if (request.files.size() > 1) settings.source.stage = file.stage;
  Compilation compilation = Compilation::from_file(file.path, settings);
  bool passes = true;
  const bool compiles = compilation.run([&] {
    const Subject subject(compilation);
    const Findings findings = study(subject, request);
    passes = !findings.check || findings.check->passes();
    report = report_of(subject, findings, request);
  });
  write_messages(compilation.messages());
  return compiles && passes;
} catch (const UsageError&) {
  throw;
} catch (const std::runtime_error& error) {
  write_messages(program_error(error.what()));
  return false;
} catch (const InputsError& error) {
  write_messages(error.text);
  return false;
}

}  // namespace

int precision_command(Arguments arguments) try {
  std::optional<PrecisionRequest> request = parse_precision_request(arguments);
  if (!request) return success;
  std::optional<InputsFile> inputs;
  if (request->inputs_file) {
    merge_ranges(inputs.emplace(*request->inputs_file), request->sampling.ranges);
    request->sampling.fixed = &*inputs;
  }
  bool all_pass = true;
  std::vector<std::string> reports;
  for (const PrecisionRequest::File& file : request->files) {
    std::string report;
    all_pass &= report_on(file, *request, report);
    if (report.empty()) continue;
    if (!request->as_json) write_output("-", reports.empty() ? report : '\n' + report);
    reports.push_back(std::move(report));
  }
  if (request->as_json) write_output("-", precision_json(reports));
  return all_pass ? success : input_fault;
} catch (const InputsError& error) {
  write_messages(error.text);
  return input_fault;
}

}  // namespace mezzo::cli
