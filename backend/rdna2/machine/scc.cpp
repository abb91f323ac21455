// There is one scc, and most scalar instructions write it. A value that is needed after such a write is made
// again: a comparison is repeated, and anything else is kept in an SGPR and tested.
#include <algorithm>

#include "backend/rdna2/machine/instruction_facts.h"
#include "backend/rdna2/machine/rewriter.h"
#include "backend/rdna2/machine/stages.h"

namespace mezzo::rdna2::machine {
namespace {

constexpr uint32_t no_scc = ~0u;

/// scc is always the last of an instruction's sources or results.
uint32_t scc_among(std::span<const Value> operands) {
  return !operands.empty() && operands.back().kind == Kind::scc ? operands.back().id : no_scc;
}

struct SccValue {
  uint32_t definition = 0;
  bool read_in_place = false;
  bool made_again = false;
  Value kept;
};

/// Calls `visit(index, value read or `no_scc`, whether scc holds it)` for each instruction.
template <typename Visit>
void follow_scc(const Program& program, Visit visit) {
  uint32_t held = no_scc;
  for (uint32_t index = 0; index < program.code.size(); ++index) {
    const Inst& inst = program.code[index];
    const uint32_t read = scc_among(program.sources(inst));
    visit(index, read, read == no_scc || read == held);
    if (read != no_scc) held = read;
    if (clobbers_scc(inst)) held = scc_among(program.results(inst));
  }
}

/// Logic sets scc when its result is not zero, so the result can stand for it.
bool tests_its_result(const Program& program, const Inst& inst) {
  return inst.opcode >= Opcode::s_and_b32 && inst.opcode <= Opcode::s_xnor_b64 &&
         program.results(inst)[0].kind == Kind::sgpr;
}

bool can_repeat(const Program& program, const Inst& inst) {
  const std::span<const Value> sources = program.sources(inst);
  return info(inst.opcode).format == Format::sopc && sources[0].kind != Kind::exec &&
         sources[1].kind != Kind::exec;
}

}  // namespace

void protect_scc(Program& program) {
  bool is_safe = true;
  follow_scc(program, [&](uint32_t, uint32_t, bool is_held) { is_safe &= is_held; });
  if (is_safe) return;

  std::vector<SccValue> values(program.temps.size());
  follow_scc(program, [&](uint32_t index, uint32_t read, bool is_held) {
    if (read != no_scc && !is_held) values[read].made_again = true;
    if (read != no_scc && !values[read].made_again) values[read].read_in_place = true;
    const uint32_t written = scc_among(program.results(program.code[index]));
    if (written != no_scc) values[written].definition = index;
  });

  Rewriter out(program);
  follow_scc(program, [&](uint32_t index, uint32_t read, bool is_held) {
    const Inst& inst = program.code[index];
    out.set_location(inst.loc);
    if (!is_held && values[read].kept.present()) {
      const Value kept = values[read].kept;
      out.add(kept.halves > 2 ? Opcode::s_cmp_lg_u64 : Opcode::s_cmp_lg_u32, {program.whole(read)},
              {kept, Value{0, Kind::constant, 0, kept.halves}});
    } else if (!is_held) {
      const Inst& compare = program.code[values[read].definition];
      out.add(compare.opcode, {program.whole(read)},
              {program.sources(compare)[0], program.sources(compare)[1]});
    }

    const uint32_t written = scc_among(program.results(inst));
    if (written == no_scc || !values[written].made_again) return out.keep(inst);
    const bool repeats = can_repeat(program, inst);
    if (!repeats || values[written].read_in_place) out.keep(inst);
    if (tests_its_result(program, inst)) values[written].kept = program.results(inst)[0];
    if (repeats || values[written].kept.present()) return;
    values[written].kept = program.new_temp(RegClass::sgpr());
    out.add(Opcode::s_cselect_b32, {values[written].kept},
            {Value::constant(1), Value::constant(0), program.whole(written)});
  });
  out.finish();
}

}  // namespace mezzo::rdna2::machine
