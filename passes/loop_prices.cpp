// Unrolling saves a loop's step, test and branch, and whatever depends only on its counters. The larger that
// share of a trip is, the more code it may cost.
#include "passes/loop_prices.h"

#include <algorithm>

#include "ir/deref.h"
#include "passes/cost.h"
#include "passes/trip_count.h"

namespace mezzo::passes {

using namespace ir;

namespace {

struct Budget {
  unsigned trips;
  uint64_t cost;
};

constexpr Budget usual_budget = {32, 1024};
// Constant indices take an array out of memory, which is worth much more code.
constexpr Budget indexing_budget = {128, 2048};
constexpr Budget requested_budget = {1024, 65536};
constexpr unsigned trips_for_size = 16;
// The code that it is worth to save all of a loop's work; half of it buys half as much.
constexpr uint64_t cost_of_whole_saving = 8192;
// A longer loop gains too little, so it is not priced. That keeps deep nests linear.
constexpr Id longest_priced_loop = 4096;
constexpr unsigned most_priced_levels = 6;

}  // namespace

LoopPrices::LoopPrices(const Shader& shader, const Function& function, const PipelineOptions& options)
    : shader_(shader),
      function_(function),
      options_(options),
      bodies_(function.size()),
      knowledge_(function.size()) {
  std::vector<unsigned> levels_inside(1);
  for (Id id = 0; id < function.size(); ++id) {
    if (function[id].op == Op::loop) levels_inside.push_back(0);
    if (function[id].op != Op::end_loop) continue;
    const Id loop = function[id].aux;
    const unsigned levels = levels_inside.back() + 1;
    levels_inside.pop_back();
    levels_inside.back() = std::max(levels_inside.back(), levels);
    const bool is_priced = id - loop <= longest_priced_loop && levels <= most_priced_levels;
    bodies_[loop] = is_priced ? price(loop) : Body{id - loop, id - loop};
    const std::optional<unsigned> trips = worthwhile_trips(loop, nullptr);
    bodies_[loop].copies = trips.value_or(1);
    may_unroll_ |= trips.has_value();
  }
}

std::optional<unsigned> LoopPrices::worthwhile_trips(Id loop, const Rewriter* outside) const {
  const Body& body = bodies_[loop];
  const auto hint = Hint(function_[loop].imm);
  if (hint == Hint::dont_unroll) return std::nullopt;
  const uint64_t earned =
      cost_of_whole_saving * (body.rolled - body.unrolled) / std::max<uint64_t>(body.rolled, 1);
  const Budget budget =
      !options_.for_hardware || options_.level == OptLevel::size ? Budget{trips_for_size, body.rolled + 4}
      : hint == Hint::unroll                                     ? requested_budget
      : body.indexes_array                                       ? indexing_budget
                           : Budget{usual_budget.trips, std::min(earned, usual_budget.cost)};
  const std::optional<unsigned> trips = trip_count(shader_, function_, loop, budget.trips, outside);
  return trips && (*trips <= 1 || std::max<uint64_t>(body.unrolled, 1) * *trips <= budget.cost)
             ? trips
             : std::nullopt;
}

LoopPrices::Body LoopPrices::price(Id loop) {
  Body body;
  const auto follows_counter = [](Knowledge known) {
    return known == Knowledge::counted || known == Knowledge::mixed;
  };
  bool waits = false;
  find_counters(loop);
  SmallVector<uint64_t, most_priced_levels> copies;
  copies.push_back(1);
  for (Id id = function_.after_phis(loop); id < function_.end_of(loop); ++id) {
    const Inst& inst = function_[id];
    if (inst.op == Op::end_loop) copies.pop_back();
    if (inst.op == Op::loop) {
      copies.push_back(std::min(copies.back() * bodies_[id].copies, requested_budget.cost));
      find_counters(id);
      if (bodies_[id].copies != 1) id = function_.after_phis(id) - 1;
      continue;
    }
    knowledge_[id] = knowledge_of(loop, inst);
    body.indexes_array |=
        indexes_private_array(inst) && follows_counter(knowledge_of(loop, function_.operands(inst)[1]));
    if (knowledge_[id] == Knowledge::invariant) continue;
    waits |= inst.op == Op::load || is_texture(inst.op);
    const bool folds = knowledge_[id] == Knowledge::counted ||
                       (inst.op == Op::deref_index &&
                        knowledge_of(loop, function_.operands(inst)[1]) == Knowledge::counted) ||
                       becomes_register(loop, inst);
    // What folds in an inner loop that is unrolled may have folded already, so it counts once.
    body.rolled += cost_of(inst) * (folds ? 1 : copies.back());
    body.unrolled += folds ? 0 : cost_of(inst) * copies.back();
  }
  // Loads of different trips can share a wait.
  body.rolled += waits && options_.for_hardware;
  return body;
}

/// A phi is a counter if it starts from what may be a constant, and steps by a constant.
void LoopPrices::find_counters(Id loop) {
  const Inst& last = function_[function_.end_of(loop) - 1];
  for (Id phi = loop + 1; function_[phi].op == Op::phi; ++phi) {
    const Ref next = last.op == Op::repeat ? function_.operands(last)[function_[phi].imm] : Ref();
    const Ref start = function_.operands(loop)[function_[phi].imm];
    const auto is_own_or_constant = [&](Ref operand) { return !operand.is_value() || operand.id() == phi; };
    const bool steps =
        next.is_constant() || (next.is_value() && has(function_[next.id()].op, property::lanewise) &&
                               std::ranges::all_of(function_.operands(next.id()), is_own_or_constant));
    const bool may_be_constant = start.is_constant() || function_[phi].type.is_int();
    knowledge_[phi] = steps && may_be_constant ? Knowledge::counted : Knowledge::varying;
  }
}

LoopPrices::Knowledge LoopPrices::knowledge_of(Id loop, Ref operand) const {
  if (!operand.is_value()) return Knowledge::counted;
  if (operand.id() > loop) return knowledge_[operand.id()];
  const bool is_table =
      function_[operand.id()].type == Scalar::ptr && mode_of(shader_, function_, operand) == Mode::table;
  return is_table ? Knowledge::counted : Knowledge::invariant;
}

LoopPrices::Knowledge LoopPrices::knowledge_of(Id loop, const Inst& inst) const {
  if (inst.op == Op::deref_var)
    return shader_.variables[inst.imm].mode == Mode::table ? Knowledge::counted : Knowledge::invariant;
  if (!has(inst.op, property::pure) && !inst.is(flag::unchanging) && inst.op != Op::if_)
    return Knowledge::varying;
  bool counts = false, has_invariant = inst.operand_count == 0;
  for (Ref operand : function_.operands(inst)) {
    if (!operand.is_value()) continue;
    const Knowledge known = knowledge_of(loop, operand);
    if (known == Knowledge::varying) return known;
    counts |= known != Knowledge::invariant;
    has_invariant |= known != Knowledge::counted;
  }
  if (!has_invariant) return Knowledge::counted;
  return inst.op == Op::if_ ? Knowledge::varying : counts ? Knowledge::mixed : Knowledge::invariant;
}

bool LoopPrices::becomes_register(Id loop, const Inst& inst) const {
  if (inst.op != Op::load && inst.op != Op::store) return false;
  const Ref deref = function_.operands(inst)[0];
  const Mode mode = mode_of(shader_, function_, deref);
  return (mode == Mode::local || mode == Mode::private_) && knowledge_of(loop, deref) == Knowledge::mixed;
}

unsigned LoopPrices::cost_of(const Inst& inst) const {
  if (options_.for_hardware) return machine_cost(function_, inst);
  return inst.op == Op::if_ ? 4 : !has(inst.op, property::control) || inst.op == Op::phi;
}

bool LoopPrices::indexes_private_array(const Inst& inst) const {
  if (inst.op != Op::deref_index || function_.operands(inst)[1].is_constant()) return false;
  const Mode mode = mode_of(shader_, function_, function_.operands(inst)[0]);
  return mode == Mode::local || mode == Mode::private_ || mode == Mode::input || mode == Mode::output;
}

}  // namespace mezzo::passes
