#include "backend/rdna2/legalize/legalize.h"

#include <fmt/format.h>

#include <algorithm>

#include "backend/rdna2/legalize/legalizer.h"
#include "ir/diagnostics.h"
#include "ir/evaluate.h"
#include "ir/liveness.h"

namespace mezzo::rdna2 {

using namespace ir;

namespace {

bool asks_for_each_sample(const Shader& shader) {
  const auto is_per_sample = [](const Qualifiers& declared) {
    return declared.sample || declared.built_in == BuiltIn::sample_id ||
           declared.built_in == BuiltIn::sample_position;
  };
  return std::ranges::any_of(shader.variables, [&](const Variable& variable) {
    return variable.mode == Mode::input &&
           (is_per_sample(variable.qualifiers) ||
            std::ranges::any_of(shader.types[shader.types.without_arrays(variable.type)].members,
                                is_per_sample, &Member::qualifiers));
  });
}

}  // namespace

Legalizer::Legalizer(Builder& builder, const Function& source, const Options& options, const Layout& layout,
                     Metadata& metadata)
    : Rewriter(builder, source),
      options_(options),
      layout_(layout),
      metadata_(metadata),
      shader_(builder.shader()),
      m(builder),
      uses_(count_uses(source)),
      scaled_(source.size()),
      place_numbers_(source.size()) {
  places_.reserve(32);
}

void Legalizer::unsupported(std::string_view what) const {
  throw CompileError(b.loc, fmt::format("{} cannot be compiled to gfx1030 code; use --emit=spirv", what));
}

Ref Legalizer::argument(ArgumentKind kind, unsigned index, ValueType type) {
  return emit_target(b, Op::target_compute, type, ArgumentOp{TargetOp::argument, kind, uint16_t(index)}, {},
                     ~0u);
}

Ref Legalizer::table_address(ArgumentKind kind, unsigned index) {
  const Math::FullPrecision full(m);
  return emit_target(b, Op::target_compute, Scalar::i64,
                     ArgumentOp{TargetOp::table_address, kind, uint16_t(index)}, {});
}

/// The width of a precise operation may not depend on its cost, and integers are narrowed before this.
Flags Legalizer::flags_for(const Inst& inst) const {
  if (inst.is(flag::precise)) return flag::precise;
  const bool is_on_floats = inst.type.is_float() || (inst.op >= Op::feq && inst.op <= Op::fle);
  return options_.narrow_mediump && is_on_floats ? inst.flags & flag::mediump : 0;
}

Ref Legalizer::visit(Id id, const Inst& inst, Refs operands) {
  b.flags = flags_for(inst);
  if (can_evaluate(inst.op)) {
    const Ref regrouped = regroup(id, operands);
    return regrouped ? regrouped : m.apply(inst.op, inst.type, operands, inst.imm);
  }
  if (is_deref(inst.op)) return add_place(id, inst, operands), Ref();
  if (is_texture(inst.op)) return texture(inst, operands);
  if (inst.op >= Op::subgroup_elect && inst.op <= Op::quad_swap) return subgroup(inst, operands);
  switch (inst.op) {
    case Op::load: {
      const Place& place = place_of(inst);
      if (place.mode == Mode::input) return input(place, inst.type);
      if (place.mode == Mode::output) unsupported("an output of this size");
      Address address = address_of(place);
      address.extension = extension_of(id);
      const Ref loaded = load(address, stored_type(inst.type, place.mode), place.lane_stride);
      return m.convert(Op::narrow, inst.type.scalar(), loaded);
    }
    case Op::store: {
      const Place& place = place_of(inst);
      if (place.mode == Mode::output)
        store_output(place, operands[1], inst.imm);
      else
        store(address_of(place), operands[1], inst.imm, place.lane_stride);
      return {};
    }
    case Op::array_length: return array_length(place_of(inst));
    case Op::atomic: return atomic(inst, operands);
    case Op::barrier: {
      const MemoryOrder order = MemoryOrder::unpack(inst.aux);
      fence(order, order.semantics, Scope(inst.imm));
      return {};
    }
    case Op::texels_resident: return m.ieq(operands[0], 0);
    case Op::ddx:
    case Op::ddy:
    case Op::fwidth: return derivative(inst.op, Derivative(inst.imm), operands[0]);
    case Op::interpolate_at_centroid:
    case Op::interpolate_at_sample:
    case Op::interpolate_at_offset: return interpolate_at(inst, optional_operand(operands, 1));
    case Op::discard:
    case Op::demote: metadata_.fragment.discards = true; [[fallthrough]];
    case Op::is_helper: return b.clone(inst, operands);
    case Op::read_clock:
      return emit_target(
          b, Op::target_write, inst.type, TargetOp::instruction, {},
          uint32_t(Scope(inst.imm) == Scope::subgroup ? Opcode::s_memtime : Opcode::s_memrealtime));
    case Op::debug_printf: return {};  // Only a validation layer gives it an effect.
    case Op::begin_interlock:
    case Op::end_interlock: unsupported("a fragment shader interlock");
    case Op::spec_constant: return shader_.spec_constants[inst.imm].default_value;
    default: unsupported("a ray query");
  }
}

void Legalizer::visit_if(Id marker) {
  if (marker >= outer_construct_end_) read_shared_inputs(marker);
  Rewriter::visit_if(marker);
}

void Legalizer::visit_loop(Id marker) {
  if (marker >= outer_construct_end_) read_shared_inputs(marker);

  Rewriter::visit_loop(marker);
}

void Legalizer::visit_return(Refs values) {
  b.flags = 0;
  if (shader_.stage == Stage::vertex) export_vertex();
  if (shader_.stage == Stage::fragment) export_fragment();
  b.return_(values);
}

void Legalizer::pack(Id, Ref value, RefList& sent) {
  for (unsigned lane = 0; lane < value.lanes(); ++lane) sent.push_back(value[lane]);
}

Ref Legalizer::unpack(Id phi, Refs& phis) {
  const unsigned count = old[phi].type.lanes();
  const Refs lanes = phis.first(count);
  phis = phis.subspan(count);
  for (unsigned lane = 0; lane < count; ++lane)
    if (b.function().is(lanes[lane], Op::phi)) m.mark_lane(lanes[lane], lane, count);
  return b.vec(lanes);
}

std::vector<uint32_t> legalize(Shader& shader, const Options& options, Metadata& metadata) {
  metadata.fragment.early_tests = shader.modes.early_fragment_tests;
  metadata.fragment.per_sample = shader.stage == Stage::fragment && asks_for_each_sample(shader);
  Layout layout(shader, metadata);
  // Lanes multiply the instructions.
  Function legal{.name = shader.entry().name};
  legal.insts.reserve(4 * shader.entry().size());
  {
    Builder builder(shader, legal);

    Legalizer(builder, shader.entry(), options, layout, metadata).run();
  }
  shader.entry() = std::move(legal);
  remove_dead_code(shader.entry());
  return layout.take_constant_data();
}

}  // namespace mezzo::rdna2
