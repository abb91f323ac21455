

#include "ir/deref.h"
#include "ir/immediates.h"

#include "passes/divergence.h"
#include "passes/warnings.h"

namespace mezzo::passes {
namespace {

using namespace ir;

constexpr size_t max_warnings = 20;

// The four pixels of a quad belong to one primitive, so they agree on whatever is flat.
Variation variation_in_quad(const Shader& shader, const Function& function, const Inst& inst) {
  switch (inst.op) {
    case Op::load: {
      const VariableId id = accessed_variable(function, inst);
      if (id == unset) return Variation::like_operands;
      const Variable& variable = shader.variables[id];
      if (variable.mode != Mode::input)
        return inst.is(flag::unchanging) || variable.mode == Mode::storage ? Variation::like_operands
                                                                           : Variation::divergent;
      const bool is_flat = variable.qualifiers.interpolation == Interpolation::flat || !inst.type.is_float();
      return is_flat && variable.qualifiers.built_in != BuiltIn::helper_invocation ? Variation::like_operands
                                                                                   : Variation::divergent;
    }
    case Op::subgroup_all:
    case Op::subgroup_any:
    case Op::subgroup_all_equal:
    case Op::subgroup_ballot:
    case Op::subgroup_broadcast:
    case Op::subgroup_broadcast_first:
    case Op::subgroup_reduce:
    case Op::quad_broadcast: return Variation::uniform;
    case Op::interpolate_at_centroid:
    case Op::interpolate_at_sample:
    case Op::interpolate_at_offset: return Variation::divergent;
    default: return has(inst.op, property::pure) ? Variation::like_operands : Variation::divergent;
  }
}

Ref differentiated(const Function& function, const Inst& inst) {
  if (inst.op == Op::sample || inst.op == Op::query_lod) return function.operands(inst)[TextureSlot::coord];
  return inst.op == Op::ddx || inst.op == Op::ddy || inst.op == Op::fwidth ? function.operands(inst)[0]
                                                                           : Ref();
}

}  // namespace

void warn_of_divergent_derivatives(const Shader& shader, Diagnostics& diagnostics) {
  const Function& function = shader.entry();
  if (!function.ops.contains(Op::if_) ||
      !function.ops.intersects({Op::sample, Op::query_lod, Op::ddx, Op::ddy, Op::fwidth}))
    return;
  const std::vector<uint8_t> divergent = find_divergent(shader, function, variation_in_quad);

  // For each open construct, the branch that first lets neighbours part ways, if one has.
  std::vector<Id> causes{unset};
  std::vector<SourceLoc> reported;
  for (Id id = 0; id < function.size(); ++id) {
    const Inst& inst = function[id];
    if (inst.op == Op::if_ || inst.op == Op::loop)
      causes.push_back(causes.back() == unset && divergent[id] ? id : causes.back());
    if (inst.op == Op::end_if || inst.op == Op::end_loop) causes.pop_back();
    const Ref operand = differentiated(function, inst);
    if (causes.back() == unset || !operand.is_value() || !divergent[operand.id()]) continue;

    const Inst& cause = function[causes.back()];
    if (std::ranges::contains(reported, cause.loc)) continue;
    if (reported.size() == max_warnings) return;
    reported.push_back(cause.loc);
    diagnostics.warning(
        inst.loc, "divergent-derivative",
        inst.op == Op::sample
            ? "this sample picks its level from neighbouring pixels, which may not run it; "
              "sample before the branch, or use textureLod or textureGrad"
            : "this derivative needs neighbouring pixels, which may not run it; take it before the branch");
    diagnostics.note(cause.loc, cause.op == Op::if_ ? "they may part ways here"
                                                    : "they may leave this loop at different times");
  }
}

}  // namespace mezzo::passes
