#include "cli/compile/plan.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <unordered_map>

#include "cli/io/depfile.h"

namespace mezzo::cli {
namespace {

void require(bool holds, const char* otherwise) {
  if (!holds) throw UsageError(otherwise);
}

const EmitKind& choose_kind(const Request& request) {
  if (request.kind) return *request.kind;
  if (request.as_glslc || request.has_c_flag || request.has_word_format) return emit_kind("spirv");
  if (request.dependencies == Dependencies::only) return emit_kind("spirv");
  for (const EmitKind& kind : emit_kinds())
    if (request.output && request.output->ends_with(kind.extension)) return kind;
  return emit_kind(request.settings.passes_on_ir ? "ir" : "isa");
}

/// `shaders/sky.frag` and `shaders/sky.frag.glsl` both give `sky.frag.spv`.
std::string derived_name(std::string_view input, const EmitKind& kind) {
  input.remove_prefix(input.rfind('/') + 1);
  if (input.ends_with(".glsl")) input.remove_suffix(5);
  return std::string(input == "-" ? "a" : input).append(kind.extension);
}

bool is_folder(const std::optional<std::string>& output) { return output && output->ends_with('/'); }

std::string output_path(const Request& request, const Input& input, const EmitKind& kind) {
  if (is_folder(request.output)) return *request.output + derived_name(input.path, kind);
  if (request.output) return *request.output;
  if (kind.name == "preprocessed") return "-";
  if (request.has_c_flag) return derived_name(input.path, kind);
  if (request.as_glslc) return "a.spv";
  // Statistics take the place of a listing that no option asked for.
  return request.stats.is_wanted() && !request.kind && !request.has_word_format ? "/dev/null" : "-";
}

Job make_job(const Request& request, const Input& input, const EmitKind& kind) {
  Job job{input, output_path(request, input, kind)};
  if (!job.input.stage)
    job.input.stage = request.inputs.size() == 1 ? request.settings.source.stage : std::nullopt;
  if (request.dependencies == Dependencies::none) return job;

  // With -M, -o names where the rule goes, and the target is the file that -c would write.
  const bool only_rule = request.dependencies == Dependencies::only;
  const bool is_named = only_rule ? is_folder(request.output) : *job.output != "-";
  const std::string target = is_named ? *job.output : derived_name(input.path, kind);
  job.target = request.dependency_target ? *request.dependency_target : escape_for_make(target);
  job.depfile = only_rule && !is_named ? request.output.value_or("-") : target + ".d";
  if (request.depfile) job.depfile = request.depfile;
  if (only_rule) job.output.reset();
  return job;
}

/// Text from several inputs may follow each other on standard output, but nothing else may be shared.
void check_distinct(const Request& request, const Plan& plan, bool is_binary) {
  struct Use {
    const Job* job;
    bool is_input;
  };
  std::unordered_map<std::string, Use> uses;
  const auto key = [](const std::string& path) {
    return std::filesystem::path(path).lexically_normal().string();
  };
  for (const Job& job : plan.jobs)
    if (job.input.path != "-") uses.try_emplace(key(job.input.path), Use{&job, true});

  const bool output_concatenates = plan.kind->name == "preprocessed" || (!is_binary && !request.output);
  const auto claim = [&](const std::optional<std::string>& path, const Job& job, bool concatenates) {
    if (!path || *path == "/dev/null" || (*path == "-" && concatenates)) return;
    const auto [earlier, is_new] = uses.try_emplace(key(*path), Use{&job, false});
    if (is_new) return;
    if (earlier->second.is_input) throw UsageError(fmt::format("the output '{}' is also an input", *path));
    if (earlier->second.job == &job)
      throw UsageError(fmt::format("'{}' is both output and dependency file", *path));
    throw UsageError(fmt::format("'{}' and '{}' would both be written to {}{}",
                                 earlier->second.job->input.path, job.input.path,
                                 *path == "-" ? "standard output" : fmt::format("'{}'", *path),
                                 plan.folder || !request.output ? "" : "; end -o with / to name a folder"));
  };
  for (const Job& job : plan.jobs) {
    claim(job.output, job, output_concatenates);
    claim(job.depfile, job, true);
  }
  if (request.sarif && *request.sarif != "/dev/null" &&
      (uses.contains(key(*request.sarif)) || (*request.sarif == "-" && plan.jobs[0].output == "-")))
    throw UsageError(fmt::format("--sarif names '{}', which is an input or another output", *request.sarif));
  if (const std::optional<std::string>& saved = request.stats.save_baseline;
      saved && uses.contains(key(*saved)))
    throw UsageError(fmt::format("the baseline '{}' is also an input or an output", *saved));
}

}  // namespace

Plan make_plan(const Request& request) {
  const frontend::Options& source = request.settings.source;
  require(!request.inputs.empty(), "no input files; try --help");
  require(std::ranges::count(request.inputs, "-", &Input::path) <= 1, "standard input can be read only once");
  require(!request.output || !request.output->empty(), "-o needs a path");
  require(request.dependencies != Dependencies::none || (!request.depfile && !request.dependency_target),
          "-MF and -MT need -M or -MD");
  require(source.target_env != TargetEnv::opengl || source.dialect != frontend::Dialect::vulkan,
          "--target-env=opengl contradicts --dialect=vulkan");

  Plan plan{&choose_kind(request)};
  require(!request.has_word_format || plan.kind->name == "spirv", "-mfmt applies only to binary SPIR-V");
  const bool needs_glsl = plan.kind->name == "ast" || plan.kind->name == "preprocessed" ||
                          plan.kind->name == "html" || request.link;
  require(!request.settings.passes_on_ir || !needs_glsl, "that needs GLSL source, not IR");
  require(request.stats.thresholds.empty() || request.stats.baseline, "--threshold needs --baseline");
  require(!request.stats.is_wanted() ||
              (plan.kind->name != "preprocessed" && request.dependencies != Dependencies::only),
          "-E and -M compile nothing, so there are no statistics");
  if (is_folder(request.output)) plan.folder = request.output;
  for (const Input& input : request.inputs) plan.jobs.push_back(make_job(request, input, *plan.kind));

  const bool is_binary = plan.kind->is_binary && request.settings.word_format == WordFormat::binary;
  check_distinct(request, plan, is_binary);
  require(!is_binary || request.output || plan.jobs[0].output != "-" || !isatty(STDOUT_FILENO),
          "binary output would go to a terminal; name a file with -o");
  return plan;
}

}  // namespace mezzo::cli
