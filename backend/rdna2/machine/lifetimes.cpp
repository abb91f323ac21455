#include "backend/rdna2/machine/lifetimes.h"

#include <algorithm>
#include <numeric>

namespace mezzo::rdna2::machine {

std::vector<Lifetime> find_lifetimes(const Program& program) {
  const std::vector<Extent> extents = find_extents(program);
  std::vector<Lifetime> lifetimes(program.temps.size());
  std::vector<Extent> loops;
  for (uint32_t index = 0; index < program.code.size(); ++index) {
    const Inst& inst = program.code[index];
    for (Value source : program.sources(inst)) {
      if (!source.is_temp()) continue;
      Lifetime& lifetime = lifetimes[source.id];
      if (lifetime.last >= index) continue;
      const auto starts_earlier = [&](const Extent& loop) { return loop.begin <= lifetime.first; };
      const auto outermost = std::partition_point(loops.begin(), loops.end(), starts_earlier);
      lifetime.last = outermost == loops.end() ? index : outermost->end;
    }
    for (Value result : program.results(inst))
      if (result.is_temp()) lifetimes[result.id] = {index, index};
    if (inst.opens() && program.construct(inst).repeats) loops.push_back(extents[inst.fields.immediate]);
    if (inst.pseudo == Pseudo::repeat) loops.pop_back();
  }
  return lifetimes;
}

std::vector<int32_t> estimate_sgpr_pressure(const Program& program, std::span<const Lifetime> lifetimes) {
  std::vector<int32_t> pressure(program.code.size());
  for (size_t temp = 0; temp < lifetimes.size(); ++temp) {
    const RegClass type = program.temps[temp].type;
    if (type.kind != Kind::sgpr) continue;
    pressure[lifetimes[temp].first] += type.halves;
    pressure[lifetimes[temp].last] -= type.halves;
  }
  std::partial_sum(pressure.begin(), pressure.end(), pressure.begin());
  return pressure;
}

}  // namespace mezzo::rdna2::machine
