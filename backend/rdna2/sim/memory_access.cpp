// Loads, stores and atomics: scalar memory, buffers, global memory, scratch and LDS (RDNA2 manual, chapters 7
// to 10). The vector ones differ only in how a lane finds its bytes.
#include <fmt/format.h>

#include <cstring>

#include "backend/rdna2/sim/numbers.h"
#include "backend/rdna2/sim/units.h"
#include "ir/exec/sampling.h"

namespace mezzo::rdna2::sim {
namespace {

using namespace property;

/// The registers of one lane's data, in order.
using LaneData = exec::Words4;

uint64_t joined(const uint32_t* words, unsigned dwords) {
  return dwords == 2 ? words[0] | uint64_t(words[1]) << 32 : words[0];
}

class MemoryOperation {
 public:
  MemoryOperation(Wave& wave, const Instruction& instruction)
      : wave_(wave),
        memory_(wave.device.memory),
        instruction_(instruction),
        fields_(instruction.fields),
        sources_(instruction.sources),
        row_(info(instruction.opcode)),
        lanes_(wave.exec()),
        in_buffer_(row_.format == Format::mubuf || row_.format == Format::mtbuf),
        in_lds_(row_.format == Format::ds) {}

  void run() {
    if (row_.has(stores) && !in_lds_ && row_.format != Format::scratch) forbid_helper_lanes(wave_);
    read_address();
    if (row_.has(stores)) read_data();
    std::array<LaneWords, 4> results{};
    for (const unsigned lane : Lanes{lanes_}) {
      LaneData data{};
      for (unsigned index = 0; index < data_dwords_; ++index) data[index] = data_[index]->words[lane];
      if (row_.is_atomic())
        atomic(lane, data);
      else
        row_.has(converts) ? transfer_formatted(lane, data) : transfer(lane, data);
      for (unsigned index = 0; index < 4; ++index) results[index][lane] = data[index];
    }
    finish(results);
  }

 private:
  OperandType data_type() const {
    return row_.has(stores) ? row_.sources[row_.source_count - 1] : row_.results[0];
  }
  Half data_half() const {
    return !is_16bit(data_type()) ? Half::both : row_.has(high_half) ? Half::high : Half::low;
  }

  void read_address() {
    const Operand address = sources_[in_buffer_ ? 1 : 0];
    for (unsigned index = 0; index < address.dwords; ++index) {
      const unsigned vgpr = address.index() + index;
      address_[index] = row_.has(stores) ? &wave_.outgoing(vgpr) : &wave_.vector(vgpr, lanes_);
      address_defined_ &= address_[index]->defined(Half::both);
    }
    if (in_buffer_) buffer_ = BufferDescriptor::unpack(wave_.scalars(sources_[0]));
    if (!in_lds_) scalar_address_ = wave_.scalar(sources_[in_buffer_ ? 2 : 1]);
    if (row_.format == Format::scratch &&
        joined(wave_.scratch_register.data(), 2) != Device::scratch_address + wave_.scratch_offset)
      fault("FLAT_SCRATCH does not hold this wave's scratch address");
  }

  /// Spills and shared arrays may carry lanes that were never written; other stores may not.
  void read_data() {
    const bool is_private = in_lds_ || row_.format == Format::scratch;
    for (unsigned slot = in_buffer_ ? 3 : in_lds_ ? 1 : 2; slot < row_.source_count; ++slot) {
      for (unsigned index = 0; index < sources_[slot].dwords; ++index) {
        const unsigned vgpr = sources_[slot].index() + index;
        data_[data_dwords_++] = is_private ? &wave_.vector(vgpr, lanes_) : &wave_.outgoing(vgpr, data_half());
      }
    }
  }

  uint32_t address_word(unsigned index, unsigned lane) const {
    return address_[index] ? address_[index]->words[lane] : 0;
  }

  uint8_t* in_memory(uint64_t address, unsigned size) {
    if (address % std::min(size, 4u) != 0) fault(fmt::format("the address {:#x} is not aligned", address));
    return row_.has(stores) ? memory_.store(address, size)
                            : const_cast<uint8_t*>(memory_.load(address, size));
  }

  uint8_t* in_buffer(unsigned lane, uint32_t offset, unsigned size) {
    const uint32_t index = fields_.has_index ? address_word(0, lane) : 0;
    if (fields_.has_offset) offset += address_word(fields_.has_index, lane);
    const bool inside =
        buffer_.stride ? index < buffer_.records : offset + scalar_address_ + size <= buffer_.records;
    return inside
               ? in_memory(buffer_.base + scalar_address_ + uint64_t(index) * buffer_.stride + offset, size)
               : nullptr;
  }

  uint8_t* in_array(std::span<uint8_t> bytes, uint32_t offset, unsigned size) const {
    if (offset % std::min(size, 4u) != 0) fault(fmt::format("the offset {} is not aligned", offset));
    return uint64_t(offset) + size <= bytes.size() ? &bytes[offset] : nullptr;
  }

  /// The bytes at `offset` from a lane's address. Null where the hardware's range check drops the access.
  uint8_t* locate(unsigned lane, int32_t offset, unsigned size) {
    if (in_buffer_) return in_buffer(lane, offset, size);
    if (in_lds_) return in_array(wave_.lds, address_word(0, lane) + offset, size);
    if (row_.format == Format::global)
      return in_memory(
          scalar_address_ + (address_word(0, lane) | uint64_t(address_word(1, lane)) << 32) + offset, size);
    const size_t per_lane = wave_.device.metadata.scratch_bytes;
    uint8_t* bytes = in_array(std::span(wave_.scratch).subspan(lane * per_lane, per_lane),
                              uint32_t(scalar_address_) + address_word(0, lane) + offset, size);
    if (!bytes && (row_.has(stores) || (address_defined_ >> lane & 1)))
      fault("the address is outside the lane's scratch memory");
    return bytes;
  }

  void move(uint8_t* bytes, void* registers, unsigned size) const {
    if (bytes) row_.has(stores) ? std::memcpy(bytes, registers, size) : std::memcpy(registers, bytes, size);
  }

  int32_t offset_of_dword(unsigned index, unsigned dwords) const {
    if (!row_.has(two_addresses)) return fields_.immediate + 4 * index;
    const unsigned per_element = dwords / 2;
    const unsigned spread = row_.name().contains("st64") ? 64 : 1;
    const unsigned element = index < per_element ? fields_.immediate & 255 : fields_.immediate >> 8;
    return 4 * (element * spread * per_element + index % per_element);
  }

  void transfer(unsigned lane, LaneData& data) {
    if (row_.has(memory8 | memory16)) {
      const unsigned size = row_.has(memory8) ? 1 : 2;
      if (row_.has(high_half)) data[0] >>= 16;
      move(locate(lane, fields_.immediate, size), &data[0], size);
      if (is_signed(data_type())) data[0] = uint32_t(sign_extend(data[0], size * 8));
      return;
    }
    const unsigned dwords = row_.has(stores) ? data_dwords_ : instruction_.results[0].dwords;
    for (unsigned index = 0; index < dwords; ++index)
      move(locate(lane, offset_of_dword(index, dwords), 4), &data[index], 4);
  }

  void transfer_formatted(unsigned lane, LaneData& data) {
    const uint32_t format = row_.format == Format::mtbuf ? fields_.buffer_format : buffer_.format;
    if (format == 0) return;  // An unbound buffer.
    const auto [channels, kind] = layout_of(format);
    const unsigned wanted = row_.number % 4 + 1;
    uint8_t* bytes = locate(lane, fields_.immediate, channels * 4);
    LaneData texel{};
    if (row_.has(stores)) {
      for (unsigned channel = 0; channel < wanted; ++channel)
        texel[channel] = row_.has(memory16)
                             ? widen_channel(uint16_t(data[channel / 2] >> channel % 2 * 16), kind)
                             : data[channel];
      const exec::TexelFormat* rounding = bytes ? memory_.region(buffer_.base, 1).texel_format : nullptr;
      if (rounding) texel = round_to_format(*rounding, texel);
      return move(bytes, texel.data(), channels * 4);
    }
    if (channels < 4) texel[3] = kind == exec::NumberKind::real ? single_bits(1) : 1;
    move(bytes, texel.data(), channels * 4);
    if (!row_.has(memory16)) return void(data = texel);
    for (unsigned channel = 0; channel < wanted; ++channel)
      data[channel / 2] |= uint32_t(narrow_channel(texel[channel], kind)) << channel % 2 * 16;
  }

  void atomic(unsigned lane, LaneData& data) {
    const unsigned dwords = dwords_of(in_lds_ ? row_.sources[1] : row_.results[0], wave_.size);
    uint8_t* bytes = locate(lane, fields_.immediate, dwords * 4);
    const uint64_t old = bytes ? apply_atomic(instruction_.opcode, bytes, dwords * 4,
                                              joined(&data[0], dwords), joined(&data[dwords], dwords))
                               : 0;
    data = {uint32_t(old), uint32_t(old >> 32)};
  }

  void finish(const std::array<LaneWords, 4>& results) {
    const Operand result = instruction_.results[0];
    if (in_lds_ || result.present())
      wave_.scoreboard.issue(in_lds_ ? Queue::shared_memory : Queue::vector_loads);
    if (in_lds_) wave_.scoreboard.note_shared_access();
    for (unsigned index = 0; index < result.dwords; ++index)
      wave_.set_vector(result.index() + index, lanes_, results[index], address_defined_, data_half(),
                       in_lds_ ? Writer::shared_memory : Writer::vector_load);
  }

  Wave& wave_;
  Memory& memory_;
  const Instruction& instruction_;
  const Fields& fields_;
  const decltype(Instruction::sources)& sources_;
  const OpcodeInfo& row_;
  const LaneMask lanes_;
  const bool in_buffer_, in_lds_;

  BufferDescriptor buffer_;
  uint64_t scalar_address_ = 0;
  std::array<const VectorRegister*, 2> address_{};
  LaneMask address_defined_ = ~LaneMask(0);
  std::array<const VectorRegister*, 4> data_{};
  unsigned data_dwords_ = 0;
};

std::array<uint32_t, 16> load_scalars(const Wave& wave, const Instruction& instruction) {
  const Operand base = instruction.sources[0];
  if (!base.present()) return {uint32_t(wave.steps), uint32_t(wave.steps >> 32)};  // The clocks.
  const BufferDescriptor buffer =
      base.dwords == 4 ? BufferDescriptor::unpack(wave.scalars(base)) : BufferDescriptor{wave.scalar(base)};
  const uint64_t offset = wave.scalar(instruction.sources[1]) + instruction.fields.immediate;
  if ((buffer.base + offset) % 4 != 0) fault("a scalar load's address is not aligned");
  Memory& memory = wave.device.memory;
  std::array<uint32_t, 16> words{};
  for (unsigned index = 0; index < instruction.results[0].dwords; ++index) {
    const uint64_t position = offset + index * 4;
    if (base.dwords == 4 && position >= uint64_t(buffer.records) * std::max(buffer.stride, 1u)) break;
    if (instruction.fields.glc)
      std::memcpy(&words[index], memory.load(buffer.base + position, 4), 4);
    else
      words[index] = memory.load_cached(buffer.base + position);
  }
  return words;
}

}  // namespace

void forbid_helper_lanes(const Wave& wave) {
  if (wave.exec() & wave.helpers) fault("a helper lane writes to memory");
}

void execute_vector_memory(Wave& wave, const Instruction& instruction) {
  if (info(instruction.opcode).has(loads | stores))
    MemoryOperation(wave, instruction).run();  // There are no vector caches.
}

void execute_scalar_memory(Wave& wave, const Instruction& instruction) {
  if (instruction.opcode == Opcode::s_dcache_inv) return wave.device.memory.invalidate_scalar_cache();
  const std::array<uint32_t, 16> words = load_scalars(wave, instruction);
  for (unsigned index = 0; index < instruction.results[0].dwords; ++index) {
    const unsigned sgpr = instruction.results[0].code + index;
    wave.set_scalar(Operand::sgpr(sgpr), words[index]);
    wave.scoreboard.note_scalar_load(sgpr);
  }
}

}  // namespace mezzo::rdna2::sim
