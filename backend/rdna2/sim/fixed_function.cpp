#include "backend/rdna2/sim/fixed_function.h"

#include <fmt/format.h>

#include <algorithm>

#include "backend/rdna2/sim/numbers.h"
#include "ir/exec/raster.h"

namespace mezzo::rdna2::sim {
namespace {

using exec::NumberKind;
using exec::OutputKind;

/// 16-bit attributes keep their differences in 16 bits too.
AttributeTerms terms_of(const Varying& slot, const exec::Varying& given, unsigned channel) {
  std::array<double, 3> corners;
  for (unsigned corner = 0; corner < 3; ++corner) {
    corners[corner] = single_value(given.corners[corner][channel]);
    if (slot.half) corners[corner] = half_value(half_bits(corners[corner]));
  }
  const auto bits = [&](double value) { return slot.half ? half_bits(value) : single_bits(value); };
  const auto unchanged = [&](unsigned corner) -> uint32_t {
    return slot.half ? narrow_channel(given.corners[corner][channel], given.kind)
                     : given.corners[corner][channel];
  };
  const uint32_t origin = unchanged(0);
  if (slot.per_vertex) return {unchanged(1), unchanged(2), origin};
  if (slot.flat) return {0, 0, origin};
  return {bits(corners[1] - corners[0]), bits(corners[2] - corners[0]), origin};
}

class Collector {
 public:
  Collector(const Wave& wave, uint32_t first_lane, const exec::Job& job, exec::Result& result)
      : wave_(wave), metadata_(wave.device.metadata), job_(job), result_(result), first_lane_(first_lane) {}

  void collect() {
    for (const Export& sent : wave_.exports) {
      if (sent.target >= export_target::parameter)
        parameter(sent);
      else if (sent.target >= export_target::position)
        position(sent);
      else if (sent.target == export_target::depth)
        depth(sent);
      else if (sent.target != export_target::null)
        color(sent);
    }
    if (job_.stage != Stage::fragment) return;
    if ((launched() & ~*wave_.valid_pixels) && !metadata_.fragment.discards)
      fault("a pixel is dropped, but the metadata says that none is");
    for (const unsigned lane : Lanes{launched() & ~*wave_.valid_pixels})
      result_.discarded[invocation(lane)] = true;
  }

 private:
  LaneMask launched() const {
    const uint32_t total =
        job_.stage == Stage::fragment ? exec::lane_count(job_.fragments) : job_.vertices.count;
    return low_bits(total - first_lane_) & wave_.all_lanes() & ~wave_.helpers;
  }

  uint32_t invocation(unsigned lane) const {
    if (job_.stage != Stage::fragment) return first_lane_ + lane;
    const exec::Pixel pixel = pixel_of_lane(job_.fragments, first_lane_ + lane);
    return pixel.y * job_.fragments.width + pixel.x;
  }

  struct Place {
    OutputKind kind;
    uint32_t location = 0;
    unsigned component = 0;
  };

  /// Copies one channel of an export, if it is enabled.
  template <class Convert>
  void deliver(const Export& sent, unsigned channel, Place place, Convert convert) {
    if (!(sent.channels >> channel & 1)) return;
    exec::Output& output = result_.add_output(place.kind, place.location, job_.invocation_count());
    for (const unsigned lane : Lanes{sent.lanes & launched()}) {
      const uint32_t word =
          sent.compressed ? sent.words[channel / 2][lane] >> channel % 2 * 16 : sent.words[channel][lane];
      output.values[invocation(lane)][place.component] = convert(word);
      output.written[invocation(lane)] |= 1 << place.component;
    }
  }
  void deliver(const Export& sent, unsigned channel, Place place) {
    deliver(sent, channel, place, [](uint32_t word) { return word; });
  }

  void deliver_location(const Export& sent, unsigned components, OutputKind kind, uint32_t location,
                        std::optional<NumberKind> narrow) {
    for (const unsigned channel : Lanes{components})
      deliver(sent, channel, {kind, location, channel},
              [&](uint32_t word) { return narrow ? widen_channel(uint16_t(word), *narrow) : word; });
  }

  void color(const Export& sent) {
    const FragmentState& state = metadata_.fragment;
    const auto [format, components] = state.colors[sent.target];
    if (format == ExportFormat::none || sent.compressed == (format == ExportFormat::bits32))
      fault(fmt::format("the export to mrt{} does not have the metadata's format", sent.target));
    std::optional<NumberKind> narrow;
    if (sent.compressed)
      narrow = format == ExportFormat::float16  ? NumberKind::real
               : format == ExportFormat::sint16 ? NumberKind::sint
                                                : NumberKind::uint;
    const bool is_second = state.dual_source && sent.target == 1;
    deliver_location(sent, components, is_second ? OutputKind::second_source : OutputKind::location,
                     is_second ? 0 : sent.target, narrow);
  }

  void depth(const Export& sent) {
    const FragmentState& state = metadata_.fragment;
    if (state.writes_depth) deliver(sent, 0, {OutputKind::depth});
    if (state.writes_stencil) deliver(sent, 1, {OutputKind::stencil});
    if (state.writes_sample_mask) deliver(sent, 2, {OutputKind::sample_mask});
  }

  void parameter(const Export& sent) {
    const size_t number = sent.target - export_target::parameter;
    if (number >= metadata_.varyings.size()) fault(fmt::format("the metadata has no param{}", number));
    const Varying& slot = metadata_.varyings[number];
    if (slot.kind != VaryingKind::location) return;  // A copy of something that a position export delivers.
    deliver_location(sent, slot.components, OutputKind::location, slot.index,
                     slot.half ? std::optional(NumberKind::real) : std::nullopt);
  }

  void position(const Export& sent) {
    const PositionExports& has = metadata_.positions;
    const unsigned number = sent.target - export_target::position;
    if (number == 0) return deliver_location(sent, 15, OutputKind::position, 0, std::nullopt);
    const unsigned first_distances = has.point_size || has.layer || has.viewport_index ? 2 : 1;
    if (number >= first_distances) return distances(sent, (number - first_distances) * 4);
    if (has.point_size) deliver(sent, 0, {OutputKind::point_size});
    if (has.layer) deliver(sent, 2, {OutputKind::layer}, [](uint32_t word) { return word & 0x7ff; });
    if (has.viewport_index)
      deliver(sent, 2, {OutputKind::viewport_index}, [](uint32_t word) { return word >> 16 & 15; });
  }

  void distances(const Export& sent, unsigned first) {
    const unsigned clips = metadata_.positions.clip_distances,
                   total = clips + metadata_.positions.cull_distances;
    for (unsigned number = first; number < std::min(first + 4, total); ++number) {
      const unsigned index = number < clips ? number : number - clips;
      deliver(sent, number - first,
              {number < clips ? OutputKind::clip_distance : OutputKind::cull_distance, index / 4, index % 4});
    }
  }

  const Wave& wave_;
  const Metadata& metadata_;
  const exec::Job& job_;
  exec::Result& result_;
  uint32_t first_lane_;
};

}  // namespace

void set_up_attributes(Device& device, const exec::FragmentDraw& draw) {
  for (const Varying& slot : device.metadata.varyings) {
    auto& channels = device.attributes.emplace_back();
    const auto given = std::ranges::find(draw.varyings, slot.index, &exec::Varying::location);
    if (slot.kind != VaryingKind::location || given == draw.varyings.end()) continue;
    for (const unsigned channel : Lanes{slot.components}) channels[channel] = terms_of(slot, *given, channel);
  }
}

void collect_exports(const Wave& wave, uint32_t first_lane, const exec::Job& job, exec::Result& result) {
  Collector(wave, first_lane, job, result).collect();
}

}  // namespace mezzo::rdna2::sim
