// One shader, compiled on demand for any executor.
#pragma once

#include <map>

#include "backend/rdna2/compile.h"
#include "cli/driver/compilation.h"
#include "ir/exec/job.h"

namespace mezzo::test {

enum class Executor : uint8_t {
  source,   ///< The interpreter, before any pass.
  ir,       ///< The interpreter, after the passes.
  isa,      ///< The simulator.
  spirv,    ///< Our module on lavapipe.
  glslang,  ///< glslang's module on lavapipe.
};

struct Setup {
  Executor on = Executor::source;
  MediumpMode mediump = MediumpMode::bits16;
  OptLevel level = OptLevel::speed;
  uint32_t wave_size = 64;
  bool spills = false;  ///< Under a register limit that most shaders pass.

  bool on_lavapipe() const { return on >= Executor::spirv; }
  /// The executor and the options of `mezzo` that give this setup.
  std::string name() const;
  /// False where the executor is missing, or left out of MEZZO_TEST_ON.
  bool is_wanted() const;
  bool operator==(const Setup&) const = default;
};

/// Each executor at 16 and 32 bits; the simulator also in both wave sizes, and with spills.
std::vector<Setup> usual_setups();
/// `usual_setups` at -O0 as well, and with relaxed precision.
std::vector<Setup> all_setups();

/// Thrown when a shader does not compile.
struct Rejected : std::runtime_error {
  using runtime_error::runtime_error;
};

class Program {
 public:
  /// The stage comes from the extension of `path`.
  Program(std::string path, std::string text) : path_(std::move(path)), text_(std::move(text)) {}

  const std::string& path() const { return path_; }
  const std::string& text() const { return text_; }

  /// As the front end leaves it.
  const ir::Shader& shader(MediumpMode mediump = MediumpMode::bits32, OptLevel level = OptLevel::speed);
  /// For an executor on lavapipe. It has passed spirv-val.
  std::vector<uint32_t> module(const Setup& setup);
  rdna2::Compiled machine_code(const Setup& setup) const;
  /// Throws Rejected where `run` would.
  void compile(const Setup& setup);
  exec::Result run(const Setup& setup, exec::Job job);

  TargetEnv env = TargetEnv::vulkan1_0;

 private:
  using Runner = std::function<exec::Result(const exec::Job&)>;

  void compile_with(const Setup& setup, const std::function<void(cli::Compilation&)>& steps) const;

  Runner make_runner(const Setup& setup);

  std::string path_, text_;
  std::map<std::pair<MediumpMode, OptLevel>, ir::Shader> translated_;
  std::optional<Setup> compiled_for_;
  Runner runner_;
};

}  // namespace mezzo::test
