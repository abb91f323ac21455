// A throughput model: with enough waves to hide latency, a shader runs at the pace of its busiest pipe. Costs
// are cycles of one SIMD, so a pipe that the two SIMDs of a compute unit share counts double.
#include <algorithm>
#include <optional>

#include "backend/rdna2/stats/statistics.h"

namespace mezzo::rdna2 {
namespace {

// For 32 lanes.
constexpr uint32_t quarter_rate_cycles = 4, double_cycles = 16;
constexpr uint32_t cycles_per_dword = 2;
constexpr uint32_t texel_cycles = 16;
constexpr uint32_t export_cycles_per_register = 2;

uint32_t vector_alu_cycles(const OpcodeInfo& row) {
  if (row.sources[0] == OperandType::f64 || row.results[0] == OperandType::f64) return double_cycles;
  return row.has(property::quarter_rate) ? quarter_rate_cycles : 1;
}

/// A memory instruction's larger direction.
uint32_t dwords_moved(const Instruction& instruction, const OpcodeInfo& row) {
  const uint32_t stored = row.has(property::stores) ? instruction.sources[row.source_count - 1].dwords : 0;
  return std::max<uint32_t>(instruction.results[0].dwords,
                            row.has(property::two_addresses) ? stored * 2 : stored);
}

void add_cost(const Instruction& instruction, uint32_t passes, Cycles& cycles) {
  const OpcodeInfo& row = info(instruction.opcode);
  const auto add = [&](Pipe pipe, uint32_t amount) { cycles.by_pipe[unsigned(pipe)] += amount; };
  switch (row.unit) {
    case Unit::control: return;
    case Unit::branch:
    case Unit::scalar_alu:
    case Unit::scalar_memory: return add(Pipe::scalar, 1);
    case Unit::vector_alu:
      if (row.has(property::transcendental)) add(Pipe::transcendental, passes * quarter_rate_cycles);
      return add(Pipe::vector_alu, passes * vector_alu_cycles(row));
    case Unit::interpolation: return add(Pipe::vector_alu, passes);
    case Unit::shared_memory:
      return add(Pipe::shared_memory, passes * cycles_per_dword * dwords_moved(instruction, row));
    case Unit::vector_memory:
      return add(Pipe::texture_and_memory,
                 passes * (row.has(property::converts) ? texel_cycles
                                                       : cycles_per_dword * dwords_moved(instruction, row)));
    case Unit::texture: return add(Pipe::texture_and_memory, passes * texel_cycles);
    case Unit::exports:
      return add(Pipe::exports, passes * export_cycles_per_register *
                                    uint32_t(std::ranges::count_if(instruction.sources, &Operand::present)));
  }
}

/// The paths that reach a point; nothing if none does.
using Arrivals = std::optional<PathCycles>;

void merge(Arrivals& into, const Arrivals& other) {
  if (!into) into = other;
  for (unsigned pipe = 0; other && pipe < pipe_count; ++pipe) {
    into->shortest.by_pipe[pipe] = std::min(into->shortest.by_pipe[pipe], other->shortest.by_pipe[pipe]);
    into->longest.by_pipe[pipe] = std::max(into->longest.by_pipe[pipe], other->longest.by_pipe[pipe]);
  }
}

struct Label {
  Arrivals arrivals;
  bool is_behind = false;
};

}  // namespace

std::string_view name_of(Pipe pipe) {
  static constexpr char names[][20] = {"vector_alu",    "transcendental",     "scalar",
                                       "shared_memory", "texture_and_memory", "exports"};
  return names[unsigned(pipe)];
}

Pipe Cycles::limit() const { return Pipe(std::ranges::max_element(by_pipe) - by_pipe.begin()); }

PathCycles estimate_cycles(const Assembly& assembly) {
  std::vector<Label> labels;
  const auto label_of = [&](const Instruction& instruction) -> Label& {
    labels.resize(std::max<size_t>(labels.size(), instruction.fields.immediate + 1));
    return labels[instruction.fields.immediate];
  };
  Arrivals here = PathCycles{}, at_end;
  bool has_loops = false;
  for (const Instruction& instruction : assembly.instructions) {
    if (instruction.opcode == Opcode::label) {
      merge(here, label_of(instruction).arrivals);
      label_of(instruction).is_behind = true;
    }
    if (!here) continue;
    add_cost(instruction, assembly.wave_size / 32, here->shortest);
    add_cost(instruction, assembly.wave_size / 32, here->longest);
    const bool branches = info(instruction.opcode).has(property::branches);
    if (branches && label_of(instruction).is_behind) {
      has_loops = true;  // The path goes on to what follows the loop.
      continue;
    }
    if (branches) merge(label_of(instruction).arrivals, here);
    if (instruction.opcode == Opcode::s_endpgm) merge(at_end, here);
    if (instruction.opcode == Opcode::s_endpgm || instruction.opcode == Opcode::s_branch) here.reset();
  }
  merge(at_end, here);
  PathCycles cycles = at_end.value_or(PathCycles{});
  cycles.has_loops = has_loops;
  return cycles;
}

}  // namespace mezzo::rdna2
