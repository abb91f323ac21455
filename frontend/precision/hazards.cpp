// Warnings for mediump code that provably fails in 16 bits, whatever the inputs.
#include <fmt/format.h>

#include <cmath>

#include "frontend/parse/parse.h"
#include "frontend/precision/counters.h"
#include "frontend/precision/ranges.h"
#include "frontend/precision/rules.h"

namespace mezzo::frontend {

using namespace glslang;

namespace {

constexpr std::string_view kept_here = "it stays 32-bit here, but other compilers may not keep it so";

class Hazards {
 public:
  Hazards(const ParsedShader& shader, const PrecisionTable& table, Diagnostics& diagnostics)
      : shader_(shader), table_(table), diagnostics_(diagnostics), ranges_(table) {}

  void report(const Misfit& misfit) {
    const TIntermNode& witness = *misfit.kept.witness;
    const std::string_view name = table_.declarations[misfit.declaration].declared.name;
    if (misfit.kept.reason == PrecisionReason::shift) {
      warn(witness, "mediump-shift",
           fmt::format("shift of a mediump value by more than 15 bits; {}", kept_here));
    } else if (misfit.kept.reason == PrecisionReason::counter) {
      const LoopCounter counter = *find_loop_counter(*witness.getAsLoopNode());
      const char* fate = counter.variable->getBasicType() == EbtFloat ? "stops advancing" : "wraps";
      warn(*witness.getAsLoopNode()->getTest(), "mediump-counter",
           fmt::format("mediump counter '{}' {} at {:g} in 16 bits, so the loop never ends; {}", name, fate,
                       counter.limit(), kept_here));
      counters_[misfit.declaration] = true;
    } else if (!counters_.find(misfit.declaration) && !is_harmless(*witness.getAsConstantUnion())) {
      const double value = *first_misfit(*witness.getAsConstantUnion());
      const bool whole = witness.getAsTyped()->isIntegerDomain();
      const char* fate = whole ? "does not fit" : std::abs(value) < 1 ? "becomes zero" : "becomes infinite";
      warn(witness, "mediump-constant",
           fmt::format("constant {:.{}g} {} in 16-bit mediump; {}", value, whole ? 10 : 7, fate, kept_here));
    } else {
      return;
    }
    suggest_highp(misfit.declaration);
  }

  void check_overflow() {
    for (const TIntermOperator* operation : table_.operations) {
      const double least = ranges_.add(*operation).least();
      check_shift(*operation);
      if (!overflows(operation->getBasicType(), least) || !table_.lowered(*operation) ||
          has_overflowed_operand(*operation))
        continue;
      warn(*operation, "mediump-overflow",
           fmt::format("mediump '{}' always overflows 16 bits: its magnitude is at least {:.6g}",
                       operation_name(*operation, *shader_.facts), std::abs(least)));
      suggest_highp(*operation);
    }
    for (uint32_t i = 0; i < table_.declarations.size(); ++i) check_stored_value(i);
  }

 private:
  static bool overflows(TBasicType type, double least) {
    return std::abs(least) > 1 && !fits_16_bits(type, least);
  }

  /// Only the first operation of a chain is at fault.
  bool has_overflowed_operand(const TIntermOperator& operation) const {
    const Operands operands(operation);
    for (size_t i = 0; i < operands.size(); ++i)
      if (overflows(operands[i].getBasicType(), ranges_.of(operands[i]).least())) return true;
    return false;
  }

  /// A count that is no constant, but is known to be too large. Inference has kept the others at 32 bits.
  void check_shift(const TIntermOperator& operation) {
    const TOperator op = applied_operator(operation.getOp());
    if ((op != EOpLeftShift && op != EOpRightShift) || !table_.lowered(operation)) return;
    if (ranges_.of(Operands(operation)[1]).low <= 15) return;
    warn(operation, "mediump-shift", "shift of a mediump value by more than 15 bits");
    suggest_highp(operation);
  }

  /// A highp value that is narrowed into a mediump variable.
  void check_stored_value(uint32_t declaration) {
    const DeclarationState& state = table_.declarations[declaration];
    if (state.verdict.level != Level::medium || !state.assigned || table_.lowered(*state.assigned)) return;
    const double least = ranges_.of(*state.assigned).least();
    if (!overflows(state.declared.scalar, least)) return;
    warn(*state.assigned, "mediump-overflow",
         fmt::format(
             "the value stored in mediump '{}' always overflows 16 bits: its magnitude is at least {:.6g}",
             state.declared.name, std::abs(least)));
    suggest_highp(declaration);
  }

  /// The mask 0xffff keeps all 16 bits of an int, as it should.
  static bool is_harmless(const TIntermConstantUnion& constant) {
    return constant.getBasicType() == EbtInt && first_misfit(constant) == 0xffff;
  }

  void warn(const TIntermNode& node, std::string_view name, std::string message) {
    diagnostics_.warning(locate(node.getLoc()), name, std::move(message));
  }

  void suggest_highp(uint32_t declaration) {
    const Declared& declared = table_.declarations[declaration].declared;
    if (const SourceLoc loc = locate(declared.loc); loc.known())
      diagnostics_.note(loc, fmt::format("declare '{}' highp", declared.name));
  }

  void suggest_highp(const TIntermOperator& operation) {
    const Verdict& verdict = *table_.verdicts.find(key_of(&operation));
    if (verdict.reason == PrecisionReason::declaration) suggest_highp(verdict.declaration);
  }

  const ParsedShader& shader_;
  const PrecisionTable& table_;
  Diagnostics& diagnostics_;
  Ranges ranges_;
  FlatMap<bool> counters_;
};

}  // namespace

void warn_of_hazards(const ParsedShader& shader, const PrecisionTable& table, Diagnostics& diagnostics) {
  const auto is_lowered = [](const DeclarationState& state) { return state.verdict.level == Level::medium; };
  Hazards hazards(shader, table, diagnostics);
  for (const Misfit& misfit : table.misfits) hazards.report(misfit);
  if (std::any_of(table.declarations.begin(), table.declarations.end(), is_lowered)) hazards.check_overflow();
}

}  // namespace mezzo::frontend
