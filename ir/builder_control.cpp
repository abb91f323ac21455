// Ifs and loops. The builder leaves out the arm that a constant condition skips, the else of an `if` whose
// first arm jumps away (its code follows the `if` instead), an `if` with nothing in it, and phis with a
// single value.
#include <algorithm>

#include "ir/builder.h"

namespace mezzo::ir {

Id Builder::append_control(Op op, Refs operands, uint32_t imm, uint32_t aux) {
  append({.op = op,
          .flags = op == Op::if_ ? Flags(flags & flag::precise) : Flags(0),
          .imm = imm,
          .aux = aux,
          .loc = loc},
         operands);
  return function_.size() - 1;
}

void Builder::open_region() {
  region_ = uint32_t(region_is_open_.size());
  region_is_open_.push_back(true);
}

void Builder::close_region(const Construct& construct) {
  region_is_open_[region_] = false;
  region_ = construct.outer_region;
}

void Builder::assume(Ref condition, bool truth) {
  if (!function_.is_whole(condition) || shader_.folding == Folding::none) return;
  remember(condition, boolean(truth));
  notes_[condition.id()].may_forward = true;
  if (function_.is(condition, Op::bnot)) assume(function_.operands(condition.id())[0], !truth);
}

void Builder::truncate(Id size) {
  if (size == function_.size()) return;
  function_.operand_pool.resize(function_[size].first_operand);
  function_.insts.resize(size);
  notes_.resize(size);
}

void Builder::become_unreachable() {
  reachable_ = false;
  unreachable_from_ = function_.size();
}

void Builder::become_reachable() {
  if (!reachable_) truncate(unreachable_from_);
  reachable_ = true;
}

Builder::Construct& Builder::innermost_loop() {
  const auto loop =
      std::find_if(constructs_.rbegin(), constructs_.rend(), [](const Construct& c) { return c.is_loop; });
  assert(loop != constructs_.rend());
  return *loop;
}

void Builder::jump(Op op, Construct& target, Refs values) {
  RefList operands;
  for (Ref value : values) operands.push_back(canonical(value));
  // Even a jump that cannot be reached tells the types of the results.
  RefList& record = target.values[target.in_else];
  if (!reachable_) {
    if (op != Op::repeat && record.empty())
      for (Ref value : operands) record.push_back(undefined(type_of(value)));
    return;
  }
  if (op == Op::yield) record = operands;
  if (target.begin != unset) {
    const Id id = append_control(op, operands, 0, target.begin);
    if (op != Op::repeat) target.exits.push_back(id);
  }
  become_unreachable();
}

void Builder::begin_if(Ref condition, Hint hint) {
  condition = canonical(condition);
  constructs_.push_back({.entered = reachable_, .condition = condition, .outer_region = region_});
  if (!reachable_) return;
  if (condition.is_constant() && shader_.folding != Folding::none) {
    constructs_.back().else_runs = !shader_.constants.bits(condition);
    if (constructs_.back().else_runs) become_unreachable();
    return;
  }
  constructs_.back().begin = append_control(Op::if_, {&condition, 1}, uint32_t(hint), 0);
  open_region();
  assume(condition, true);
}

void Builder::yield(Refs values) {
  Construct& construct = constructs_.back();
  assert(!construct.is_loop);
  construct.arm_yields[construct.in_else] |= reachable_;
  jump(Op::yield, construct, values);
}

void Builder::begin_else() {
  if (reachable_) yield();
  Construct& construct = constructs_.back();
  construct.in_else = true;
  if (!construct.entered) return;
  become_reachable();
  if (construct.begin == unset) {
    if (!construct.else_runs) become_unreachable();
    return;
  }
  close_region(construct);
  const Id marker = append_control(Op::else_, {}, 0, 0);
  function_.insts[construct.begin].aux = marker;
  if (construct.arm_yields[0]) {
    open_region();
  } else {
    append_control(Op::yield, {}, 0, construct.begin);
    const Id end = append_control(Op::end_if, {}, 0, construct.begin);
    function_.insts[marker].aux = end;
    construct.begin = unset;
  }
  assume(construct.condition, false);
}

RefList Builder::end_if() {
  if (!constructs_.back().in_else) begin_else();
  if (reachable_) yield();
  const Construct construct = std::move(constructs_.back());
  constructs_.pop_back();
  if (construct.entered) become_reachable();
  first_merge_ = function_.size();

  if (construct.begin == unset) {
    if (construct.arm_yields[0] || construct.arm_yields[1]) return construct.values[construct.arm_yields[1]];
    if (construct.entered) become_unreachable();
    return construct.values[construct.values[0].empty()];
  }

  close_region(construct);
  const bool is_empty = function_.size() == construct.begin + 4 && construct.arm_yields[1];
  if (is_empty && shader_.folding != Folding::none) {
    truncate(construct.begin);
    first_merge_ = function_.size();
    RefList results;
    for (size_t i = 0; i < construct.values[0].size(); ++i)
      results.push_back(choose(construct.condition, construct.values[0][i], construct.values[1][i]));
    return results;
  }
  const Id end = append_control(Op::end_if, {}, 0, construct.begin);
  function_.insts[function_.else_of(construct.begin)].aux = end;
  return merge_exits(construct);
}

Ref Builder::choose(Ref condition, Ref if_true, Ref if_false) {
  const auto is_mediump = [&](Ref value) {
    return value.is_value() && function_[value.id()].is(flag::mediump);
  };
  // At 32 bits the mark lets a driver round, so it needs constants that 16 bits hold, and a known sign.
  const auto allows_mediump = [&](Ref value) {
    const ValueType type = type_of(value);
    if (type.width() != 32) return value.is_constant() || is_mediump(value);
    return type.is_float() && (value.is_constant() ? fits_half(value_of(value)) : is_mediump(value));
  };
  const bool mediump =
      (is_mediump(if_true) || is_mediump(if_false)) && allows_mediump(if_true) && allows_mediump(if_false);
  const Ref operands[] = {condition.splat(if_true.lanes()), if_true, if_false};
  return emit({.op = Op::select,
               .type = type_of(if_true),
               .flags = Flags((flags & flag::precise) | (mediump ? flag::mediump : 0)),
               .loc = loc},
              operands);
}

RefList Builder::begin_loop(Refs initial_values, Hint hint) {
  constructs_.push_back({.is_loop = true, .entered = reachable_, .outer_region = region_});
  RefList values;
  for (Ref value : initial_values) values.push_back(canonical(value));
  if (!reachable_) return values;
  const Id marker = constructs_.back().begin = append_control(Op::loop, values, uint32_t(hint), 0);
  first_merge_ = marker;
  open_region();
  writes_.emplace_back();  // an earlier iteration may have written anything
  for (uint32_t i = 0; i < values.size(); ++i)
    values[i] = append({.op = Op::phi, .type = type_of(values[i]), .imm = i, .aux = marker, .loc = loc}, {});
  return values;
}

void Builder::break_(Refs values) { jump(Op::break_, innermost_loop(), values); }

void Builder::repeat(Refs values) {
  assert(constructs_.back().is_loop);
  jump(Op::repeat, constructs_.back(), values);
}

RefList Builder::end_loop() {
  if (reachable_) repeat();
  const Construct construct = std::move(constructs_.back());
  constructs_.pop_back();
  if (!construct.entered) return construct.values[0];
  become_reachable();
  close_region(construct);
  const Id end = append_control(Op::end_loop, {}, 0, construct.begin);
  function_.insts[construct.begin].aux = first_merge_ = end;
  return construct.exits.empty() ? construct.values[0] : merge_exits(construct);
}

// Adds a phi for each position where the exits carry different values, or one that is no longer visible, and
// takes the other positions off the jumps.
RefList Builder::merge_exits(const Construct& construct) {
  const Id marker = function_.size() - 1;
  const uint32_t count = function_[construct.exits[0]].operand_count;
  RefList results;
  uint32_t phi_count = 0;
  const auto follows_from_condition = [&](uint32_t position) {
    return !construct.is_loop && construct.exits.size() == 2 &&
           type_of(function_.operands(construct.exits[0])[position]).is_bool() &&
           is_visible(construct.values[0][position]) && is_visible(construct.values[1][position]);
  };
  for (uint32_t position = 0; position < count; ++position) {
    Ref common = function_.operands(construct.exits[0])[position];
    const ValueType type = type_of(common);
    for (Id exit : construct.exits) {
      assert(function_[exit].operand_count == count);
      const Ref value = function_.operands(exit)[position];
      if (value != common && !shader_.constants.is_undefined(value))
        common = shader_.constants.is_undefined(common) ? value : Ref();
    }
    if (shader_.folding != Folding::none &&
        (common ? is_visible(common) : follows_from_condition(position))) {
      results.push_back(common);
      continue;
    }
    for (Id exit : construct.exits)
      function_.edit_operands(exit)[phi_count] = function_.operands(exit)[position];
    results.push_back(
        append({.op = Op::phi, .type = type, .imm = phi_count++, .aux = marker, .loc = loc}, {}));
  }
  for (Id exit : construct.exits) function_.insts[exit].operand_count = phi_count;
  for (uint32_t position = 0; position < count; ++position)
    if (!results[position])
      results[position] =
          choose(construct.condition, construct.values[0][position], construct.values[1][position]);
  return results;
}

void Builder::describe_merge(Ref result, NameId name, Flags merge_flags) {
  if (!result.is_value() || result.id() < first_merge_) return;
  Inst& merge = function_.insts[result.id()];
  if (merge.name == 0) merge.name = name;
  merge.flags |= merge.op == Op::phi ? merge_flags : merge_flags & flag::precise;
}

void Builder::return_(Refs values) {
  assert(constructs_.empty() && reachable_);
  RefList operands;
  for (Ref value : values) operands.push_back(canonical(value));
  append_control(Op::return_, operands, 0, 0);
}

}  // namespace mezzo::ir
