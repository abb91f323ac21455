// Writes the text form: declarations first, then one instruction to a line.
#include <fmt/format.h>

#include "ir/text.h"
#include "ir/text/fields.h"
#include "ir/text/labels.h"
#include "ir/text/spelling.h"

namespace mezzo::ir {
namespace {

using namespace text;

std::string field_text(bool) { return {}; }
std::string field_text(uint32_t number) { return number == unset ? "_" : std::to_string(number); }
std::string field_text(const std::array<uint32_t, 3>& numbers) {
  return fmt::format("({}, {}, {})", field_text(numbers[0]), field_text(numbers[1]), field_text(numbers[2]));
}
template <class Enum>
std::string field_text(Enum member) {
  return std::string(name_of(member));
}

template <class Record>
std::string fields_text(const Record& record) {
  const Record defaults;
  std::string text;
  visit_fields<Record>([&](std::string_view name, auto member) {
    if (record.*member == defaults.*member) return;
    const std::string value = field_text(record.*member);
    text.append(" ").append(name).append(value.empty() ? "" : "=").append(value);
  });
  return text;
}

std::string element_text(const Type& type) {
  std::string text = to_string(type.value);
  if (type.value.is_int() && !type.is_signed) text[0] = 'u';
  return text;
}

enum class Colour : char { keyword = '3', constant = '5', comment = '2', symbol = '6' };

class Printer {
 public:
  Printer(const Shader& shader, const PrintOptions& options)
      : shader_(shader),
        options_(options),
        type_labels_(shader.types.size()),
        variable_labels_(shader.variables.size()) {}

  std::string run() {
    line(fmt::format("{} {} folding={}{}{}", paint(Colour::keyword, "shader"), stage_extension(shader_.stage),
                     name_of(shader_.folding), shader_.is_optimized ? " optimized" : "",
                     fields_text(shader_.modes)));
    print_specialization();
    for (VariableId id = 0; id < shader_.variables.size(); ++id)
      if (shader_.variables[id].mode != Mode::local) print_variable(id);
    LabelMaker maker;
    for (const Function& function : shader_.functions)
      function_labels_.push_back(maker.make(shader_.names[function.name]));
    for (size_t i = 0; i < shader_.functions.size(); ++i)
      print_function(shader_.functions[i], "func @" + function_labels_[i]);
    return std::move(out_);
  }

 private:
  std::string paint(Colour colour, std::string_view text) const {
    return options_.colour ? fmt::format("\x1b[3{}m{}\x1b[0m", char(colour), text) : std::string(text);
  }

  void line(std::string_view text, SourceLoc loc = {}) {
    out_.append(text.empty() ? 0 : 2 * std::min(depth_, max_indent), ' ').append(text);
    if (options_.locations && loc.known())
      out_ += paint(Colour::comment, fmt::format(" at {}:{}:{}", loc.file, loc.line, loc.column));
    out_ += '\n';
    ++line_count_;
    if (options_.line_origins) options_.line_origins->push_back(loc);
  }

  void print_specialization() {
    LabelMaker maker;
    for (const SpecConstant& spec : shader_.spec_constants)
      line(fmt::format("spec @{}{} default {}", maker.make(shader_.names[spec.name]), fields_text(spec),
                       to_string(shader_.constants[spec.default_value])));
    if (shader_.spec_code.size() == 0) return;
    print_function(shader_.spec_code, "spec_code");
    spec_labels_ = labels_;
  }

  // Declares the structs and references in a type, if this is their first use.
  std::string type_text(TypeId id) {
    const Type& type = shader_.types[id];
    switch (type.kind) {
      case TypeKind::vector: return element_text(type);
      case TypeKind::matrix:
      case TypeKind::array: {
        const Ref length = type.length_expression;
        return fmt::format("{}<{}, {}{}{}>", name_of(type.kind), type_text(type.element), type.length,
                           fields_text(type),
                           length ? " from " + operand_text(length, shader_.spec_code, spec_labels_) : "");
      }
      case TypeKind::struct_:
      case TypeKind::reference:
        if (type_labels_[id].empty()) declare_type(id);
        return type_labels_[id];
      default:
        return fmt::format("{}<{}{}>", name_of(type.kind), element_text(type), fields_text(type.image));
    }
  }

  void declare_type(TypeId id) {
    const Type& type = shader_.types[id];
    ++declaring_;
    if (type.kind == TypeKind::reference) {
      // The block may hold this reference, so the reference is declared first and pointed at it afterwards.
      type_labels_[id] = '$' + type_maker_.make(shader_.names[type.name], "reference");
      line("reference " + type_labels_[id]);
      unpointed_.push_back(id);
    } else {
      std::vector<std::string> members;
      for (const Member& member : type.members)
        members.push_back(fmt::format("  {}: {}{}", LabelMaker().make(shader_.names[member.name]),
                                      type_text(member.type), fields_text(member.qualifiers)));
      type_labels_[id] = '$' + type_maker_.make(shader_.names[type.name]);
      line(fmt::format("{} {}{} {{", paint(Colour::keyword, "struct"), type_labels_[id], fields_text(type)));
      for (const std::string& member : members) line(member);
      line("}");
    }
    while (declaring_ == 1 && !unpointed_.empty()) {
      const TypeId reference = unpointed_.back();
      unpointed_.pop_back();
      line(fmt::format("point {} to {}", type_labels_[reference],
                       type_text(shader_.types[reference].element)));
    }
    --declaring_;
  }

  void print_variable(VariableId id) {
    const Variable& variable = shader_.variables[id];
    variable_labels_[id] = paint(Colour::symbol, '@' + variable_maker_.make(shader_.names[variable.name]));
    std::string text = fmt::format("{} {} {}: {}{}{}", paint(Colour::keyword, "var"), name_of(variable.mode),
                                   variable_labels_[id], type_text(variable.type),
                                   fields_text(variable.qualifiers), fields_text(variable));
    for (size_t i = 0; i < variable.initializer.size(); ++i)
      text += (i ? ", " : " holds ") + to_string(shader_.constants[variable.initializer[i]]);
    line(text, variable.loc);
  }

  std::string operand_text(Ref operand, const Function& function,
                           const std::vector<std::string>& labels) const {
    if (!operand) return "_";
    if (operand.is_constant()) return paint(Colour::constant, to_string(shader_.constants[operand]));
    return '%' + labels[operand.id()] + swizzle_suffix(operand, function[operand.id()].type.lanes());
  }

  static bool states_pointee(const Inst& inst) {
    return inst.type == Scalar::ptr && has(inst.op, property::has_pointee) &&
           (inst.op == Op::deref_cast || !is_deref(inst.op));
  }

  std::string immediates_text(const Inst& inst) {
    const Immediate kind = info(inst.op).immediate;
    if (kind == Immediate::variable) return ' ' + variable_labels_[inst.imm];
    if (inst.op == Op::phi) return {};
    const bool shows_aux =
        inst.aux != 0 && !has(inst.op, property::control) && !has(inst.op, property::has_pointee);
    const bool zero_is_usual =
        kind == Immediate::none || kind == Immediate::hint || kind == Immediate::texture;
    if (zero_is_usual && inst.imm == 0 && !shows_aux) return {};
    std::string imm = kind == Immediate::function ? '@' + function_labels_[inst.imm]
                      : kind == Immediate::string ? quoted(shader_.names[inst.imm])
                                                  : std::string(list_item(immediate_names(kind), inst.imm));
    if (imm.empty()) imm = std::to_string(inst.imm);
    return shows_aux ? fmt::format(" [{}, {:#x}]", imm, inst.aux) : " [" + imm + ']';
  }

  std::string inst_text(const Function& function, Id id) {
    const Inst& inst = function[id];
    std::string text = inst.type.is_none() ? "" : '%' + labels_[id] + " = ";
    text += paint(Colour::keyword, name_of(inst.op));
    for (unsigned bit = 0; inst.flags >> bit; ++bit)
      if (inst.flags >> bit & 1) text.append(" ").append(list_item(flag_names, bit));
    if (!inst.type.is_none() && !is_deref(inst.op)) text += ' ' + to_string(inst.type);
    const char* separator = " ";
    for (Ref operand : function.operands(inst)) {
      text.append(separator).append(operand_text(operand, function, labels_));
      separator = ", ";
    }
    text += immediates_text(inst);
    return states_pointee(inst) ? text + " to " + type_text(inst.aux) : text;
  }

  void print_function(const Function& function, const std::string& heading) {
    labels_ = value_labels(shader_, function);
    std::vector<VariableId> locals;
    for (const Inst& inst : function.insts) {
      if (states_pointee(inst)) type_text(inst.aux);
      if (inst.op == Op::deref_var && variable_labels_[inst.imm].empty()) locals.push_back(inst.imm);
    }
    std::ranges::sort(locals);
    locals.erase(std::unique(locals.begin(), locals.end()), locals.end());
    for (VariableId local : locals) type_text(shader_.variables[local].type);

    line("");
    line(heading + " {");
    ++depth_;
    for (VariableId local : locals) print_variable(local);
    for (Id id = 0; id < function.size(); ++id) {
      const Op op = function[id].op;
      const bool closes = op == Op::else_ || op == Op::end_if || op == Op::end_loop;
      const bool opens = op == Op::else_ || op == Op::if_ || op == Op::loop;
      if (options_.entry_lines && &function == &shader_.entry()) options_.entry_lines->push_back(line_count_);
      depth_ -= closes;
      if (closes)
        line(opens ? "} " + paint(Colour::keyword, "else") + " {" : "}");
      else
        line(inst_text(function, id) + (opens ? " {" : ""), function[id].loc);
      depth_ += opens;
    }
    --depth_;
    line("}");
  }

  // Keeps the text linear in the size of the code, however deep that nests.
  static constexpr unsigned max_indent = 40;

  const Shader& shader_;
  const PrintOptions& options_;
  std::string out_;
  unsigned depth_ = 0;
  unsigned declaring_ = 0;
  size_t line_count_ = 0;
  LabelMaker type_maker_, variable_maker_;
  std::vector<std::string> type_labels_, variable_labels_, function_labels_, labels_, spec_labels_;
  std::vector<TypeId> unpointed_;
};

}  // namespace

std::string print(const Shader& shader, const PrintOptions& options) {
  return Printer(shader, options).run();
}

}  // namespace mezzo::ir
