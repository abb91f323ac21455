// Structured control flow (SPIR-V specification, 2.11), with no more blocks than it needs.
//
// - An arm that only jumps has no block: the conditional branch goes straight to the jump's target. When that
//   jump is a `break`, the `if` needs no merge either.
// - A loop's header holds the code before its first branch, and its back edge is the continue target.
// - A loop that never repeats is an OpSwitch with only a default, which can be left from anywhere inside.
// - A chain of comparisons with one integer is an OpSwitch too.
// - Code after an instruction that ends the invocation is skipped up to the end of its region.

#include <algorithm>
#include <utility>

#include "backend/spirv/emit/emitter.h"

namespace mezzo::spirv {

using ir::Hint;
using ir::Op;
using ir::Ref;

namespace {

constexpr size_t deepest_nesting = 1023;  // From the specification's universal limits.
constexpr size_t loop_phi_words = 7;      // Opcode, type, result, and two pairs of a value and a block.

uint32_t control_mask(Hint hint) {
  switch (hint) {
    case Hint::flatten: return spv::SelectionControlFlattenMask;
    case Hint::dont_flatten: return spv::SelectionControlDontFlattenMask;
    case Hint::unroll: return spv::LoopControlUnrollMask;
    case Hint::dont_unroll: return spv::LoopControlDontUnrollMask;
    default: return 0;
  }
}

}  // namespace

void Emitter::start_block(Id label, bool is_merge) {
  code_.start_block(label);
  reachable_ = true;
  in_merge_block_ = is_merge;
}

Emitter::Construct& Emitter::innermost_loop() {
  return *std::find_if(constructs_.rbegin(), constructs_.rend(),
                       [](const Construct& open) { return open.kind >= Construct::loop; });
}

void Emitter::write_loop_merge() {
  if (!std::exchange(in_loop_header_, false)) return;
  Construct& loop = innermost_loop();
  append(code_.words, spv::OpLoopMerge, {loop.merge, 0, control_mask(Hint(function_[loop.marker].imm))});
  loop.continue_at = code_.words.size() - 2;
}

/// For what a header cannot hold: a second merge instruction, or the end of the invocation.
void Emitter::leave_loop_header() {
  if (!in_loop_header_) return;
  const Id next = declarations_.module.new_id();
  branch(next);
  start_block(next);
}

void Emitter::branch(Id target) {
  write_loop_merge();
  append(code_.words, spv::OpBranch, {target});
  reachable_ = false;
}

void Emitter::branch_if(Id condition, bool when, Id taken, Id otherwise) {
  write_loop_merge();
  append(code_.words, spv::OpBranchConditional,
         {condition, when ? taken : otherwise, when ? otherwise : taken});
  reachable_ = false;
}

void Emitter::terminate(spv::Op opcode, WordSpan operands) {
  leave_loop_header();
  code_.effect(opcode, {}, operands);
  reachable_ = false;
}

void Emitter::conditionally(Ref test, spv::Op opcode, bool ends) {
  const auto perform = [&] { ends ? terminate(opcode) : code_.effect(opcode, {}); };
  const auto [value, is_inverted] = plain_condition(function_, test);
  if (value.is_constant()) {
    if (bool(shader_.constants.bits(value)) != is_inverted) perform();
    return;
  }
  const Id condition = values_.get(value), arm = declarations_.module.new_id(),
           merge = declarations_.module.new_id();
  leave_loop_header();
  code_.effect(spv::OpSelectionMerge, {merge, spv::SelectionControlMaskNone});
  branch_if(condition, !is_inverted, arm, merge);
  start_block(arm);
  perform();
  if (!ends) branch(merge);
  start_block(merge, true);
}

ir::Id Emitter::lone_jump(ir::Id marker) const {
  const ir::Id first = next_loud(marker);
  return has(function_[first].op, ir::property::jump) ? first : ir::unset;
}

// The first source that is no constant decides the sign of a phi whose users do not care.
bool Emitter::phi_is_signed(ir::Id phi, Ref source) {
  if (usage_[phi].sign == Sign::open) usage_[phi].sign = sign_from(values_.is_signed(source));
  return choose_sign(phi, {});
}

void Emitter::add_edge(Construct& target, ir::Refs values) {
  ir::Id phi = function_.end_of(target.marker);
  for (const Ref value : values) {
    ++phi;
    target.carried.push_back(
        {value, value.is_constant() ? 0 : values_.get(value, phi_is_signed(phi, value))});
  }
  target.edges.push_back(code_.block());
}

ir::RefList Emitter::switch_results(const Construct& selection, ir::Refs values) const {
  ir::RefList results = selection.results;
  const ir::Id end = function_.end_of(selection.current_case);
  for (Ref& result : results)
    if (function_.is(result, Op::phi) && function_[result.id()].aux == end)
      result = values[function_[result.id()].imm].swizzled_like(result);
  return results;
}

// The labels of the cases are consecutive, and that of the default follows them.
ir::Id Emitter::begin_switch(ir::Id id) {
  ModuleWriter& module = declarations_.module;
  const Id selector = values_.get(Switches::test_of(function_, id).selector);
  leave_loop_header();
  Construct& selection = constructs_.emplace_back(
      Construct{.kind = Construct::switch_, .marker = id, .merge = module.new_id(), .current_case = id});
  for (ir::Id phi = function_.end_of(id) + 1; function_[phi].op == Op::phi; ++phi)
    selection.results.push_back(function_.ref(phi));

  Words cases;
  for (ir::Id link = id; link != ir::unset; link = switches_.next_case(link)) {
    const Id label = module.new_id();
    for (const Ref constant : Switches::test_of(function_, link).constants)
      cases.insert(cases.end(), {uint32_t(shader_.constants.bits(constant)), label});
  }
  const Id otherwise = module.new_id();
  code_.effect(spv::OpSelectionMerge, {selection.merge, control_mask(Hint(function_[id].imm))});
  append(code_.words, spv::OpSwitch, {selector, otherwise}, cases);
  selection.next = cases[1] + 1;
  code_.open_region();
  start_block(cases[1]);
  return id + 1;
}

ir::Id Emitter::next_case() {
  Construct& selection = constructs_.back();
  code_.close_region();
  code_.open_region();
  start_block(selection.next++);
  const ir::Id next = switches_.next_case(selection.current_case);
  if (next == ir::unset) return function_.else_of(selection.current_case) + 1;
  selection.results =
      switch_results(selection, function_.operands(function_.end_of(selection.current_case) - 1));
  selection.current_case = next;
  return next + 1;
}

ir::Id Emitter::begin_if(ir::Id id) {
  const ir::Id jumps[] = {lone_jump(id), lone_jump(function_.else_of(id))};
  const auto ends_in = [&](size_t arm, Op op) {
    return jumps[arm] != ir::unset && function_[jumps[arm]].op == op;
  };
  if (ends_in(0, Op::break_)) return break_if(id, jumps[0], true);
  if (ends_in(1, Op::break_)) return break_if(id, jumps[1], false);

  const auto [value, is_inverted] = plain_condition(function_, function_.operands(id)[0]);
  const Id condition = values_.get(value);
  leave_loop_header();
  ModuleWriter& module = declarations_.module;
  Construct& selection = constructs_.emplace_back(Construct{Construct::selection, id, module.new_id()});
  // Only one arm may go straight to the merge, since a phi tells its sources by their blocks.
  const size_t direct_arm = ends_in(1, Op::yield) ? 1 : ends_in(0, Op::yield) ? 0 : ir::unset;
  if (direct_arm != ir::unset) add_edge(selection, function_.operands(jumps[direct_arm]));
  const Id first = direct_arm == 0 ? selection.merge : module.new_id();
  selection.next = direct_arm == 1 ? selection.merge : module.new_id();
  code_.effect(spv::OpSelectionMerge, {selection.merge, control_mask(Hint(function_[id].imm))});
  branch_if(condition, !is_inverted, first, selection.next);
  code_.open_region();
  if (direct_arm == 0) return function_.else_of(id);
  start_block(first);
  return id + 1;
}

ir::Id Emitter::break_if(ir::Id id, ir::Id jump, bool breaks_when) {
  const auto [value, is_inverted] = plain_condition(function_, function_.operands(id)[0]);
  const Id condition = values_.get(value);
  Construct& loop = innermost_loop();
  add_edge(loop, function_.operands(jump));

  // A test just before the back edge takes it, as in `do ... while`.
  const ir::Id other_arm = breaks_when ? function_.else_of(id) : id, end = function_.end_of(id),
               after = next_loud(end);
  if (function_[after].op == Op::repeat && lone_jump(other_arm) != ir::unset && !in_merge_block_) {
    repeat(after, condition, breaks_when != is_inverted);
    return after + 1;
  }
  const Id next = declarations_.module.new_id();
  branch_if(condition, breaks_when != is_inverted, loop.merge, next);
  start_block(next);
  constructs_.push_back({Construct::inline_arm, id});
  return other_arm + 1;
}

ir::Id Emitter::begin_else(ir::Id id) {
  const Construct& construct = constructs_.back();
  if (construct.kind == Construct::inline_arm || construct.next == construct.merge) return function_[id].aux;
  code_.close_region();
  code_.open_region();
  start_block(construct.next);
  return id + 1;
}

ir::Id Emitter::begin_loop(ir::Id id) {
  ModuleWriter& module = declarations_.module;
  const ir::Refs initial = function_.operands(id);
  const ir::Id last = function_.end_of(id) - 1;
  Construct loop{function_[last].op == Op::repeat ? Construct::loop : Construct::block, id, module.new_id(),
                 module.new_id()};
  if (loop.kind == Construct::block) {
    for (uint32_t index = 0; index < initial.size(); ++index)
      values_.define(id + 1 + index, values_.get(initial[index]), values_.is_signed(initial[index]));
    leave_loop_header();
    code_.effect(spv::OpSelectionMerge, {loop.merge, spv::SelectionControlMaskNone});
    append(code_.words, spv::OpSwitch, {declarations_.uint_constant(0), loop.next});
    start_block(loop.next);
  } else {
    WordBuffer entering;
    for (uint32_t index = 0; index < initial.size(); ++index) {
      const bool is_signed = phi_is_signed(id + 1 + index, initial[index]);
      entering.push_back(values_.get(initial[index], is_signed));
      if (const Ref next = function_.operands(last)[index];
          next.is_value() && next.id() > id + initial.size())
        usage_[next.id()].sign = sign_from(is_signed);
    }
    const Id before = code_.block();
    branch(loop.next);
    start_block(loop.next);
    in_loop_header_ = true;
    ++memory_epoch_;
    loop.phis_at = code_.words.size();
    for (uint32_t index = 0; index < initial.size(); ++index) {
      const ir::Id phi = id + 1 + index;
      const bool is_signed = choose_sign(phi, {});
      const Id result = describe(phi, module.new_id());
      append(code_.words, spv::OpPhi,
             {declarations_.value_type(function_[phi].type, is_signed), result, entering[index], before,
              result, 0});
      values_.define(phi, result, is_signed);
    }
  }
  constructs_.push_back(std::move(loop));
  code_.open_region();
  return function_.after_phis(id);
}

/// The back edge, taken unless `condition` has the value `breaks_when`. `id` is unset when it cannot be
/// reached.
void Emitter::repeat(ir::Id id, Id condition, bool breaks_when) {
  Construct& loop = constructs_.back();
  const uint32_t phi_count = function_[loop.marker].operand_count;
  for (uint32_t index = 0; index < phi_count && id != ir::unset; ++index) {
    const Id next = values_.get(function_.operands(id)[index], values_[loop.marker + 1 + index].is_signed);
    code_.words[loop.phis_at + index * loop_phi_words + 5] = next;
  }
  // The merge block of an inner construct must lie in the loop's body, and so cannot be its continue target.
  // Nor is the body itself made one: lavapipe 22.3 then lets it change values of lanes that have left the
  // loop.
  if (in_merge_block_ || !reachable_ || !condition) {
    const Id label = declarations_.module.new_id();
    if (reachable_) branch(label);
    start_block(label);
  }
  condition ? branch_if(condition, breaks_when, loop.merge, loop.next) : branch(loop.next);
  code_.words[loop.continue_at] = code_.block();
  for (uint32_t index = 0; index < phi_count; ++index)
    code_.words[loop.phis_at + index * loop_phi_words + 6] = code_.block();
  loop.has_repeated = true;
}

void Emitter::jump(ir::Id id) {
  Construct& target = function_[id].op == Op::yield ? constructs_.back() : innermost_loop();
  const ir::Refs values = function_.operands(id);
  if (target.kind != Construct::inline_arm) {
    add_edge(target,
             target.kind == Construct::switch_ ? switch_results(target, values) : ir::RefList(values));
    return branch(target.merge);
  }
  const ir::Id first_phi = function_.end_of(target.marker) + 1;
  for (uint32_t index = 0; index < values.size(); ++index)
    values_.define(first_phi + index, values_.get(values[index]), values_.is_signed(values[index]));
}

void Emitter::bind_phis(const Construct& construct, ir::Id end) {
  const uint32_t count = function_.after_phis(end) - end - 1;
  WordBuffer sources;
  for (uint32_t index = 0; index < count; ++index) {
    const ir::Id phi = end + 1 + index;
    const bool is_signed = choose_sign(phi, {});
    sources.clear();
    for (size_t edge = 0; edge < construct.edges.size(); ++edge) {
      const Carried& carried = construct.carried[edge * count + index];
      sources.push_back(carried.id ? carried.id : values_.get(carried.source, is_signed));
      sources.push_back(construct.edges[edge]);
    }
    // The source of a lone edge dominates the merge.
    construct.edges.size() == 1 ? values_.define(phi, sources[0], is_signed)
                                : define(phi, spv::OpPhi, sources, is_signed);
  }
}

ir::Id Emitter::end_construct() {
  if (constructs_.back().kind == Construct::loop && !constructs_.back().has_repeated) repeat(ir::unset);
  const Construct construct = std::move(constructs_.back());
  constructs_.pop_back();
  const ir::Id id = function_.end_of(construct.marker);
  if (construct.kind != Construct::inline_arm) {
    code_.close_region();
    start_block(construct.merge, true);
    code_.loc = {};
    construct.edges.empty() ? terminate(spv::OpUnreachable) : bind_phis(construct, id);
  }
  return function_.after_phis(id);
}

ir::Id Emitter::control(ir::Id id) {
  const Op op = function_[id].op;
  if (op == Op::else_) return constructs_.back().kind == Construct::switch_ ? next_case() : begin_else(id);
  if (op == Op::end_if || op == Op::end_loop) return end_construct();
  if (!reachable_) return op == Op::if_ || op == Op::loop ? function_.end_of(id) + 1 : id + 1;
  if (constructs_.size() >= deepest_nesting) unsupported("control flow that is nested this deeply");
  switch (op) {
    case Op::if_: return switches_.is_case(id) ? begin_switch(id) : begin_if(id);
    case Op::loop: return begin_loop(id);
    case Op::repeat: repeat(id); break;
    case Op::return_: terminate(spv::OpReturn); break;
    default: jump(id);
  }
  return id + 1;
}

}  // namespace mezzo::spirv
