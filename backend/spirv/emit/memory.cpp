// Pointers, loads and stores. A chain of derefs becomes one OpAccessChain where it is used.

#include <algorithm>
#include <bit>

#include "backend/spirv/emit/emitter.h"

namespace mezzo::spirv {

using ir::Mode;
using ir::Op;
using ir::Ref;
using ir::TypeKind;

namespace {

/// The capability for indexing an array of these descriptors with an index that differs between invocations.
spv::Capability nonuniform_capability(const ir::Type& descriptor, Mode mode) {
  const ir::ImageInfo& image = descriptor.image;
  if (mode == Mode::uniform) return spv::CapabilityUniformBufferArrayNonUniformIndexing;
  if (mode == Mode::storage) return spv::CapabilityStorageBufferArrayNonUniformIndexing;
  if (mode != Mode::resource || descriptor.kind == TypeKind::acceleration_structure)
    return spv::CapabilityShaderNonUniform;
  if (image.dim == ir::ImageDim::subpass) return spv::CapabilityInputAttachmentArrayNonUniformIndexing;
  if (image.dim == ir::ImageDim::buffer)
    return image.storage ? spv::CapabilityStorageTexelBufferArrayNonUniformIndexing
                         : spv::CapabilityUniformTexelBufferArrayNonUniformIndexing;
  return image.storage ? spv::CapabilityStorageImageArrayNonUniformIndexing
                       : spv::CapabilitySampledImageArrayNonUniformIndexing;
}

/// The other kinds of descriptor have device features for dynamic indexing that no capability has to
/// announce.
spv::Capability dynamic_capability(const ir::Type& descriptor) {
  const ir::ImageInfo& image = descriptor.image;
  if (image.dim == ir::ImageDim::subpass) return spv::CapabilityInputAttachmentArrayDynamicIndexing;
  if (image.dim != ir::ImageDim::buffer) return spv::CapabilityShader;
  return image.storage ? spv::CapabilityStorageTexelBufferArrayDynamicIndexing
                       : spv::CapabilityUniformTexelBufferArrayDynamicIndexing;
}

constexpr uint32_t most_leaves_loaded_whole = 64;

/// Whether a type holds only numbers that the application provides, in arrays of fixed length, and no array
/// of blocks.
bool is_plain_data(const ir::Types& types, ir::TypeId id) {
  const ir::Type& type = types[id];
  if (type.kind == TypeKind::array)
    return type.length && !type.length_expression && !types[type.element].is_block &&
           is_plain_data(types, type.element);
  return type.kind <= TypeKind::struct_ && std::ranges::all_of(type.members, [&](const ir::Member& member) {
           return member.qualifiers.built_in == ir::BuiltIn::none && is_plain_data(types, member.type);
         });
}

bool is_live_memory(const ir::Access& access) {
  return access.volatile_ || access.coherence != ir::Coherence::none || access.non_private;
}

}  // namespace

spv::StorageClass Emitter::storage_class(Ref deref) const {
  const ir::VariableId root = root_variable(function_, deref);
  return root == ir::unset ? spv::StorageClassPhysicalStorageBuffer
                           : declarations_.storage_class(shader_.variables[root]);
}

void Emitter::mark_nonuniform(Id id, Ref deref) {
  if (access_of(shader_, function_, deref).nonuniform) declarations_.mark_nonuniform(id);
}

Id Emitter::pointer(Ref deref, unsigned lane) {
  const ir::DerefPath path = path_of(function_, deref);
  const ir::Inst& root = function_[path[0]];
  WordBuffer chain{root.op == Op::deref_var ? declarations_.variable(root.imm)
                                            : values_.pointer(function_.operands(root)[0],
                                                              declarations_.reference_type(root.aux))};
  bool is_nonuniform = false;
  for (size_t depth = 1; depth < path.size(); ++depth) {
    const ir::Inst& step = function_[path[depth]];
    if (step.op == Op::deref_field) {
      const ir::BuiltIn built_in =
          shader_.types[function_[path[depth - 1]].aux].members[step.imm].qualifiers.built_in;
      if (built_in != ir::BuiltIn::none) declarations_.use_built_in(built_in);
      chain.push_back(declarations_.int_constant(step.imm));
      continue;
    }
    const Ref index = function_.operands(step)[1];
    chain.push_back(values_.get(index));
    if (depth > 1 || index.is_constant()) continue;
    declarations_.require(dynamic_capability(shader_.types[step.aux]));
    is_nonuniform = step.is(ir::flag::nonuniform);
    if (is_nonuniform)
      declarations_.require(
          nonuniform_capability(shader_.types[step.aux], mode_of(shader_, function_, deref)));
  }
  if (lane != ir::unset) chain.push_back(declarations_.int_constant(lane));
  if (chain.size() == 1) return chain[0];

  const ir::TypeId target = pointee(function_, deref);
  const Id held = lane == ir::unset ? declarations_.type(target)
                                    : declarations_.value_type(shader_.types[target].value.scalar(),
                                                               shader_.types[target].is_signed);
  const Id id = code_.reuse(spv::OpAccessChain, declarations_.pointer_type(storage_class(deref), held), chain,
                            is_nonuniform);
  if (is_nonuniform) declarations_.mark_nonuniform(id);
  return id;
}

// The largest power of two that divides the reference's alignment and every offset and stride on the way.
uint32_t Emitter::alignment(Ref deref, unsigned lane) const {
  const ir::DerefPath path = path_of(function_, deref);
  const ir::Type& target = shader_.types[pointee(function_, deref)];
  const uint32_t scalar_bytes =
      (target.kind == TypeKind::matrix ? shader_.types[target.element] : target).value.width() / 8;
  uint32_t offsets = function_[path[0]].imm | (lane == ir::unset ? 0 : lane * scalar_bytes);
  for (size_t depth = 1; depth < path.size(); ++depth) {
    const ir::Inst& step = function_[path[depth]];
    const ir::Type& whole = shader_.types[function_[path[depth - 1]].aux];
    if (step.op == Op::deref_field)
      offsets |= whole.members[step.imm].qualifiers.offset;
    else
      offsets |= whole.kind == TypeKind::vector || whole.row_major ? scalar_bytes : whole.stride;
  }
  return std::max(offsets & -offsets, scalar_bytes);
}

WordBuffer Emitter::memory_operands(Ref deref, unsigned lane, bool is_store) {
  WordBuffer words{spv::MemoryAccessMaskNone};
  const Mode mode = mode_of(shader_, function_, deref);
  if (mode == Mode::device) {
    words[0] |= spv::MemoryAccessAlignedMask;
    words.push_back(alignment(deref, lane));
  }
  if (shader_.modes.vulkan_memory_model) {
    const ir::Access access = access_of(shader_, function_, deref);
    const bool is_shared =
        mode == Mode::device || mode == Mode::storage || mode == Mode::shared || mode == Mode::uniform;
    if (access.volatile_ || access.built_in == ir::BuiltIn::helper_invocation)
      words[0] |= spv::MemoryAccessVolatileMask;
    if (is_shared && (is_live_memory(access) || mode == Mode::shared))
      words[0] |= spv::MemoryAccessNonPrivatePointerMask;
    // Shared variables are coherent within their workgroup without saying so.
    const Id own_scope = is_shared ? coherence_scope(access) : 0;
    if (own_scope || mode == Mode::shared) {
      words[0] |=
          is_store ? spv::MemoryAccessMakePointerAvailableMask : spv::MemoryAccessMakePointerVisibleMask;
      words.push_back(own_scope ? own_scope : scope(ir::Scope::workgroup));
    }
  }
  return words[0] ? words : WordBuffer();
}

/// The value of a matrix, struct or array, loaded once for all the parts that are wanted of it.
Id Emitter::load_composite(Ref deref, const ir::Inst& part) {
  WordBuffer operands{pointer(deref)};
  operands.append(memory_operands(deref, ir::unset, false));
  return code_.reuse(spv::OpLoad, declarations_.type(pointee(function_, deref)), operands,
                     part.is(ir::flag::unchanging) ? 0 : memory_epoch_);
}

// For size, the parts of a small struct or array are extracted from one load of it all: one instruction
// each, where an access chain and a load are two. Drivers split such a load and drop what is not used.
Emitter::Enclosure Emitter::loadable_whole(Ref deref, const ir::Inst& load) const {
  Enclosure best{deref};
  if (declarations_.options.level != OptLevel::size || declarations_.has_narrow_types()) return best;
  const Mode mode = mode_of(shader_, function_, deref);
  if (!load.is(ir::flag::unchanging) && mode != Mode::local && mode != Mode::private_) return best;
  // Only a uniform buffer is sure to be there in full; a pipeline need not provide unused push constants.
  const bool may_read_unused = mode == Mode::uniform;
  for (Enclosure next = best;
       next.path.size() < std::size(Place().path) && is_fixed_part(function_, next.deref.id());) {
    const ir::Refs step = function_.operands(next.deref.id());
    const ir::TypeId type = pointee(function_, step[0]);
    const uint64_t index = step.size() > 1 ? shader_.constants.bits(step[1]) : function_[next.deref.id()].imm;
    const uint32_t leaves = shader_.types.leaf_count(type), loads = usage_[step[0].id()].loaded_parts;
    if (!shader_.types[type].is_aggregate() || index >= shader_.types.child_count(type) ||
        leaves > most_leaves_loaded_whole || !is_plain_data(shader_.types, type))
      break;
    next.deref = step[0];
    next.path.push_back(uint16_t(index));
    if (loads > 1 && (may_read_unused || loads >= leaves)) best = next;
    if (shader_.types[type].is_block) break;
  }
  std::ranges::reverse(best.path);
  return best;
}

bool Emitter::load_column(ir::Id id) {
  const ir::Inst& inst = function_[id];
  const ir::Id deref = function_.operands(inst)[0].id();
  if (!is_fixed_part(function_, deref)) return false;
  const Ref parent = function_.operands(deref)[0];
  const ir::Type& type = shader_.types[pointee(function_, parent)];
  if (type.kind != TypeKind::matrix || usage_[parent.id()].loaded_parts < std::min(type.length, 3u))
    return false;
  const uint64_t column = shader_.constants.bits(function_.operands(deref)[1]);
  const ir::Access access = access_of(shader_, function_, parent);
  if (column >= type.length || is_live_memory(access)) return false;

  const Enclosure whole = loadable_whole(parent, inst);
  WordBuffer extraction{load_composite(whole.deref, inst)};
  for (const uint16_t index : whole.path) extraction.push_back(index);
  const Id matrix =
      whole.path.empty()
          ? extraction[0]
          : code_.reuse(spv::OpCompositeExtract, declarations_.type(pointee(function_, parent)), extraction);
  if (access.mediump && inst.type.width() == 32) declarations_.relax(matrix);
  values_.define_column(id, matrix, type.length, unsigned(column));
  return true;
}

void Emitter::load(ir::Id id) {
  if (load_column(id)) return;
  const ir::Inst& inst = function_[id];
  const Ref deref = function_.operands(inst)[0];
  const ir::TypeId type = pointee(function_, deref);
  const ir::Type& held = shader_.types[type];
  const ir::Access access = access_of(shader_, function_, deref);

  const bool is_relaxed = access.mediump && inst.type.width() == 32;
  if (const Enclosure whole = loadable_whole(deref, inst); !whole.path.empty()) {
    values_.define(id, load_composite(whole.deref, inst), held.is_signed);
    values_[id].is_relaxed = is_relaxed;
    values_[id].whole_type = declarations_.type(pointee(function_, whole.deref));
    for (const uint16_t index : whole.path) values_[id].path[values_[id].depth++] = index;
    return;
  }

  // An access chain reaches a lane at no extra cost.
  const unsigned read = usage_[id].lanes;
  const bool is_one_lane =
      inst.type.lanes() > 1 && std::has_single_bit(read) && !function_.is(deref, Op::deref_var);
  const unsigned lane = is_one_lane ? unsigned(std::countr_zero(read)) : ir::unset;
  WordBuffer operands{pointer(deref, lane)};
  operands.append(memory_operands(deref, lane, false));
  const Id result_type =
      is_one_lane ? declarations_.value_type(inst.type.scalar(), held.is_signed) : declarations_.type(type);
  const Id result = code_.emit(spv::OpLoad, result_type, operands);

  if (is_relaxed) declarations_.relax(result);
  values_.define(id, result, held.is_signed);
  if (is_one_lane) values_[id].layout = {Ref::value(0, 1).splat(inst.type.lanes()), 1};
  if (held.kind == TypeKind::reference) values_[id].pointer_type = result_type;
}

// Looks for stores to all the elements or columns of one aggregate, in order from `id` on, with nothing
// between them that could tell. They are then made as one, where the last stands.
void Emitter::gather_stores(ir::Id id) {
  const ir::Id first = function_.operands(id)[0].id();
  if (function_[first].op != Op::deref_index) return;
  const Ref parent = function_.operands(first)[0];
  const ir::TypeId whole = pointee(function_, parent);
  const ir::Type& type = shader_.types[whole];
  const bool is_small_array = type.kind == TypeKind::array && type.length <= most_leaves_loaded_whole &&
                              !declarations_.has_narrow_types();
  if (type.kind != TypeKind::matrix && !(is_small_array && is_plain_data(shader_.types, whole))) return;

  ir::RefList parts;
  for (; parts.size() < type.length; ++id) {
    const ir::Inst& inst = function_[id];
    const ir::Refs operands = function_.operands(inst);
    if (inst.op == Op::load ? !may_alias(shader_, function_, operands[0], parent)
                            : has(inst.op, ir::property::lanewise) || is_silent(id))
      continue;
    if (inst.op != Op::store || !is_fixed_part(function_, operands[0].id())) return;
    const ir::Refs step = function_.operands(operands[0].id());
    if (step[0] != parent || shader_.constants.bits(step[1]) != parts.size() ||
        inst.imm != (1u << operands[1].lanes()) - 1)
      return;
    parts.push_back(operands[1]);
  }
  gathered_ = {id, parent, parts};
}

void Emitter::store_gathered() {
  const ir::TypeId whole = pointee(function_, gathered_.target);
  const ir::Type& type = shader_.types[whole];
  const Id value = type.kind == TypeKind::matrix ? values_.matrix(gathered_.parts)
                                                 : values_.array(declarations_.type(whole), gathered_.parts,
                                                                 shader_.types[type.element].is_signed);
  code_.effect(spv::OpStore, {pointer(gathered_.target), value},
               memory_operands(gathered_.target, ir::unset, true));
}

void Emitter::store(ir::Id id) {
  if (id >= gathered_.end) gather_stores(id);
  if (id + 1 == gathered_.end) return store_gathered();
  if (id < gathered_.end) return;
  const Ref deref = function_.operands(id)[0], value = function_.operands(id)[1];
  const ir::TypeId type = pointee(function_, deref);
  const ir::Type& held = shader_.types[type];
  if (function_[id].imm != (1u << value.lanes()) - 1) return store_lanes(deref, value, function_[id].imm);
  const Id stored = held.kind == TypeKind::reference ? values_.pointer(value, declarations_.type(type))
                                                     : values_.get(value, held.is_signed);
  code_.effect(spv::OpStore, {pointer(deref), stored}, memory_operands(deref, ir::unset, true));
}

// Another invocation may own the other lanes of shared memory, so there each lane is stored alone.
void Emitter::store_lanes(Ref deref, Ref value, unsigned mask) {
  const ir::Type& held = shader_.types[pointee(function_, deref)];
  const Mode mode = mode_of(shader_, function_, deref);
  const bool owns_outputs = shader_.stage != Stage::tess_control && shader_.stage != Stage::mesh;
  const bool is_own = mode == Mode::local || mode == Mode::private_ || (mode == Mode::output && owns_outputs);
  if (is_own && !std::has_single_bit(mask)) {
    const Id target = pointer(deref),
             old = code_.emit(spv::OpLoad, declarations_.value_type(held.value, held.is_signed), {target});
    if (access_of(shader_, function_, deref).mediump && held.value.width() == 32) declarations_.relax(old);
    return code_.effect(
        spv::OpStore,
        {target, values_.merge({old, Layout::natural(value.lanes()), held.is_signed}, value, mask)});
  }
  for (unsigned lane = 0; lane < value.lanes(); ++lane)
    if (mask >> lane & 1)
      code_.effect(spv::OpStore, {pointer(deref, lane), values_.get(value[lane], held.is_signed)},
                   memory_operands(deref, lane, true));
}

void Emitter::array_length(ir::Id id) {
  const Ref array = function_.operands(id)[0];
  if (!function_.is(array, Op::deref_field)) unsupported("the length of an array of descriptors");
  define(id, spv::OpArrayLength,
         WordList{pointer(function_.operands(array.id())[0]), function_[array.id()].imm});
}

}  // namespace mezzo::spirv
