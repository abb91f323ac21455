// Moves between lanes and registers: DPP (RDNA2 manual, section 13.3.9), permutes (10.4.4, 12.13.1), single
// lanes, and relative indexing (6.6). Shaders may leave what they read from another lane undefined, so these
// pass junk on without its mark.
#include "backend/rdna2/sim/units.h"

namespace mezzo::rdna2::sim {
namespace {

constexpr int no_lane = -1;
using LaneMap = std::array<int, 64>;

int dpp16_source(int pattern, int lane) {
  const int row = lane & ~15, position = lane & 15, amount = pattern & 15;
  if (pattern < dpp::row_shift_left) return (lane & ~3) | (pattern >> (lane & 3) * 2 & 3);
  switch (pattern - amount) {
    case dpp::row_shift_left: return position + amount < 16 ? lane + amount : no_lane;
    case dpp::row_shift_right: return position >= amount ? lane - amount : no_lane;
    case dpp::row_rotate_right: return row | ((position - amount) & 15);
    case dpp::row_mirror: return lane ^ (pattern == dpp::row_mirror ? 15 : 7);
    case dpp::row_share: return row | amount;
    case dpp::row_xor: return lane ^ amount;
    default: fault("gfx1030 has no such DPP pattern");
  }
}

int swizzle_source(int pattern, int lane) {
  if (pattern >= 0xc000) unsupported("the rotating and FFT swizzles");
  if (pattern & 0x8000) return dpp16_source(pattern & 255, lane);
  return (lane & 32) | (((lane & pattern & 31) | (pattern >> 5 & 31)) ^ (pattern >> 10 & 31));
}

/// A lane whose source is missing or inactive reads 0 if `missing_reads_zero`, and otherwise leaves `lanes`.
LaneWords gather(const Wave& wave, Operand from, const LaneMap& sources, bool reads_inactive,
                 bool missing_reads_zero, LaneMask& lanes) {
  const LaneMask readable = reads_inactive ? wave.all_lanes() : wave.exec();
  const LaneWords& words = wave.vector(from.index(), lanes ? readable : 0).words;
  LaneWords gathered{};
  for (const unsigned lane : Lanes{lanes}) {
    if (sources[lane] != no_lane && (readable >> sources[lane] & 1))
      gathered[lane] = words[sources[lane]];
    else if (!missing_reads_zero)
      lanes &= ~lane_bit(lane);
  }
  return gathered;
}

void permute_rows(Wave& wave, const Instruction& instruction) {
  const uint64_t selectors = wave.scalar(instruction.sources[1], instruction.literal) |
                             wave.scalar(instruction.sources[2], instruction.literal) << 32;
  const int other_row = instruction.opcode == Opcode::v_permlanex16_b32 ? 16 : 0;
  LaneMap sources;
  for (int lane = 0; lane < 64; ++lane)
    sources[lane] = ((lane & ~15) ^ other_row) | int(selectors >> (lane & 15) * 4 & 15);
  LaneMask lanes = wave.exec();
  const LaneWords words = gather(wave, instruction.sources[0], sources, instruction.fields.fetch_inactive,
                                 instruction.fields.bound_control, lanes);
  wave.set_vector(instruction.results[0].index(), lanes, words);
}

/// These work within each half of a wave64.
void permute_through_lds(Wave& wave, const Instruction& instruction) {
  LaneMask lanes = wave.exec();
  const bool swizzles = instruction.opcode == Opcode::ds_swizzle_b32;
  const LaneWords& addresses = wave.vector(instruction.sources[0].index(), lanes).words;
  LaneMap sources;
  sources.fill(no_lane);
  for (const unsigned lane : Lanes{lanes}) {
    const unsigned named = (lane & 32) | ((addresses[lane] + instruction.fields.immediate) >> 2 & 31);
    if (instruction.opcode == Opcode::ds_permute_b32)
      sources[named] = int(lane);
    else
      sources[lane] = swizzles ? swizzle_source(instruction.fields.immediate, int(lane)) : int(named);
  }
  const LaneWords words = gather(wave, instruction.sources[swizzles ? 0 : 1], sources, false, true, lanes);
  wave.scoreboard.issue(Queue::shared_memory);
  wave.set_vector(instruction.results[0].index(), lanes, words, lanes, Half::both, Writer::shared_memory);
}

void read_lane(Wave& wave, const Instruction& instruction, unsigned lane, bool is_meant) {
  wave.set_scalar(instruction.results[0],
                  wave.vector(instruction.sources[0].index(), is_meant ? lane_bit(lane) : 0).words[lane]);
}

void set_from_scalar(Wave& wave, unsigned index, LaneMask lanes, const Instruction& instruction) {
  LaneWords words;
  words.fill(uint32_t(wave.scalar(instruction.sources[0], instruction.literal)));
  wave.set_vector(index, lanes, words);
}

void set_from_vector(Wave& wave, unsigned index, const VectorRegister& source) {
  wave.set_vector(index, wave.exec(), source.words, source.defined(Half::both));
}

void move_relative(Wave& wave, const Instruction& instruction) {
  const unsigned offset = unsigned(wave.scalar(Operand::m0()));
  const bool indexes_result = instruction.opcode == Opcode::v_movreld_b32;
  const unsigned to = instruction.results[0].index() + (indexes_result ? offset : 0);
  if (!instruction.sources[0].is_vgpr()) return set_from_scalar(wave, to, wave.exec(), instruction);
  set_from_vector(wave, to,
                  wave.vector(instruction.sources[0].index() + (indexes_result ? 0 : offset), wave.exec()));
}

void swap_registers(Wave& wave, unsigned first, unsigned second) {
  const VectorRegister saved = wave.vector(first, wave.exec());
  set_from_vector(wave, first, wave.vector(second, wave.exec()));
  set_from_vector(wave, second, saved);
}

}  // namespace

LaneWords shuffled_source(const Wave& wave, const Instruction& instruction, LaneMask& lanes) {
  const Fields& fields = instruction.fields;
  const bool by_eights = fields.shuffle == LaneShuffle::dpp8;
  LaneMap sources;
  for (int lane = 0; lane < 64; ++lane) {
    sources[lane] = by_eights ? (lane & ~7) | (fields.immediate >> (lane & 7) * 3 & 7)
                              : dpp16_source(fields.immediate, lane);
    if ((fields.rows_off >> lane / 16 & 1) || (fields.banks_off >> (lane / 4 & 3) & 1))
      lanes &= ~lane_bit(lane);
  }
  return gather(wave, instruction.sources[0], sources, fields.fetch_inactive,
                fields.bound_control || by_eights, lanes);
}

void execute_lane_move(Wave& wave, const Instruction& instruction) {
  const auto named_lane = [&] { return unsigned(wave.scalar(instruction.sources[1]) % wave.size); };
  switch (instruction.opcode) {
    case Opcode::v_nop: return;
    case Opcode::v_readfirstlane_b32:
      return read_lane(wave, instruction, wave.exec() ? *Lanes{wave.exec()} : 0, wave.exec() != 0);
    case Opcode::v_readlane_b32: return read_lane(wave, instruction, named_lane(), true);
    case Opcode::v_writelane_b32:
      return set_from_scalar(wave, instruction.results[0].index(), lane_bit(named_lane()), instruction);
    case Opcode::v_permlane16_b32:
    case Opcode::v_permlanex16_b32: return permute_rows(wave, instruction);
    case Opcode::v_movreld_b32:
    case Opcode::v_movrels_b32: return move_relative(wave, instruction);
    case Opcode::v_swap_b32:
      return swap_registers(wave, instruction.results[0].index(), instruction.results[1].index());
    default: return permute_through_lds(wave, instruction);
  }
}

}  // namespace mezzo::rdna2::sim
