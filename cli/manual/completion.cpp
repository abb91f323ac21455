// Completion scripts. Each offers the commands, the options of the command in use, the values of an option
// that lists them, and otherwise files.
#include <fmt/format.h>

#include <algorithm>

#include "cli/driver/emit.h"
#include "cli/manual/manual.h"

namespace mezzo::cli {
namespace {

using Entry = Description::Entry;

bool takes_equals(const Entry& option) { return option.spelling.starts_with(option.name + '='); }
bool needs_value(const Entry& option) { return !option.value.empty() && !option.value.starts_with("[="); }

/// The values of an option, with spaces between; empty when they are not known.
std::string choices_of(const Entry& option) {
  std::string words;
  if (option.name == "--emit" && option.value == "KIND")
    for (const EmitKind& kind : emit_kinds()) words.append(kind.name) += ' ';
  else if (option.value == "STAGE")
    for (const std::string_view stage : stage_extensions) words.append(stage) += ' ';
  else if (option.value.contains('|') &&
           option.value.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789|.-") == option.value.npos)
    words = option.value;
  std::ranges::replace(words, '|', ' ');
  return words;
}

std::span<const CommandManual> named_commands(const Manual& manual) { return std::span(manual).subspan(1); }

std::string command_names(const Manual& manual) {
  std::string names;
  for (const CommandManual& command : named_commands(manual)) names.append(command.name) += ' ';
  return names;
}

/// The arms of a `case` on the command's name, as both bash and zsh write them.
std::string case_arms(const Manual& manual, std::string (*body)(const Description&)) {
  std::string text;
  for (const CommandManual& command : named_commands(manual))
    text += fmt::format("    {}) {};;\n", command.name, body(command.description));
  return text + fmt::format("    *) {};;\n", body(manual[0].description));
}

std::string bash_words(const Description& command) {
  std::string words = "--help", values;
  for (const Entry& option : command.options) {
    words += ' ' + option.name + (takes_equals(option) ? "=" : "");
    if (const std::string choices = choices_of(option); !choices.empty())
      values += fmt::format(" [{}]='{}'", option.name, choices);
  }
  return fmt::format("options='{}'; values=({} )", words, values);
}

std::string zsh_specifications(const Description& command) {
  std::string text = "specs=(";
  for (const Entry& option : command.options) {
    const std::string choices = choices_of(option);
    const char* joint = !needs_value(option) ? "" : option.name.size() == 2 ? "+" : "=";
    std::string specification = fmt::format("*{}{}[{}]", option.name, joint, escaped(option.help, "\\[]:"));
    if (needs_value(option)) specification += choices.empty() ? ":value:_files" : ":value:(" + choices + ')';
    text += fmt::format("\n      \"{}\"", escaped(specification, "\\\"$`"));
  }
  return text + ')';
}

std::string fish_line(std::string_view condition, const Entry& option) {
  const bool is_long = option.name.starts_with("--");
  const std::string choices = choices_of(option);
  return fmt::format("complete -c mezzo -n '{}' -{} {}{} -d '{}'\n", condition,
                     is_long                   ? 'l'
                     : option.name.size() == 2 ? 's'
                                               : 'o',
                     option.name.substr(is_long ? 2 : 1),
                     !choices.empty()      ? " -x -a '" + choices + '\''
                     : needs_value(option) ? " -r"
                                           : "",
                     escaped(option.help, "\\'"));
}

}  // namespace

std::string bash_completion(const Manual& manual) {
  return R"sh(_mezzo() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} options
  local -A values
  case ${COMP_WORDS[1]} in
)sh" + case_arms(manual, bash_words) +
         R"sh(  esac
  # Bash splits --name=value into three words.
  if [[ $word == = ]]; then word=; elif [[ $before == = ]]; then before=${COMP_WORDS[COMP_CWORD-2]}; fi
  COMPREPLY=()
  if [[ $before == -* && ${values[$before]} ]]; then
    mapfile -t COMPREPLY < <(compgen -W "${values[$before]}" -- "$word")
  elif [[ $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$options" -- "$word")
    if [[ ${COMPREPLY[*]} == *= ]]; then compopt -o nospace 2>/dev/null; fi
  elif ((COMP_CWORD == 1)); then
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -f -W ')sh" +
         command_names(manual) + R"sh(' -- "$word")
  fi
}
complete -o default -F _mezzo mezzo
)sh";
}

std::string zsh_completion(const Manual& manual) {
  return "#compdef mezzo\nlocal -a specs\nlocal verbs='" + command_names(manual) + "'\ncase $words[2] in\n" +
         case_arms(manual, zsh_specifications) + R"sh(esac
if ((CURRENT == 2)); then compadd -- ${=verbs}; fi
_arguments $specs '*:file:_files'
)sh";
}

std::string fish_completion(const Manual& manual) {
  const std::string has_no_command = "not __fish_seen_subcommand_from " + command_names(manual);
  std::string text;
  for (const auto& [name, summary, description] : manual) {
    if (!name.empty())
      text += fmt::format("complete -c mezzo -n __fish_use_subcommand -a {} -d '{}'\n", name,
                          escaped(summary, "\\'"));
    const std::string condition =
        name.empty() ? has_no_command : fmt::format("__fish_seen_subcommand_from {}", name);
    for (const Entry& option : description.options) text += fish_line(condition, option);
  }
  return text;
}

}  // namespace mezzo::cli
