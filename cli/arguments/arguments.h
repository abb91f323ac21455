// Command lines, described as tables of options. CLI11 does the parsing behind this.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace mezzo::cli {

enum ExitStatus : int { success = 0, input_fault = 1, wrong_usage = 2 };

/// Ends the program with a message and `wrong_usage`.
struct UsageError : std::runtime_error {
  using runtime_error::runtime_error;
};

using Arguments = std::span<const std::string>;

struct Option {
  /// As the user writes it: `-o`, `--emit`, or with one dash as glslc has it, `-fshader-stage`.
  std::string_view name;
  /// How the help shows the value; empty for a flag. `[=json]` is optional. `[STAGE] N` may follow a stage.
  std::string_view value;
  /// An option without help is left out of the list.
  std::string_view help;
  /// Called for each use, in the order of the command line. May throw a UsageError, to which the name is
  /// added.
  std::function<void(const std::string& value)> apply;
};

struct CommandLine {
  std::string_view usage;
  std::string_view description;
  std::vector<Option> options;
  std::function<void(const std::string& operand)> add_operand;
};

/// Applies `arguments`, and those in any `@FILE` among them. Returns false if it printed the help instead.
bool parse_arguments(const CommandLine& command, Arguments arguments);

/// Given only this argument, `parse_arguments` throws a Description. So the manual is written from the very
/// tables that the commands parse with. No real argument can be equal to it.
inline constexpr std::string_view description_request{"\0", 1};

struct Description {
  struct Entry {
    std::string name;
    std::string value;
    std::string spelling;  ///< The name and the value, as the help shows them.
    std::string help;
  };
  std::string usage;
  std::string text;
  std::vector<Entry> options;
};

/// A decimal number from `lowest` to `highest`, or a UsageError.
int64_t parse_integer(std::string_view text, int64_t lowest, int64_t highest);

/// The position of `text` among `choices`, or a UsageError that lists them.
size_t parse_choice(std::string_view text, const std::vector<std::string_view>& choices);

/// Splits text into words as a shell would, with quotes and backslashes but no expansion.
std::vector<std::string> split_words(std::string_view text);

/// The contents of a file that an option names.
std::string read_option_file(const std::string& path);

}  // namespace mezzo::cli
