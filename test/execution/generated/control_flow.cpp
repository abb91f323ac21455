// Branches, loops, switches and jumps of generated programs. Conditions and bounds are sometimes the same in
// all lanes and sometimes not, so that both kinds of control flow nest inside each other.
#include <utility>

#include "test/execution/generated/statements.h"
#include "test/execution/harness/text.h"

namespace mezzo::test::generator {

using std::string;
using std::to_string;

void Statements::block(const string& opening, int length, const string& closing) {
  line(opening);
  const size_t outer = context_.scope.size();
  ++indent_;
  for (; length > 0 && statements_left_ > -4; --length) statement();
  const bool has_effects = !function_ || !function_->pure;
  if (has_effects && context_.scope.size() > outer) observe(Variable(context_.scope.back()));
  context_.scope.resize(outer);
  if (random_.percent(6) && may_break_) line("break;");
  --indent_;
  if (!closing.empty()) line(closing);
}

void Statements::branch() {
  values_.steady = random_.percent(30);
  const bool has_else = random_.percent(50);
  const string opening = fill("if ($0) {", {values_.condition(random_.between(1, 3))});
  block(opening, random_.between(1, 3), has_else ? "" : "}");
  if (has_else) block("} else {", random_.between(1, 3));
}

void Statements::loop() {
  values_.steady = random_.percent(40);
  const int most = random_.between(2, 5);
  const Type type{random_.pick({Kind::i32, Kind::i32, Kind::medium_int, Kind::u32, Kind::medium_float}), 1};
  const Variable counter{fresh_name("i"), plain_shape(type), false, true};
  const string bound = fill("$0($1)", {type.name(), values_.index(most + 1, 1)});
  const string start = fill("$0 $1 = $2(0)", {type.qualified_name(), counter.name, type.name()});
  const int outer_repeats = std::exchange(context_.repeats, context_.repeats * (most + 1));
  context_.scope.push_back(counter);
  const string proceed = values_.condition(2);

  constexpr std::pair<const char*, const char*> forms[] = {
      {"for ($0; $1 < $2; ++$1) {", "}"},
      {"for ($0; $1 < $2; $1++) {", "}"},
      {"for ($0; $1 < $2 && $3; $1++, bump(5u)) {", "}"},
      {"{ $0; while ($1++ < $2) {", "} }"},
      {"{ $0; do {", "} while (++$1 < $2); }"},
      {"{ $0; do {", "} while ($1++ < $2 && $3); }"},
      {"for ($0;; ++$1) { if ($1 >= $2) break;", "}"},
  };
  const auto [opening, closing] = random_.pick(forms);
  const bool outer_loop = std::exchange(in_loop_, true), outer_break = std::exchange(may_break_, true);
  block(fill(opening, {start, counter.name, bound, proceed}), random_.between(1, 5),
        fill(closing, {start, counter.name, bound, proceed}));
  in_loop_ = outer_loop;
  may_break_ = outer_break;
  context_.repeats = outer_repeats;
  context_.scope.pop_back();
}

void Statements::switch_statement() {
  values_.steady = random_.percent(30);
  const int cases = random_.between(1, 4), default_at = random_.between(0, cases + 1);
  line(fill("switch (int($0)) {", {values_.index(cases + 2, 2)}));
  const bool outer_break = std::exchange(may_break_, true);
  ++indent_;
  for (int label = 0; label <= cases; ++label) {
    string labels = label == default_at ? "default:" : fill("case $0:", {to_string(label)});
    if (label == 1 && random_.percent(40)) labels += fill(" case $0:", {to_string(cases + 1)});
    const char* ending =
        in_loop_ && random_.percent(15) ? "} continue;" : random_.pick({"} break;", "} break;", "}"});
    block(labels + " {", random_.between(1, 2), ending);
  }
  --indent_;
  may_break_ = outer_break;
  line("}");
}

string Statements::leave_function() {
  if (!function_) return stage_ == Stage::fragment && random_.percent(40) ? "discard;" : "finish(); return;";
  return function_->result ? fill("return $0;", {values_.initializer(*function_->result, 3)}) : "return;";
}

void Statements::jump() {
  values_.steady = random_.percent(25);
  const string condition = values_.condition(2);
  if (may_break_ && random_.percent(80))
    return line(fill("if ($0) $1;", {condition, in_loop_ && random_.percent(50) ? "continue" : "break"}));
  const bool lanes_must_stay = !function_ && !main_may_end_;
  if (lanes_must_stay && stage_ != Stage::fragment) return assignment();
  // A second condition keeps most lanes for the rest of the function.
  line(fill("if ($0 && (lane_data$1 & 3u) == 0u) { $2 }",
            {condition, values_.swizzle(4, 1), lanes_must_stay ? "demote;" : leave_function()}));
}

}  // namespace mezzo::test::generator
