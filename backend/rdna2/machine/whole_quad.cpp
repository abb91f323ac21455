// Whole-quad mode. A derivative reads the three other lanes of its quad, so helper lanes run from the start
// of the shader to its last such instruction, or to the end of the outermost construct around that. Meanwhile
// a saved mask names the live lanes: stores are narrowed to it, and a demote only removes lanes from it. The
// hardware ignores what the original helper lanes export, so a shader with no store and no demote needs no
// such mask and never leaves the mode.
#include <algorithm>

#include "backend/rdna2/machine/rewriter.h"
#include "backend/rdna2/machine/stages.h"

namespace mezzo::rdna2::machine {
namespace {

/// The index of the first instruction that needs no helper lanes; 0 if none does.
uint32_t find_end_of_mode(const Program& program) {
  uint32_t end = 0;
  unsigned depth = 0;
  bool wanted = false;
  for (uint32_t index = 0; index < program.code.size(); ++index) {
    const Inst& inst = program.code[index];
    depth += inst.opens() || inst.pseudo == Pseudo::begin_whole_wave;
    depth -= inst.closes() || inst.pseudo == Pseudo::end_whole_wave;
    wanted |= (inst.flags & flag::quad) != 0;
    if (wanted && depth == 0) {
      end = index + 1;
      wanted = false;
    }
  }
  return end;
}

/// GLSL leaves derivatives undefined after a discard, but shaders count on them. So a discarded lane stays as
/// a helper, unless the discard may be what keeps it out of an endless loop or away from a bad address.
void choose_discard_or_demote(Program& program, uint32_t end) {
  bool lane_must_stop = false;
  for (size_t index = program.code.size(); index-- > 0;) {
    Inst& inst = program.code[index];
    if (index >= end) {
      if (inst.pseudo == Pseudo::demote) inst.pseudo = Pseudo::discard;
      continue;
    }
    lane_must_stop |= inst.pseudo == Pseudo::repeat || info(inst.opcode).format == Format::global;
    if (inst.pseudo == Pseudo::discard && !lane_must_stop) inst.pseudo = Pseudo::demote;
  }
}

/// After a demote, quads with no live lane can stop. That takes three instructions, so it is done only where
/// much work is left before the next chance. The latest comes first.
std::vector<uint32_t> find_worthy_exits(const Program& program, uint32_t end) {
  constexpr unsigned least_work = 40, texture_work = 12;
  std::vector<uint32_t> exits;
  unsigned work = 0;
  for (uint32_t index = end; index-- > 0;) {
    const Inst& inst = program.code[index];
    work += info(inst.opcode).unit == Unit::texture ? texture_work : 1;
    if (inst.pseudo != Pseudo::demote) continue;
    if (work >= least_work) exits.push_back(index);
    work = 0;
  }
  return exits;
}

bool needs_live_mask(const Inst& inst) {
  return (inst.flags & flag::exact) || inst.pseudo == Pseudo::demote || inst.pseudo == Pseudo::live_lanes;
}

Inst narrowed_to(Program& program, Inst inst, Value live) {
  const std::vector<Value> results(program.results(inst).begin(), program.results(inst).end());
  std::vector<Value> sources(program.sources(inst).begin(), program.sources(inst).end());
  sources.push_back(live);
  inst.flags |= flag::masked;
  return program.make(inst, results, sources);
}

}  // namespace

void place_whole_quad_mode(Program& program, bool has_helper_lanes) {
  const uint32_t end = has_helper_lanes ? find_end_of_mode(program) : 0;
  if (has_helper_lanes) choose_discard_or_demote(program, end);
  const std::vector<Inst>& code = program.code;
  const auto asks_for_lanes = [](const Inst& inst) { return inst.pseudo == Pseudo::live_lanes; };
  if (end == 0 && std::none_of(code.begin(), code.end(), asks_for_lanes)) return;

  Rewriter out(program);
  out.keep(code[0]);
  const Value exec = program.exec();
  Value live;
  if (end != 0 && std::any_of(code.begin(), code.end(), needs_live_mask)) {
    live = out.copy(program.mask_class(), exec);
    program.temps[live.id].reassigned = true;
  }
  if (end != 0) out.mask_logic(Opcode::s_wqm_b32, exec, {exec});

  const std::vector<uint32_t> exits = find_worthy_exits(program, end);
  unsigned depth = 0;
  for (uint32_t index = 1; index < code.size(); ++index) {
    const Inst& inst = code[index];
    out.set_location(inst.loc);
    if (index == end && live.present()) out.add(Pseudo::discard, {}, {live.negated()});
    depth += inst.opens();
    depth -= inst.closes();
    if (inst.pseudo == Pseudo::live_lanes) {
      out.add(Pseudo::copy, {program.results(inst)[0]}, {index < end ? live : program.mask_constant(true)});
    } else if (inst.pseudo == Pseudo::demote) {
      const Value condition = program.sources(inst)[0];
      const Value lanes = depth == 0 ? condition : out.both(exec, condition);
      out.mask_logic(lanes.negate ? Opcode::s_and_b32 : Opcode::s_andn2_b32, live, {live, lanes.plain()});
      if (depth == 0 && std::ranges::binary_search(exits, index, std::greater())) {
        const Value quads = program.new_temp(program.mask_class());
        out.mask_logic(Opcode::s_wqm_b32, quads, {live});
        out.add(Pseudo::discard, {}, {quads.negated()});
      }
    } else {
      out.keep(index < end && (inst.flags & flag::exact) ? narrowed_to(program, inst, live) : inst);
    }
  }
  out.finish();
}

}  // namespace mezzo::rdna2::machine
