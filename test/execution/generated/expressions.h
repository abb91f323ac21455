// Writes random expressions whose values are defined and exact.
//
// An operation takes its precision from its operands, so every expression of a highp kind holds a highp
// operand of its own: literals appear only beside one, and other values enter through the function `high`.
// The one side effect is `bump`, which adds to a sum that no expression reads, so order never matters.
#pragma once

#include <optional>
#include <set>

#include "ir/exec/random.h"
#include "test/execution/generated/types.h"

namespace mezzo::test::generator {

enum class Direction : uint8_t { in, out, inout };

struct Parameter {
  Shape shape;
  Direction direction = Direction::in;
};

struct Function {
  std::string name;
  std::optional<Shape> result;
  std::vector<Parameter> parameters;
  bool pure = false;  ///< May be called inside an expression.
  int cost = 0;       ///< The most statements that a call executes.
};

/// What the program has declared so far.
struct Context {
  exec::Random random;
  std::vector<Kind> kinds;  ///< The numbers that this program uses.
  std::vector<Variable> scope;
  std::vector<Function> functions;
  std::set<std::string> high_overloads;  ///< The type names that `high` has been called with.
  int repeats = 1;                       ///< How often the statement being written may run per call.
  int allowance = 0;                     ///< Statement executions left to the function being written.

  Type random_type();
  /// Charges a call to the allowance, if it fits.
  bool afford(const Function& function);
};

class Expressions {
 public:
  explicit Expressions(Context& context) : context_(context), random_(context.random) {}

  /// A value that a variable of this type may hold.
  std::string value(Type type, int depth);
  /// The same for any shape. It may be a bare literal.
  std::string initializer(const Shape& shape, int depth);
  std::string constant(const Shape& shape);
  std::string condition(int depth) { return value({Kind::boolean, 1}, depth); }
  /// An int or uint from 0 to `count` - 1.
  std::string index(int count, int depth);
  /// The part, with its indices chosen.
  std::string access(const Variable& variable, const Part& part, int depth);
  /// A uint that changes with any lane of `text`, but not with the sign of a zero.
  std::string digest(const std::string& text, Type type);
  std::string swizzle(int from_lanes, int to_lanes);

  bool steady = false;  ///< Read only steady variables.

 private:
  std::string number(Type type, Budget budget, int depth);
  std::string operand(Type type, Budget budget, int depth);
  std::string literal(Type type, Budget budget);
  std::string whole_literal(Type type, int64_t value);
  std::string leaf(Type type, Budget budget, int depth);
  std::string fit(std::string text, Type type, Budget from, Budget to);
  std::string high(const std::string& text, Type type);
  std::string call(Type type, Budget budget, int depth);
  std::string reshape(Type type, Budget budget, int depth);
  std::string choice(Type type, Budget budget, int depth);
  std::string convert(Type type, Budget budget, Kind from, int depth);
  std::string boolean(Type type, int depth);
  std::string comparison(Type type, int depth);
  std::string wrapping(Type type, int depth);
  std::string word_operation(Type type, int depth);
  std::string bounded(Type type, Budget budget, int depth);
  std::string bounded_integer(Type type, Budget budget, int depth);
  std::string bounded_float(Type type, Budget budget, int depth);
  std::string product(Type type, Budget budget, int depth);

  Context& context_;
  exec::Random& random_;
};

}  // namespace mezzo::test::generator
