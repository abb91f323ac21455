#include "backend/rdna2/sim/wave.h"

#include <fmt/format.h>

#include "backend/rdna2/isa/codec.h"
#include "backend/rdna2/isa/operands.h"

namespace mezzo::rdna2::sim {
namespace {

/// Differs in every lane and register, so that using it shows.
uint32_t junk(unsigned position) { return (position + 1) * 0x9e3779b1u; }

std::string scalar_name(unsigned code) {
  if (code == operand_code::m0) return "m0";
  return code < operand_code::sgpr_count ? fmt::format("s{}", code) : "vcc";
}

}  // namespace

Device::Device(std::span<const uint32_t> machine_code, const Metadata& shader, const SimulatorOptions& chosen)
    : code(machine_code), metadata(shader), options(chosen), decoded_(machine_code.size()) {
  if ((metadata.wave_size != 32 && metadata.wave_size != 64) || metadata.vgprs > 256)
    fault("the metadata asks for a wave that the hardware does not have");
  // Constant data ends the code, and wide scalar loads may read into the padding that follows it.
  std::vector<uint32_t> padded(code.begin(), code.end());
  padded.resize(code.size() + table_padding_bytes / 4);
  memory.map_copy(std::as_bytes(std::span(padded)), code_address);
}

const Device::Decoded& Device::fetch(uint32_t pc) {
  if (pc >= code.size()) fault("execution leaves the code");
  Decoded& decoded = decoded_[pc];
  if (decoded.words != 0) return decoded;
  const auto instruction = decode_instruction(code.subspan(pc), metadata.wave_size);
  if (!instruction) unsupported(fmt::format("the instruction {:#010x}", code[pc]));
  if (const auto illegal = find_fault(*instruction, metadata.wave_size))
    fault(fmt::format("{} is illegal: {}", info(instruction->opcode).name(), *illegal));
  decoded = {*instruction, encoded_words(*instruction)};
  return decoded;
}

Wave::Wave(Device& shared, std::span<uint8_t> workgroup_lds)
    : device(shared),
      size(shared.metadata.wave_size),
      scoreboard(shared.metadata.vgprs),
      denormal_mode(float_mode >> 4),
      lds(workgroup_lds),
      scratch(size_t(shared.metadata.scratch_bytes) * size, 0xcd),
      vgprs_(shared.metadata.vgprs) {
  unsigned position = 0;
  for (uint32_t& word : sgprs_) word = junk(position++);
  for (VectorRegister& vgpr : vgprs_)
    for (uint32_t& word : vgpr.words) word = junk(position++);
  if (device.options.tolerates_other_compilers) sgprs_written_.set();
}

const uint32_t* Wave::scalars(Operand operand) const {
  for (unsigned code = operand.code; code < unsigned(operand.code + operand.dwords); ++code) {
    if (!sgprs_written_[code]) fault(scalar_name(code) + " is read but was never written");
    scoreboard.check_sgpr(code);
  }
  return &sgprs_[operand.code];
}

uint64_t Wave::scalar(Operand operand, uint32_t literal, OperandType type) const {
  if (operand.is_constant()) return constant_value(operand, literal, type);
  if (!operand.present() || operand.code == operand_code::null) return 0;
  if (operand.code == operand_code::scc) return scc();
  const uint32_t* words = scalars(operand);
  return operand.dwords == 2 ? words[0] | uint64_t(words[1]) << 32 : words[0];
}

void Wave::set_scalar(Operand operand, uint64_t value) {
  if (operand.code == operand_code::null) return;
  for (unsigned code = operand.code; code < unsigned(operand.code + operand.dwords); ++code, value >>= 32) {
    if (code < operand_code::sgpr_count && code >= device.metadata.sgprs)
      fault(fmt::format("s{} is beyond the {} SGPRs of the metadata", code, device.metadata.sgprs));
    scoreboard.check_sgpr(code);
    if (code >= operand_code::exec) scoreboard.check_exec_write();
    sgprs_[code] = uint32_t(value);
    sgprs_written_.set(code);
  }
}

bool Wave::scc() const {
  if (!scc_) fault("scc is read but was never written");
  return *scc_;
}

void Wave::check_allocated(unsigned vgpr) const {
  if (vgpr >= vgprs_.size())
    fault(fmt::format("v{} is beyond the {} VGPRs of the metadata", vgpr, vgprs_.size()));
}

const VectorRegister& Wave::vector(unsigned index, LaneMask lanes) const {
  check_allocated(index);
  if (!vgprs_[index].touched && lanes != 0 && !device.options.tolerates_other_compilers)
    fault(fmt::format("v{} is read but was never written", index));
  scoreboard.check_vgpr_read(index, lanes);
  return vgprs_[index];
}

const VectorRegister& Wave::outgoing(unsigned index, Half half) const {
  const VectorRegister& vgpr = vector(index, exec());
  const LaneMask undefined = exec() & ~helpers & ~vgpr.defined(half);
  if (undefined && !device.options.tolerates_other_compilers)
    fault(
        fmt::format("lane {} of v{} comes from a register that was never written", *Lanes{undefined}, index));
  return vgpr;
}

void Wave::set_vector(unsigned index, LaneMask lanes, const LaneWords& words, LaneMask defined, Half half,
                      Writer writer) {
  check_allocated(index);
  scoreboard.check_vgpr_write(index, lanes, writer);
  VectorRegister& vgpr = vgprs_[index];
  const unsigned shift = half == Half::high ? 16 : 0;
  const uint32_t mask = half == Half::both ? UINT32_MAX : 0xffffu << shift;
  for (const unsigned lane : Lanes{lanes})
    vgpr.words[lane] = (vgpr.words[lane] & ~mask) | (words[lane] << shift & mask);
  for (const Half part : {Half::low, Half::high}) {
    LaneMask& written = vgpr.written[unsigned(part)];
    if (half == part || half == Half::both) written = (written & ~lanes) | (lanes & defined);
  }
  vgpr.touched = true;
}

}  // namespace mezzo::rdna2::sim
