// Removes instructions whose results nothing reads. Operands point backwards and every phi is kept (the
// shared IR has no dead ones), so one walk from the end finds them all.
#include <algorithm>

#include "backend/rdna2/machine/instruction_facts.h"
#include "backend/rdna2/machine/stages.h"

namespace mezzo::rdna2::machine {

void remove_dead_code(Program& program) {
  std::vector<uint8_t> used(program.temps.size());
  std::vector<Inst>& code = program.code;
  size_t kept = code.size();
  for (size_t index = code.size(); index-- > 0;) {
    Inst inst = code[index];
    const std::span<Value> results = program.results(inst);
    if (std::none_of(results.begin(), results.end(), [&](Value result) { return used[result.id]; })) {
      if (!has_effect(inst)) continue;
      const OpcodeInfo& row = info(inst.opcode);
      if (row.is_atomic() && row.format != Format::ds) {
        inst.first += inst.result_count;
        inst.result_count = 0;
      }
    }
    for (Value source : program.sources(inst))
      if (source.is_temp()) used[source.id] = true;
    code[--kept] = inst;
  }
  code.erase(code.begin(), code.begin() + ptrdiff_t(kept));
}

}  // namespace mezzo::rdna2::machine
