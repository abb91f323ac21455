// Writes random statements and functions that always end.
//
// Each statement has a line of its own, and what keeps a construct well defined (a loop's bound, a last
// return, the first write of an out parameter) shares a line with its braces. So any lines may be removed,
// and what still compiles is still well defined, which is all that the reducer needs.
#pragma once

#include "ir/stage.h"
#include "test/execution/generated/expressions.h"

namespace mezzo::test::generator {

class Statements {
 public:
  Statements(Context& context, Stage stage)
      : context_(context), random_(context.random), values_(context), stage_(stage) {}

  void declare_struct();
  void declare_global();
  void declare_function();
  void declare_main();

  const std::string& text() const { return text_; }

 private:
  void line(const std::string& text);
  std::string fresh_name(const char* prefix);
  Shape random_shape();
  const Variable* writable_variable();

  void block(const std::string& opening, int length, const std::string& closing = "}");
  void statement();
  void declaration();
  void assignment();
  void word_pair();
  void lookup(const char* form);
  void observation();
  void observe(const Variable& variable);
  void memory_access();
  void call();
  std::string result_argument(const Parameter& parameter, std::vector<std::string>& taken);
  void branch();
  void loop();
  void switch_statement();
  void jump();
  std::string leave_function();
  void exchange_between_lanes();

  Context& context_;
  exec::Random& random_;
  Expressions values_;
  Stage stage_;
  std::string text_;
  std::vector<Shape> aggregates_;
  int names_ = 0;
  int indent_ = 0;
  int statements_left_ = 0;
  size_t global_count_ = 0;  ///< The variables at the start of the scope that a pure function leaves alone.
  const Function* function_ = nullptr;  ///< Null in main.
  bool in_loop_ = false;
  bool may_break_ = false;
  bool main_may_end_ = false;  ///< No barrier or derivative follows.
};

}  // namespace mezzo::test::generator
