// The state of one wave. All register access goes through here, which is what makes the simulator strict.
//
// Reading a register that nothing has written is an error at once. Correct code may still copy lanes that it
// never wrote, so those hold junk and a mark that follows them through arithmetic; it is an error only when
// such a value is stored or exported.
#pragma once

#include <optional>

#include "backend/rdna2/abi.h"
#include "backend/rdna2/sim/memory.h"
#include "backend/rdna2/sim/scoreboard.h"
#include "backend/rdna2/sim/simulate.h"

namespace mezzo::rdna2::sim {

/// One channel of a fragment shader's attribute: P10, P20 and P0, as `interpolation_term` numbers them.
using AttributeTerms = std::array<uint32_t, 3>;

/// What all the waves of a launch share.
struct Device {
  Device(std::span<const uint32_t> machine_code, const Metadata& shader, const SimulatorOptions& chosen);

  /// Decodes and checks an instruction the first time that it is reached.
  struct Decoded {
    Instruction instruction;
    unsigned words = 0;
  };
  const Decoded& fetch(uint32_t pc);

  static constexpr uint64_t code_address = uint64_t(0x50) << 32;
  static constexpr uint64_t scratch_address = (uint64_t(0x60) << 32) - 0x100;  ///< Adding an offset carries.
  static constexpr uint32_t primitive_mask = 0x0180;

  std::span<const uint32_t> code;
  const Metadata& metadata;
  const SimulatorOptions& options;
  uint64_t step_limit = UINT64_MAX;
  Memory memory;
  std::vector<std::array<AttributeTerms, 4>> attributes;

 private:
  std::vector<Decoded> decoded_;
};

enum class Half : uint8_t { low, high, both };

struct VectorRegister {
  LaneWords words;
  std::array<LaneMask, 2> written{};  ///< The lanes whose low and high halves hold a real value.
  bool touched = false;

  /// A whole register counts if either half does: 32-bit operations also move 16-bit values.
  LaneMask defined(Half half) const {
    return half == Half::both ? written[0] | written[1] : written[unsigned(half)];
  }
};

struct Export {
  int target = 0;
  unsigned channels = 0;
  bool compressed = false;
  LaneMask lanes = 0;
  std::array<LaneWords, 4> words{};
};

enum class WaveState : uint8_t { running, at_barrier, ended };

class Wave {
 public:
  Wave(Device& shared, std::span<uint8_t> workgroup_lds);

  /// A register or constant, zero-extended; one or two dwords.
  uint64_t scalar(Operand operand, uint32_t literal = 0, OperandType type = OperandType::u32) const;
  const uint32_t* scalars(Operand operand) const;
  void set_scalar(Operand operand, uint64_t value);
  bool scc() const;
  void set_scc(bool value) { scc_ = value; }
  LaneMask exec() const {
    return (sgprs_[operand_code::exec] | uint64_t(sgprs_[operand_code::exec + 1]) << 32) & all_lanes();
  }
  void set_exec(LaneMask lanes) { set_scalar(Operand::exec(size), lanes); }
  LaneMask all_lanes() const { return low_bits(size); }

  /// For reading `lanes`.
  const VectorRegister& vector(unsigned index, LaneMask lanes) const;
  /// For reading data that leaves the wave, and so must be defined in every active lane that counts.
  const VectorRegister& outgoing(unsigned index, Half half = Half::both) const;
  /// Takes a half's new value from the low bits of `words`. `defined` tells which lanes get a real value.
  void set_vector(unsigned index, LaneMask lanes, const LaneWords& words, LaneMask defined = ~LaneMask(0),
                  Half half = Half::both, Writer writer = Writer::alu);

  Device& device;
  const unsigned size;
  uint32_t pc = 0;  ///< In words; already that of the next instruction while one executes.
  uint64_t steps = 0;
  WaveState state = WaveState::running;
  Scoreboard scoreboard;

  /// The two bits of MODE.FP_DENORM for 32-bit floats, then the two for 16 and 64 bits; likewise FP_ROUND.
  uint32_t denormal_mode;
  uint32_t round_mode = 0;

  std::span<uint8_t> lds;
  std::vector<uint8_t> scratch;  ///< Lane after lane.
  uint32_t scratch_offset = 0;
  std::array<uint32_t, 2> scratch_register{};

  LaneMask helpers = 0;  ///< Lanes that were launched only to complete their quads.
  std::vector<Export> exports;
  std::optional<LaneMask> valid_pixels;
  bool exports_done = false;

  Opcode previous = Opcode::s_nop;
  unsigned clause_left = 0;

 private:
  void check_allocated(unsigned vgpr) const;

  std::array<uint32_t, operand_code::zero> sgprs_;
  std::bitset<operand_code::zero> sgprs_written_;
  std::optional<bool> scc_;
  std::vector<VectorRegister> vgprs_;
};

}  // namespace mezzo::rdna2::sim
