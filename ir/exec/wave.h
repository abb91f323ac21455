// The interpreter's state: what the whole job shares, and one wave of invocations.
// Here a `lane` is an invocation of the wave, and a `component` is a lane of a vector.
#pragma once

#include <bit>
#include <memory>

#include "ir/exec/interface.h"
#include "ir/exec/interpreter.h"
#include "ir/exec/raster.h"
#include "ir/exec/sampling.h"

namespace mezzo::exec {

using LaneMask = uint64_t;

constexpr LaneMask lane_bit(unsigned lane) { return LaneMask(1) << lane; }
constexpr LaneMask lanes_below(unsigned count) { return count >= 64 ? ~LaneMask(0) : lane_bit(count) - 1; }

/// A range over the lanes of a mask.
struct Lanes {
  LaneMask mask = 0;
  bool descending = false;

  unsigned operator*() const { return descending ? 63 - std::countl_zero(mask) : std::countr_zero(mask); }
  void operator++() { mask ^= lane_bit(**this); }
  bool operator!=(Lanes) const { return mask != 0; }
  Lanes begin() const { return *this; }
  Lanes end() const { return {}; }
};

/// The storage of variables that have no declared layout.
struct Cells {
  std::vector<uint64_t> bits;
  std::vector<uint8_t> written;

  void clear(size_t count) {
    bits.assign(count, 0);
    written.assign(count, false);
  }
};

/// What all waves of a job share.
struct Launch {
  Launch(const ir::Shader& shader, const Job& job, const InterpreterOptions& options);

  const ir::Shader& shader;
  const Job& job;
  const InterpreterOptions& options;
  Interface interface;
  Result result;
  std::vector<Place> inputs, outputs;  ///< The leaves of the variables that the code names.
  unsigned wave_width = 0;             ///< The most lanes that a wave of this job has.

  std::vector<uint32_t> first_value;     ///< By function: where its instructions start in `first_register`.
  std::vector<uint32_t> first_register;  ///< By instruction; one more entry holds the total.
  std::vector<uint32_t> first_cell;      ///< By variable, in the cells of its mode.
  std::vector<uint32_t> first_local;     ///< By function; one more entry holds the cells of one lane.
  uint32_t shared_cell_count = 0;
  Cells shared, tables;

  uint32_t group_invocations() const;

 private:
  void place_registers();
  void place_variables();
  uint32_t place_variable(ir::VariableId variable, uint32_t first);
};

class Wave {
 public:
  explicit Wave(Launch& launch);

  /// Readies `count` lanes from `first` on: of the draw, or of the workgroup `group`.
  void start(uint32_t first, uint32_t count, uint32_t group = 0);
  /// Returns true at the end of the shader, and false at a barrier, past which the next call goes on.
  bool run();

 private:
  /// An open `if`, `loop` or call. Each lane is active or waits in exactly one of these.
  struct Construct {
    ir::Op op;
    uint32_t function;  ///< The function that holds `marker`.
    ir::Id marker;
    ir::Id resume;         ///< Where to go when no lane is left active.
    LaneMask pending = 0;  ///< Waiting for the else arm, or for the next iteration.
    LaneMask arrived = 0;  ///< Waiting at the end.
  };

  /// The two neighbours whose difference is a derivative.
  struct LanePair {
    unsigned from, to;
  };

  // Values and control flow: wave.cpp
  uint64_t* registers(uint32_t value, unsigned lane) const;
  ir::Value get(ir::Ref operand, unsigned lane) const;
  ir::Value operand(unsigned index, unsigned lane) const { return get(operands_[index], lane); }
  Pointer pointer(ir::Ref operand, unsigned lane) const;
  void put(uint32_t value, unsigned lane, const ir::Value& bits);
  void set(unsigned lane, ir::Value result, unsigned unwritten = 0);
  LaneMask lanes_where(ir::Ref condition) const;
  Lanes lanes_to_compute(bool depends_on_lane = false);
  Invocation invocation(unsigned lane) const;
  void enter(uint32_t function, ir::Id at);
  void control();
  void jump();
  void pass_to_phis(ir::Id marker);
  void call();
  void end_call();
  void compute();
  void execute();
  [[noreturn]] void refuse() const;

  // wave_memory.cpp
  void deref();
  Cells& cells(const Pointer& pointer, unsigned lane, size_t& index);
  ir::Value load(const Pointer& pointer, ir::ValueType type, unsigned lane);
  void store(const Pointer& pointer, const ir::Value& value, unsigned mask, unsigned lane);
  unsigned unwritten_components(const Pointer& pointer, ir::ValueType type, unsigned lane);
  bool is_private(const Pointer& pointer) const;
  Lanes lanes_with_effects() const { return {active_ & ~helpers_, launch_.options.contrary}; }
  void memory_access();
  void atomic();
  ir::Value atomic_result(const ir::Value& old, ir::Ref data, ir::Ref compared, unsigned lane) const;

  // wave_texture.cpp
  ir::Ref slot(unsigned index) const { return ir::optional_operand(operands_, index); }
  const ir::Type& image_type() const;
  Float3 floats(ir::Ref operand, unsigned lane) const;
  void texture();
  ir::Value filtered(const Image& image, unsigned lane) const;
  float level_of_detail(const Image& image, const Sampler& sampler, unsigned lane) const;
  TexelAddress texel_address(const Image& image, unsigned lane) const;
  ir::Value image_size(const Image& image, unsigned lane) const;
  ir::Value image_atomic(Image& image, unsigned lane);

  // wave_subgroup.cpp
  void subgroup();
  ir::Value vote(LaneMask members, unsigned lane) const;
  ir::Value read_ballot(unsigned lane) const;
  ir::Value shuffle(LaneMask members, unsigned lane) const;
  ir::Value reduce(LaneMask members, unsigned lane) const;

  // wave_stage.cpp
  Pixel pixel(unsigned lane) const { return pixel_of_lane(launch_.job.fragments, first_ + lane); }
  void read_inputs();
  void write_outputs();
  ir::Value built_in(const Place& leaf, unsigned lane) const;
  ir::Value fragment_built_in(const Place& leaf, unsigned lane) const;
  ir::Value interpolated(const Place& leaf, unsigned lane, Float3 offset = {}) const;
  void interpolate_at();
  LanePair neighbours(unsigned lane, unsigned axis, bool fine) const;
  bool has_whole_quad(unsigned lane) const { return (active_ >> (lane & ~3u) & 15) == 15; }
  void derivative();
  void discard();

  Launch& launch_;
  const ir::Shader& shader_;
  const Layout& layout_;
  std::unique_ptr<uint64_t[]> registers_;
  std::vector<uint8_t> uniform_;  ///< By instruction: all lanes share the value, and lane 0 holds it.
  Cells private_;
  std::vector<Construct> open_;
  std::vector<ir::Value> scratch_;

  uint32_t first_ = 0, count_ = 0, group_ = 0;
  LaneMask active_ = 0, helpers_ = 0;
  uint64_t steps_ = 0;

  uint32_t function_index_ = 0;
  const ir::Function* function_ = nullptr;
  uint32_t base_ = 0;  ///< `Launch::first_value` of the current function.
  ir::Id next_ = 0, id_ = 0;
  const ir::Inst* inst_ = nullptr;
  ir::Refs operands_;
};

}  // namespace mezzo::exec
