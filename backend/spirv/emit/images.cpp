// Sampling, texel access and image queries. `legalize` has made every operand and result 32 bits wide or
// more.

#include "backend/spirv/emit/emitter.h"

namespace mezzo::spirv {

using ir::Op;
using ir::Ref;
using Slot = ir::TextureSlot;

namespace {

spv::Op read_opcode(Op op, bool compares, bool is_sparse) {
  const auto pick = [&](spv::Op plain, spv::Op sparse) { return is_sparse ? sparse : plain; };
  switch (op) {
    case Op::sample:
      return compares ? pick(spv::OpImageSampleDrefImplicitLod, spv::OpImageSparseSampleDrefImplicitLod)
                      : pick(spv::OpImageSampleImplicitLod, spv::OpImageSparseSampleImplicitLod);
    case Op::sample_lod:
      return compares ? pick(spv::OpImageSampleDrefExplicitLod, spv::OpImageSparseSampleDrefExplicitLod)
                      : pick(spv::OpImageSampleExplicitLod, spv::OpImageSparseSampleExplicitLod);
    case Op::gather:
      return compares ? pick(spv::OpImageDrefGather, spv::OpImageSparseDrefGather)
                      : pick(spv::OpImageGather, spv::OpImageSparseGather);
    case Op::fetch: return pick(spv::OpImageFetch, spv::OpImageSparseFetch);
    default: return pick(spv::OpImageRead, spv::OpImageSparseRead);
  }
}

}  // namespace

Id Emitter::descriptor(Ref deref) {
  if (function_.is(deref, Op::acceleration_structure_at)) return values_[deref.id()].id;
  const Id id = code_.reuse(spv::OpLoad, declarations_.type(pointee(function_, deref)), {pointer(deref)});
  const ir::Access access = access_of(shader_, function_, deref);
  if (access.nonuniform && function_.is(deref, Op::deref_index) && !is_fixed_part(function_, deref.id()))
    declarations_.mark_nonuniform(id);
  if (access.mediump) declarations_.relax(id);
  return id;
}

Id Emitter::image(Ref deref) {
  const ir::Type& type = shader_.types[pointee(function_, deref)];
  if (!declarations_.holds_sampler(type)) return descriptor(deref);
  const Id id = code_.reuse(spv::OpImage, declarations_.image_type(type), {descriptor(deref)});
  mark_nonuniform(id, deref);
  return id;
}

Id Emitter::sampled_image(ir::Refs operands) {
  const Ref sampler = optional_operand(operands, Slot::sampler);
  if (!sampler) return descriptor(operands[Slot::image]);
  const Id image_type = declarations_.image_type(shader_.types[pointee(function_, operands[Slot::image])]);
  // It must be in the block of its user.
  const Id id =
      code_.reuse(spv::OpSampledImage, declarations_.module.type(spv::OpTypeSampledImage, {image_type}),
                  {image(operands[Slot::image]), descriptor(sampler)}, code_.block());
  for (const Ref part : {operands[Slot::image], sampler}) mark_nonuniform(id, part);
  return id;
}

void Emitter::append_image_operands(WordBuffer& words, const ir::Inst& inst) {
  const ir::Refs operands = function_.operands(inst);
  const size_t mask = words.size();
  words.push_back(spv::ImageOperandsMaskNone);
  const auto add = [&](size_t slot, spv::ImageOperandsMask flag) {
    if (!optional_operand(operands, slot)) return;
    words[mask] |= flag;
    words.push_back(values_.get(operands[slot]));
  };
  add(Slot::lod, inst.op == Op::sample ? spv::ImageOperandsBiasMask : spv::ImageOperandsLodMask);
  add(Slot::ddx, spv::ImageOperandsGradMask);
  add(Slot::ddy, spv::ImageOperandsGradMask);
  if (const Ref offset = optional_operand(operands, Slot::offset)) {
    const bool is_constant = declarations_.is_constant(values_.get(offset));
    if (!is_constant && inst.op != Op::gather && declarations_.options.env != TargetEnv::opengl)
      unsupported("a texel offset that is not constant");
    add(Slot::offset, is_constant ? spv::ImageOperandsConstOffsetMask : spv::ImageOperandsOffsetMask);
  }
  add(Slot::sample, spv::ImageOperandsSampleMask);
  add(Slot::min_lod, spv::ImageOperandsMinLodMask);

  if (shader_.modes.vulkan_memory_model && (inst.op == Op::image_load || inst.op == Op::image_store)) {
    const ir::Access access = access_of(shader_, function_, operands[Slot::image]);
    if (const Id coherent_in = coherence_scope(access)) {
      words[mask] |= inst.op == Op::image_store ? spv::ImageOperandsMakeTexelAvailableMask
                                                : spv::ImageOperandsMakeTexelVisibleMask;
      words[mask] |= spv::ImageOperandsNonPrivateTexelMask;
      words.push_back(coherent_in);
    }
    if (access.non_private) words[mask] |= spv::ImageOperandsNonPrivateTexelMask;
    if (access.volatile_) words[mask] |= spv::ImageOperandsVolatileTexelMask;
  }
  if (!words[mask]) words.pop_back();
}

void Emitter::read_texel(ir::Id id) {
  const ir::Inst& inst = function_[id];
  const ir::Refs operands = function_.operands(inst);
  const ir::Type& type = shader_.types[pointee(function_, operands[Slot::image])];
  const Ref coord = optional_operand(operands, Slot::coord),
            compare = optional_operand(operands, Slot::compare);
  const bool is_sampled = inst.op != Op::fetch && inst.op != Op::image_load,
             is_sparse = inst.imm & ir::texture_residency;
  if (type.image.storage && type.image.format == ir::ImageFormat::unknown)
    declarations_.require(spv::CapabilityStorageImageReadWithoutFormat);

  WordBuffer words{is_sampled ? sampled_image(operands) : image(operands[Slot::image])};
  words.push_back(coord ? coordinate(coord, inst.op) : declarations_.constant({{ir::Scalar::i32, 2}}, true));
  if (compare)
    words.push_back(values_.get(compare));
  else if (inst.op == Op::gather)
    words.push_back(declarations_.int_constant(inst.imm & ir::gather_component_mask));
  append_image_operands(words, inst);

  const spv::Op opcode = read_opcode(inst.op, bool(compare), is_sparse);
  const unsigned lanes = compare && inst.op != Op::gather ? 1 : 4;
  const Id texel = declarations_.value_type({type.value.scalar(), lanes}, type.is_signed);
  if (is_sparse)
    return take_member(
        id, code_.emit(opcode, pair_type(declarations_.value_type(inst.type, true), texel), words), 0, true);
  const Id result = code_.emit(opcode, texel, words);
  values_[id] = {describe(id, result), {Ref::value(0, inst.type.lanes()), uint8_t(lanes)}, type.is_signed};
}

// A coordinate may have more lanes than it needs.
Id Emitter::coordinate(Ref coord, Op op) {
  const Layout held = values_.layout_of(coord);
  const bool may_be_wider =
      declarations_.options.level == OptLevel::size && op != Op::image_load && held.lanes.is_in_order();
  return may_be_wider ? values_.get(coord, values_.is_signed(coord), held) : values_.get(coord);
}

void Emitter::query_image(ir::Id id) {
  const ir::Inst& inst = function_[id];
  const ir::Refs operands = function_.operands(inst);
  declarations_.require(spv::CapabilityImageQuery);
  if (inst.op == Op::query_lod)
    return define(id, spv::OpImageQueryLod,
                  WordList{sampled_image(operands), values_.get(operands[Slot::coord])});
  WordBuffer words{image(operands[Slot::image])};
  const Ref lod = optional_operand(operands, Slot::lod);
  if (lod) words.push_back(values_.get(lod));
  const spv::Op opcode = inst.op == Op::image_levels    ? spv::OpImageQueryLevels
                         : inst.op == Op::image_samples ? spv::OpImageQuerySamples
                         : lod                          ? spv::OpImageQuerySizeLod
                                                        : spv::OpImageQuerySize;
  define(id, opcode, words, choose_sign(id, {}));
}

void Emitter::image_atomic(ir::Id id) {
  const ir::Refs operands = function_.operands(id);
  const ir::Type& type = shader_.types[pointee(function_, operands[Slot::image])];
  const Ref sample = optional_operand(operands, Slot::sample);
  const Id texel_type = declarations_.pointer_type(
      spv::StorageClassImage, declarations_.value_type(type.value.scalar(), type.is_signed));
  const Id texel = code_.reuse(spv::OpImageTexelPointer, texel_type,
                               {pointer(operands[Slot::image]), values_.get(operands[Slot::coord]),
                                sample ? values_.get(sample) : declarations_.uint_constant(0)});
  mark_nonuniform(texel, operands[Slot::image]);
  atomic(id, texel, type, optional_operand(operands, Slot::data), optional_operand(operands, Slot::compare));
}

void Emitter::texture(ir::Id id) {
  const ir::Inst& inst = function_[id];
  if (inst.op >= Op::query_lod && inst.op <= Op::image_samples) return query_image(id);
  if (inst.op == Op::image_atomic) return image_atomic(id);
  if (inst.op != Op::image_store) return read_texel(id);

  const ir::Refs operands = function_.operands(inst);
  const ir::Type& type = shader_.types[pointee(function_, operands[Slot::image])];
  if (type.image.format == ir::ImageFormat::unknown)
    declarations_.require(spv::CapabilityStorageImageWriteWithoutFormat);
  WordBuffer words{image(operands[Slot::image]), values_.get(operands[Slot::coord]),
                   values_.get(operands[Slot::data], type.is_signed)};
  append_image_operands(words, inst);
  code_.effect(spv::OpImageWrite, {}, words);
}

}  // namespace mezzo::spirv
