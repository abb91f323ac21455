// Lookups in jobs and results. Both hold a handful of entries, so they are searched in order.
#include "ir/exec/job.h"

#include <utility>

namespace mezzo::exec {

const Buffer* Resources::buffer(Slot slot) const {
  for (const Buffer& bound : buffers)
    if (bound.use != BufferUse::address_only && bound.slot == slot) return &bound;
  return nullptr;
}

const Image* Resources::image(Slot slot) const {
  for (const BoundImage& bound : images)
    if (bound.slot == slot) return &bound.image;
  return nullptr;
}

const Sampler* Resources::sampler(Slot slot) const {
  for (const BoundSampler& bound : samplers)
    if (bound.slot == slot) return &bound.sampler;
  return nullptr;
}

Buffer* Resources::buffer(Slot slot) { return const_cast<Buffer*>(std::as_const(*this).buffer(slot)); }

Image* Resources::image(Slot slot) { return const_cast<Image*>(std::as_const(*this).image(slot)); }

uint8_t* Resources::at_address(uint64_t address, size_t size) {
  for (Buffer& bound : buffers) {
    const uint64_t offset = address - bound.address;
    if (bound.address != 0 && offset <= bound.bytes.size() && size <= bound.bytes.size() - offset)
      return bound.bytes.data() + offset;
  }
  return nullptr;
}

uint32_t Job::invocation_count() const {
  if (stage == Stage::vertex) return vertices.count;
  return stage == Stage::fragment ? fragments.width * fragments.height : 0;
}

const Output* Result::output(OutputKind kind, uint32_t location) const {
  for (const Output& candidate : outputs)
    if (candidate.kind == kind && candidate.location == location) return &candidate;
  return nullptr;
}

Output& Result::add_output(OutputKind kind, uint32_t location, uint32_t invocations) {
  if (const Output* found = output(kind, location)) return const_cast<Output&>(*found);
  outputs.push_back({kind, location, std::vector<Words4>(invocations), std::vector<uint8_t>(invocations)});
  return outputs.back();
}

}  // namespace mezzo::exec
