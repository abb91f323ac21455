// Launches waves: fills the registers that the metadata lists, and no others.
#include "backend/rdna2/sim/simulate.h"

#include <algorithm>
#include <functional>

#include "backend/rdna2/sim/fixed_function.h"
#include "backend/rdna2/sim/numbers.h"
#include "backend/rdna2/sim/tables.h"
#include "backend/rdna2/sim/units.h"
#include "ir/exec/raster.h"

namespace mezzo::rdna2 {
namespace sim {
namespace {

/// Where a wave stands in its workgroup or draw.
struct Placement {
  uint32_t first_lane = 0;
  uint32_t total_lanes = 0;
  std::array<uint32_t, 3> workgroup{};
};

class Launcher {
 public:
  Launcher(Device& device, const exec::Job& job, exec::Result& result)
      : device_(device),
        metadata_(device.metadata),
        job_(job),
        result_(result),
        tables_(build_tables(device, job, result.resources)) {}

  void run() {
    if (job_.stage != Stage::compute) return draw();
    const std::array<uint32_t, 3>& groups = job_.dispatch.groups;
    for (uint32_t z = 0; z < groups[2]; ++z)
      for (uint32_t y = 0; y < groups[1]; ++y)
        for (uint32_t x = 0; x < groups[0]; ++x) run_workgroup({x, y, z});
  }

 private:
  void run_workgroup(std::array<uint32_t, 3> workgroup) {
    const auto [width, height, depth] = metadata_.workgroup_size;
    std::vector<uint8_t> lds(metadata_.lds_bytes);
    std::vector<Wave> waves;
    for (Placement at{0, width * height * depth, workgroup}; at.first_lane < at.total_lanes;
         at.first_lane += metadata_.wave_size)
      launch(waves.emplace_back(device_, lds), at);
    run_waves(waves);
  }

  void draw() {
    const bool shades_pixels = job_.stage == Stage::fragment;
    if (shades_pixels) {
      set_up_attributes(device_, job_.fragments);
      result_.discarded.resize(job_.invocation_count());
    }
    for (Placement at{0, shades_pixels ? exec::lane_count(job_.fragments) : job_.vertices.count};
         at.first_lane < at.total_lanes; at.first_lane += metadata_.wave_size) {
      Wave wave(device_, {});
      launch(wave, at);
      run_waves({&wave, 1});
      collect_exports(wave, at.first_lane, job_, result_);
    }
  }

  void launch(Wave& wave, const Placement& at) {
    const LaneMask lanes = low_bits(at.total_lanes - at.first_lane) & wave.all_lanes();
    if (job_.stage == Stage::fragment)
      for (const unsigned lane : Lanes{lanes})
        if (!pixel_of_lane(job_.fragments, at.first_lane + lane).covered) wave.helpers |= lane_bit(lane);
    wave.set_scalar(Operand::exec(64), lanes & ~wave.helpers);
    wave.scratch_offset = (at.first_lane / wave.size + 1) * uint32_t(wave.scratch.size());
    for (const Argument& argument : metadata_.arguments) {
      const unsigned registers = argument_registers(argument.kind);
      if (!is_vector_argument(argument.kind)) {
        // Compilers count the SGPRs that the code names, which may leave out arguments that it ignores.
        if (argument.reg + registers <= metadata_.sgprs)
          wave.set_scalar(Operand::sgpr(argument.reg, registers), scalar_argument(argument, wave, at));
        continue;
      }
      for (unsigned part = 0; part < registers && argument.reg + part < metadata_.vgprs; ++part) {
        LaneWords words{};
        for (const unsigned lane : Lanes{lanes})
          words[lane] = vector_argument(argument, part, at.first_lane + lane);
        wave.set_vector(argument.reg + part, lanes, words);
      }
    }
  }

  uint64_t scalar_argument(const Argument& argument, const Wave& wave, const Placement& at) const {
    switch (argument.kind) {
      case ArgumentKind::scratch_base: return Device::scratch_address;
      case ArgumentKind::scratch_offset: return wave.scratch_offset;
      case ArgumentKind::descriptor_table:
        return argument.index < tables_.descriptors.size() ? tables_.descriptors[argument.index] : 0;
      case ArgumentKind::push_constant_table: return tables_.push_constants;
      case ArgumentKind::push_constant_word:
        return device_.memory.load_cached((uint64_t(table_address_high) << 32 | tables_.push_constants) +
                                          argument.index * 4);
      case ArgumentKind::vertex_buffer_table: return tables_.vertex_buffers;
      case ArgumentKind::sample_positions: return tables_.sample_positions;
      case ArgumentKind::base_instance: return job_.vertices.instance;
      case ArgumentKind::workgroup_count: return job_.dispatch.groups.at(argument.index);
      case ArgumentKind::workgroup_id: return at.workgroup.at(argument.index);
      case ArgumentKind::workgroup_info: {
        // Bits 11:6 hold the number for ordered appends, which older drivers use as the wave's.
        const uint32_t number = at.first_lane / wave.size;
        return (at.total_lanes + wave.size - 1) / wave.size | number << 6 | number << 20;
      }
      case ArgumentKind::primitive_mask: return Device::primitive_mask;
      default: return 0;
    }
  }

  /// `lane` counts through the workgroup or draw.
  uint32_t vector_argument(const Argument& argument, unsigned part, uint32_t lane) const {
    const auto [width, height, depth] = metadata_.workgroup_size;
    switch (argument.kind) {
      case ArgumentKind::vertex_id: return lane;
      case ArgumentKind::instance_id: return 0;
      case ArgumentKind::local_id:
        return std::array{lane % width, lane / width % height, lane / width / height}.at(argument.index);
      default: return pixel_argument(argument, part, pixel_of_lane(job_.fragments, lane));
    }
  }

  uint32_t pixel_argument(const Argument& argument, unsigned part, exec::Pixel pixel) const {
    const exec::FragmentDraw& draw = job_.fragments;
    const float x = float(pixel.x) + 0.5f, y = float(pixel.y) + 0.5f;
    if (is_barycentric(argument.kind)) {
      const exec::Barycentrics weights = argument.kind >= ArgumentKind::linear_sample
                                             ? linear_weights(draw, x, y)
                                             : perspective_weights(draw, x, y);
      return single_bits(part == 0 ? weights.i : weights.j);
    }
    switch (argument.kind) {
      case ArgumentKind::frag_coord:
        return single_bits(std::array{float(draw.left) + x, float(draw.top) + y, depth_at(draw, x, y),
                                      1 / inverse_w_at(draw, x, y)}
                               .at(argument.index));
      case ArgumentKind::front_face: return single_bits(draw.front_facing ? 1 : -1);
      case ArgumentKind::sample_coverage: return pixel.covered;
      case ArgumentKind::pixel_position: return (draw.left + pixel.x) | (draw.top + pixel.y) << 16;
      default: return 0;
    }
  }

  Device& device_;
  const Metadata& metadata_;
  const exec::Job& job_;
  exec::Result& result_;
  Tables tables_;
};

}  // namespace
}  // namespace sim

uint64_t Profile::total() const { return std::ranges::fold_left(by_opcode, uint64_t(0), std::plus()); }

exec::Result simulate(std::span<const uint32_t> code, const Metadata& metadata, const exec::Job& job,
                      const SimulatorOptions& options) {
  if (job.stage != metadata.stage) sim::fault("the job is for another stage than the shader");
  exec::Result result{.resources = job.resources};
  sim::Device device(code, metadata, options);
  device.step_limit = job.step_limit;
  sim::Launcher(device, job, result).run();
  return result;
}

}  // namespace mezzo::rdna2
