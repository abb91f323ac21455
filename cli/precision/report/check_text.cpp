// The report of `--check`. Faults are written as diagnostics, so that editors can go to them.
#include <fmt/format.h>

#include "cli/io/diagnostic_text.h"
#include "cli/precision/report/report.h"
#include "cli/precision/report/text.h"

namespace mezzo::cli {
namespace {

std::string shell_word(const std::string& word) {
  const auto is_plain = [](char letter) {
    return std::isalnum(uint8_t(letter)) || std::string_view("-_=./,:+").contains(letter);
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  std::string quoted;
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return printable('\'' + quoted + '\'');
}

std::string run_command_text(const Fault& fault, const PrecisionRequest& request) {
  std::vector<std::string> words = request.compile_arguments;
  words.insert(words.end(), {request.files[0].path, "-O0", "--as-declared"});
  if (request.sampling.flushes) words.push_back("--flush-denormals");
  if (request.inputs_file) words.push_back("--inputs=" + *request.inputs_file);
  words.push_back("--inputs=" + *request.saved_inputs);
  words.append_range(fault.run_options);
  std::string text = "mezzo run";
  for (const std::string& word : words) text += ' ' + shell_word(word);
  return text;
}

std::string inputs_text(const std::vector<InputValue>& inputs) {
  constexpr size_t most_values = 16, longest_value = 100;
  std::string text;
  std::vector<std::string> unshown;
  for (size_t shown = 0; const InputValue& input : inputs) {
    if (input.json.size() <= longest_value && ++shown <= most_values)
      text += fmt::format("    {} = {}\n", input.name, input.json);
    else
      unshown.push_back(input.name);
  }
  return unshown.empty()
             ? text
             : text + fmt::format("    {}values for {}\n", text.empty() ? "" : "and ", short_list(unshown));
}

std::string fault_text(const Subject& subject, const Fault& fault, bool colour) {
  Diagnostics diagnostics;
  diagnostics.error(fault.culprit.cause.loc, fault.culprit.cause.message);
  if (const std::optional<Event>& next = fault.culprit.consequence)
    diagnostics.note(next->loc, next->message);
  std::string text = '\n' + diagnostic_text(diagnostics, subject.sources(), colour);
  if (fault.actual)
    text += fmt::format("  {}{} is\n    {} at 16 bits\n    {} at 32 bits\n", fault.output,
                        fault.where.empty() ? "" : " of " + fault.where,
                        styled(*fault.actual, Style::removed, colour),
                        styled(fault.expected, Style::added, colour));
  else
    text += "  the shader never ends at 16 bits\n";
  return fault.inputs && !fault.inputs->empty() ? text + "  for these inputs:\n" + inputs_text(*fault.inputs)
                                                : text;
}

std::string mend_text(const Subject& subject, const DeclarationSet& mend, bool colour) {
  if (mend.empty()) return "";
  Diagnostics notes;
  for (const uint32_t index : mend) {
    const frontend::PrecisionDeclaration& declaration = subject.report().declarations[index];
    notes.note(declaration.name.loc, fmt::format("declare {} highp", declaration_name(declaration)));
  }
  return fmt::format("\nThe check passes with {}:\n{}", mend.size() == 1 ? "this change" : "these changes",
                     diagnostic_text(notes, subject.sources(), colour));
}

}  // namespace

std::string check_text(const Subject& subject, const CheckResult& result, const PrecisionRequest& request,
                       bool colour) {
  std::string text = fmt::format(
      "{}: {} at 16 bits, on {}\n", styled(printable(subject.sources().files[0].name), Style::strong, colour),
      result.passes() ? styled("passes", Style::added, colour) : styled("fails", Style::error, colour),
      counted(result.invocations, "sample"));
  text += result.errors.empty() ? "  The shader has no outputs.\n" : error_table(result.errors, colour);
  if (result.unfinished)
    text +=
        fmt::format("  {} more passed --max-steps even at 32 bits, and were left out.\n", result.unfinished);
  if (!result.unranged_inputs.empty())
    text += fmt::format("  With no --range, floats ran from 0 to 1 and integers to 3: {}\n",
                        short_list(result.unranged_inputs));
  if (result.passes()) return text;

  for (const Fault& fault : result.faults) text += fault_text(subject, fault, colour);
  text += mend_text(subject, result.mend, colour);
  if (!result.faults[0].inputs) return text;
  if (!request.saved_inputs) return text + "\n--save-inputs FILE writes the inputs for `mezzo run`.\n";
  return text + fmt::format("\nTo reproduce: {}\n", run_command_text(result.faults[0], request));
}

}  // namespace mezzo::cli
