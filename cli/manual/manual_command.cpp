// `mezzo manual FORM`.
#include "cli/commands.h"
#include "cli/io/output.h"
#include "cli/manual/manual.h"

namespace mezzo::cli {
namespace {

Description description_of(int (*run)(Arguments)) try {
  run(std::vector{std::string(description_request)});
  throw std::logic_error("a command did not describe its options");
} catch (const Description& description) {
  return description;
}

Manual gather_manual() {
  Manual manual = {
      {"", "", description_of([](Arguments arguments) { return compile_command(arguments, false); })}};
  for (const Command& command : commands())
    manual.push_back({command.name, command.summary, description_of(command.run)});
  return manual;
}

}  // namespace

std::string escaped(std::string_view text, std::string_view special, std::string_view escape) {
  std::string result;
  for (const char letter : text) result.append(special.contains(letter) ? escape : "") += letter;
  return result;
}

int manual_command(Arguments arguments) {
  constexpr std::string (*writers[])(const Manual&) = {man_page, bash_completion, zsh_completion,
                                                       fish_completion};
  size_t form = 0;
  std::string output = "-";
  const CommandLine command{
      "mezzo manual [options] [man|bash|zsh|fish]",
      "Writes the man page, or the completion script for a shell.",
      {{"-o", "FILE", "default: standard output", [&](const std::string& path) { output = path; }}},
      [&](const std::string& name) { form = parse_choice(name, {"man", "bash", "zsh", "fish"}); }};
  if (parse_arguments(command, arguments)) write_output(output, writers[form](gather_manual()));
  return success;
}

}  // namespace mezzo::cli
