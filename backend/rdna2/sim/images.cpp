// Image instructions (RDNA2 manual, section 8.2): unpacks their addresses and packs their results. The
// filtering itself is the Vulkan specification's, shared with the interpreter.
#include "backend/rdna2/isa/operands.h"
#include "backend/rdna2/sim/numbers.h"
#include "backend/rdna2/sim/units.h"
#include "ir/exec/sampling.h"

namespace mezzo::rdna2::sim {
namespace {

using namespace property;
using exec::Float3;
using exec::Words4;
using Level = SampleKind::Level;

using AddressRegisters = std::array<const VectorRegister*, max_image_addresses>;

/// Reads one lane's address components in order. 16-bit ones are paired within a group.
class AddressReader {
 public:
  AddressReader(const AddressRegisters& registers, unsigned lane) : registers_(registers), lane_(lane) {}

  uint32_t bits(bool is_half = false) {
    const uint32_t word = registers_[halves_ / 2]->words[lane_];
    const unsigned shift = halves_ % 2 * 16;
    halves_ += is_half ? 1 : 2;
    return is_half ? word >> shift & 0xffff : word;
  }
  float real(bool is_half = false) {
    return is_half ? float(half_value(uint16_t(bits(true)))) : single_value(bits());
  }
  void end_group() { halves_ += halves_ % 2; }

 private:
  const AddressRegisters& registers_;
  unsigned lane_;
  unsigned halves_ = 0;
};

struct Request {
  exec::Lookup lookup;  ///< Its level holds only the bias so far, unless the opcode gives one.
  std::array<Float3, 2> gradients{};
};

/// A point of a cube's surface, from the face and position that v_cube* made of it.
Float3 direction_of(const exec::Lookup& lookup) {
  const float s = 2 * lookup.position[0] - 1, t = 2 * lookup.position[1] - 1;
  const Float3 directions[] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}};
  return directions[lookup.face];
}

Float3 difference(Float3 to, Float3 from) { return {to[0] - from[0], to[1] - from[1], to[2] - from[2]}; }

class ImageOperation {
 public:
  ImageOperation(Wave& wave, const Instruction& instruction)
      : wave_(wave),
        instruction_(instruction),
        fields_(instruction.fields),
        row_(info(instruction.opcode)),
        kind_(row_.has(samples) ? sample_kind(instruction.opcode) : SampleKind{}),
        lanes_(wave.exec()) {}

  void run() {
    const uint32_t* descriptor = wave_.scalars(instruction_.sources[0]);
    const uint32_t* sampler =
        instruction_.sources[1].present() ? wave_.scalars(instruction_.sources[1]) : nullptr;
    read_registers();
    // With no lane active, descriptors may come from a v_readfirstlane of anything.
    image_ = lanes_ ? wave_.device.memory.image(descriptor) : nullptr;
    if (image_ && sampler) sampler_ = wave_.device.memory.sampler(sampler);
    sampler_.unnormalized |= fields_.unnormalized;
    std::array<LaneWords, 5> results{};
    for (const unsigned lane : Lanes{image_ ? lanes_ : 0}) pack(access(lane), lane, results);
    const Operand result = instruction_.results[0];
    if (result.present()) wave_.scoreboard.issue(Queue::vector_loads);
    for (unsigned index = 0; index < result.dwords; ++index)
      wave_.set_vector(result.index() + index, lanes_, results[index], address_defined_, Half::both,
                       sampler ? Writer::sample : Writer::vector_load);
  }

 private:
  void read_registers() {
    unsigned count = 0;
    for (const Operand operand : std::span(instruction_.sources).subspan(first_image_address)) {
      for (unsigned index = 0; index < operand.dwords; ++index, ++count) {
        addresses_[count] = &wave_.vector(operand.index() + index, lanes_);
        address_defined_ &= addresses_[count]->defined(Half::both);
      }
    }
    if (!row_.has(stores)) return;
    forbid_helper_lanes(wave_);
    const Operand data = instruction_.sources[2];
    for (unsigned index = 0; index < data.dwords; ++index)
      data_[index] = &wave_.outgoing(data.index() + index);
  }

  bool is_layered() const {
    return fields_.dim == ImageDim::cube || fields_.dim == ImageDim::d1_array ||
           fields_.dim == ImageDim::d2_array || fields_.dim == ImageDim::d2_msaa_array;
  }

  Words4 access(unsigned lane) {
    if (instruction_.opcode == Opcode::image_get_resinfo)
      return sizes(AddressReader(addresses_, lane).bits(fields_.a16));
    if (instruction_.sources[1].present()) return filter(lane);
    const exec::TexelAddress address = texel_address(lane);
    if (row_.is_atomic()) return atomic(address, lane);
    if (row_.has(loads)) return load_texel(*image_, address);
    store_texel(*image_, address, unpack(lane));
    return {};
  }

  Words4 sizes(uint32_t level) const {
    if (level >= image_->levels) return {0, 0, 0, image_->levels};
    const exec::Extent extent = image_->level_extent(level);
    if (image_->shape == exec::ImageShape::d1) return {extent.width, image_->layers, 1, image_->levels};
    return {extent.width, extent.height, std::max(extent.depth, image_->layers), image_->levels};
  }

  exec::TexelAddress texel_address(unsigned lane) const {
    AddressReader reader(addresses_, lane);
    const auto next = [&](bool wanted) { return wanted ? int32_t(reader.bits(fields_.a16)) : 0; };
    const unsigned axes = image_gradients(fields_.dim);
    const bool has_level =
        instruction_.opcode == Opcode::image_load_mip || instruction_.opcode == Opcode::image_store_mip;
    return {next(true),         next(axes > 1),  next(axes > 2),
            next(is_layered()), next(has_level), next(fields_.dim >= ImageDim::d2_msaa)};
  }

  Words4 atomic(exec::TexelAddress address, unsigned lane) {
    const unsigned dwords = image_result_dwords(instruction_.opcode, fields_);
    std::array<uint64_t, 2> data{};
    for (unsigned index = 0; index < instruction_.sources[2].dwords; ++index)
      data[index / dwords] |= uint64_t(data_[index]->words[lane]) << index % dwords * 32;
    Words4* texel = find_texel(*image_, address);
    const uint64_t old =
        texel ? apply_atomic(instruction_.opcode, texel->data(), dwords * 4, data[0], data[1]) : 0;
    return {uint32_t(old), uint32_t(old >> 32)};
  }

  Request read_request(unsigned lane) const {
    AddressReader reader(addresses_, lane);
    Request request;
    exec::Lookup& lookup = request.lookup;
    const unsigned axes = image_gradients(fields_.dim);
    if (kind_.has_offsets) {
      const uint32_t offsets = reader.bits();
      for (unsigned axis = 0; axis < axes; ++axis)
        lookup.offset[axis] = int32_t(sign_extend(offsets >> axis * 8, 6));
    }
    if (kind_.level == Level::biased) lookup.lod = reader.real(fields_.a16);
    reader.end_group();
    if (kind_.compares) lookup.reference = reader.real();
    for (Float3& gradient : request.gradients) {
      for (unsigned axis = 0; kind_.level == Level::gradients && axis < axes; ++axis)
        gradient[axis] = reader.real(kind_.half_gradients);
      reader.end_group();
    }
    for (unsigned axis = 0; axis < axes; ++axis) lookup.position[axis] = reader.real(fields_.a16);
    if (is_layered()) lookup.layer = std::floor(reader.real(fields_.a16));
    if (kind_.level == Level::given) lookup.lod = reader.real(fields_.a16);
    if (kind_.clamps_level) lookup.min_lod = reader.real(fields_.a16);
    if (fields_.dim == ImageDim::cube) place_on_cube(lookup);
    return request;
  }

  /// A cube's position runs from 1 to 2, and its third coordinate is the face plus 8 for each layer.
  static void place_on_cube(exec::Lookup& lookup) {
    const uint32_t slice = lookup.layer > 0 ? uint32_t(std::min(lookup.layer, 1e9f)) : 0;
    lookup.position = {lookup.position[0] - 1, lookup.position[1] - 1, 0};
    lookup.face = std::min(slice % 8, 5u);
    lookup.layer = float(slice >> 3);
  }

  /// Differences across the quad, whatever its lanes hold: they need not be active now.
  std::array<Float3, 2> quad_gradients(unsigned lane, const exec::Lookup& own) const {
    std::array<Float3, 3> corners;
    const bool is_cube = fields_.dim == ImageDim::cube;
    for (unsigned corner = 0; corner < 3; ++corner) {
      const exec::Lookup neighbour = read_request((lane & ~3u) + corner).lookup;
      corners[corner] = is_cube ? direction_of(neighbour) : neighbour.position;
    }
    std::array<Float3, 2> gradients{difference(corners[1], corners[0]), difference(corners[2], corners[0])};
    if (is_cube)
      for (Float3& gradient : gradients) gradient = exec::gradient_on_face(direction_of(own), gradient);
    return gradients;
  }

  Words4 filter(unsigned lane) const {
    auto [lookup, gradients] = read_request(lane);
    if (row_.has(needs_quad)) gradients = quad_gradients(lane, lookup);
    if (row_.has(needs_quad) || kind_.level == Level::gradients)
      lookup.lod += lod_from_gradients(*image_, sampler_, gradients[0], gradients[1]);
    if (instruction_.opcode == Opcode::image_get_lod) {
      const std::array<float, 2> levels = query_lod(*image_, sampler_, lookup.lod);
      return {single_bits(levels[0]), single_bits(levels[1])};
    }
    return kind_.gathers ? gather(*image_, sampler_, lookup, *Lanes{fields_.channels})
                         : sample(*image_, sampler_, lookup);
  }

  Words4 unpack(unsigned lane) const {
    Words4 texel{};
    unsigned position = 0;
    for (const unsigned channel : Lanes{fields_.channels}) {
      texel[channel] = fields_.d16
                           ? widen_channel(uint16_t(data_[position / 2]->words[lane] >> position % 2 * 16),
                                           image_->format.kind)
                           : data_[position]->words[lane];
      ++position;
    }
    return texel;
  }

  void pack(Words4 texel, unsigned lane, std::array<LaneWords, 5>& results) const {
    unsigned position = 0;
    for (const unsigned channel : Lanes{kind_.gathers ? 15u : fields_.channels}) {
      if (fields_.d16)
        results[position / 2][lane] |= uint32_t(narrow_channel(texel[channel], image_->format.kind))
                                       << position % 2 * 16;
      else
        results[position][lane] = texel[channel];
      ++position;
    }
  }

  Wave& wave_;
  const Instruction& instruction_;
  const Fields& fields_;
  const OpcodeInfo& row_;
  const SampleKind kind_;
  const LaneMask lanes_;

  exec::Image* image_ = nullptr;
  exec::Sampler sampler_;
  AddressRegisters addresses_{};
  LaneMask address_defined_ = ~LaneMask(0);
  std::array<const VectorRegister*, 4> data_{};
};

}  // namespace

void execute_image(Wave& wave, const Instruction& instruction) { ImageOperation(wave, instruction).run(); }

}  // namespace mezzo::rdna2::sim
