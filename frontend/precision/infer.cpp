// Infers the precision of every expression, by the two passes of GLSL ES 3.20 section 4.7.3.
//
// Up: an operation takes the highest precision among its operands. Down: one that is left with none takes
// that of its consumer. Each consumer settles its operands as soon as it knows its own precision, so a node
// is visited at most twice.
//
// A constant that does not fit in 16 bits acts as a 32-bit operand, and so does any mediump variable that
// receives a value made from one: narrowing `x + 1e-9` again would bring back the zero that it guards
// against.
#include <glslang/MachineIndependent/localintermediate.h>

#include "frontend/ast/constants.h"
#include "frontend/parse/parse.h"
#include "frontend/precision/counters.h"
#include "frontend/precision/declarations.h"
#include "frontend/precision/rules.h"

namespace mezzo::frontend {

using namespace glslang;

namespace {

constexpr Verdict without_context{Level::high, PrecisionReason::no_context};

/// Keeping a variable at 32 bits changes its earlier uses, which takes another round. The last round keeps
/// no more, so that the table agrees with itself; whatever it leaves at 16 bits is still legal.
constexpr int max_rounds = 4;

bool has_sized_type(const Node& node) {
  return (node.isFloatingDomain() || node.isIntegerDomain()) && !takes_precision(node.getBasicType());
}

class Inference {
 public:
  Inference(const ParsedShader& shader, const Options& options, PrecisionTable& table)
      : root_(*shader.tree->getTreeRoot()->getAsAggregate()),
        is_es_(shader.tree->isEsProfile()),
        keeps_misfits_(!options.as_declared),
        functions_(root_),
        table_(table),
        declarations_(shader, options, table) {}

  void run() {
    for (int round = 1; round == 1 || kept_a_used_declaration_; ++round) {
      may_keep_ = round < max_rounds;
      kept_a_used_declaration_ = false;
      table_.operations.clear();
      for (DeclarationState& state : table_.declarations) state.writes = 0;
      statement(&root_);
    }
  }

 private:
  void statement(const TIntermNode* node) {
    if (!node) return;
    const TOperator op = operator_of(*node);
    const TIntermAggregate* list = node->getAsAggregate();
    const TIntermSelection* selection = node->getAsSelectionNode();
    if (op == EOpParameters || op == EOpLinkerObjects) {
      for (const TIntermNode* symbol : list->getSequence())
        declarations_.of_symbol(*symbol->getAsSymbolNode());
    } else if (list && (op == EOpNull || op == EOpSequence || op == EOpScope || op == EOpFunction)) {
      if (op == EOpFunction) result_ = declarations_.of_result(*list);
      for (const TIntermNode* part : list->getSequence()) statement(part);
    } else if (selection && selection->getBasicType() == EbtVoid) {
      statement(selection->getCondition());
      const TIntermSymbol* outer = std::exchange(counter_past_15_, nullptr);  // The condition may limit it.
      statement(selection->getTrueBlock());
      statement(selection->getFalseBlock());
      counter_past_15_ = outer;
    } else if (const TIntermLoop* loop = node->getAsLoopNode()) {
      const TIntermSymbol* outer = counter_past_15_;
      check_counter(*loop);
      statement(loop->getTest());
      statement(loop->getBody());
      statement(loop->getTerminal());
      counter_past_15_ = outer;
    } else if (const TIntermSwitch* choice = node->getAsSwitchNode()) {
      statement(choice->getCondition());
      statement(choice->getBody());
    } else if (const TIntermBranch* branch = node->getAsBranchNode()) {
      if (branch->getFlowOp() == EOpReturn && branch->getExpression())
        pass(*branch->getExpression(), result_);
    } else {
      separate(*node->getAsTyped());
    }
  }

  void check_counter(const TIntermLoop& loop) {
    const std::optional<LoopCounter> counter = find_loop_counter(loop);
    if (!counter) return;
    const uint32_t variable = declarations_.of_symbol(*counter->variable);
    const std::optional<double> start = scalar_constant(declarations_[variable].assigned);
    if (counter->sticks(start)) keep(variable, {Level::kept, PrecisionReason::counter, 0, &loop});
    const double last = counter->reaches_past_bound ? counter->bound : counter->bound - counter->step;
    if ((counter->step > 0 ? last : start.value_or(0)) > 15) counter_past_15_ = counter->variable;
  }

  /// An expression whose consumer has no say in its precision.
  void separate(const Node& node) {
    if (infer(node).level == Level::none) settle(node, without_context);
  }

  /// An expression whose value is stored in `target`.
  void pass(const Node& node, uint32_t target) {
    const Verdict value = infer(node);
    if (value.level == Level::none) settle(node, verdict_of(target));
    write(target, value);
  }

  void write(uint32_t target, const Verdict& value) {
    ++declarations_[target].writes;
    declarations_[target].assigned = nullptr;
    if (value.level == Level::kept) keep(target, value);
  }

  void keep(uint32_t declaration, const Verdict& cause) {
    Verdict& verdict = declarations_[declaration].verdict;
    if (verdict.level != Level::medium || !keeps_misfits_) return;
    note_misfit(cause, verdict);
    if (!may_keep_) return;
    verdict = cause;
    kept_a_used_declaration_ |= used_.find(declaration) != nullptr;
  }

  void note_misfit(const Verdict& kept, const Verdict& medium) {
    if (medium.reason == PrecisionReason::declaration && !std::exchange(noted_[key_of(kept.witness)], true))
      table_.misfits.push_back({kept, medium.declaration});
  }

  Verdict verdict_of(uint32_t declaration) { return declarations_[declaration].verdict; }

  Verdict read(uint32_t declaration) {
    const Verdict verdict = verdict_of(declaration);
    if (verdict.level == Level::medium) used_[declaration] = true;
    return verdict;
  }

  /// Hands a consumer's precision down to the operations under `node` that have none.
  void settle(const Node& node, Verdict verdict) {
    const Verdict* own = table_.verdicts.find(key_of(&node));
    if (!own || own->level != Level::none || verdict.level == Level::none) return;
    table_.verdicts[key_of(&node)] = verdict;
    if (const TIntermSelection* selection = node.getAsSelectionNode()) {
      settle(*selection->getTrueBlock()->getAsTyped(), verdict);
      settle(*selection->getFalseBlock()->getAsTyped(), verdict);
    } else if (const TIntermOperator* operation = node.getAsOperator()) {
      const Operands operands(*operation);
      const size_t count = operation->getOp() == EOpVectorSwizzle ? 1 : operands.size();
      for (size_t i = 0; i < count; ++i) settle(operands[i], verdict);
    }
  }

  Verdict record(const Node& node, const Verdict& verdict) {
    if (verdict.level != Level::none || takes_precision(node.getBasicType()))
      table_.verdicts[key_of(&node)] = verdict;
    return verdict;
  }

  /// The precision of the value of `node`, as its consumer sees it.
  Verdict infer(const Node& node) {
    const Verdict verdict = infer_by_kind(node);
    if (takes_precision(node.getBasicType())) return verdict;
    return has_sized_type(node) ? Verdict{Level::high, PrecisionReason::sized_type, 0, &node} : Verdict{};
  }

  Verdict infer_by_kind(const Node& node) {
    if (const TIntermSymbol* symbol = node.getAsSymbolNode())
      return record(node, read(declarations_.of_symbol(*symbol)));
    if (const TIntermConstantUnion* constant = node.getAsConstantUnion()) return infer_constant(*constant);
    if (const TIntermSelection* selection = node.getAsSelectionNode()) return infer_conditional(*selection);
    const TIntermOperator& operation = *node.getAsOperator();
    const TOperator op = operation.getOp();
    if (is_access(op)) return infer_access(*node.getAsBinaryNode());
    if (is_assignment(op) || is_increment(op)) return infer_assignment(operation);
    if (op == EOpComma) return infer_comma(operation);
    if (op == EOpFunctionCall) return infer_call(*node.getAsAggregate());
    if (is_constructor(op) && node.isStruct()) return infer_struct(operation);
    return infer_operation(operation);
  }

  Verdict infer_constant(const TIntermConstantUnion& constant) {
    if (constant.isStruct()) check_members(constant);
    if (!takes_precision(constant.getBasicType())) return {};
    const Verdict declared = declarations_.of_constant(constant);
    if (declared.level == Level::high || !keeps_misfits_ || fits(constant)) return declared;
    const Verdict kept{Level::kept, PrecisionReason::constant, 0, &constant};
    if (declared.level == Level::medium) note_misfit(kept, declared);
    return kept;
  }

  /// Every use of a const array shares its components, which are checked once.
  bool fits(const TIntermConstantUnion& constant) {
    if (!constant.isArray()) return !first_misfit(constant);
    const uint64_t key = key_of(&constant.getConstArray()[0]);
    if (const bool* known = array_fits_.find(key)) return *known;
    return array_fits_[key] = !first_misfit(constant);
  }

  void check_members(const TIntermConstantUnion& constant) {
    const TConstUnionArray& values = constant.getConstArray();
    if (std::exchange(array_fits_[key_of(&values[0])], true)) return;
    for_each_run(constant.getType(), [&](const TType& type, const TTypeLoc* member, int first, int count) {
      const uint32_t declaration = declarations_.of_member(*member);
      for (int i = first; i < first + count; ++i)
        if (!fits_16_bits(type.getBasicType(), numeric_value(values[i])))
          keep(declaration, {Level::kept, PrecisionReason::constant, 0, &constant});
    });
  }

  /// The higher of two operands' precisions.
  Verdict combine(const Verdict& a, const Verdict& b) {
    if (a.level == Level::medium && b.level == Level::kept) meeting_ = {b, a};
    if (a.level == Level::kept && b.level == Level::medium) meeting_ = {a, b};
    return higher(a, b);
  }

  /// Reports the last meeting of mediump with a misfit, unless a highp operand made it harmless.
  void finish_combining(const Verdict& operation) {
    if (operation.level == Level::kept && meeting_.first.witness == operation.witness)
      note_misfit(meeting_.first, meeting_.second);
  }

  Verdict infer_conditional(const TIntermSelection& selection) {
    if (selection.getBasicType() == EbtVoid) {
      statement(&selection);
      return {};
    }
    separate(*selection.getCondition());
    const Node& yes = *selection.getTrueBlock()->getAsTyped();
    const Node& no = *selection.getFalseBlock()->getAsTyped();
    const Verdict first = infer(yes);
    const Verdict verdict = combine(first, infer(no));
    finish_combining(verdict);
    settle(yes, verdict);
    settle(no, verdict);
    return record(selection, verdict);
  }

  Verdict infer_access(const TIntermBinary& access) {
    const Verdict whole = infer(*access.getLeft());
    if (access.getOp() == EOpIndexIndirect) separate(*access.getRight());
    if (access.getOp() != EOpIndexDirectStruct) return record(access, whole);
    return record(access, read(declarations_.of_member(selected_member(access))));
  }

  Verdict infer_comma(const TIntermOperator& comma) {
    const Operands parts(comma);
    for (size_t i = 0; i + 1 < parts.size(); ++i) separate(parts[i]);
    return record(comma, infer(parts.back()));
  }

  Verdict infer_assignment(const TIntermOperator& assignment) {
    const Operands operands(assignment);
    const std::optional<uint32_t> target = declarations_.of_access(operands[0]);
    mark_modified(operands[0]);
    if (assignment.getOp() == EOpAssign && target) {
      // Taken before the target counts as used, so that `float x = 1e9` needs no second round.
      pass(operands[1], *target);
      if (operands[0].getAsSymbolNode()) declarations_[*target].assigned = &operands[1];
      return record(assignment, infer(operands[0]));
    }
    const Verdict operation = infer_operation(assignment);
    if (target) write(*target, operation);
    return target ? verdict_of(*target) : operation;
  }

  Verdict infer_call(const TIntermAggregate& call) {
    const Operands arguments(call);
    const TIntermAggregate* callee = functions_.find(view(call.getName()));
    if (!callee) return infer_operation(call);
    for (size_t i = 0; i < arguments.size(); ++i) {
      const TIntermSymbol& symbol = parameter_of(*callee, i);
      const uint32_t parameter = declarations_.of_symbol(symbol);
      ++declarations_[parameter].writes;  // Other calls may pass other values.
      if (symbol.getQualifier().isParamInput())
        pass(arguments[i], parameter);
      else
        infer(arguments[i]);
      if (symbol.getQualifier().isParamOutput()) write_through(arguments[i], read(parameter));
    }
    return record(call, read(declarations_.of_result(*callee)));
  }

  void write_through(const Node& argument, const Verdict& value) {
    mark_modified(argument);
    if (const std::optional<uint32_t> target = declarations_.of_access(argument)) write(*target, value);
  }

  void mark_modified(const Node& target) {
    if (const TIntermSymbol* variable = root_of(target).getAsSymbolNode())
      declarations_[declarations_.of_symbol(*variable)].modified = true;
  }

  Verdict infer_struct(const TIntermOperator& constructor) {
    const Operands arguments(constructor);
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (constructor.isArray())
        infer(arguments[i]);
      else
        pass(arguments[i], declarations_.of_member(members_of(constructor.getType())[i]));
    }
    return {};
  }

  Verdict infer_operation(const TIntermOperator& node) {
    const Operands operands(node);
    const TOperator op = applied_operator(node.getOp());
    const PrecisionRule rule = precision_rule(op);
    const size_t deciding =
        rule.deciding_operands == PrecisionRule::every ? operands.size() : rule.deciding_operands;
    const Verdict fixed{Level::high, PrecisionReason::built_in, 0, &node};
    Verdict operation = rule.deciding_operands == 0 ? fixed : Verdict{};
    bool has_precision = takes_precision(node.getBasicType());
    for (size_t i = 0; i < operands.size(); ++i) {
      has_precision |= takes_precision(operands[i].getBasicType());
      if (i < deciding)
        operation = combine(operation, infer(operands[i]));
      else
        separate(operands[i]);
    }
    if (keeps_misfits_ && shifts_too_far(op, operands))
      operation = combine(operation, {Level::kept, PrecisionReason::shift, 0, &node});
    finish_combining(operation);
    note_outputs(node, operation);
    if (has_sized_type(node)) operation = {Level::high, PrecisionReason::sized_type, 0, &node};
    if (!has_precision) return {};

    // Nothing hands precision down through a bool, or through a result whose precision is fixed.
    const bool passes_down =
        takes_precision(node.getBasicType()) && rule.result == PrecisionRule::Result::operation;
    if (operation.level == Level::none && !passes_down) operation = without_context;
    for (size_t i = 0; i < deciding; ++i) settle(operands[i], operation);
    table_.verdicts[key_of(&node)] = operation;
    table_.operations.push_back(&node);
    if (rule.result == PrecisionRule::Result::operation) return operation;
    return is_es_ ? Verdict{Level::medium, PrecisionReason::built_in, 0, &node} : fixed;
  }

  bool shifts_too_far(TOperator op, const Operands& operands) const {
    if (op != EOpLeftShift && op != EOpRightShift) return false;
    const TIntermSymbol* variable = operands[1].getAsSymbolNode();
    if (variable && counter_past_15_ && variable->getId() == counter_past_15_->getId()) return true;
    const TIntermConstantUnion* count = operands[1].getAsConstantUnion();
    for (int i = 0; count && i < count->getConstArray().size(); ++i)
      if (integer_value(count->getConstArray()[i]) > 15) return true;
    return false;
  }

  void note_outputs(const TIntermOperator& node, const Verdict& operation) {
    const TIntermAggregate* call = node.getAsAggregate();
    if (!call) return;
    const TQualifierList& directions = call->getQualifierList();
    for (size_t i = 0; i < std::min(directions.size(), call->getSequence().size()); ++i)
      if (directions[i] == EvqOut || directions[i] == EvqInOut) write_through(Operands(node)[i], operation);
  }

  const TIntermAggregate& root_;
  const bool is_es_;
  const bool keeps_misfits_;
  const FunctionIndex functions_;
  PrecisionTable& table_;
  Declarations declarations_;
  uint32_t result_ = 0;  ///< The declaration of the current function's return value.
  const TIntermSymbol* counter_past_15_ = nullptr;  ///< Of a loop that runs this statement on every trip.
  std::pair<Verdict, Verdict> meeting_;
  FlatMap<bool> used_;  ///< Declarations that an expression has seen as mediump.
  FlatMap<bool> noted_;
  FlatMap<bool> array_fits_;
  bool may_keep_ = true;
  bool kept_a_used_declaration_ = false;
};

}  // namespace

PrecisionTable infer_precision(const ParsedShader& shader, const Options& options) {
  PrecisionTable table;
  Inference(shader, options, table).run();
  return table;
}

}  // namespace mezzo::frontend
