#include "backend/rdna2/stats/statistics.h"

#include <algorithm>

#include "backend/rdna2/isa/codec.h"

namespace mezzo::rdna2 {
namespace {

// One compute unit of gfx1030.
constexpr uint32_t simds = 2;
constexpr uint32_t lds_bytes = 65536, lds_granule = 1024;
constexpr uint32_t barriers = 16;
// In registers of 32 lanes, for each SIMD.
constexpr uint32_t vector_registers = 1024, register_granule = 16;

uint32_t divide_up(uint32_t amount, uint32_t unit) { return (amount + unit - 1) / unit; }

bool is_conversion(Opcode opcode) {
  using enum Opcode;
  return opcode == v_cvt_f16_f32 || opcode == v_cvt_f32_f16 || opcode == v_cvt_pkrtz_f16_f32 ||
         opcode == v_pack_b32_f16;
}

bool is_move(Opcode opcode) {
  return opcode == Opcode::v_mov_b32 || opcode == Opcode::v_swap_b32 ||
         info(opcode).has(property::crosses_lanes | property::effect);
}

void count_work(Work work, Statistics& statistics) {
  statistics.conversions += work == Work::conversion;
  statistics.arithmetic += work >= Work::full;
  statistics.arithmetic_16bit += work >= Work::half;
  statistics.packed += work == Work::packed;
}

}  // namespace

Work work_of(Opcode opcode) {
  const OpcodeInfo& row = info(opcode);
  if (!row.is_vector_alu() || is_move(opcode)) return Work::other;
  if (is_conversion(opcode)) return Work::conversion;
  if (row.has(property::mixes)) return Work::mixed;
  return is_packed(row.sources[0]) ? Work::packed : is_16bit(row.sources[0]) ? Work::half : Work::full;
}

uint32_t occupancy(const Metadata& metadata) {
  const uint32_t granules =
      divide_up(std::max(metadata.vgprs, 1u) * (metadata.wave_size / 32), register_granule);
  const uint32_t waves = std::min(max_waves_per_simd, vector_registers / register_granule / granules);
  if (metadata.stage != Stage::compute) return waves;
  // Only whole workgroups fit.
  const auto [width, height, depth] = metadata.workgroup_size;
  const uint32_t waves_per_group = std::max(divide_up(width * height * depth, metadata.wave_size), 1u);
  uint32_t groups = waves * simds / waves_per_group;
  if (metadata.lds_bytes != 0)
    groups = std::min(groups, lds_bytes / lds_granule / divide_up(metadata.lds_bytes, lds_granule));
  if (waves_per_group > 1) groups = std::min(groups, barriers);
  return divide_up(groups * waves_per_group, simds);
}

Statistics measure(const Assembly& assembly, const Metadata& metadata) {
  Statistics statistics{.stage = metadata.stage,
                        .wave_size = metadata.wave_size,
                        .vgprs = metadata.vgprs,
                        .sgprs = metadata.sgprs,
                        .spilled_vgprs = metadata.spilled_vgprs,
                        .spilled_sgprs = metadata.spilled_sgprs,
                        .scratch_bytes = metadata.scratch_bytes,
                        .lds_bytes = metadata.lds_bytes,
                        .occupancy = occupancy(metadata),
                        .code_bytes = uint32_t(assembly.constant_data.size() * 4),
                        .cycles = estimate_cycles(assembly)};
  for (const Instruction& instruction : assembly.instructions) {
    const OpcodeInfo& row = info(instruction.opcode);
    statistics.code_bytes += encoded_words(instruction) * 4;
    if (instruction.opcode == Opcode::label || instruction.opcode == Opcode::s_code_end) continue;
    ++statistics.instructions;
    ++statistics.by_unit[unsigned(row.unit)];
    count_work(work_of(instruction.opcode), statistics);
  }
  return statistics;
}

}  // namespace mezzo::rdna2
