// Expressions that all kinds share: literals, variables, calls, swizzles, choices and conversions.
#include "test/execution/generated/expressions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "test/execution/harness/text.h"

namespace mezzo::test::generator {

using std::string;
using std::to_string;

Type Context::random_type() {
  const Kind kind = random.percent(8) ? Kind::boolean : random.pick(kinds);
  return {kind, random.pick({1, 1, 1, 2, 2, 3, 4})};
}

bool Context::afford(const Function& function) {
  if (function.cost * repeats > allowance) return false;
  allowance -= function.cost * repeats;
  return true;
}

string Expressions::value(Type type, int depth) { return number(type, traits(type.kind).stored, depth); }

string Expressions::initializer(const Shape& shape, int depth) {
  if (random_.percent(15)) return constant(shape);
  if (!shape.is_aggregate()) return value(shape.parts[0].type, depth);
  for (const Variable& variable : context_.scope)
    if (variable.shape.qualified_name() == shape.qualified_name() && random_.percent(40))
      return variable.name;
  string arguments;
  for (const Shape& argument : shape.arguments) append_item(arguments, initializer(argument, depth / 2));
  return fill("$0($1)", {shape.name, arguments});
}

string Expressions::constant(const Shape& shape) {
  if (!shape.is_aggregate()) return literal(shape.parts[0].type, traits(shape.parts[0].type.kind).stored);
  string arguments;
  for (const Shape& argument : shape.arguments) append_item(arguments, constant(argument));
  return fill("$0($1)", {shape.name, arguments});
}

string Expressions::index(int count, int depth) {
  if (depth < 0 || random_.percent(35)) return to_string(random_.below(count));
  if (count == 2 || count == 4 || count == 8) {
    const Kind kind = random_.pick({Kind::i32, Kind::medium_int});
    return fill("($0 & $1)", {value({kind, 1}, depth), to_string(count - 1)});
  }
  return fill("($0 % $1u)", {value({Kind::u32, 1}, depth), to_string(count)});
}

string Expressions::access(const Variable& variable, const Part& part, int depth) {
  string text = variable.name;
  for (size_t at = 0; at < part.path.size(); ++at)
    text += part.path[at] == '#' ? index(part.path[++at] - '0', depth - 1) : string(1, part.path[at]);
  return text;
}

string Expressions::digest(const string& text, Type type) {
  const KindTraits& kind = traits(type.kind);
  const Type words = type.with(Kind::u32), wide = type.with(Kind::i64);
  string lanes = text;
  if (type.kind == Kind::f64)
    lanes = fill("$0($1 * 256.0lf)", {wide.name(), text});
  else if (kind.is_float)
    lanes = fill("$0($1 * $2)",
                 {type.with(Kind::i32).name(), text, whole_literal(type, 1 << kind.stored.fraction)});
  if (kind.is_signed && kind.bits < 32) lanes = high(lanes, type.with(Kind::i32));
  if (kind.bits > 32) lanes = fill("($0 ^ $0 >> 29)", {lanes});
  context_.high_overloads.insert(words.name());
  return fill("fold(high($0($1)))", {words.name(), lanes});
}

string Expressions::swizzle(int from_lanes, int to_lanes) {
  string letters = ".";
  for (int lane = 0; lane < to_lanes; ++lane) letters += "xyzw"[random_.below(from_lanes)];
  return letters;
}

string Expressions::number(Type type, Budget budget, int depth) {
  if (depth <= 0 || random_.percent(12)) return leaf(type, budget, depth);
  --depth;
  switch (random_.below(14)) {
    case 0: return convert(type, budget, context_.random_type().kind, depth);
    case 1: return reshape(type, budget, depth);
    case 2: return choice(type, budget, depth);
    case 3: return call(type, budget, depth);
    default: break;
  }
  if (type.kind == Kind::boolean) return boolean(type, depth);
  return traits(type.kind).is_bounded() ? bounded(type, budget, depth) : wrapping(type, depth);
}

/// A second operand, which may lean on the first for its precision.
string Expressions::operand(Type type, Budget budget, int depth) {
  if (random_.percent(30)) return literal(type, budget);
  if (type.kind == Kind::f32 && std::ranges::contains(context_.kinds, Kind::medium_float) &&
      random_.percent(15))
    return number(type.with(Kind::medium_float), {std::min(budget.whole, 6), std::min(budget.fraction, 2)},
                  depth);
  return number(type, budget, depth);
}

string Expressions::whole_literal(Type type, int64_t value) {
  switch (type.kind) {
    case Kind::boolean: return value & 1 ? "true" : "false";
    case Kind::i32:
    case Kind::medium_int: return fmt::format("({})", int32_t(value));
    case Kind::u32:
    case Kind::medium_uint: return fmt::format("{}u", uint32_t(value));
    case Kind::f32:
    case Kind::medium_float: return fmt::format("({}.0)", value);
    case Kind::f16:
    case Kind::f64: return fmt::format("{}({}.0lf)", type.scalar().name(), value);
    default: return fmt::format("{}({:#x}ul)", type.scalar().name(), uint64_t(value));
  }
}

string Expressions::literal(Type type, Budget budget) {
  if (type.lanes > 1) {
    string lanes;
    for (int lane = random_.percent(30) ? type.lanes - 1 : 0; lane < type.lanes; ++lane)
      append_item(lanes, literal(type.scalar(), budget));
    return fill("$0($1)", {type.name(), lanes});
  }
  const KindTraits& kind = traits(type.kind);
  const int width = kind.is_bounded() ? budget.whole : kind.bits - 1;
  const uint64_t power = uint64_t(1) << random_.between(0, width);
  const uint64_t any = random_.bits() % (uint64_t(1) << width);
  const uint64_t magnitude = random_.pick<uint64_t>({0, 1, power, power, power - 1, any, any, any % 70});
  const bool negative = (kind.is_signed || !kind.is_bounded()) && random_.percent(25);
  if (!kind.is_float) return whole_literal(type, int64_t(negative ? 0 - magnitude : magnitude));
  const double value =
      std::ldexp(negative ? -double(magnitude) : double(magnitude), -random_.between(0, budget.fraction));
  if (type.kind == Kind::f32 || kind.is_medium) return fmt::format("({:#})", value);
  return fmt::format("{}({:#}lf)", type.name(), value);
}

string Expressions::leaf(Type type, Budget budget, int depth) {
  std::vector<std::pair<const Variable*, const Part*>> candidates;
  for (const Variable& variable : context_.scope)
    for (const Part& part : variable.shape.parts)
      if (part.type.kind == type.kind && (variable.steady || !steady))
        candidates.emplace_back(&variable, &part);
  if (candidates.empty()) return convert(type, budget, Kind::u32, 0);

  const size_t first = random_.below(candidates.size()), second = random_.below(candidates.size());
  const auto [variable, part] = candidates[std::max(first, second)];  // Recent variables form long chains.
  string text = access(*variable, *part, depth);
  const int lanes = part->type.lanes;
  if (lanes == 1)
    text = type.lanes == 1 ? text : fill("$0($1)", {type.name(), text});
  else if (type.lanes == 1 && random_.percent(15))
    text += fill("[$0]", {index(lanes, depth - 1)});
  else if (lanes != type.lanes || random_.percent(40))
    text += swizzle(lanes, type.lanes);
  return fit(text, type, traits(type.kind).stored, budget);
}

string Expressions::fit(string text, Type type, Budget from, Budget to) {
  if (from.fraction > to.fraction) {
    // Lavapipe's trunc and roundEven leave doubles above 2^24 as they are.
    const string rounding = type.kind == Kind::f64 ? random_.pick({"floor", "ceil"})
                                                   : random_.pick({"floor", "ceil", "trunc", "roundEven"});
    const string scale = whole_literal(type, int64_t(1) << to.fraction);
    text = fill(to.fraction == 0 ? "$0($1)" : "($0($1 * $2) / $2)", {rounding, text, scale});
  }
  if (from.whole <= to.whole) return text;
  const int64_t limit = int64_t(1) << to.whole;
  if (!traits(type.kind).is_float) return fill("($0 & $1)", {text, whole_literal(type, limit - 1)});
  if (random_.percent(25))
    return fill("clamp($0, $1, $2)",
                {text, whole_literal(type, random_.pick<int64_t>({0, -limit})), whole_literal(type, limit)});
  return fill("mod($0, $1)", {text, whole_literal(type, limit)});
}

string Expressions::high(const string& text, Type type) {
  context_.high_overloads.insert(type.name());
  return fill("high($0($1))", {type.name(), text});
}

string Expressions::call(Type type, Budget budget, int depth) {
  for (const Function& function : context_.functions) {
    const bool suits = function.pure && !steady && !function.result->is_aggregate() &&
                       function.result->parts[0].type.kind == type.kind;
    if (!suits || !context_.afford(function)) continue;
    string arguments;
    for (const Parameter& parameter : function.parameters)
      append_item(arguments, initializer(parameter.shape, depth / 2));
    const string text = fill(
        "$0($1)$2", {function.name, arguments, swizzle(function.result->parts[0].type.lanes, type.lanes)});
    return fit(text, type, traits(type.kind).stored, budget);
  }
  return number(type, budget, depth + 1);
}

string Expressions::reshape(Type type, Budget budget, int depth) {
  if (type.lanes == 1 || random_.percent(30)) {
    const Type source{type.kind, random_.between(2, 4)};
    return fill("$0$1", {number(source, budget, depth), swizzle(source.lanes, type.lanes)});
  }
  const int front = random_.between(1, type.lanes - 1);
  return fill("$0($1, $2)", {type.name(), number({type.kind, front}, budget, depth),
                             operand({type.kind, type.lanes - front}, budget, depth)});
}

string Expressions::choice(Type type, Budget budget, int depth) {
  if (random_.percent(60))
    return fill("($0 ? $1 : $2)",
                {condition(depth), number(type, budget, depth), operand(type, budget, depth)});
  return fill("mix($0, $1, $2)", {number(type, budget, depth), operand(type, budget, depth),
                                  value(type.with(Kind::boolean), depth)});
}

string Expressions::convert(Type type, Budget budget, Kind from, int depth) {
  const KindTraits &target = traits(type.kind), &source = traits(from);
  const Type source_type = type.with(from);
  if (type.kind == Kind::boolean && !source.is_bounded() && from != Kind::boolean)
    return fill("$0($1 & $2)",
                {type.name(), value(source_type, depth), whole_literal(source_type, 1 << random_.below(6))});

  // A conversion from a mediump value may itself run at 16 bits.
  const int room = target.is_bounded() ? budget.whole : std::max(target.bits - 2, 1);
  const int whole = std::min(room, source.is_medium      ? 8
                                   : source.is_bounded() ? source.stored.whole
                                                         : source.bits - 2);
  string text;
  if (source.is_bounded()) {
    const int fraction =
        target.is_float ? std::min(budget.fraction, source.stored.fraction) : source.stored.fraction;
    text = number(source_type, {whole, fraction}, depth);
    if (source.is_signed && !target.is_signed) text = fill("abs($0)", {text});
  } else {
    text = value(source_type, depth);
    const bool may_be_negative = source.is_signed && target.is_signed && random_.percent(40);
    if (target.is_bounded() && may_be_negative)
      text = fill("($0 >> $1)", {text, to_string(source.bits - 1 - whole)});
    else if (target.is_bounded() && from != Kind::boolean)
      text = fill("($0 & $1)", {text, whole_literal(source_type, (int64_t(1) << whole) - 1)});
  }
  const auto is_highp = [](Kind kind) { return kind == Kind::i32 || kind == Kind::u32 || kind == Kind::f32; };
  return is_highp(type.kind) && !is_highp(from) ? high(text, type) : fill("$0($1)", {type.name(), text});
}

}  // namespace mezzo::test::generator
