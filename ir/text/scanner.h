// The words, labels, numbers and constants of the text form.
#pragma once

#include <string>

#include "ir/source.h"
#include "ir/value.h"

namespace mezzo::ir::text {

struct Label {
  std::string_view key;  ///< As written.
  std::string name;      ///< The source name in it; empty for an unnamed thing.
};

/// Works within a line until `end_line`. Whatever is not as expected throws CompileError.
class Scanner {
 public:
  explicit Scanner(std::string_view text);

  SourceLoc loc() const;
  [[noreturn]] void fail(const std::string& message) const;

  bool at_end() const { return position_ == text_.size(); }
  /// The next character; '\n' at the end of a line.
  char peek() const { return at_end() ? '\n' : text_[position_]; }
  std::string_view peek_word() const;
  void end_line();

  bool accept(char punctuation);
  bool accept(std::string_view word);
  void expect(char punctuation);
  void expect(std::string_view word);

  std::string_view word();
  /// The position of the next word in a list such as "a, b, c".
  unsigned choice(std::string_view list);
  /// `_` gives `unset`.
  uint32_t number();
  std::string string();
  Label label();
  /// `u32` and the like are integers too; `is_signed` tells them apart.
  ValueType value_type(bool* is_signed = nullptr);
  Value constant();

 private:
  void advance(size_t count);
  void skip_empty_lines();
  std::string_view numeral();
  uint64_t lane_bits(std::string_view numeral, Scalar scalar) const;

  std::string_view text_;
  size_t position_ = 0;
  size_t line_start_ = 0;
  uint32_t line_ = 1;
};

}  // namespace mezzo::ir::text
