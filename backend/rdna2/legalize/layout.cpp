#include "backend/rdna2/legalize/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <tuple>
#include <utility>

#include "ir/diagnostics.h"
#include "ir/evaluate.h"

namespace mezzo::rdna2 {

using namespace ir;

namespace {

constexpr uint32_t max_shared_bytes = 64 << 10;
constexpr uint32_t max_scratch_bytes = 96 << 10;  // leaves room for spills below the hardware's 128 KiB
constexpr uint32_t max_constant_bytes = 256 << 20;
constexpr uint64_t saturated_size = 1 << 30;
/// What is left of a compute shader's 16 user SGPRs when it needs all other arguments. Sets past the
/// fifth share a table, which leaves some for arrays without a size.
constexpr uint32_t max_tables = 10;

constexpr uint64_t aligned(uint64_t offset, uint32_t alignment) {
  return (offset + alignment - 1) & -uint64_t(alignment);
}
constexpr uint32_t saturated(uint64_t size) { return uint32_t(std::min(size, saturated_size)); }

uint32_t descriptor_bytes(DescriptorKind kind) {
  switch (kind) {
    case DescriptorKind::image: return image_descriptor_bytes;
    case DescriptorKind::sampler: return sampler_descriptor_bytes;
    case DescriptorKind::image_and_sampler: return image_descriptor_bytes + sampler_descriptor_bytes;
    default: return buffer_descriptor_bytes;
  }
}

DescriptorKind descriptor_kind(Mode mode, const Type& type) {
  if (mode != Mode::resource)
    return mode == Mode::uniform ? DescriptorKind::uniform_buffer : DescriptorKind::storage_buffer;
  if (type.kind == TypeKind::sampler) return DescriptorKind::sampler;
  if (type.image.dim == ir::ImageDim::buffer) return DescriptorKind::texel_buffer;
  return type.kind == TypeKind::sampled_image ? DescriptorKind::image_and_sampler : DescriptorKind::image;
}

}  // namespace

bool is_shared_block(const Shader& shader, const Variable& variable) {
  return variable.mode == Mode::shared && shader.types[shader.types.without_arrays(variable.type)].is_block;
}

Layout::Layout(const Shader& shader, Metadata& metadata)
    : shader_(shader), metadata_(metadata), places_(shader.variables.size(), unset) {
  std::vector<VariableId> used, with_descriptors;
  for (const Inst& inst : shader.entry().insts) {
    if (inst.op != Op::deref_var || std::exchange(places_[inst.imm], 0) != unset) continue;
    used.push_back(inst.imm);
    const Variable& variable = shader.variables[inst.imm];
    if (is_shared_block(shader, variable))
      metadata.lds_bytes = std::max(metadata.lds_bytes, saturated(shader.types.explicit_size(variable.type)));
  }
  measure_types(Mode::local);
  measure_types(Mode::table);
  for (VariableId id : used) {
    const Variable& variable = shader.variables[id];
    switch (variable.mode) {
      case Mode::local:
      case Mode::private_: place_in_memory(id, metadata.scratch_bytes, max_scratch_bytes, "scratch"); break;
      case Mode::shared: place_in_memory(id, metadata.lds_bytes, max_shared_bytes, "shared"); break;
      case Mode::table: place_table(id); break;
      case Mode::push_constant:
        metadata.push_constant_bytes = saturated(aligned(shader.types.explicit_size(variable.type), 4));
        break;
      case Mode::uniform:
      case Mode::storage:
      case Mode::resource:
      case Mode::atomic_counter: with_descriptors.push_back(id); break;
      default: break;
    }
  }
  place_descriptors(std::move(with_descriptors));
}

/// A type's parts come before it in the table.
void Layout::measure_types(Mode mode) {
  std::vector<Extent>& extents = extents_[mode == Mode::table];
  extents.resize(shader_.types.size());
  for (TypeId id = 0; id < extents.size(); ++id) {
    const Type& type = shader_.types[id];
    Extent& extent = extents[id];
    if (type.is_leaf()) {
      extent.size = uint32_t(aligned(lane_bytes(stored_type(type.value, mode)) * type.value.lanes(), 4));
      extent.alignment = std::min(1u << std::countr_zero(extent.size), 16u);
    } else if (type.kind == TypeKind::struct_) {
      for (const Member& member : type.members) {
        const Extent part = extents[member.type];
        extent = {saturated(aligned(extent.size, part.alignment) + part.size),
                  std::max(extent.alignment, part.alignment)};
      }
      extent.size = saturated(aligned(extent.size, extent.alignment));
    } else if (type.is_aggregate()) {
      extent = {saturated(uint64_t(extents[type.element].size) * type.length),
                extents[type.element].alignment};
    }
  }
}

uint32_t Layout::member_offset(const Type& record, uint32_t member, Mode mode) const {
  uint64_t offset = 0;
  for (uint32_t index = 0;; ++index) {
    const Extent part = extent_of(record.members[index].type, mode);
    offset = aligned(offset, part.alignment);
    if (index == member) return uint32_t(offset);
    offset += part.size;
  }
}

void Layout::place_in_memory(VariableId id, uint32_t& used, uint32_t limit, const char* memory) {
  const Variable& variable = shader_.variables[id];
  if (!is_shared_block(shader_, variable)) {
    places_[id] = uint32_t(aligned(used, extent_of(variable.type, variable.mode).alignment));
    used = places_[id] + size_of(variable.type, variable.mode);
  }
  if (used > limit)
    throw CompileError(variable.loc,
                       fmt::format("'{}' does not fit in the {} KiB of {} memory that gfx1030 code can have",
                                   shader_.names[variable.name], limit >> 10, memory));
}

void Layout::place_table(VariableId id) {
  auto used = uint32_t(4 * constant_data_.size());
  place_in_memory(id, used, max_constant_bytes, "constant");
  constant_data_.resize(used / 4);
  Refs leaves = shader_.variables[id].initializer;
  write_leaves(shader_.variables[id].type, places_[id], leaves);
}

/// Takes the values from the front of `leaves`.
void Layout::write_leaves(TypeId id, uint32_t offset, Refs& leaves) {
  const Type& type = shader_.types[id];
  if (!type.is_leaf()) {
    for (uint32_t child = 0; child < shader_.types.child_count(id); ++child)
      write_leaves(shader_.types.child(id, child),
                   offset + (type.members.empty() ? child * size_of(type.element, Mode::table)
                                                  : member_offset(type, child, Mode::table)),
                   leaves);
    return;
  }
  const Value given = shader_.constants[leaves[0]];
  const ValueType stored = stored_type(type.value, Mode::table);
  const Value value = stored == type.value ? given : evaluate(Op::f2f, stored, {&given, 1});
  leaves = leaves.subspan(1);
  const unsigned bytes = lane_bytes(stored);
  for (unsigned lane = 0; lane < type.value.lanes(); ++lane)
    std::memcpy(reinterpret_cast<char*>(constant_data_.data()) + offset + lane * bytes, &value.bits[lane],
                bytes);
}

uint32_t Layout::descriptor_count(TypeId type) const {
  uint64_t count = 1;
  for (; shader_.types[type].kind == TypeKind::array; type = shader_.types[type].element)
    count = saturated(count * shader_.types[type].length);
  return uint32_t(count);
}

DescriptorBinding Layout::describe(const Variable& variable) const {
  const Qualifiers& declared = variable.qualifiers;
  const DescriptorKind kind =
      descriptor_kind(variable.mode, shader_.types[shader_.types.without_arrays(variable.type)]);
  return {.set = declared.set == unset ? 0 : declared.set,
          .binding = declared.binding,
          .kind = kind,
          .stride = descriptor_bytes(kind),
          .count = variable.mode == Mode::atomic_counter ? 1 : descriptor_count(variable.type)};
}

/// A table holds one set, in the order of the bindings, except that an array with no size must come last.
void Layout::place_descriptors(std::vector<VariableId> variables) {
  const auto order = [&](VariableId id) {
    const DescriptorBinding binding = describe(shader_.variables[id]);
    return std::tuple(binding.set, binding.count == 0, binding.binding, binding.kind, ~binding.count, id);
  };
  std::ranges::sort(variables, [&](VariableId a, VariableId b) { return order(a) < order(b); });
  std::vector<DescriptorBinding>& bindings = metadata_.bindings;
  for (VariableId id : variables) {
    DescriptorBinding next = describe(shader_.variables[id]);
    const DescriptorBinding* last = bindings.empty() ? nullptr : &bindings.back();
    if (last && last->set == next.set && last->binding == next.binding && last->kind == next.kind &&
        (next.count != 0 || last->count == 0)) {
      places_[id] = uint32_t(bindings.size() - 1);
      continue;
    }
    if (last) {
      const bool starts_table =
          last->count == 0 || (last->set != next.set && last->table + 1 < max_tables / 2);
      next.table = last->table + starts_table;
      next.offset = starts_table ? 0 : saturated(last->offset + uint64_t(last->count) * last->stride);
    }
    if (next.table == max_tables || next.offset == saturated_size)
      throw CompileError(shader_.variables[id].loc,
                         "the descriptor arrays do not fit in the tables of gfx1030 code");
    places_[id] = uint32_t(bindings.size());
    bindings.push_back(next);
  }
}

}  // namespace mezzo::rdna2
