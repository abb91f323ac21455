#include "cli/io/depfile.h"

#include <stdexcept>

namespace mezzo::cli {

std::string escape_for_make(std::string_view path) {
  std::string word;
  size_t backslashes = 0;
  for (const char letter : path) {
    if (letter == '\n') throw std::runtime_error("a dependency file cannot name a path with a line break");
    // Backslashes are literal, except in front of a character that needs one.
    if (letter == ' ' || letter == '\t' || letter == '#' || letter == ':') word.append(backslashes + 1, '\\');
    if (letter == '$') word += '$';
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    word += letter;
  }
  return word;
}

std::string dependency_rule(std::string_view target, const std::vector<std::string>& inputs,
                            bool phony_inputs) {
  std::string text = std::string(target) + ':';
  for (const std::string& input : inputs) text += ' ' + escape_for_make(input);
  text += '\n';
  for (size_t i = 1; phony_inputs && i < inputs.size(); ++i) text += escape_for_make(inputs[i]) + ":\n";
  return text;
}

}  // namespace mezzo::cli
