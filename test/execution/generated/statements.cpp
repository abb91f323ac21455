// Declarations, assignments and calls of generated programs.
#include "test/execution/generated/statements.h"

#include <algorithm>

#include "test/execution/harness/text.h"

namespace mezzo::test::generator {

using std::string;
using std::to_string;

void Statements::line(const string& text) { text_ += string(2 * indent_, ' ') + text + '\n'; }

string Statements::fresh_name(const char* prefix) { return prefix + to_string(names_++); }

Shape Statements::random_shape() {
  if (!aggregates_.empty() && random_.percent(12)) return random_.pick(aggregates_);
  const Type type = context_.random_type();
  if (random_.percent(88)) return plain_shape(type);
  Shape shape = traits(type.kind).is_float && type.lanes > 1 && random_.percent(50)
                    ? matrix_shape(type, random_.between(2, 4))
                    : array_shape(plain_shape(type), random_.between(2, type.lanes == 1 ? 9 : 4));
  if (shape.arguments.size() < 4 && random_.percent(20)) shape = array_shape(shape, 2);
  aggregates_.push_back(shape);
  return shape;
}

void Statements::declare_struct() {
  std::vector<Shape> members;
  string body;
  for (int index = 0, count = random_.between(1, 4); index < count; ++index) {
    members.push_back(random_shape());
    if (members.back().parts.size() > 2) members.back() = plain_shape(context_.random_type());
    body += fill(" $0 m$1;", {members.back().qualified_name(), to_string(index)});
  }
  aggregates_.push_back(struct_shape(fresh_name("S"), members));
  line(fill("struct $0 {$1 };", {aggregates_.back().name, body}));
  if (random_.percent(30)) aggregates_.push_back(array_shape(aggregates_.back(), 2));
}

void Statements::declare_global() {
  const bool is_constant = random_.percent(25);
  const Shape shape =
      is_constant ? array_shape(plain_shape({Kind::u32, random_.between(1, 4)}), random_.between(2, 9))
                  : random_shape();
  const string name = fresh_name("g");
  // glslang forgets the precision of a constant that it folds, so expressions read a copy.
  if (is_constant) line(fill("const $0 $1_table = $2;", {shape.name, name, values_.constant(shape)}));
  line(fill("$0 $1 = $2;",
            {shape.qualified_name(), name, is_constant ? name + "_table" : values_.constant(shape)}));
  context_.scope.push_back({name, shape, !is_constant, is_constant});
}

void Statements::declare_function() {
  Function function{fresh_name("f")};
  function.pure = random_.percent(35);
  if (function.pure || random_.percent(60)) function.result = random_shape();
  global_count_ = context_.scope.size();

  string parameters, first_writes;
  for (int count = random_.between(0, 4); count > 0; --count) {
    const Parameter parameter{random_shape(), function.pure ? Direction::in : Direction(random_.below(3))};
    const string name = fresh_name("p");
    constexpr const char* keywords[] = {"", "out ", "inout "};
    append_item(parameters, fill("$0$1 $2", {keywords[size_t(parameter.direction)],
                                             parameter.shape.qualified_name(), name}));
    if (parameter.direction == Direction::out)
      first_writes += fill(" $0 = $1;", {name, values_.constant(parameter.shape)});
    function.parameters.push_back(parameter);
    context_.scope.push_back({name, parameter.shape});
  }

  constexpr int allowance = 120;
  context_.allowance = allowance;
  statements_left_ = random_.between(2, 12);
  function_ = &function;
  line(fill("$0 $1($2) {$3", {function.result ? function.result->qualified_name() : "void", function.name,
                              parameters, first_writes}));
  ++indent_;
  while (statements_left_ > 0) statement();
  --indent_;
  line(leave_function() + " }");
  function_ = nullptr;
  function.cost = allowance - context_.allowance + 1;
  context_.scope.resize(global_count_);
  context_.functions.insert(context_.functions.begin(), function);
}

void Statements::declare_main() {
  line("void main() { start();");
  ++indent_;
  context_.allowance = 1500;
  for (int count = random_.between(2, 6); count > 0; --count) declaration();
  for (int phase = random_.pick({0, 0, 1, 2}); phase >= 0; --phase) {
    main_may_end_ = phase == 0;
    statements_left_ = random_.between(5, main_may_end_ ? 35 : 12);
    while (statements_left_ > 0) statement();
    if (!main_may_end_) exchange_between_lanes();
  }
  for (const Variable& variable : std::vector(context_.scope))
    if (variable.writable && random_.percent(80)) observe(variable);
  --indent_;
  line("finish(); }");
}

void Statements::statement() {
  --statements_left_;
  context_.allowance -= context_.repeats;
  values_.steady = false;
  const bool may_nest = statements_left_ > 0 && indent_ < 7;
  const bool has_effects = !function_ || !function_->pure;
  const unsigned roll = random_.below(100);
  if (roll < 13 && may_nest) return branch();
  if (roll < 25 && may_nest && context_.repeats * 12 < context_.allowance) return loop();
  if (roll >= 25 && roll < 30 && may_nest) return switch_statement();
  if (roll >= 30 && roll < (may_break_ ? 45 : 34)) return jump();
  if (roll >= 45 && roll < 55 && has_effects) return observation();
  if (roll >= 55 && roll < 63 && has_effects) return call();
  if (roll >= 63 && roll < 68 && has_effects) return memory_access();
  if (roll == 68) return word_pair();
  if (roll == 69 || roll == 70) return lookup("textureLod(palette, $0, 0.0)");
  if (roll >= 86) return declaration();
  assignment();
}

void Statements::declaration() {
  Variable variable{fresh_name("v"), random_shape()};
  values_.steady = variable.steady = random_.percent(25);
  line(fill("$0 $1 = $2;",
            {variable.shape.qualified_name(), variable.name, values_.initializer(variable.shape, 3)}));
  context_.scope.push_back(variable);
}

const Variable* Statements::writable_variable() {
  const size_t first = function_ && function_->pure ? global_count_ : 0;
  for (int attempt = 0; attempt < 8 && first < context_.scope.size(); ++attempt) {
    const Variable& variable = context_.scope[first + random_.below(context_.scope.size() - first)];
    if (variable.writable) return &variable;
  }
  return nullptr;
}

void Statements::assignment() {
  const Variable* variable = writable_variable();
  if (!variable) return declaration();
  values_.steady = variable->steady;
  if (variable->shape.is_aggregate() && random_.percent(20))
    return line(fill("$0 = $1;", {variable->name, values_.initializer(variable->shape, 2)}));

  for (const Variable& other : context_.scope) {
    const bool may_swap = &other > variable && other.writable &&
                          other.shape.qualified_name() == variable->shape.qualified_name();
    if (may_swap && random_.percent(15))
      return line(fill("{ $0 held = $1; $1 = $2; $2 = held; }",
                       {other.shape.qualified_name(), variable->name, other.name}));
  }

  const Part part = random_.pick(variable->shape.parts);
  Type type = part.type;
  string target = values_.access(*variable, part, 2);
  if (type.lanes > 1 && random_.percent(15)) {
    target += fill("[$0]", {values_.index(type.lanes, 1)});
    type.lanes = 1;
  } else if (type.lanes > 1 && random_.percent(35)) {
    string letters = string("xyzw").substr(0, type.lanes);
    for (char& letter : letters) std::swap(letter, letters[random_.below(letters.size())]);
    type.lanes = random_.between(1, type.lanes);
    target += "." + letters.substr(0, type.lanes);
  }
  const bool wraps = type.kind != Kind::boolean && !traits(type.kind).is_bounded();
  if (wraps && random_.percent(8)) return line(fill(random_.pick({"$0++;", "--$0;"}), {target}));
  const char* assign = wraps ? random_.pick({"=", "=", "+=", "-=", "^=", "*="}) : "=";
  line(fill("$0 $1 $2;", {target, assign, values_.initializer(plain_shape(type), random_.between(1, 4))}));
}

/// The built-in functions that give two words.
void Statements::word_pair() {
  const Type type{random_.pick({Kind::u32, Kind::u32, Kind::i32}), random_.between(1, 3)};
  const string first = fresh_name("v"), second = fresh_name("v");
  const char* form = type.kind == Kind::i32
                         ? "imulExtended($3, $4, $1, $2)"
                         : random_.pick({"umulExtended($3, $4, $1, $2)", "$1 = uaddCarry($3, $4, $2)",
                                         "$1 = usubBorrow($3, $4, $2)"});
  line(fill(string("$0 $1, $2; ") + form + ";",
            {type.name(), first, second, values_.value(type, 2), values_.value(type, 2)}));
  for (const string& name : {first, second}) context_.scope.push_back({name, plain_shape(type)});
}

/// The coordinates fall in the middle of a texel.
void Statements::lookup(const char* form) {
  const Type type{Kind::medium_float, random_.between(1, 4)};
  const string name = fresh_name("v");
  const string texel = random_.percent(25) ? fill("texelFetch(palette, ivec2($0, $1), 0)",
                                                  {values_.index(4, 1), values_.index(2, 1)})
                                           : fill(form, {values_.value({type.kind, 2}, 2) + " + 0.125"});
  line(fill("$0 $1 = $2$3;", {type.qualified_name(), name, texel, values_.swizzle(4, type.lanes)}));
  context_.scope.push_back({name, plain_shape(type)});
}

void Statements::observation() {
  const Type type = context_.random_type();
  const string digest = values_.digest(values_.value(type, 2), type);
  line(fill("hash$0 = hash$0 * 31u + $1;", {values_.swizzle(4, 1), digest}));
}

void Statements::observe(const Variable& variable) {
  for (const Part& part : variable.shape.parts) {
    const string digest = values_.digest(values_.access(variable, part, 1), part.type);
    line(fill("hash$0 = hash$0 * 31u + $1;", {values_.swizzle(4, 1), digest}));
  }
}

/// Each lane has four words of its own in the buffer and in shared memory. The totals only ever grow by
/// commutative steps and are never read.
void Statements::memory_access() {
  const Type word{Kind::u32, 1};
  const string cell =
      fill(stage_ == Stage::compute ? random_.pick({"cells[id][$0]", "tile[id][$0]"}) : "inputs[id ^ 1u][$0]",
           {values_.index(4, 1)});
  const unsigned form = stage_ == Stage::compute ? random_.below(6) : 0;
  if (form < 2) {
    const string name = fresh_name("v");
    line(fill("uint $0 = $1;", {name, cell}));
    return context_.scope.push_back({name, plain_shape(word)});
  }
  if (form == 2)
    return line(fill("hash.w += $0($1, $2);",
                     {random_.pick({"atomicAdd", "atomicMax", "atomicExchange", "atomicXor"}), cell,
                      values_.value(word, 2)}));
  if (form == 3)
    return line(fill("atomicAdd(totals[$0], $1);", {values_.index(4, 1), values_.value(word, 2)}));
  line(fill("$0 $1 $2;", {cell, random_.pick({"=", "+="}), values_.value(word, 2)}));
}

/// No variable receives two results of one call, since their order is undefined.
string Statements::result_argument(const Parameter& parameter, std::vector<string>& taken) {
  for (const Variable& variable : context_.scope) {
    if (!variable.writable || std::ranges::contains(taken, variable.name) || random_.percent(30)) continue;
    const Part part = random_.pick(variable.shape.parts);
    const bool whole = variable.shape.qualified_name() == parameter.shape.qualified_name();
    if (!whole && part.type.qualified_name() != parameter.shape.qualified_name()) continue;
    taken.push_back(variable.name);
    return whole ? variable.name : values_.access(variable, part, 1);
  }
  taken.push_back(fresh_name("v"));
  line(fill("$0 $1 = $2;",
            {parameter.shape.qualified_name(), taken.back(), values_.initializer(parameter.shape, 1)}));
  context_.scope.push_back({taken.back(), parameter.shape});
  return taken.back();
}

void Statements::call() {
  if (context_.functions.empty()) return observation();
  const Function function = random_.pick(context_.functions);
  if (!context_.afford(function)) return observation();
  string arguments;
  std::vector<string> taken;
  for (const Parameter& parameter : function.parameters)
    append_item(arguments, parameter.direction == Direction::in ? values_.initializer(parameter.shape, 2)
                                                                : result_argument(parameter, taken));
  if (!function.result) return line(fill("$0($1);", {function.name, arguments}));
  const string name = fresh_name("v");
  line(fill("$0 $1 = $2($3);", {function.result->qualified_name(), name, function.name, arguments}));
  context_.scope.push_back({name, *function.result});
}

/// Runs where all lanes are together: at the top level of main, before any can have left.
void Statements::exchange_between_lanes() {
  values_.steady = false;
  const string name = fresh_name("v");
  if (stage_ == Stage::compute) {
    line(fill("tile[id].x ^= $0; barrier(); uvec4 $1 = tile[(id + $2u) % gl_WorkGroupSize.x]; barrier();",
              {values_.value({Kind::u32, 1}, 2), name, to_string(random_.between(1, 70))}));
    context_.scope.push_back({name, plain_shape({Kind::u32, 4})});
  } else if (stage_ == Stage::fragment) {
    if (random_.percent(50)) lookup("texture(palette, $0)");
    const Type type{Kind::f32, random_.between(1, 3)};
    line(fill("$0 $1 = $2($3) * 0.5; $1 = floor($1);",
              {type.name(), name, random_.pick({"dFdxFine", "dFdyFine"}), values_.value(type, 2)}));
    context_.scope.push_back({name, plain_shape(type)});
  }
}

}  // namespace mezzo::test::generator
