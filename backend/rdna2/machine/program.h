// The machine IR: gfx1030 instructions over SSA temporaries, in one flat list with the structured control
// flow of the shared IR. docs/rdna2-machine.md describes the stages that work on it.
//
//   begin_if c ... jump  begin_else ... jump  end_if -> phis       a jump is `yield` or `break_loop`
//   begin_loop initial -> phis ... jump  end_loop -> phis          a jump is `repeat` or `break_loop`
//
// A temporary is visible to the end of the arm or body that defines it.
#pragma once

#include <initializer_list>
#include <span>
#include <vector>

#include "backend/rdna2/isa/instruction.h"
#include "backend/rdna2/machine/value.h"

namespace mezzo::rdna2::machine {

/// A list of values, written in braces or held elsewhere.
struct Values : std::span<const Value> {
  using span::span;
  Values(std::initializer_list<Value> list) : span(list.begin(), list.size()) {}
  Values(std::span<const Value> list) : span(list) {}
};

enum class Pseudo : uint8_t {
  none,       ///< A hardware instruction.
  arguments,  ///< Defines what the wave starts with.
  copy,       ///< The result is the sources, laid end to end.
  // The first source is a lane mask.
  discard,
  demote,
  live_lanes,  ///< The mask of lanes that are not helpers.
  begin_whole_wave,
  end_whole_wave,
  // Control flow.
  begin_if,
  begin_else,
  end_if,
  begin_loop,
  end_loop,
  yield,
  break_loop,
  repeat,
};

namespace flag {
enum Flag : uint8_t {
  none = 0,
  quad = 1,       ///< Reads the other lanes of its quad, so helper lanes must have run up to here.
  exact = 2,      ///< Must not run in helper lanes. The builder sets it on all stores but those to scratch.
  read_only = 4,  ///< A load from memory that nothing changes while the shader runs.
  ordered = 8,    ///< Stays in order with stores and is never removed, like a volatile load.
  masked = 16,    ///< Exact, amid whole-quad code: its last source is the mask of live lanes.
  parted = 32,    ///< A break inside a divergent `if` of its loop: the wave goes on with other lanes.
};
}  // namespace flag

struct Inst {
  Opcode opcode = Opcode::s_nop;
  Pseudo pseudo = Pseudo::none;
  uint8_t flags = flag::none;
  uint32_t first = 0;  ///< In Program::operands: the results, then the sources.
  uint32_t result_count = 0;
  uint32_t source_count = 0;  ///< Those of the hardware's slots, then any scc or m0 that it reads.
  Fields fields{};  ///< Control flow keeps the number of its Construct, or its target's, in `immediate`.
  SourceLoc loc{};

  bool is_hardware() const { return pseudo == Pseudo::none; }
  bool is_control() const { return pseudo >= Pseudo::begin_if; }
  bool is_jump() const { return pseudo >= Pseudo::yield; }
  bool opens() const { return pseudo == Pseudo::begin_if || pseudo == Pseudo::begin_loop; }
  bool closes() const { return pseudo == Pseudo::end_if || pseudo == Pseudo::end_loop; }
  bool feeds_phis() const { return is_jump() || pseudo == Pseudo::begin_loop; }
};

struct Temp {
  RegClass type;
  bool needs_low_half : 1 = false;  ///< A half that some instruction cannot reach in the high half.
  bool reassigned : 1 = false;      ///< Written more than once: a saved exec, or a lane mask being gathered.
  bool never_spilled : 1 = false;
  uint16_t argument = no_argument;  ///< The register that it arrives in.

  static constexpr uint16_t no_argument = 0xffff;
};

/// An `if` or a loop.
struct Construct {
  bool is_loop = false;
  /// An `if` whose lanes may part, or a loop that they may leave at different times.
  bool divergent = false;
  bool repeats = false;
  /// Some lanes that enter an arm of this `if` leave it before the jump that ends the arm; or, for a loop,
  /// some are discarded in it.
  bool loses_lanes = false;
  bool saves = false;  ///< Whether it writes `saved`, as opposed to finding the mask there or needing none.
  Value saved;         ///< The lane mask that is needed to restore exec, if any.
};

struct Program {
  unsigned wave_size = 64;
  std::vector<Inst> code;
  std::vector<Value> operands;
  std::vector<Temp> temps;
  std::vector<Construct> constructs;
  std::vector<uint32_t> constant_data;
  /// If there is any, the code starts by putting its address in this SGPR and the next.
  unsigned constant_data_sgpr = 0;

  std::span<Value> results(const Inst& inst) { return {operands.data() + inst.first, inst.result_count}; }
  std::span<const Value> results(const Inst& inst) const {
    return {operands.data() + inst.first, inst.result_count};
  }
  std::span<Value> sources(const Inst& inst) {
    return {operands.data() + inst.first + inst.result_count, inst.source_count};
  }
  std::span<const Value> sources(const Inst& inst) const {
    return {operands.data() + inst.first + inst.result_count, inst.source_count};
  }
  Construct& construct(const Inst& control) { return constructs[control.fields.immediate]; }
  const Construct& construct(const Inst& control) const { return constructs[control.fields.immediate]; }

  RegClass mask_class() const { return {Kind::sgpr, uint8_t(wave_size / 16), true}; }
  Value mask_constant(bool set) const { return {set ? ~0u : 0u, Kind::constant, 0, mask_class().halves}; }
  Value exec() const { return {0, Kind::exec, 0, mask_class().halves}; }
  /// The opcode for lane masks, given its 32-bit form.
  Opcode mask_opcode(Opcode narrow) const;

  Value whole(uint32_t temp) const { return {temp, temps[temp].type.kind, 0, temps[temp].type.halves}; }
  Value new_temp(RegClass type) {
    temps.push_back({type});
    return whole(uint32_t(temps.size() - 1));
  }
  /// `model` with new operands, which must not be in `operands`. The caller puts it in the code.
  Inst make(Inst model, Values results, Values sources);
};

/// The most VGPRs that cost no more occupancy than `needed` do. They are granted in steps, and the first four
/// steps still let all waves in.
constexpr unsigned granted_vgprs(unsigned needed, unsigned wave_size) {
  const unsigned step = wave_size == 64 ? 8 : 16;
  return needed <= 4 * step ? 4 * step : (needed + step - 1) / step * step;
}

/// Where a construct's markers are in the code. Only an `if` has a middle.
struct Extent {
  uint32_t begin = 0;
  uint32_t middle = 0;
  uint32_t end = 0;
};

std::vector<Extent> find_extents(const Program& program);

/// The marker whose results receive the sources of a jump or of `begin_loop`.
const Inst& phis_of(const Program& program, std::span<const Extent> extents, const Inst& jump);

}  // namespace mezzo::rdna2::machine
