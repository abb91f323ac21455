// Texture and image functions. A coordinate is 16-bit only where it is itself mediump; levels, gradients,
// offsets and reference values are always 32-bit. A texel has the precision of its sampler or image.
#include "frontend/precision/rules.h"
#include "frontend/translate/translator.h"

namespace mezzo::frontend {

using namespace glslang;
using ir::Op;
using ir::Ref;
using ir::Scalar;
using ir::ValueType;
using Slot = ir::TextureSlot;

namespace {

unsigned coordinate_lanes(const TSampler& sampler) {
  const unsigned spatial = sampler.dim == Esd1D || sampler.dim == EsdBuffer ? 1
                           : sampler.dim == Esd3D || sampler.dim == EsdCube ? 3
                                                                            : 2;
  return spatial + sampler.isArrayed();
}

bool is_from_vendor(TOperator op) {
  return (op >= EOpTextureGatherLod && op <= EOpFragmentFetch) ||
         (op >= EOpSparseTextureGatherLod && op <= EOpImageFootprintGuardEnd) || op == EOpImageLoadLod ||
         op == EOpImageStoreLod || op == EOpSparseImageLoadLod;
}

}  // namespace

Translator::TextureOperands Translator::resource_operands(const Operator& node) {
  if (is_from_vendor(node.getOp()))
    unsupported(locate(node.getLoc()), "'" + operation_name(node, *context_.parsed.facts) + "'");
  const Place resource = place(Operands(node)[0]);
  TextureOperands slots;
  slots[Slot::image] = deref(resource.descriptor);
  if (resource.sampler) slots[Slot::sampler] = deref(resource.sampler);
  return slots;
}

bool Translator::is_emulated_rectangle(const Operator& node) const {
  return Operands(node)[0].getType().getSampler().isRect() && context_.targets_vulkan();
}

Ref Translator::texture_query(const Operator& node, TextureOperands& slots) {
  const Operands operands(node);
  const TOperator op = node.getOp();
  if (operands.size() > 1) slots[op == EOpTextureQueryLod ? Slot::coord : Slot::lod] = full(operands[1]);
  if (op != EOpTextureQueryLod) slots[Slot::sampler] = {};
  if (op == EOpTextureQuerySize && is_emulated_rectangle(node)) slots[Slot::lod] = b_.i32(0);
  locate_at(node);
  switch (op) {
    case EOpTextureQueryLod: return b_.op(Op::query_lod, slots);
    case EOpTextureQueryLevels: return b_.op(Op::image_levels, slots);
    case EOpTextureQuerySamples:
    case EOpImageQuerySamples: return b_.op(Op::image_samples, slots);
    default: return b_.op(Op::image_size, column_type(node.getType()), slots);
  }
}

/// Splits the second argument into the coordinate and any reference value, and divides both by any projector.
void Translator::coordinates(const Operator& node, const TCrackedTextureOp& form, TextureOperands& slots) {
  const Operands operands(node);
  const TSampler& sampler = operands[0].getType().getSampler();
  const Rvalue given = value(operands[1]);
  locate_at(node);
  const unsigned lanes = coordinate_lanes(sampler);
  const bool is_narrow = narrow(operands[1]) && !form.fetch && !form.proj && !is_emulated_rectangle(node);
  const Ref all = in_width(given, operands[1], is_narrow).vector();
  if (operands[1].getBasicType() == EbtFloat16) unsupported(b_.loc, E_GL_AMD_gpu_shader_half_float_fetch);
  slots[Slot::coord] = all.slice(0, lanes);
  if (sampler.isShadow() && all.lanes() > lanes)
    slots[Slot::compare] = in_width(given, operands[1], false).vector()[std::max(lanes, 2u)];
  if (!form.proj) return;
  for (const auto slot : {Slot::coord, Slot::compare})
    if (slots[slot])
      slots[slot] = b_.op(Op::fdiv, {slots[slot], all[all.lanes() - 1].splat(slots[slot].lanes())});
}

/// A rectangle texture is a 2D one with a single level, whose coordinates count texels.
void Translator::normalize_rectangle(TextureOperands& slots, Op& op) {
  if (op != Op::fetch) {
    const Ref size = b_.op(Op::image_size, {Scalar::i32, 2}, {slots[Slot::image], Ref(), Ref(), b_.i32(0)});
    const Ref scale = b_.convert(Op::i2f, Scalar::f32, size);
    for (const auto slot : {Slot::coord, Slot::ddx, Slot::ddy})
      if (slots[slot]) slots[slot] = b_.op(Op::fdiv, {slots[slot], scale});
  }
  if (op == Op::fetch) slots[Slot::lod] = b_.i32(0);
  slots[Slot::min_lod] = Ref();  // A rectangle has one level.
  if (op != Op::sample) return;
  op = Op::sample_lod;
  slots[Slot::lod] = b_.f32(0);
}

/// Each offset picks the texel that a gather puts last. The whole is resident if each of the four is.
Ref Translator::gather_offsets(ValueType type, TextureOperands slots, ir::Refs offsets, uint32_t immediate) {
  ir::RefList parts;
  for (Ref offset : offsets) {
    slots[Slot::offset] = offset;
    parts.push_back(b_.op(Op::gather, type, slots, immediate)[type.lanes() - 1]);
  }
  if (!(immediate & ir::texture_residency)) return b_.vec(parts);
  Ref code = parts[0];
  for (size_t i = 1; i < parts.size(); ++i)
    code = b_.op(Op::select, {b_.op(Op::texels_resident, {code}), parts[i], code});
  return code;
}

Ref Translator::texture(const Operator& node) {
  const Operands operands(node);
  const TSampler& sampler = operands[0].getType().getSampler();
  TCrackedTextureOp form;
  node.crackTexture(sampler, form);
  TextureOperands slots = resource_operands(node);
  if (form.query) return texture_query(node, slots);

  // The optional arguments always come in this order.
  coordinates(node, form, slots);
  size_t next = 2;
  const auto take = [&] { return full(operands[next++]); };
  if (sampler.isShadow() && !slots[Slot::compare]) slots[Slot::compare] = take();
  if (form.lod) slots[Slot::lod] = take();
  if (sampler.isMultiSample()) slots[Slot::sample] = take();
  if (form.grad) slots[Slot::ddx] = take();
  if (form.grad) slots[Slot::ddy] = take();
  if (form.offset) slots[Slot::offset] = take();
  const ir::RefList offsets = form.offsets ? four_offsets(operands[next++]) : ir::RefList();
  if (form.lodClamp) slots[Slot::min_lod] = take();
  const Node* texel_output = node.isSparseTexture() ? &operands[next++] : nullptr;
  const Place texel_place = texel_output ? place(*texel_output) : Place{};
  uint32_t component = 0;
  if (form.gather && !sampler.isShadow() && next < operands.size())
    component = literal(operands[next++], "a gather component") & ir::gather_component_mask;
  if (form.gather && next < operands.size()) unsupported(b_.loc, E_GL_AMD_texture_gather_bias_lod);
  if (next < operands.size()) slots[Slot::lod] = take();

  locate_at(node);
  Op op = form.fetch              ? Op::fetch
          : form.gather           ? Op::gather
          : form.lod || form.grad ? Op::sample_lod
                                  : Op::sample;
  if (form.fetch) slots[Slot::sampler] = {};
  if (is_emulated_rectangle(node)) normalize_rectangle(slots, op);
  if (op == Op::sample && context_.shader.stage != Stage::fragment) {
    // With no neighbours to take derivatives from, the level is the base one.
    op = Op::sample_lod;
    slots[Slot::lod] = std::exchange(slots[Slot::min_lod], Ref());
    if (!slots[Slot::lod]) slots[Slot::lod] = b_.f32(0);
  }

  const auto access = [&](ValueType type, uint32_t immediate) {
    return form.offsets ? gather_offsets(type, slots, offsets, immediate) : b_.op(op, type, slots, immediate);
  };
  const ValueType texel(scalar_of(sampler.type, narrow(node)), sampler.isShadow() && !form.gather ? 1 : 4);
  if (texel_output) {
    store(texel_place, access(texel, component));
    return access(Scalar::i32, component | ir::texture_residency);
  }
  const Stamp stamp(*this, node);
  const Ref result = access(texel, component);
  // The shadow functions of old GLSL return a vector.
  return result.lanes() == 1 ? result.splat(node.getVectorSize()) : result;
}

ir::RefList Translator::four_offsets(const Node& array) {
  const Place offsets = temporary(array.getType(), false);
  const TIntermConstantUnion* constant = array.getAsConstantUnion();
  if (!constant) assign(offsets, array);
  ir::RefList result;
  for (int i = 0, next = 0; i < 4; ++i)
    result.push_back(constant
                         ? take_constant(context_.shader, constant->getConstArray(), next, {Scalar::i32, 2})
                         : b_.load(b_.deref_child(offsets.deref, i)));
  return result;
}

Ref Translator::image(const Operator& node) {
  const Operands operands(node);
  const TSampler& sampler = operands[0].getType().getSampler();
  const TOperator op = node.getOp();
  TextureOperands slots = resource_operands(node);
  if (op == EOpImageQuerySize || op == EOpImageQuerySamples) return texture_query(node, slots);
  size_t next = 1;
  if (!sampler.isSubpass()) slots[Slot::coord] = full(operands[next++]);
  if (sampler.isMultiSample()) slots[Slot::sample] = full(operands[next++]);
  if (op >= EOpImageAtomicAdd && op <= EOpImageAtomicStore) return atomic(node, next, &slots);
  if (op == EOpImageStore) {
    slots[Slot::data] = full(operands[next]);
    locate_at(node);
    return b_.op(Op::image_store, slots);
  }
  const ValueType texel(scalar_of(sampler.type, narrow(node)), 4);
  if (op == EOpSparseImageLoad) {
    const Place output = place(operands[next]);
    locate_at(node);
    const Ref code = b_.op(Op::image_load, Scalar::i32, slots, ir::texture_residency);
    store(output, b_.op(Op::image_load, texel, slots));
    return code;
  }
  const Stamp stamp(*this, node);
  return b_.op(Op::image_load, texel, slots);
}

}  // namespace mezzo::frontend
