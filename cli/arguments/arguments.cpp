#include "cli/arguments/arguments.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/io/output.h"
#include "frontend/stage_names.h"

namespace mezzo::cli {
namespace {

bool is_short(const Option& option) { return option.name.size() == 2; }
bool has_one_dash(const Option& option) { return !option.name.starts_with("--"); }
bool needs_value(const Option& option) { return !option.value.empty() && !option.value.starts_with("[="); }

/// CLI11 knows long names only with two dashes.
std::string parser_name(const Option& option) {
  return std::string(!is_short(option) && has_one_dash(option) ? "-" : "").append(option.name);
}

void expand_response_files(Arguments arguments, unsigned depth, std::vector<std::string>& expanded) {
  constexpr unsigned deepest = 16;
  constexpr size_t most_arguments = 1 << 20;
  for (const std::string& argument : arguments) {
    if (argument.size() < 2 || argument[0] != '@') {
      expanded.push_back(argument);
      continue;
    }
    if (depth == deepest || expanded.size() > most_arguments)
      throw UsageError(fmt::format("{}: response files are nested too deeply, or too long", argument));
    expand_response_files(split_words(read_option_file(argument.substr(1))), depth + 1, expanded);
  }
}

const Option* find_option(const CommandLine& command, std::string_view argument) {
  const std::string_view name = argument.substr(0, argument.find('='));
  for (const Option& option : command.options)
    if (option.name == name) return &option;
  for (const Option& option : command.options)
    if (is_short(option) && needs_value(option) && argument.starts_with(option.name)) return &option;
  return nullptr;
}

/// Both forms are accepted; this is the one that glslc, or else custom, has.
bool shows_equals(const Option& option) {
  return option.name.size() > 3 && !option.value.starts_with("[STAGE]") && option.value != "FILE" &&
         !option.value.contains('=');
}

Description describe(const CommandLine& command) {
  Description description{std::string(command.usage), std::string(command.description)};
  for (const Option& option : command.options) {
    if (option.help.empty()) continue;
    const char* separator = !needs_value(option) || option.name == "-W" ? ""
                            : shows_equals(option)                      ? "="
                                                                        : " ";
    description.options.push_back({std::string(option.name), std::string(option.value),
                                   fmt::format("{}{}{}", option.name, separator, option.value),
                                   std::string(option.help)});
  }
  return description;
}

std::string help_text(const Description& command) {
  constexpr size_t help_column = 36;
  std::string text = fmt::format("Usage: {}\n\n{}\n\nOptions:\n", command.usage, command.text);
  for (const Description::Entry& option : command.options) {
    std::string spelling = "  " + option.spelling;
    if (spelling.size() + 2 > help_column) text += std::exchange(spelling, "") + '\n';
    text += fmt::format("{:{}}{}\n", spelling, help_column, option.help);
  }
  return text;
}

/// A CLI11 parser that knows only the options that occur. Adding them all would take as long as a small
/// compile.
class Parser {
 public:
  explicit Parser(const CommandLine& command) : command_(command) {
    app_.set_help_flag();
    app_.add_option("FILE")->expected(0, -1)->allow_extra_args()->take_all();
  }

  /// Returns false on meeting a request for help.
  bool prepare(std::vector<std::string>& words) {
    for (size_t at = 0; at < words.size() && words[at] != "--"; ++at) {
      std::string& word = words[at];
      if (word.size() < 2 || word[0] != '-') continue;
      if (word == "-h" || word == "--help") return false;
      const Option* option = find_option(command_, word);
      if (!option) throw UsageError(fmt::format("unknown option '{}'", word));
      const bool is_bare = word == option->name;
      if (!is_bare && option->value.empty()) throw UsageError(fmt::format("{} takes no value", option->name));
      if (word.ends_with('=') && !is_short(*option) && word.size() == option->name.size() + 1)
        throw UsageError(fmt::format("{} needs a value", option->name));
      word.replace(0, option->name.size(), parser_name(*option));
      declare(*option);
      if (!is_bare || !needs_value(*option)) continue;
      if (++at == words.size()) throw UsageError(fmt::format("{} needs a value", option->name));
      if (option->value.starts_with("[STAGE]") && frontend::stage_from_name(words[at]) &&
          at + 1 < words.size()) {
        words[at] += ' ' + words[at + 1];
        words.erase(words.begin() + ptrdiff_t(at + 1));
      }
    }
    return true;
  }

  void parse(std::vector<std::string> words) {
    std::ranges::reverse(words);
    try {
      app_.parse(words);
    } catch (const CLI::ParseError& error) {
      throw UsageError(error.what());
    }
    size_t operands = 0;
    for (const CLI::Option* parsed : app_.parse_order()) {
      const auto known = std::ranges::find(declared_, parsed, &Declared::parsed);
      if (known == declared_.end())
        command_.add_operand(parsed->results()[operands++]);
      else
        apply(*known->option, parsed->results()[known->uses++]);
    }
  }

 private:
  struct Declared {
    const Option* option;
    const CLI::Option* parsed;
    size_t uses = 0;
  };

  void declare(const Option& option) {
    if (std::ranges::contains(declared_, &option, &Declared::option)) return;
    const std::string name = parser_name(option);
    declared_.push_back(
        {&option, (needs_value(option) ? app_.add_option(name) : app_.add_flag(name))->take_all()});
  }

  static void apply(const Option& option, const std::string& value) try {
    const bool is_bare_flag = !needs_value(option) && (value == "true" || value == "1");
    option.apply(is_bare_flag ? "" : value);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", option.name, error.what()));
  }

  const CommandLine& command_;
  CLI::App app_;
  std::vector<Declared> declared_;
};

}  // namespace

bool parse_arguments(const CommandLine& command, Arguments arguments) {
  if (!arguments.empty() && arguments[0] == description_request) throw describe(command);
  std::vector<std::string> words;
  expand_response_files(arguments, 0, words);
  Parser parser(command);
  if (!parser.prepare(words)) {
    write_output("-", help_text(describe(command)));
    return false;
  }
  parser.parse(std::move(words));
  return true;
}

}  // namespace mezzo::cli
