// The options of `mezzo precision`.
#include "cli/precision/request.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "cli/arguments/settings_options.h"
#include "cli/driver/parallel.h"
#include "cli/run/request.h"

namespace mezzo::cli {
namespace {

using Text = const std::string&;

double parse_real(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !std::isfinite(float(number)))
    throw UsageError(fmt::format("'{}' is not a finite number", text));
  return number;
}

/// `NAME=VALUE`, or `VALUE` with an empty name.
std::pair<std::string, std::string_view> split_name(std::string_view text) {
  const size_t equals = text.find('=');
  return {std::string(text.substr(0, equals == text.npos ? 0 : equals)), text.substr(equals + 1)};
}

NamedRange parse_range(std::string_view text) {
  const auto [name, ends] = split_name(text);
  const size_t dots = ends.find(".."), middle = std::min(dots, ends.find(':'));
  const double low = parse_real(ends.substr(0, middle));
  const double high = middle == ends.npos ? low : parse_real(ends.substr(middle + (middle == dots ? 2 : 1)));
  if (low > high) throw UsageError("the low end comes first");
  return {name, {low, high}};
}

NamedTolerance parse_tolerance(std::string_view text) {
  const auto [name, amount] = split_name(text);
  const double tolerance = parse_real(amount);
  if (tolerance < 0) throw UsageError("a tolerance cannot be negative");
  return {name, tolerance};
}

double parse_percent(std::string_view text) {
  const double percent = parse_real(text.substr(0, text.size() - text.ends_with('%')));
  if (percent < 0 || percent > 100) throw UsageError("expected a percentage from 0 to 100");
  return percent / 100;
}

std::vector<Option> sampling_options(PrecisionRequest& request) {
  SampleOptions& sampling = request.sampling;
  return {
      {"--range", "[NAME=]LOW:HIGH", "the values of an input or a texture; default: 0:1",
       [&](Text text) { sampling.ranges.push_back(parse_range(text)); }},
      {"--inputs", "FILE", "fixed values as for `mezzo run`, and \"ranges\"",
       [&](Text text) { request.inputs_file = text; }},
      {"--tolerance", "[OUTPUT=]N", "the error allowed: absolute up to 1, relative above; default: 0.01",
       [&](Text text) { sampling.tolerances.push_back(parse_tolerance(text)); }},
      {"--outliers", "PERCENT", "the share of samples that may pass the tolerance; default: 2",
       [&](Text text) { sampling.outliers = parse_percent(text); }},
      {"--flush-denormals", "", "16-bit floats below 6.1e-5 become zero, as on some GPUs",
       [&](Text) { sampling.flushes = true; }},
      {"--samples", "N", "invocations to run; default: 4096, or fewer of a slow shader",
       [&](Text text) { sampling.count = parse_integer(text, 1, 1 << 20); }},
      {"--seed", "N", "take other samples",
       [&](Text text) { sampling.seed = parse_integer(text, 0, INT64_MAX); }},
      {"--max-steps", "N", "leave out a sample that runs more than N instructions",
       [&](Text text) { sampling.step_limit = parse_integer(text, 1, int64_t(1) << 48); }},
  };
}

/// Makes each option also note the words that used it.
void add_noting(std::vector<Option>& all, const std::vector<Option>& added, std::vector<std::string>& words) {
  for (const Option& option : added)
    all.push_back({option.name, option.value, option.help, [&words, option](Text text) {
                     words.emplace_back(option.name);
                     if (!text.empty()) words.push_back(text);
                     option.apply(text);
                   }});
}

void check_combination(const PrecisionRequest& request, Arguments sampling_words, Arguments check_words) {
  if (request.files.empty()) throw UsageError("precision needs a shader");
  if (!sampling_words.empty() && !request.checks && !request.suggests)
    throw UsageError(fmt::format("{} is for --check and --suggest", sampling_words[0]));
  if (!check_words.empty() && !request.checks)
    throw UsageError(fmt::format("{} is for --check", check_words[0]));
  if ((request.picture || request.saved_inputs) && request.files.size() > 1)
    throw UsageError("-o and --save-inputs take one shader");
  if (request.picture == "-" || request.saved_inputs == "-")
    throw UsageError("standard output holds the report");
  if (std::ranges::count(request.files, "-", &PrecisionRequest::File::path) + (request.inputs_file == "-") >
      1)
    throw UsageError("only one file can be standard input");
  if (request.settings.mediump.value_or(MediumpMode::bits16) != MediumpMode::bits16)
    throw UsageError("precision compares 16 bits with 32, so it takes no other --mediump");
  for (const std::optional<std::string>& output : {request.picture, request.saved_inputs})
    if (output && (output == request.inputs_file || output == request.files[0].path))
      throw UsageError(fmt::format("'{}' is both an input and an output", *output));
}

}  // namespace

std::optional<PrecisionRequest> parse_precision_request(Arguments arguments) {
  PrecisionRequest request;
  request.sampling.threads = usable_cores();
  CommandLine command{
      "mezzo precision [options] FILE...",
      "Shows, line by line, what runs in 16 bits, what does not and why, and what that gains.",
      {
          {"--check", "", "run at 16 and 32 bits, and find the line that goes wrong",
           [&](Text) { request.checks = true; }},
          {"--suggest", "", "name the highp declarations that could be mediump",
           [&](Text) { request.suggests = true; }},
          {"--json", "", "print the report as JSON", [&](Text) { request.as_json = true; }},
      },
      [&](Text path) { request.files.push_back({path, request.settings.source.stage}); }};
  std::vector<std::string> sampling_words, check_words;
  add_noting(command.options, sampling_options(request), sampling_words);
  add_noting(command.options,
             {
                 {"--save-inputs", "FILE", "write inputs that reproduce the first fault, for `mezzo run`",
                  [&](Text text) { request.saved_inputs = text; }},
                 {"-o", "FILE", "draw 32 bits, 16 bits and their difference side by side, as a PNG",
                  [&](Text text) { request.picture = text; }},
                 {"--size", "WxH", "of each picture; default: 256x256",
                  [&](Text text) { request.picture_size = parse_extent(text, 2); }},
             },
             check_words);
  command.options.push_back({"-j", "N", "threads; default: one for each core",
                             [&](Text text) { request.sampling.threads = parse_integer(text, 1, 4096); }});
  std::vector<Option> compile_options;
  add_settings_options(compile_options, request.settings);
  add_noting(command.options, compile_options, request.compile_arguments);
  if (!parse_arguments(command, arguments)) return std::nullopt;
  check_combination(request, sampling_words, check_words);
  request.sampling.wave_size = request.settings.wave_size;
  request.sampling.names_must_match = request.files.size() == 1;
  return request;
}

}  // namespace mezzo::cli
