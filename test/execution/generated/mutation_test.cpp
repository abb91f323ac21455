// Would the tests notice a broken back end? Each mutant is a generated program's machine code with one
// instruction damaged, judged as the programs are: by the simulator's checks and the interpreter's results.
#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <random>

#include "backend/rdna2/isa/codec.h"
#include "backend/rdna2/isa/operands.h"
#include "backend/rdna2/sim/simulate.h"
#include "cli/driver/emit_isa.h"
#include "test/execution/generated/program.h"
#include "test/execution/harness/agreement.h"
#include "test/execution/harness/checks.h"

namespace mezzo::test {
namespace {

using rdna2::Instruction;
using rdna2::Opcode;
using rdna2::Operand;

/// The damaged form of an instruction, if it is of the right kind.
using Mutation = std::optional<Instruction> (*)(const Instruction&, const rdna2::Metadata&);

std::optional<Instruction> drop_wait(const Instruction& instruction, const rdna2::Metadata&) {
  return instruction.opcode == Opcode::s_waitcnt ? std::optional(Instruction{}) : std::nullopt;
}

std::optional<Instruction> drop_exec_restore(const Instruction& instruction,
                                             const rdna2::Metadata& metadata) {
  const Opcode opcode = instruction.opcode;
  const bool restores = opcode == Opcode::s_mov_b32 || opcode == Opcode::s_mov_b64 ||
                        opcode == Opcode::s_or_b32 || opcode == Opcode::s_or_b64;
  return restores && instruction.results[0] == Operand::exec(metadata.wave_size)
             ? std::optional(Instruction{})
             : std::nullopt;
}

/// Reads the neighbouring register, which usually holds a plausible value.
std::optional<Instruction> read_wrong_register(const Instruction& instruction,
                                               const rdna2::Metadata& metadata) {
  Instruction mutant = instruction;
  const auto source = std::ranges::find_if(mutant.sources, &Operand::is_vgpr);
  if (source == mutant.sources.end()) return std::nullopt;
  *source = Operand::vgpr(source->index() ? source->index() - 1 : 1, source->dwords);
  return find_fault(mutant, metadata.wave_size) ? std::nullopt : std::optional(mutant);
}

struct MutationKind {
  std::string name;
  Mutation mutate;
  /// Some mutants change nothing: a wait for a load on a path not taken, a restore when no lane had left, or
  /// an operand whose value does not matter.
  double least_noticed;
};

const MutationKind kinds[] = {{"dropped waits", drop_wait, 0.8},
                              {"dropped exec restores", drop_exec_restore, 0.5},
                              {"wrong registers", read_wrong_register, 0.5}};

class Subject {
 public:
  explicit Subject(uint64_t seed) : generated_(generate_program(seed)), random_(seed) {
    const std::string path = fmt::format("program-{}.{}", seed, stage_extension(generated_.job.stage));
    expected_.emplace(
        Program(path, generated_.source).run({Executor::source, MediumpMode::bits32}, generated_.job));
    const cli::Settings settings{.wave_size = seed % 2 ? 32u : 64u};
    cli::Compilation compilation(path, generated_.source, settings);
    if (!compilation.run([&] { compiled_ = compile_to_isa(compilation); }))
      throw Rejected(compilation.messages());
    rdna2::Profile profile;
    if (const Fault fault = expected_->difference(
            simulate(encode(compiled_.assembly), compiled_.metadata, generated_.job, {&profile})))
      throw std::runtime_error(*fault);
    generated_.job.step_limit = profile.total() * 4;
  }

  /// Tries a few of the instructions that the job reaches.
  void mutate(const MutationKind& kind, const Report& report) {
    const std::vector<Instruction>& instructions = compiled_.assembly.instructions;
    std::vector<std::pair<size_t, Instruction>> mutants;
    for (size_t index = 0; index < instructions.size(); ++index) {
      const std::optional<Instruction> mutant = kind.mutate(instructions[index], compiled_.metadata);
      if (mutant && encoded_words(*mutant) == encoded_words(instructions[index]))
        mutants.emplace_back(index, *mutant);
    }
    std::shuffle(mutants.begin(), mutants.end(), random_);
    mutants.resize(std::min<size_t>(mutants.size(), 8));
    for (const auto& [index, mutant] : mutants) {
      if (!is_reached(index)) continue;
      report.count(kind.name);
      report.count(kind.name + " noticed", is_noticed(index, mutant));
    }
  }

 private:
  bool is_reached(size_t index) {
    rdna2::Assembly marked = compiled_.assembly;
    marked.instructions[index] = {.opcode = Opcode::s_code_end};
    marked.instructions.insert(marked.instructions.begin() + index,
                               encoded_words(compiled_.assembly.instructions[index]) - 1, Instruction{});
    return fails(marked);
  }

  bool is_noticed(size_t index, const Instruction& mutant) {
    rdna2::Assembly damaged = compiled_.assembly;
    damaged.instructions[index] = mutant;
    return fails(damaged);
  }

  bool fails(const rdna2::Assembly& assembly) try {
    return expected_->difference(simulate(encode(assembly), compiled_.metadata, generated_.job)).has_value();
  } catch (const exec::ExecutionError&) {
    return true;
  }

  GeneratedProgram generated_;
  std::mt19937 random_;
  std::optional<Expectation> expected_;
  rdna2::Compiled compiled_;
};

}  // namespace

TEST_CASE("damaged machine code is noticed", "[mutation]") {
  std::vector<std::string> names;
  for (size_t seed = 0; seed < 300; ++seed) names.push_back(fmt::format("mutants-{}", seed));
  Tally tally = sweep(names, 30, [](size_t seed, const Report& report) {
    Subject subject(seed);
    for (const MutationKind& kind : kinds) subject.mutate(kind, report);
  });
  CHECK(tally.failed == 0);
  for (const MutationKind& kind : kinds) {
    INFO(kind.name);
    CHECK((tally.cases == 0 || tally.counts[kind.name] > 0));
    CHECK(tally.counts[kind.name + " noticed"] >= kind.least_noticed * tally.counts[kind.name]);
  }
}

}  // namespace mezzo::test
