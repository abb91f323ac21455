// data/results.glsl describes the shaders. ACO's listing holds no metadata, so the registers and descriptor
// offsets that RADV (Mesa 22.3) gives these shaders are spelled out here.
#include <fmt/format.h>

#include <cmath>
#include <random>

#include "backend/rdna2/isa/elf.h"
#include "test/backend/rdna2/sim/calibration.h"
#include "test/judges/aco.h"
#include "test/judges/lavapipe.h"
#include "test/support/files.h"
#include "test/support/process.h"

namespace mezzo::test {
namespace {

using exec::ImageShape;
using exec::ImageUse;
using exec::NumberKind;
using rdna2::ArgumentKind;
using rdna2::DescriptorKind;

constexpr unsigned columns = 128, rows = 256;

/// A job, and the metadata that ACO's code needs for it.
class Setup {
 public:
  Setup(std::string shader_name, Stage stage) : name(std::move(shader_name)) {
    job.stage = metadata.stage = stage;
    job.fragments.width = 16, job.fragments.height = 8;
    metadata.vgprs = 256, metadata.sgprs = 106, metadata.workgroup_size = {columns, 1, 1};
    metadata.arguments = {{ArgumentKind::descriptor_table, 2}};
    if (stage == Stage::compute) metadata.arguments.push_back({ArgumentKind::local_id, 0});
  }

  /// The three buffers of results.glsl.
  Setup& with_results() {
    return buffer(columns * rows, false).buffer(columns * rows, false).buffer(columns * 4, true);
  }

  Setup& buffer(size_t words, bool is_random, exec::BufferUse use = exec::BufferUse::storage) {
    exec::Buffer& made =
        job.resources.buffers.emplace_back(exec::Buffer{bind(DescriptorKind::storage_buffer, 16), use});
    for (size_t index = 0; index < words; ++index)
      append_bytes(made.bytes, is_random ? uint32_t(random_()) : 0);
    return *this;
  }

  Setup& image(exec::Image made, ImageUse use) {
    made.texels.resize(made.texel_count());
    for (exec::Words4& texel : made.texels) {
      const bool is_real = made.format.kind == NumberKind::real;
      texel = {0, 0, 0, is_real ? std::bit_cast<uint32_t>(1.0f) : 1};
      for (unsigned channel = 0; channel < made.format.channels; ++channel)
        texel[channel] =
            is_real ? std::bit_cast<uint32_t>(float(random_() % 256) / 256) : uint32_t(random_());
    }
    const bool is_buffer = made.shape == ImageShape::buffer;
    const exec::Slot slot =
        bind(is_buffer ? DescriptorKind::texel_buffer : DescriptorKind::image, is_buffer ? 16 : 32);
    job.resources.images.push_back({slot, use, std::move(made)});
    return *this;
  }

  Setup& texture(exec::Image made, exec::Filter filter) {
    exec::Sampler sampler{.magnify = filter, .minify = filter, .compares = made.is_depth};
    image(std::move(made), ImageUse::sampled);
    const exec::Slot slot = job.resources.images.back().slot;
    // A multisampling descriptor and padding lie between the image and its sampler.
    metadata.bindings.push_back({0, slot.binding, DescriptorKind::sampler, 0, table_size_ + 48});
    table_size_ += 64;
    job.resources.samplers.push_back({slot, sampler});
    return *this;
  }

  std::string name;
  exec::Job job;
  rdna2::Metadata metadata;

 private:
  exec::Slot bind(DescriptorKind kind, uint32_t size) {
    table_size_ = (table_size_ + size - 1) / size * size;
    metadata.bindings.push_back({0, next_binding_, kind, 0, table_size_});
    table_size_ += size;
    return {0, next_binding_++};
  }

  std::mt19937 random_;
  uint32_t next_binding_ = 0, table_size_ = 0;
};

Setup images() {
  return Setup("images.comp", Stage::compute)
      .with_results()
      .image({.extent = {16, 16}}, ImageUse::storage)
      .image({.arrayed = true, .format = {NumberKind::uint, 1}, .extent = {8, 4}, .layers = 5},
             ImageUse::storage)
      .image({.shape = ImageShape::d3, .format = {NumberKind::sint, 1}, .extent = {9, 4, 4}},
             ImageUse::storage)
      .image({.shape = ImageShape::buffer, .extent = {300}}, ImageUse::storage);
}

Setup shorts() {
  Setup setup = Setup("shorts.comp", Stage::compute)
                    .with_results()
                    .buffer(256, true)
                    .buffer(80, true, exec::BufferUse::uniform);
  setup.metadata.lds_bytes = 8192;
  return setup;
}

Setup textures() {
  using exec::Filter;
  Setup setup =
      Setup("textures.frag", Stage::fragment)
          .with_results()
          .texture({.extent = {16, 16}, .levels = 5}, Filter::linear)
          .texture({.arrayed = true, .extent = {16, 16}, .layers = 4, .levels = 3}, Filter::linear)
          .texture({.shape = ImageShape::d3, .extent = {8, 8, 4}, .levels = 2}, Filter::linear)
          .texture({.shape = ImageShape::cube, .arrayed = true, .extent = {4, 4}, .layers = 12, .levels = 3},
                   Filter::nearest)
          .texture({.is_depth = true, .format = {NumberKind::real, 1}, .extent = {16, 16}, .levels = 4},
                   Filter::linear)
          .texture({.shape = ImageShape::d1, .arrayed = true, .extent = {16}, .layers = 4, .levels = 2},
                   Filter::linear);
  setup.metadata.arguments.insert(setup.metadata.arguments.end(),
                                  {{ArgumentKind::frag_coord, 2, 0}, {ArgumentKind::frag_coord, 3, 1}});
  return setup;
}

Setup pixels() {
  Setup setup("pixels.frag", Stage::fragment);
  exec::FragmentDraw& draw = setup.job.fragments;
  draw = {.width = 15, .height = 7, .depth = {0.25f, 0.5f, 0.75f}, .clip_w = {1, 2, 4}};
  rdna2::Metadata& metadata = setup.metadata;
  metadata.arguments = {{ArgumentKind::primitive_mask, 2},
                        {ArgumentKind::perspective_center, 0},
                        {ArgumentKind::linear_center, 2},
                        {ArgumentKind::front_face, 8}};
  for (uint8_t location = 0; location < 4; ++location) {
    metadata.arguments.push_back({ArgumentKind::frag_coord, uint8_t(4 + location), location});
    metadata.varyings.push_back(
        {.index = location, .components = 15, .flat = location == 2, .half = location == 3});
    exec::Varying& varying =
        draw.varyings.emplace_back(exec::Varying{.location = location, .flat = location == 2});
    for (unsigned word = 0; word < 12; ++word)
      varying.corners[word / 4][word % 4] =
          std::bit_cast<uint32_t>(float((word * 7 + location * 3) % 11) / 4 - 1);
    metadata.fragment.colors[location] = {rdna2::ExportFormat::bits32, 15};
  }
  metadata.fragment.discards = metadata.fragment.writes_depth = true;
  return setup;
}

spirv::Words compile_to_spirv(const Setup& setup, unsigned wave_size, bool is_reference) {
  const ProcessResult result =
      run_process({"glslc", "--target-env=vulkan1.2", fmt::format("-DWAVE_SIZE={}u", wave_size),
                   is_reference ? "-DREFERENCE" : "-DTESTED", "-o", "-",
                   source_path("test/backend/rdna2/sim/data/" + setup.name)});
  if (result.status != 0) throw std::runtime_error(result.err);
  return rdna2::words_from_bytes(result.out);
}

class Comparison {
 public:
  Comparison(std::string subject, Calibration& calibration)
      : subject_(std::move(subject)), calibration_(calibration) {}

  void results(const exec::Result& simulated, const exec::Result& expected) {
    for (size_t index = 0; index < expected.resources.buffers.size(); ++index) {
      const std::vector<uint8_t>& bytes = expected.resources.buffers[index].bytes;
      words(fmt::format("buffer {}", index), simulated.resources.buffers[index].bytes.data(), bytes.data(),
            bytes.size() / 4, index == 1);
    }
    for (size_t index = 0; index < expected.resources.images.size(); ++index) {
      const exec::Image& image = expected.resources.images[index].image;
      words(fmt::format("image {}", index), simulated.resources.images[index].image.texels.data(),
            image.texels.data(), image.texels.size() * 4, false);
    }
    if (simulated.discarded != expected.discarded)
      calibration_.disagree(subject_ + ": other pixels are discarded");
    for (const exec::Output& output : expected.outputs)
      for (size_t pixel = 0; pixel < output.values.size(); ++pixel)
        if (!expected.discarded[pixel])
          words(fmt::format("output {} of pixel {}", output.location, pixel),
                &simulated.output(output.kind, output.location)->values[pixel], &output.values[pixel],
                std::popcount(output.written[pixel]), true);
  }

 private:
  void words(const std::string& what, const void* simulated, const void* expected, size_t count,
             bool are_floats) {
    for (size_t index = 0; index < count; ++index) {
      const float ours = element<float>(simulated, index), theirs = element<float>(expected, index);
      const uint32_t our_bits = element<uint32_t>(simulated, index),
                     their_bits = element<uint32_t>(expected, index);
      if (our_bits == their_bits ||
          (are_floats && std::fabs(ours - theirs) <= 1e-4f * (1 + std::fabs(theirs))))
        continue;
      calibration_.disagree(fmt::format("{}: {} row {} column {}: {:#x} ({}), on lavapipe {:#x} ({})",
                                        subject_, what, index / columns, index % columns, our_bits, ours,
                                        their_bits, theirs));
      index += columns - 1 - index % columns;
    }
  }

  std::string subject_;
  Calibration& calibration_;
};

Calibration calibrate(const std::string& aco_stats) {
  Setup setups[] = {Setup("arithmetic.comp", Stage::compute)
                        .with_results()
                        .buffer(512 * 20, true)
                        .buffer(36, true, exec::BufferUse::uniform),
                    Setup("subgroups.comp", Stage::compute).with_results(),
                    shorts(),
                    images(),
                    textures(),
                    pixels()};
  Calibration calibration;
  for (Setup& setup : setups) {
    for (const unsigned wave_size : {64, 32}) {
      // RADV keeps wave64 for a shader that can tell the size of its subgroup.
      if (wave_size == 32 && setup.name == "subgroups.comp") continue;
      setup.metadata.wave_size = wave_size;
      const std::vector<uint32_t> code =
          compile_with_aco({aco_stats, "", wave_size}, compile_to_spirv(setup, wave_size, false)).words;
      Comparison(fmt::format("{} wave{}", setup.name, wave_size), calibration)
          .results(simulate(code, setup.metadata, setup.job, {&calibration.profile, true}),
                   run_on_lavapipe(compile_to_spirv(setup, wave_size, true), setup.job));
    }
  }
  return calibration;
}

}  // namespace

const Calibration* calibration_on_aco() {
  const auto aco_stats = shared_path("peers/aco-stats");
  if (!aco_stats || !lavapipe_available()) return nullptr;
  static const Calibration calibration = calibrate(*aco_stats);
  return &calibration;
}

}  // namespace mezzo::test
