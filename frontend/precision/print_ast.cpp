// The text of --emit=ast: one node a line, children indented, with each precision decision and its cause.
#include <fmt/format.h>

#include <glslang/MachineIndependent/localintermediate.h>

#include "frontend/ast/constants.h"
#include "frontend/parse/parse.h"
#include "frontend/precision/rules.h"
#include "frontend/precision/table.h"

namespace mezzo::frontend {

using namespace glslang;

namespace {

std::string constant_text(const TIntermConstantUnion& constant) {
  constexpr int most_shown = 16;
  const TConstUnionArray& values = constant.getConstArray();
  std::string text;
  for (int i = 0; i < std::min(values.size(), most_shown); ++i) {
    if (i > 0) text += ", ";
    if (values[i].getType() == EbtString)
      text += fmt::format("{:?}", view(*values[i].getSConst()));
    else if (values[i].getType() == EbtBool)
      text += values[i].getBConst() ? "true" : "false";
    else if (values[i].getType() != EbtDouble)
      text += std::to_string(integer_value(values[i]));
    else if (constant.getBasicType() == EbtDouble)
      text += fmt::format("{}", values[i].getDConst());
    else
      text += fmt::format("{}", float(values[i].getDConst()));
  }
  return values.size() == 1 ? text : fmt::format("({}{})", text, values.size() > most_shown ? ", ..." : "");
}

std::string_view branch_keyword(TOperator op) {
  switch (op) {
    case EOpKill: return "discard";
    case EOpTerminateInvocation: return "terminateInvocation";
    case EOpDemote: return "demote";
    case EOpTerminateRayKHR: return "terminateRayEXT";
    case EOpIgnoreIntersectionKHR: return "ignoreIntersectionEXT";
    case EOpReturn: return "return";
    case EOpBreak: return "break";
    case EOpContinue: return "continue";
    case EOpCase: return "case";
    default: return "default";
  }
}

std::string_view symbol_name(const TIntermSymbol& symbol) {
  return view(IsAnonymous(symbol.getName()) ? symbol.getType().getTypeName() : symbol.getName());
}

class Printer {
 public:
  Printer(const ParsedShader& shader, const PrecisionTable& table) : shader_(shader), table_(table) {}

  void print(const TIntermNode* node, int depth) {
    if (!node) return;
    if (const TIntermSymbol* symbol = node->getAsSymbolNode()) {
      expression(*symbol, symbol_name(*symbol), depth);
    } else if (const TIntermConstantUnion* constant = node->getAsConstantUnion()) {
      expression(*constant, constant_text(*constant), depth);
    } else if (const TIntermOperator* operation = node->getAsOperator()) {
      print_operator(*operation, depth);
    } else if (const TIntermSelection* selection = node->getAsSelectionNode()) {
      expression(*selection, selection->getBasicType() == EbtVoid ? "if" : "?:", depth);
      print(selection->getCondition(), depth + 1);
      section("then", selection->getTrueBlock(), depth);
      section("else", selection->getFalseBlock(), depth);
    } else if (const TIntermLoop* loop = node->getAsLoopNode()) {
      line(node, loop->testFirst() ? "loop" : "loop, tested last", depth);
      section("while", loop->getTest(), depth + 1);
      section("do", loop->getBody(), depth + 1);
      section("step", loop->getTerminal(), depth + 1);
    } else if (const TIntermSwitch* choice = node->getAsSwitchNode()) {
      line(node, "switch", depth);
      print(choice->getCondition(), depth + 1);
      print(choice->getBody(), depth + 1);
    } else if (const TIntermBranch* branch = node->getAsBranchNode()) {
      line(node, branch_keyword(branch->getFlowOp()), depth);
      print(branch->getExpression(), depth + 1);
    }
  }

  std::string text;

 private:
  void print_operator(const TIntermOperator& node, int depth) {
    switch (node.getOp()) {
      case EOpFunction:
        declaration(&node, "function", function_name(*node.getAsAggregate()), node.getType(), key_of(&node),
                    depth);
        return children(node, depth + 1);
      case EOpNull:
      case EOpSequence:
      case EOpScope: return children(node, depth);
      case EOpParameters: return symbols(node, "parameter", depth);
      case EOpLinkerObjects: return symbols(node, "global", depth);
      case EOpIndexDirect:
        if (Operands(node)[0].isArray() || Operands(node)[0].isMatrix()) break;
        [[fallthrough]];
      case EOpIndexDirectStruct:
      case EOpVectorSwizzle:
        expression(node, selector(*node.getAsBinaryNode()), depth);
        return print(&Operands(node)[0], depth + 1);
      default: break;
    }
    expression(node, operation_name(node, *shader_.facts), depth);
    const Operands operands(node);
    for (size_t i = 0; i < operands.size(); ++i) print(&operands[i], depth + 1);
  }

  static std::string selector(const TIntermBinary& access) {
    std::string name = ".";
    if (access.getOp() == EOpIndexDirectStruct)
      return name += view(selected_member(access).type->getFieldName());
    if (access.getOp() == EOpIndexDirect) return name += "xyzw"[constant_index(*access.getRight())];
    for (const TIntermNode* lane : access.getRight()->getAsAggregate()->getSequence())
      name += "xyzw"[constant_index(*lane)];
    return name;
  }

  void children(const TIntermOperator& list, int depth) {
    for (const TIntermNode* child : list.getAsAggregate()->getSequence()) print(child, depth);
  }

  void symbols(const TIntermOperator& list, std::string_view kind, int depth) {
    for (const TIntermNode* child : list.getAsAggregate()->getSequence()) {
      const TIntermSymbol& symbol = *child->getAsSymbolNode();
      declaration(child, kind, symbol_name(symbol), symbol.getType(), key_of(symbol), depth);
    }
  }

  void section(std::string_view title, const TIntermNode* body, int depth) {
    if (!body) return;
    line(nullptr, title, depth);
    print(body, depth + 1);
  }

  void declaration(const TIntermNode* node, std::string_view kind, std::string_view name, const TType& type,
                   uint64_t key, int depth) {
    const DeclarationState* state = table_.declaration_at(key);
    const Level level = state ? state->verdict.level : Level::none;
    const bool lowered = level == Level::medium && table_.is_worth_narrowing(type);
    const char* decision = level == Level::none ? "" : lowered ? "  [16]" : "  [32]";
    line(node, fmt::format("{} {} : {}{}", kind, name, type_name(type), decision), depth);
  }

  void expression(const Node& node, std::string_view name, int depth) {
    if (node.getBasicType() == EbtVoid) return line(&node, name, depth);
    line(&node, fmt::format("{} : {}{}", name, type_name(node.getType()), decision_text(node)), depth);
  }

  std::string decision_text(const Node& node) const {
    const Verdict* verdict = table_.verdicts.find(key_of(&node));
    if (!verdict || verdict->level == Level::none) return "";
    const auto [lowered, cause] = explain_width(shader_, table_, node);
    const bool only_reads = node.getAsSymbolNode() || is_access(operator_of(node));
    if (only_reads && cause.reason == PrecisionReason::declaration) return lowered ? "  [16]" : "  [32]";
    return fmt::format("  [{}: {}]", lowered ? 16 : 32, cause.text);
  }

  void line(const TIntermNode* node, std::string_view content, int depth) {
    constexpr int deepest_indent = 64;
    const SourceLoc loc = node ? locate(node->getLoc()) : SourceLoc{};
    const std::string place = loc.known() ? fmt::format("{}:{}", loc.line, loc.column) : "";
    text += fmt::format("{:<8}{:{}}{}\n", place, "", 2 * std::min(depth, deepest_indent), content);
  }

  const ParsedShader& shader_;
  const PrecisionTable& table_;
};

}  // namespace

std::string print_ast(const ParsedShader& shader, const PrecisionTable& table) {
  Printer printer(shader, table);
  printer.print(shader.tree->getTreeRoot(), 0);
  return std::move(printer.text);
}

}  // namespace mezzo::frontend
