// Explicit layouts follow the Vulkan specification's "Offset and Stride Assignment". `shared` and `packed`
// blocks, which Vulkan lacks, are laid out as std140.
#include "frontend/translate/type_map.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/parse/limits.h"
#include "frontend/translate/arithmetic.h"
#include "frontend/translate/module.h"
#include "frontend/translate/qualifiers.h"

namespace mezzo::frontend {

using namespace glslang;
using ir::TypeKind;

namespace {

bool is_explicit(Layout layout) { return layout.packing >= Packing::std140; }

uint64_t round_up(uint64_t bytes, uint32_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

uint32_t checked_bytes(uint64_t bytes, SourceLoc loc) {
  if (bytes > INT32_MAX) throw CompileError(loc, "the block is too large: offsets must stay below 2 GiB");
  return uint32_t(bytes);
}

/// The alignment of an array, matrix or struct whose parts have `alignment`.
uint32_t aggregate_alignment(uint32_t alignment, Layout layout) {
  return layout.packing == Packing::std140 ? std::max(alignment, 16u) : alignment;
}

/// The size, alignment and stride of `count` elements.
std::pair<LaidOut, uint64_t> repeated(const LaidOut& element, uint32_t count, Layout layout) {
  if (!is_explicit(layout)) return {};
  const uint32_t alignment = aggregate_alignment(element.alignment, layout);
  const uint64_t stride = round_up(element.size, alignment);
  const uint64_t last = layout.packing == Packing::scalar ? element.size : stride;
  return {{ir::unset, stride * (std::max(count, 1u) - 1) + last, alignment}, stride};
}

struct Extent {
  uint64_t start;
  uint64_t end;
  const TTypeLoc* member;
};

/// Vulkan lets offsets come in any order. Returns where the last member in memory ends.
uint64_t check_disjoint(std::vector<Extent> extents, SourceLoc loc) {
  std::ranges::stable_sort(extents, {}, &Extent::start);
  const auto first =
      std::ranges::adjacent_find(extents, [](const Extent& a, const Extent& b) { return b.start < a.end; });
  if (first == extents.end()) return extents.back().end;
  const TTypeLoc& second = *first[1].member;
  throw CompileError(locate(second.loc).known() ? locate(second.loc) : loc,
                     fmt::format("'{}' lies within '{}'", view(second.type->getFieldName()),
                                 view(first->member->type->getFieldName())));
}

ir::ImageDim dimension_of(TSamplerDim dim) {
  static_assert(EsdSubpass - Esd1D == int(ir::ImageDim::subpass) &&
                EsdRect - Esd1D == int(ir::ImageDim::rect));
  return ir::ImageDim(dim - Esd1D);
}

ir::ImageFormat format_of(const TQualifier& qualifier) {
  if (!qualifier.hasFormat()) return ir::ImageFormat::unknown;
  const char* spelling = TQualifier::getLayoutFormatString(qualifier.getFormat());
  return ir::ImageFormat(list_position(member_list(ir::ImageFormat{}), spelling).value_or(0));
}

}  // namespace

void check_array_size(uint64_t elements, SourceLoc loc) {
  if (elements > limits::array_elements)
    throw CompileError(loc, fmt::format("the array passes the limit of {} elements", limits::array_elements));
}

uint32_t resource_count(const TType& type) {
  if (!type.isStruct()) return is_resource(type.getBasicType());
  uint32_t count = 0;
  for (const TTypeLoc& member : *type.getStruct()) count += resource_count(*member.type);
  return count;
}

Layout TypeMap::layout_of_block(const TQualifier& qualifier) {
  if (!qualifier.isUniformOrBuffer() && qualifier.storage != EvqShared) return {Packing::plain};
  const TLayoutPacking packing = qualifier.layoutPacking;
  return {packing == ElpStd430   ? Packing::std430
          : packing == ElpScalar ? Packing::scalar
                                 : Packing::std140,
          qualifier.layoutMatrix == ElmRowMajor};
}

LaidOut TypeMap::convert(const TType& type, Layout layout, bool mediump, SourceLoc loc) {
  LaidOut laid = convert_element(type, layout, mediump, loc);
  if (!type.isArray() || laid.type == ir::unset) return laid;
  // An array of blocks is an array of buffers, not a layout.
  if (type.getBasicType() == EbtBlock) layout.packing = Packing::plain;
  uint64_t elements = types_.leaf_count(laid.type);
  for (int dimension = type.getArraySizes()->getNumDims() - 1; dimension >= 0; --dimension) {
    const auto [whole, stride] = repeated(laid, type.getArraySizes()->getDimSize(dimension), layout);
    laid = {array(laid.type, type, dimension, checked_bytes(stride, loc)), whole.size, whole.alignment};
    elements *= std::max(types_[laid.type].length, 1u);
    check_array_size(elements, loc);
  }
  return laid;
}

ir::TypeId TypeMap::array(ir::TypeId element, const TType& type, int dimension, uint32_t stride) {
  const Node* length = type.getArraySizes()->getDimNode(dimension);
  const auto [expression, count] =
      length ? module_.specialized_length(*length)
             : SpecializedLength{{}, uint32_t(type.getArraySizes()->getDimSize(dimension))};
  const ir::TypeId id = types_.add({.kind = TypeKind::array,
                                    .element = element,
                                    .length = count,
                                    .stride = stride,
                                    .length_expression = expression});
  if (expression) lengths_[id] = length;
  return id;
}

const Node* TypeMap::specialized_length(ir::TypeId array) const {
  const Node* const* length = lengths_.find(array);
  return length ? *length : nullptr;
}

LaidOut TypeMap::convert_element(const TType& type, Layout layout, bool mediump, SourceLoc loc) {
  const TBasicType basic = type.getBasicType();
  if (type.isCoopMat()) unsupported(loc, E_GL_NV_cooperative_matrix);
  if (is_resource(basic)) return {};
  if (type.isStruct()) return structure(type, layout, loc);
  if (basic == EbtReference) return {reference(type, loc), 8, 8};
  if (basic == EbtRayQuery) return {types_.add({.kind = TypeKind::ray_query})};
  ir::ValueType column =
      column_type(type, mediump && layout.packing == Packing::lowered && context_.narrows(type));
  if (column.is_none()) unsupported(loc, "the type '" + type_name(type) + "'");
  if (column.is_bool() && layout.packing >= Packing::loose) column = column.with_scalar(ir::Scalar::i32);
  return type.isMatrix() ? matrix(type, column, layout) : vector(column, is_signed(basic), layout);
}

LaidOut TypeMap::vector(ir::ValueType value, bool is_signed, Layout layout) {
  const uint32_t bytes = std::max(value.width() / 8, 1u);
  const uint32_t aligned_lanes = layout.packing == Packing::scalar ? 1 : std::bit_ceil(value.lanes());
  return {types_.vector(value, is_signed), bytes * value.lanes(), bytes * aligned_lanes};
}

LaidOut TypeMap::matrix(const TType& type, ir::ValueType column, Layout layout) {
  const bool row_major = layout.row_major && is_explicit(layout);
  const uint32_t columns = type.getMatrixCols();
  const LaidOut line = vector(row_major ? column.with_lanes(columns) : column, false, layout);
  auto [whole, stride] = repeated(line, row_major ? column.lanes() : columns, layout);
  whole.type = types_.matrix(types_.vector(column), columns, uint32_t(stride), row_major);
  return whole;
}

void TypeMap::place_member(ir::Type& block, LaidOut& whole, ir::Member member, const LaidOut& laid,
                           uint32_t declared_alignment, Layout layout, SourceLoc loc) const {
  member.type = laid.type;
  if (is_explicit(layout)) {
    const ir::Type& type = types_[laid.type];
    uint64_t offset = member.qualifiers.offset != ir::unset ? member.qualifiers.offset : whole.size;
    // HLSL aligns a vector only to its components, as long as it straddles no 16-byte boundary.
    const bool packs_tightly =
        context_.options.hlsl_offsets && type.kind == TypeKind::vector && type.value.width() <= 32;
    const uint32_t alignment = packs_tightly ? type.value.width() / 8 : laid.alignment;
    // glslang checks offsets and applies `align` only in a block that names its packing.
    if (member.qualifiers.offset != ir::unset && offset % alignment != 0)
      throw CompileError(loc, fmt::format("the offset of '{}' must be a multiple of its alignment, {}",
                                          context_.shader.names[member.name], alignment));
    offset = round_up(offset, std::max(alignment, declared_alignment));
    if (packs_tightly && layout.packing != Packing::scalar && offset / 16 != (offset + laid.size - 1) / 16)
      offset = round_up(offset, 16);
    member.qualifiers.offset = checked_bytes(offset, loc);
    whole.size = offset + laid.size;
    whole.alignment = std::max(whole.alignment, aggregate_alignment(laid.alignment, layout));
  }
  block.members.push_back(member);
}

LaidOut TypeMap::structure(const TType& type, Layout layout, SourceLoc loc) {
  const bool is_block = type.getBasicType() == EbtBlock;
  if (is_block) layout = layout_of_block(type.getQualifier());
  if (layout.packing == Packing::lowered && context_.mode != MediumpMode::bits16)
    layout.packing = Packing::plain;
  const uint64_t key = key_of(type.getStruct()) << 4 | unsigned(layout.packing) << 1 | layout.row_major;
  if (const LaidOut* known = structs_.find(key)) return *known;

  ir::Type result{.kind = TypeKind::struct_, .is_block = is_block};
  result.name = context_.shader.names.add(view(type.getTypeName()));
  result.members.reserve(type.getStruct()->size());
  const ir::Qualifiers shared =
      is_block ? convert_qualifiers(context_, type.getQualifier(), loc) : ir::Qualifiers{};
  LaidOut whole;
  std::vector<Extent> extents;
  for (const TTypeLoc& member : *type.getStruct()) {
    fields_[key_of(member.type)] = ir::unset;
    if (is_left_out(context_, *member.type)) continue;
    const TQualifier& qualifier = member.type->getQualifier();
    const SourceLoc member_loc = locate(member.loc).known() ? locate(member.loc) : loc;
    if (is_block && resource_count(*member.type) > 0)
      unsupported(member_loc, "a sampler or image in a block");
    const Layout member_layout{layout.packing, qualifier.hasMatrix() && is_explicit(layout)
                                                   ? qualifier.layoutMatrix == ElmRowMajor
                                                   : layout.row_major};
    const bool mediump = context_.marks() && context_.precision.lowered_member(member);
    const LaidOut laid = convert(*member.type, member_layout, mediump, member_loc);
    if (laid.type == ir::unset) continue;
    ir::Qualifiers qualifiers{.precise = qualifier.noContraction};
    if (is_block)
      inherit_qualifiers(qualifiers = convert_qualifiers(context_, qualifier, member_loc), shared);
    if (is_block && is_explicit(layout) && qualifier.hasOffset()) qualifiers.offset = qualifier.layoutOffset;
    qualifiers.mediump = mediump;
    fields_[key_of(member.type)] = uint32_t(result.members.size());
    const ir::NameId name = context_.shader.names.add(view(member.type->getFieldName()));
    place_member(result, whole, {name, laid.type, qualifiers}, laid,
                 qualifier.hasAlign() ? qualifier.layoutAlign : 1, layout, member_loc);
    if (is_block && is_explicit(layout)) extents.push_back({whole.size - laid.size, whole.size, &member});
  }
  if (!extents.empty()) whole.size = check_disjoint(std::move(extents), loc);
  if (layout.packing != Packing::scalar) whole.size = round_up(whole.size, whole.alignment);
  if (!result.members.empty()) whole.type = types_.add(std::move(result));
  return structs_[key] = whole;
}

/// The type is in the table before its block is, because the block may hold such references itself.
ir::TypeId TypeMap::reference(const TType& type, SourceLoc loc) {
  const TType& block = *type.getReferentType();
  const std::string_view name = view(block.getTypeName());
  for (const auto& [known_name, id] : references_)
    if (known_name == name) return id;
  const ir::TypeId id = types_.add({.kind = TypeKind::reference, .value = ir::Scalar::i64});
  references_.emplace_back(name, id);
  const ir::TypeId target = block.getStruct() ? structure(block, {}, loc).type : ir::unset;
  if (target == ir::unset)
    throw CompileError(loc, "the buffer reference '" + std::string(name) + "' is never defined");
  types_.edit(id).element = target;
  return id;
}

ir::TypeId TypeMap::resource(const TType& type, SourceLoc loc) {
  if (type.getBasicType() == EbtAccStruct) return types_.add({.kind = TypeKind::acceleration_structure});
  const TSampler& sampler = type.getSampler();
  if (sampler.isPureSampler()) return types_.add({.kind = TypeKind::sampler});
  if (sampler.type == EbtFloat16) unsupported(loc, E_GL_AMD_gpu_shader_half_float_fetch);
  if (sampler.dim > EsdSubpass) unsupported(loc, "the type '" + type_name(type) + "'");
  if (sampler.isYuv()) unsupported(loc, E_GL_EXT_YUV_target);
  // Vulkan has no rectangle textures; their coordinates are scaled where they are used.
  const bool as_2d = sampler.isRect() && context_.targets_vulkan();
  return types_.add({
      .kind = sampler.isCombined() ? TypeKind::sampled_image : TypeKind::image,
      .value = scalar_of(sampler.type),
      .is_signed = is_signed(sampler.type),
      .image = {.dim = as_2d ? ir::ImageDim::d2 : dimension_of(sampler.dim),
                .format = format_of(type.getQualifier()),
                .arrayed = sampler.isArrayed(),
                .multisampled = sampler.isMultiSample(),
                .shadow = sampler.isShadow(),
                .storage = sampler.isImageClass()},
  });
}

}  // namespace mezzo::frontend
