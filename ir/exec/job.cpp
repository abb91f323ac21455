// Lookups in jobs and results. Both hold a handful of entries, so they are searched in order.
#include "ir/exec/job.h"

namespace mezzo::exec {

const Sampler* Resources::sampler(Slot slot) const {
  for (const BoundSampler& bound : samplers)
    if (bound.slot == slot) return &bound.sampler;
  return nullptr;
}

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

Output& Result::add_output(OutputKind kind, uint32_t location, uint32_t invocations) {
  if (Output* found = output(kind, location)) return *found;
  outputs.push_back({kind, location, std::vector<Words4>(invocations), std::vector<uint8_t>(invocations)});
  return outputs.back();
}

}  // namespace mezzo::exec
