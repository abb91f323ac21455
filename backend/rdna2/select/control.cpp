// Ifs, loops and phis. The machine IR has the same structure, so this only chooses the registers of phis.
#include "backend/rdna2/select/selector.h"

namespace mezzo::rdna2 {

using ir::Op;
using machine::RegClass;

void Selector::select_control(Id id) {
  const ir::Inst& inst = function_[id];
  if (inst.op == Op::if_ || inst.op == Op::loop)
    for (uint32_t chunk : chunks_.wanted_before(function_, id)) scalar_chunk(chunk);
  switch (inst.op) {
    case Op::if_: {
      const Ref condition = function_.operands(inst)[0];
      if (divergence_.of(condition)) preload_bare_arm(id);
      b.begin_if(value(condition), divergence_.of(condition));
      return open_region(id, function_.else_of(id));
    }
    case Op::else_:
      close_region();
      b.begin_else();
      return open_region(id, inst.aux);
    case Op::loop: {
      const ValueList initial = jump_values(id, id);
      define_phis(id, b.begin_loop(phi_classes(id), initial));
      return open_region(id, inst.aux);
    }
    case Op::end_if: close_region(); return define_phis(id, b.end_if(phi_classes(id)));
    case Op::end_loop: close_region(); return define_phis(id, b.end_loop(phi_classes(id)));
    case Op::yield:
      if (preloaded_.empty() || preloaded_.back().first != id)
        return b.yield(jump_values(id, function_.target_of(id)));
      b.yield(preloaded_.back().second);
      return preloaded_.pop_back();
    case Op::break_: return b.break_loop(jump_values(id, function_.target_of(id)));
    case Op::repeat: return b.repeat(jump_values(id, function_.target_of(id)));
    default: return;
  }
}

/// An arm that only yields a few constants would cost a change of exec. Moved before the `if`, they cost
/// none.
void Selector::preload_bare_arm(Id marker) {
  constexpr size_t most_constants = 4;
  const Id middle = function_.else_of(marker);
  const Id jump = function_[marker + 1].op == Op::yield ? marker + 1 : middle + 1;
  if (function_[jump].op != Op::yield || function_.operands(jump).size() > most_constants) return;
  const auto is_number = [&](Ref operand) { return operand.is_constant() && !type_of(operand).is_bool(); };
  if (!std::ranges::all_of(function_.operands(jump), is_number)) return;
  ValueList values = jump_values(jump, function_.target_of(jump));
  for (Value& value : values)
    if (value.is_constant()) value = b.to(Kind::vgpr, value);
  preloaded_.emplace_back(jump, values);
}

void Selector::open_region(Id marker, Id end) {
  region_marks_.push_back(replaced_.size());
  chunks_.open_region(end, function_[marker].op == Op::loop);
}

void Selector::close_region() {
  forget_since(region_marks_.back());
  region_marks_.pop_back();
  chunks_.close_region();
}

/// Two packed phis are one, which stands where the first does.
Selector::ValueList Selector::jump_values(Id jump, Id marker) {
  const Refs operands = function_.operands(jump);
  ValueList values;
  for (Id phi = marker + 1; Ref operand : operands) {
    const Id id = phi++;
    if (widths_.position(id) != id) continue;
    const Ref lane = forms_.lane_of(operand);
    if (widths_.is_shared(id))
      values.push_back(ordered_pair(lane, forms_.lane_of(operands[function_[widths_.partner(id)].imm])));
    else if (function_[id].type.is_bool())
      values.push_back(plain_mask(operand));
    else
      values.push_back(widths_.gives_half[id] ? half(lane) : value(operand));
    receives_vgpr_[id] |= values.back().is_vgpr();
  }
  return values;
}

/// What comes round a loop is not known yet. Integers are likely to be computed on the scalar unit.
SmallVector<RegClass, 16> Selector::phi_classes(Id marker) const {
  SmallVector<RegClass, 16> classes;
  for (Id phi = marker + 1; function_[phi].op == Op::phi; ++phi) {
    if (widths_.position(phi) != phi) continue;
    const ir::ValueType type = function_[phi].type;
    const unsigned dwords = type.width() == 64 ? 2 : 1;
    const bool prefers_sgpr = function_[marker].op == Op::loop
                                  ? type.is_int()
                                  : !receives_vgpr_[phi] && !divergence_.of(function_[marker].aux);
    classes.push_back(type.is_bool()                         ? b.mask_class()
                      : widths_.is_shared(phi)               ? RegClass::vgpr()
                      : widths_.gives_half[phi]              ? RegClass::half()
                      : prefers_sgpr && !divergence_.of(phi) ? RegClass::sgpr(dwords)
                                                             : RegClass::vgpr(dwords));
  }
  return classes;
}

void Selector::define_phis(Id marker, std::span<const Value> phis) {
  const Value* next = phis.data();
  for (Id phi = marker + 1; function_[phi].op == Op::phi; ++phi) {
    if (widths_.position(phi) != phi) continue;
    const Value held = *next++;
    define(function_.ref(phi), widths_.is_shared(phi) ? held.half(0) : held);
    if (widths_.is_shared(phi)) define(function_.ref(widths_.partner(phi)), held.half(1));
  }
}

}  // namespace mezzo::rdna2
