// The operators and built-in functions of each kind, with operands kept where the result is defined and
// exact.
#include <algorithm>

#include "test/execution/generated/expressions.h"
#include "test/execution/harness/text.h"

namespace mezzo::test::generator {

using std::string;
using std::to_string;

string Expressions::boolean(Type type, int depth) {
  if (random_.percent(60)) return comparison(type, depth);
  if (type.lanes > 1) {
    if (random_.percent(40)) return fill("not($0)", {value(type, depth)});
    return fill("$0($1, $2)",
                {random_.pick({"equal", "notEqual"}), value(type, depth), operand(type, {}, depth)});
  }
  switch (random_.below(6)) {
    case 0: return fill("(!$0)", {condition(depth)});
    case 1:
      return fill("$0($1)", {random_.pick({"any", "all"}), value({type.kind, random_.between(2, 4)}, depth)});
    case 2:
      return fill("($0 $1 bump($2u))",
                  {condition(depth), random_.pick({"&&", "||"}), to_string(random_.below(999))});
    default:
      return fill("($0 $1 $2)",
                  {condition(depth), random_.pick({"&&", "||", "^^", "==", "!="}), condition(depth)});
  }
}

string Expressions::comparison(Type type, int depth) {
  Type compared = type.with(random_.pick(context_.kinds));
  const KindTraits& kind = traits(compared.kind);
  const bool whole_vectors = type.lanes == 1 && random_.percent(10);
  if (whole_vectors) compared.lanes = 2;

  // Few distinct values make equality as likely as order.
  const bool coarse = whole_vectors || random_.percent(50);
  const Budget budget = coarse && kind.is_bounded() ? Budget{2, 0} : kind.stored;
  string left = number(compared, budget, depth), right = operand(compared, budget, depth);
  if (coarse && !kind.is_bounded())
    for (string* side : {&left, &right}) *side = fill("($0 & $1)", {*side, whole_literal(compared, 3)});

  if (whole_vectors) return fill("($0 $1 $2)", {left, random_.pick({"==", "!="}), right});
  if (type.lanes == 1)
    return fill("($0 $1 $2)", {left, random_.pick({"<", "<=", ">", ">=", "==", "!="}), right});
  return fill(
      "$0($1, $2)",
      {random_.pick({"lessThan", "lessThanEqual", "greaterThan", "greaterThanEqual", "equal", "notEqual"}),
       left, right});
}

string Expressions::wrapping(Type type, int depth) {
  const KindTraits& kind = traits(type.kind);
  const auto first = [&] { return value(type, depth); };
  const auto second = [&] { return operand(random_.percent(20) ? type.scalar() : type, {}, depth); };
  const auto masked = [&](const string& text, int bits) {
    return fill("($0 & $1)", {text, whole_literal(type, int64_t((uint64_t(1) << bits) - 1))});
  };
  const auto divisor = [&] {
    if (random_.percent(50))
      return whole_literal(type, random_.pick({1, 2, 3, 4, 5, 7, 8, 10, 16, 64, 100, 127}));
    return fill("max($0, $1)", {masked(first(), random_.between(2, kind.bits - 1)), whole_literal(type, 1)});
  };
  switch (random_.below(13)) {
    case 0: return fill("($0$1)", {random_.pick({"-", "~"}), first()});
    case 1: return fill("$0($1, $2)", {random_.pick({"min", "max"}), first(), second()});
    case 2: return fill("($0 / $1)", {first(), divisor()});
    case 3: return fill("($0 % $1)", {kind.is_signed ? masked(first(), kind.bits - 1) : first(), divisor()});
    case 4:
      return fill("($0 $1 $2)", {first(), random_.pick({"<<", ">>"}), to_string(random_.below(kind.bits))});
    case 5:
      return fill("($0 $1 ($2 & $3))",
                  {first(), random_.pick({"<<", ">>"}), first(), whole_literal(type, kind.bits - 1)});
    case 6:
      if (kind.is_signed && random_.percent(60))
        return fill("$0($1 >> 1)", {random_.pick({"abs", "abs", "sign"}), first()});
      return fill("clamp($0, $1, $2)", {first(), whole_literal(type, random_.below(20)),
                                        whole_literal(type, random_.between(20, 127))});
    case 7:
      if (kind.bits == 32) return word_operation(type, depth);
      [[fallthrough]];
    default:
      return fill("($0 $1 $2)",
                  {first(), random_.pick({"+", "+", "-", "-", "*", "*", "^", "^", "&", "|"}), second()});
  }
}

/// What GLSL has only for 32-bit integers.
string Expressions::word_operation(Type type, int depth) {
  const auto field = [&] { return fill("int($0), int($1)", {index(16, depth), index(17, depth)}); };
  switch (random_.below(5)) {
    case 0: return fill("bitfieldExtract($0, $1)", {value(type, depth), field()});
    case 1:
      return fill("bitfieldInsert($0, $1, $2)", {value(type, depth), operand(type, {}, depth), field()});
    case 2: return fill("bitfieldReverse($0)", {value(type, depth)});
    case 3:
      return fill("$0(floatBitsToInt(abs($1) + 1.0))", {type.name(), value(type.with(Kind::f32), depth)});
    default: {
      const string count =
          fill("$0($1)", {random_.pick({"bitCount", "findLSB", "findMSB"}), value(type, depth)});
      return fill("$0($1)", {type.name(), high(count, type.with(Kind::i32))});
    }
  }
}

string Expressions::bounded(Type type, Budget budget, int depth) {
  const KindTraits& kind = traits(type.kind);
  const Budget half{budget.whole - 1, budget.fraction};
  switch (budget.whole < 2 ? 0 : random_.below(10)) {
    case 0: {
      const int fraction = kind.is_float ? random_.between(0, kind.stored.fraction + 1) : 0;
      const Budget roomy{kind.bits - fraction, fraction};
      return fit(number(type, roomy, depth), type, roomy, budget);
    }
    case 1:
      return fill("$0($1, $2)",
                  {random_.pick({"min", "max"}), number(type, budget, depth), operand(type, budget, depth)});
    case 2:
      if (kind.is_signed)
        return fill(random_.pick({"(-$0)", "(-$0)", "abs($0)", "abs($0)", "sign($0)"}),
                    {number(type, budget, depth)});
      [[fallthrough]];
    case 3:
    case 4:
      return fill("($0 $1 $2)", {number(type, half, depth), kind.is_signed ? random_.pick({"+", "-"}) : "+",
                                 operand(type, half, depth)});
    case 5:
    case 6: return product(type, budget, depth);
    default: return kind.is_float ? bounded_float(type, budget, depth) : bounded_integer(type, budget, depth);
  }
}

string Expressions::product(Type type, Budget budget, int depth) {
  const bool is_float = traits(type.kind).is_float;
  const unsigned form = is_float && budget.whole > 2 ? random_.below(8) : 7;
  const int room = form < 5 ? budget.whole - 2 : budget.whole;  // A sum has up to four terms.
  const Budget left{random_.between(0, room), random_.between(0, budget.fraction)};
  const Budget right{room - left.whole, budget.fraction - left.fraction};
  const Budget addend{budget.whole - 1, budget.fraction};
  if (form < 3)
    return fill(form == 0 ? "fma($0, $1, $2)" : "($0 * $1 + $2)",
                {number(type, left, depth), operand(type, right, depth), operand(type, addend, depth)});
  if (form < 5 && type.lanes == 1) {
    const Type vector{type.kind, random_.between(2, 4)};
    return fill("dot($0, $1)", {number(vector, left, depth), operand(vector, right, depth)});
  }
  if (form == 3 && type.lanes == 3)
    return fill("cross($0, $1)", {number(type, left, depth), operand(type, right, depth)});
  if (form < 5)
    return fill("($0($1, $2) * $3)", {matrix_shape(type, 2).name, operand(type, left, depth),
                                      operand(type, left, depth), number({type.kind, 2}, right, depth)});
  return fill("($0 * $1)",
              {number(type, left, depth), operand(random_.percent(25) ? type.scalar() : type, right, depth)});
}

string Expressions::bounded_integer(Type type, Budget budget, int depth) {
  const Budget half{budget.whole - 1, 0};
  const auto divisor = [&] {
    return fill("(($0 & $1) + $2)",
                {operand(type, budget, depth), whole_literal(type, 15), whole_literal(type, 1)});
  };
  switch (random_.below(5)) {
    case 0: return fill("($0 >> $1)", {number(type, budget, depth), index(8, depth)});
    case 1: return fill("($0 << 2)", {number(type, {budget.whole - 2, 0}, depth)});
    case 2: return fill("($0 / $1)", {number(type, budget, depth), divisor()});
    case 3:
      return fill(traits(type.kind).is_signed ? "(abs($0) % $1)" : "($0 % $1)",
                  {number(type, budget, depth), divisor()});
    default:
      return fill("($0 $1 $2)",
                  {number(type, half, depth), random_.pick({"&", "|", "^"}), operand(type, half, depth)});
  }
}

string Expressions::bounded_float(Type type, Budget budget, int depth) {
  const Budget stored = traits(type.kind).stored;
  switch (budget.fraction == 0 ? 0 : random_.below(5)) {
    case 0: return fill("step($0, $1)", {operand(type, stored, depth), value(type, depth)});
    case 1: return fill("fract($0)", {number(type, budget, depth)});
    case 2:
      return fill("clamp($0, $1, $2)", {number(type, {2, budget.fraction}, depth), whole_literal(type, 0),
                                        whole_literal(type, 1)});
    case 3:
      return fill("($0 / $1)",
                  {number(type, {budget.whole + 1, budget.fraction - 1}, depth), whole_literal(type, 2)});
    default: {
      const Budget ends{budget.whole - 1, budget.fraction - 1};
      return fill("mix($0, $1, $2)",
                  {number(type, ends, depth), operand(type, ends, depth), operand(type, {0, 1}, depth)});
    }
  }
}

}  // namespace mezzo::test::generator
