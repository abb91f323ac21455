// Reads the text form. Instructions are kept as written, and the validator judges them afterwards.
#include <fmt/format.h>

#include <unordered_map>

#include "ir/diagnostics.h"
#include "ir/text.h"
#include "ir/text/fields.h"
#include "ir/text/scanner.h"
#include "ir/validate.h"

namespace mezzo::ir {
namespace {

using namespace text;

constexpr unsigned max_type_depth = 256;
constexpr size_t max_nesting = 10000;

void read_field(Scanner&, bool& field) { field = true; }
void read_field(Scanner& in, uint32_t& field) {
  in.expect('=');
  field = in.number();
}
void read_field(Scanner& in, std::array<uint32_t, 3>& field) {
  in.expect('=');
  for (uint32_t& number : field) {
    in.expect(&number == field.data() ? '(' : ',');
    number = in.number();
  }
  in.expect(')');
}
template <class Enum>
void read_field(Scanner& in, Enum& field) {
  in.expect('=');
  field = Enum(in.choice(member_list(field)));
}

template <class Record>
bool accept_field(Scanner& in, Record& record) {
  bool found = false;
  visit_fields<Record>([&](std::string_view name, auto member) {
    if (found || !in.accept(name)) return;
    read_field(in, record.*member);
    found = true;
  });
  return found;
}

template <class... Records>
void read_fields(Scanner& in, Records&... records) {
  while ((accept_field(in, records) || ...)) {
  }
}

class Parser {
 public:
  Parser(std::string_view text, Origins origins) : in_(text), origins_(origins) {}

  Shader run() {
    read_heading();
    while (!in_.at_end()) read_declaration();
    if (shader_.functions.empty()) in_.fail("expected a function");
    for (const Call& call : calls_) {
      const auto callee = functions_.find(call.callee);
      if (callee == functions_.end())
        throw CompileError(positions_[call.caller][call.inst], "no such function");
      shader_.functions[call.caller].insts[call.inst].imm = callee->second;
    }
    if (const std::optional<Violation> violation = validate(shader_)) {
      const std::vector<SourceLoc>& positions =
          violation->function == unset ? spec_positions_ : positions_[violation->function];
      throw CompileError(violation->inst < positions.size() ? positions[violation->inst] : in_.loc(),
                         violation->message);
    }
    return std::move(shader_);
  }

 private:
  using Symbols = std::unordered_map<std::string_view, uint32_t>;
  struct Call {
    uint32_t caller;
    Id inst;
    std::string_view callee;
  };

  NameId define(Symbols& symbols, char sigil, size_t id) {
    in_.expect(sigil);
    const Label label = in_.label();
    if (!symbols.emplace(label.key, uint32_t(id)).second)
      in_.fail(fmt::format("{}{} is defined twice", sigil, label.key));
    return shader_.names.add(label.name);
  }

  uint32_t look_up(const Symbols& symbols, char sigil) {
    const SourceLoc loc = in_.loc();
    in_.expect(sigil);
    const std::string_view key = in_.label().key;
    const auto found = symbols.find(key);
    if (found == symbols.end()) throw CompileError(loc, fmt::format("{}{} is not defined", sigil, key));
    return found->second;
  }

  void read_heading() {
    in_.expect("shader");
    const auto* stage = std::ranges::find(stage_extensions, in_.peek_word());
    if (stage == stage_extensions.end()) in_.fail("expected a stage, such as 'frag'");
    in_.word();
    shader_.stage = Stage(stage - stage_extensions.begin());
    if (in_.accept("folding")) read_field(in_, shader_.folding);
    shader_.is_optimized = in_.accept("optimized");
    read_fields(in_, shader_.modes);
    in_.end_line();
  }

  void read_declaration() {
    if (in_.accept("spec")) {
      SpecConstant spec{.name = define(spec_constants_, '@', shader_.spec_constants.size())};
      read_fields(in_, spec);
      in_.expect("default");
      spec.default_value = shader_.constants.intern(in_.constant());
      shader_.spec_constants.push_back(spec);
    } else if (shader_.spec_code.size() == 0 && in_.accept("spec_code")) {
      read_body(shader_.spec_code, spec_values_, spec_positions_);
    } else if (in_.accept("struct")) {
      read_struct();
    } else if (in_.accept("reference")) {
      const NameId name = define(types_, '$', shader_.types.size());
      shader_.types.add({.kind = TypeKind::reference, .value = Scalar::i64, .name = name});
    } else if (in_.accept("point")) {
      const TypeId reference = look_up(types_, '$');
      if (shader_.types[reference].kind != TypeKind::reference) in_.fail("only a reference can point");
      in_.expect("to");
      const TypeId block = read_type();
      shader_.types.edit(reference).element = block;
    } else if (in_.accept("var")) {
      read_variable();
    } else if (in_.accept("func")) {
      const NameId name = define(functions_, '@', shader_.functions.size());
      Symbols values;
      read_body(shader_.functions.emplace_back(Function{.name = name}), values, positions_.emplace_back());
    } else {
      in_.fail("expected a declaration");
    }
    in_.end_line();
  }

  void read_struct() {
    in_.expect('$');
    const Label label = in_.label();
    Type type{.kind = TypeKind::struct_, .name = shader_.names.add(label.name)};
    read_fields(in_, type);
    in_.expect('{');
    for (in_.end_line(); !in_.accept('}'); in_.end_line()) {
      Member member{.name = shader_.names.add(in_.label().name)};
      in_.expect(':');
      member.type = read_type();
      read_fields(in_, member.qualifiers);
      type.members.push_back(member);
    }
    if (!types_.emplace(label.key, shader_.types.add(std::move(type))).second)
      in_.fail("the struct is defined twice");
  }

  TypeId read_type(unsigned depth = 0) {
    if (depth > max_type_depth) in_.fail(fmt::format("types nest past the limit of {}", max_type_depth));
    if (in_.peek() == '$') return look_up(types_, '$');
    Type type;
    if (!list_position(member_list(type.kind), in_.peek_word())) {
      type.value = in_.value_type(&type.is_signed);
      return shader_.types.add(std::move(type));
    }
    type.kind = TypeKind(in_.choice(member_list(type.kind)));
    in_.expect('<');
    if (type.kind == TypeKind::matrix || type.kind == TypeKind::array) {
      type.element = read_type(depth + 1);
      in_.expect(',');
      type.length = in_.number();
      read_fields(in_, type);
      if (in_.accept("from")) type.length_expression = read_operand(shader_.spec_code, spec_values_);
    } else {
      type.value = in_.value_type(&type.is_signed);
      read_fields(in_, type.image);
    }
    in_.expect('>');
    return shader_.types.add(std::move(type));
  }

  SourceLoc read_origin(SourceLoc here) {
    if (!in_.accept("at")) return origins_ == Origins::text ? here : SourceLoc();
    SourceLoc loc{.file = uint16_t(in_.number())};
    in_.expect(':');
    loc.line = in_.number();
    in_.expect(':');
    loc.column = uint16_t(in_.number());
    return origins_ == Origins::text ? here : loc;
  }

  void read_variable() {
    Variable variable{.mode = Mode(in_.choice(member_list(Mode{}))), .loc = in_.loc()};
    if (variable.mode == Mode::local && !shader_.functions.empty())
      variable.function = uint32_t(shader_.functions.size() - 1);
    variable.name = define(variables_, '@', shader_.variables.size());
    in_.expect(':');
    variable.type = read_type();
    read_fields(in_, variable.qualifiers, variable);
    if (in_.accept("holds")) {
      do variable.initializer.push_back(shader_.constants.intern(in_.constant()));
      while (in_.accept(','));
    }
    variable.loc = read_origin(variable.loc);
    shader_.add_variable(std::move(variable));
  }

  Ref read_operand(const Function& function, const Symbols& values) {
    if (in_.accept("_")) return {};
    if (in_.peek() != '%') return shader_.constants.intern(in_.constant());
    const Id id = look_up(values, '%');
    if (id == function.size()) in_.fail("an instruction cannot use its own value");
    if (!in_.accept('.')) return function.ref(id);
    const std::string_view letters = in_.peek_word();
    const std::string_view lanes = std::string_view("xyzw").substr(0, function[id].type.lanes());
    if (letters.empty() || letters.size() > 4 || letters.find_first_not_of(lanes) != letters.npos)
      in_.fail(fmt::format("expected one to four of the lanes '{}'", lanes));
    return function.ref(id).swizzle(in_.word());
  }

  void read_immediates(Inst& inst, Id id) {
    const Immediate kind = info(inst.op).immediate;
    if (kind == Immediate::variable) inst.imm = look_up(variables_, '@');
    if (kind == Immediate::variable || !in_.accept('[')) return;
    if (kind == Immediate::function) {
      in_.expect('@');
      if (shader_.functions.empty()) in_.fail("a call must be inside a function");
      calls_.push_back({uint32_t(shader_.functions.size() - 1), id, in_.label().key});
    } else if (kind == Immediate::string) {
      inst.imm = shader_.names.add(in_.string());
    } else {
      inst.imm = immediate_names(kind).empty() ? in_.number() : in_.choice(immediate_names(kind));
    }
    if (in_.accept(',')) inst.aux = in_.number();
    in_.expect(']');
  }

  // `unset` when the deref is ill-formed, which the validator then reports.
  TypeId implied_pointee(const Function& function, const Inst& inst, Refs operands) {
    if (inst.op == Op::deref_var) return shader_.variables[inst.imm].type;
    if (operands.empty() || !operands[0].is_value() || function[operands[0].id()].aux >= shader_.types.size())
      return unset;
    const Type& whole = shader_.types[function[operands[0].id()].aux];
    if (inst.op == Op::deref_field)
      return inst.imm < whole.members.size() ? whole.members[inst.imm].type : unset;
    return whole.kind == TypeKind::vector ? shader_.types.vector(whole.value.scalar(), whole.is_signed)
                                          : whole.element;
  }

  void read_inst(Function& function, Symbols& values) {
    Inst inst{.loc = in_.loc()};
    const bool has_result = in_.peek() == '%';
    if (has_result) {
      inst.name = define(values, '%', function.size());
      in_.expect('=');
    }
    const std::optional<Op> op = in_.peek_word().empty() ? std::nullopt : op_named(in_.peek_word());
    if (!op || op == Op::else_ || op == Op::end_if || op == Op::end_loop) in_.fail("expected an operation");
    inst.op = *op;
    in_.word();
    while (list_position(flag_names, in_.peek_word())) inst.flags |= Flags(1 << in_.choice(flag_names));
    if (has_result) inst.type = is_deref(inst.op) ? Scalar::ptr : in_.value_type();

    RefList operands;
    if (!std::string_view("\n[{@").contains(in_.peek()) && in_.peek_word() != "at" &&
        in_.peek_word() != "to") {
      do operands.push_back(read_operand(function, values));
      while (in_.accept(','));
    }
    read_immediates(inst, function.size());
    if (in_.accept("to"))
      inst.aux = read_type();
    else if (inst.type == Scalar::ptr)
      inst.aux =
          is_deref(inst.op) && inst.op != Op::deref_cast ? implied_pointee(function, inst, operands) : unset;
    if (inst.op == Op::if_ || inst.op == Op::loop) in_.expect('{');
    inst.loc = read_origin(inst.loc);
    link(function, inst);
    function.append(inst, operands);
  }

  // Fills in how a jump or a phi relates to the markers around it.
  void link(const Function& function, Inst& inst) {
    if (inst.op == Op::if_ || inst.op == Op::loop) {
      if (open_.size() == max_nesting)
        in_.fail(fmt::format("constructs nest past the limit of {}", max_nesting));
      open_.push_back(function.size());
      inst.aux = 0;
    } else if (inst.op == Op::phi) {
      const bool follows_phi = function.size() > 0 && function.insts.back().op == Op::phi;
      inst.imm = follows_phi ? function.insts.back().imm + 1 : 0;
      inst.aux = function.size() - 1 - inst.imm;
    } else if (has(inst.op, property::jump) && inst.op != Op::return_) {
      const auto target = std::find_if(open_.rbegin(), open_.rend(), [&](Id marker) {
        return inst.op != Op::break_ || function[marker].op == Op::loop;
      });
      inst.aux = target == open_.rend() ? unset : *target;
    }
  }

  void close_region(Function& function) {
    const Id marker = open_.back(), closer = function.size();
    const bool is_first_arm = function[marker].op == Op::if_ && function[marker].aux <= marker;
    if (is_first_arm) {
      in_.expect("else");
      in_.expect('{');
    } else {
      open_.pop_back();
    }
    const Op op = is_first_arm ? Op::else_ : function[marker].op == Op::if_ ? Op::end_if : Op::end_loop;
    function.append({.op = op, .aux = marker, .loc = function[marker].loc}, {});
    function.insts[op == Op::end_if ? function.else_of(marker) : marker].aux = closer;
  }

  void read_body(Function& function, Symbols& values, std::vector<SourceLoc>& positions) {
    in_.expect('{');
    for (in_.end_line();; in_.end_line()) {
      const SourceLoc position = in_.loc();
      if (in_.accept("var")) {
        read_variable();
        continue;
      }
      positions.push_back(position);
      if (!in_.accept('}'))
        read_inst(function, values);
      else if (open_.empty())
        return;
      else
        close_region(function);
    }
  }

  Scanner in_;
  Origins origins_;
  Shader shader_;
  Symbols types_, variables_, functions_, spec_constants_, spec_values_;
  std::vector<Call> calls_;
  std::vector<Id> open_;
  std::vector<std::vector<SourceLoc>> positions_;
  std::vector<SourceLoc> spec_positions_;
};

}  // namespace

Shader parse(std::string_view text, Origins origins) { return Parser(text, origins).run(); }

}  // namespace mezzo::ir
