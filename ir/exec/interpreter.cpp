// Lays out registers and variables for a job, and runs its waves: one at a time for a draw, and those of a
// workgroup in turn from barrier to barrier.
#include "ir/exec/wave.h"

namespace mezzo::exec {

using namespace ir;

namespace {

/// Registers and cells, over all lanes that run at once.
constexpr uint64_t most_words = uint64_t(1) << 28;

void require(bool condition, const char* message) {
  if (!condition) throw ExecutionError(ExecutionError::Cause::unsupported, message);
}

uint32_t in_order(const Launch& launch, uint32_t index, uint32_t count) {
  return launch.options.contrary ? count - 1 - index : index;
}

void run_draw(Launch& launch, uint32_t lanes) {
  const uint32_t size = launch.job.wave_size, waves = (lanes + size - 1) / size;
  Wave wave(launch);
  for (uint32_t index = 0; index < waves; ++index) {
    const uint32_t first = in_order(launch, index, waves) * size;
    wave.start(first, std::min(size, lanes - first));
    while (!wave.run()) {
    }
  }
}

void run_dispatch(Launch& launch) {
  const uint32_t size = launch.job.wave_size, lanes = launch.group_invocations();
  const auto [across, down, deep] = launch.job.dispatch.groups;
  std::vector<Wave> waves;
  for (uint32_t first = 0; first < lanes; first += size) waves.emplace_back(launch);
  for (uint32_t group = 0, groups = across * down * deep; group < groups; ++group) {
    launch.shared.clear(launch.shared_cell_count);
    std::vector<Wave*> running;
    for (uint32_t index = 0; index < waves.size(); ++index) {
      const uint32_t first = in_order(launch, index, uint32_t(waves.size())) * size;
      waves[index].start(first, std::min(size, lanes - first), in_order(launch, group, groups));
      running.push_back(&waves[index]);
    }
    while (!running.empty()) std::erase_if(running, [](Wave* wave) { return wave->run(); });
  }
}

uint32_t lanes_at_once(const Launch& launch) {
  if (launch.shader.stage == Stage::compute) return launch.group_invocations();
  return launch.shader.stage == Stage::vertex ? launch.job.vertices.count : lane_count(launch.job.fragments);
}

Result run_specialized(const Shader& shader, const Job& job, const InterpreterOptions& options) {
  require(shader.stage == Stage::vertex || shader.stage == Stage::fragment || shader.stage == Stage::compute,
          "only vertex, fragment and compute shaders can be run");
  assert(job.stage == shader.stage && job.wave_size % 4 == 0 && job.wave_size <= 64);
  Launch launch(shader, job, options);
  if (shader.stage == Stage::compute)
    run_dispatch(launch);
  else
    run_draw(launch, lanes_at_once(launch));
  return std::move(launch.result);
}

}  // namespace

Launch::Launch(const Shader& shader, const Job& job, const InterpreterOptions& options)
    : shader(shader), job(job), options(options), interface(shader), result{job.resources} {
  if (shader.stage == Stage::fragment) result.discarded.resize(job.invocation_count());
  wave_width = std::min(job.wave_size, lanes_at_once(*this));
  place_registers();
  place_variables();
  const uint64_t lanes = shader.stage == Stage::compute ? group_invocations() : wave_width;
  require((uint64_t(first_register.back()) + first_local.back()) * lanes <= most_words,
          "the shader is too large to interpret");
}

uint32_t Launch::group_invocations() const {
  const auto [across, down, deep] = shader.modes.workgroup_size;
  return across * down * deep;
}

void Launch::place_registers() {
  uint32_t next = 0;
  for (const Function& function : shader.functions) {
    first_value.push_back(uint32_t(first_register.size()));
    for (const Inst& inst : function.insts) {
      first_register.push_back(next);
      if (!inst.type.is_none())
        next += inst.type.scalar() == Scalar::ptr ? sizeof(Pointer) / 8 : inst.type.lanes();
    }
  }
  first_register.push_back(next);
}

uint32_t Launch::place_variable(VariableId variable, uint32_t first) {
  const uint64_t end = first + interface.layout().cell_count(shader.variables[variable].type);
  require(end <= most_words, "the shader's variables are too large to interpret");
  first_cell[variable] = first;
  return uint32_t(end);
}

void Launch::place_variables() {
  std::vector<bool> named(shader.variables.size());
  for (const Function& function : shader.functions)
    for (const Inst& inst : function.insts)
      if (inst.op == Op::deref_var) named[inst.imm] = true;

  first_cell.resize(shader.variables.size());
  std::vector<std::vector<VariableId>> locals(shader.functions.size());
  uint32_t private_count = 0;
  for (VariableId id = 0; id < shader.variables.size(); ++id) {
    const Variable& variable = shader.variables[id];
    if (!named[id]) continue;
    if (variable.mode == Mode::local) {
      locals[variable.function].push_back(id);
    } else if (variable.mode == Mode::shared) {
      shared_cell_count = place_variable(id, shared_cell_count);
    } else if (variable.mode == Mode::table) {
      place_variable(id, uint32_t(tables.bits.size()));
      for (Ref leaf : variable.initializer)
        for (unsigned lane = 0; lane < leaf.lanes(); ++lane)
          tables.bits.push_back(shader.constants.bits(leaf, lane));
      tables.written.resize(tables.bits.size(), true);
    } else if (variable.mode == Mode::private_) {
      private_count = place_variable(id, private_count);
    } else if (variable.mode == Mode::input || variable.mode == Mode::output) {
      private_count = place_variable(id, private_count);
      for (const Place& leaf : interface.leaves(interface.whole_variable(id)))
        (variable.mode == Mode::input ? inputs : outputs).push_back(leaf);
    }
  }
  for (const std::vector<VariableId>& owned : locals) {
    first_local.push_back(private_count);
    for (VariableId id : owned) private_count = place_variable(id, private_count);
  }
  first_local.push_back(private_count);
}

Result interpret(const Shader& shader, const Job& job, const InterpreterOptions& options) {
  if (job.specializations.empty()) return run_specialized(shader, job, options);
  Shader specialized = shader;
  apply_specializations(specialized, job.specializations);
  return run_specialized(specialized, job, options);
}

}  // namespace mezzo::exec
