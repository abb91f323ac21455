#include "backend/rdna2/sim/tables.h"

#include <algorithm>

namespace mezzo::rdna2::sim {
namespace {

constexpr uint32_t table_spacing = 1 << 24;

class TableBuilder {
 public:
  TableBuilder(Device& device, exec::Resources& resources)
      : memory_(device.memory), metadata_(device.metadata), resources_(resources) {}

  Tables build(const exec::Job& job) {
    for (exec::Buffer& buffer : resources_.buffers)
      buffer_addresses_.push_back(memory_.map(buffer.bytes, buffer.address));
    std::vector<std::vector<uint32_t>> contents;
    for (const DescriptorBinding& binding : metadata_.bindings) {
      contents.resize(std::max<size_t>(contents.size(), binding.table + 1));
      fill(contents[binding.table], binding);
    }
    Tables tables;
    for (const std::vector<uint32_t>& words : contents)
      tables.descriptors.push_back(place(std::as_bytes(std::span(words))));
    tables.push_constants =
        place(std::as_bytes(std::span(resources_.push_constants)), metadata_.push_constant_bytes);
    const std::vector<exec::Words4> vertex_buffers = describe_attributes(job.vertices);
    tables.vertex_buffers = place(std::as_bytes(std::span(vertex_buffers)));
    const float centre[] = {0.5f, 0.5f};
    tables.sample_positions = place(std::as_bytes(std::span(centre)));
    return tables;
  }

 private:
  uint32_t place(std::span<const std::byte> bytes, size_t least_size = 0) {
    std::vector<std::byte> padded(bytes.begin(), bytes.end());
    padded.resize(std::max(bytes.size(), least_size) + table_padding_bytes);
    next_table_ += table_spacing;
    memory_.map_copy(padded, uint64_t(table_address_high) << 32 | next_table_);
    return next_table_;
  }

  /// For an array without a size, as many as the job binds.
  uint32_t element_count(const DescriptorBinding& binding) const {
    if (binding.count != 0) return binding.count;
    uint32_t count = 0;
    const auto include = [&](const auto& bound) {
      for (const auto& item : bound)
        if (item.slot.set == binding.set && item.slot.binding == binding.binding)
          count = std::max(count, item.slot.element + 1);
    };
    include(resources_.buffers);
    include(resources_.images);
    include(resources_.samplers);
    return count;
  }

  void fill(std::vector<uint32_t>& table, const DescriptorBinding& binding) {
    const uint32_t count = element_count(binding);
    for (uint32_t element = 0; element < count; ++element) {
      size_t position = (binding.offset + element * binding.stride) / 4;
      const auto append = [&](std::span<const uint32_t> words) {
        table.resize(std::max(table.size(), position + words.size()));
        std::ranges::copy(words, &table[position]);
        position += words.size();
      };
      const exec::Slot slot{binding.set, binding.binding, element};
      const DescriptorKind kind = binding.kind;
      if (kind == DescriptorKind::uniform_buffer || kind == DescriptorKind::storage_buffer)
        append(describe_buffer(slot));
      if (kind == DescriptorKind::texel_buffer) append(describe_texel_buffer(slot));
      if (kind == DescriptorKind::image || kind == DescriptorKind::image_and_sampler)
        append(resources_.image(slot) ? memory_.describe(*resources_.image(slot)) : ImageDescriptor{});
      if (kind == DescriptorKind::sampler || kind == DescriptorKind::image_and_sampler)
        append(resources_.sampler(slot) ? memory_.describe(*resources_.sampler(slot)) : exec::Words4{});
    }
  }

  exec::Words4 describe_buffer(exec::Slot slot) const {
    const exec::Buffer* buffer = resources_.buffer(slot);
    if (!buffer) return {};
    return BufferDescriptor{buffer_addresses_[buffer - resources_.buffers.data()], 0,
                            uint32_t(buffer->bytes.size()),
                            BufferDescriptor::format_of(1, exec::NumberKind::real)}
        .pack();
  }

  static exec::Words4 describe_texels(uint64_t address, size_t count, exec::NumberKind kind) {
    return BufferDescriptor{address, sizeof(exec::Words4), uint32_t(count),
                            BufferDescriptor::format_of(4, kind)}
        .pack();
  }

  exec::Words4 describe_texel_buffer(exec::Slot slot) {
    exec::Image* image = resources_.image(slot);
    if (!image) return {};
    const std::span bytes(reinterpret_cast<uint8_t*>(image->texels.data()),
                          image->texels.size() * sizeof(exec::Words4));
    return describe_texels(memory_.map(bytes, 0, &image->format), image->texels.size(), image->format.kind);
  }

  std::vector<exec::Words4> describe_attributes(const exec::VertexDraw& draw) {
    std::vector<exec::Words4> descriptors;
    for (const VertexAttribute& wanted : metadata_.attributes) {
      const auto given = std::ranges::find(draw.attributes, wanted.location, &exec::Attribute::location);
      descriptors.push_back(given == draw.attributes.end()
                                ? exec::Words4{}
                                : describe_texels(memory_.map_copy(std::as_bytes(std::span(given->values))),
                                                  given->values.size(), given->kind));
    }
    return descriptors;
  }

  Memory& memory_;
  const Metadata& metadata_;
  exec::Resources& resources_;
  std::vector<uint64_t> buffer_addresses_;
  uint32_t next_table_ = 0;
};

}  // namespace

Tables build_tables(Device& device, const exec::Job& job, exec::Resources& resources) {
  return TableBuilder(device, resources).build(job);
}

}  // namespace mezzo::rdna2::sim
