// Lowers random machine programs and runs them in the simulator, against a lane-by-lane reference.
#include "test/backend/rdna2/machine/random_program.h"

#include <catch2/catch.hpp>
#include <cstdlib>
#include <cstring>
#include <random>

#include "backend/rdna2/machine/lower.h"
#include "backend/rdna2/sim/simulate.h"

namespace mezzo::test {
namespace {

using namespace rdna2;

constexpr unsigned width = 7;  // Odd, so that there are helper lanes.
constexpr unsigned height = 9;

Metadata describe_launch(unsigned wave_size) {
  Metadata metadata;
  metadata.stage = Stage::fragment;
  metadata.wave_size = wave_size;
  metadata.user_sgprs = 3;
  metadata.arguments = {{ArgumentKind::scratch_base, 0},
                        {ArgumentKind::descriptor_table, 2},
                        {ArgumentKind::primitive_mask, 3},
                        {ArgumentKind::scratch_offset, 4},
                        {ArgumentKind::pixel_position, 0}};
  for (uint32_t binding : {0, 1})
    metadata.bindings.push_back({0, binding, DescriptorKind::storage_buffer, 0,
                                 binding * buffer_descriptor_bytes, buffer_descriptor_bytes});
  metadata.writes_memory = metadata.fragment.discards = true;
  return metadata;
}

exec::Buffer buffer_of(uint32_t binding, std::span<const uint32_t> words) {
  exec::Buffer buffer{.slot = {0, binding}, .bytes = std::vector<uint8_t>(words.size_bytes())};
  std::memcpy(buffer.bytes.data(), words.data(), words.size_bytes());
  return buffer;
}

/// Keeps the program as it was allocated, to show with a failure.
struct AllocationDump final : machine::StageObserver {
  void after_stage(std::string_view name, const Listing& listing) override {
    if (name == "allocate_registers") listing.print(text);
  }
  std::string text;
};

struct Case {
  RandomProgram program;
  exec::Job job;
  std::vector<uint8_t> discarded;
  std::vector<uint8_t> output;
};

Case make_case(uint32_t seed) {
  Case test{make_random_program(seed)};
  std::vector<uint32_t> input(RandomProgram::input_words);
  std::mt19937 random(seed);
  for (uint32_t& word : input) word = uint32_t(random() % 2 ? random() : random() % 150);
  std::vector<uint32_t> output(RandomProgram::row_pixels * height * RandomProgram::words_per_lane);
  test.job.stage = Stage::fragment;
  test.job.fragments.width = width;
  test.job.fragments.height = height;
  test.job.resources.buffers = {buffer_of(0, input), buffer_of(1, output)};
  for (unsigned index = 0; index < width * height; ++index) {
    const uint32_t pixel = index / width * RandomProgram::row_pixels + index % width;
    test.discarded.push_back(run_lane(test.program, pixel, input,
                                      std::span(output).subspan(pixel * RandomProgram::words_per_lane)));
  }
  test.output = buffer_of(1, output).bytes;
  return test;
}

/// Returns what is wrong, followed by the code; or nothing.
std::string find_difference(const Case& test, machine::LowerOptions options, Metadata& metadata) {
  const Assembly assembly = lower(write_program(test.program, metadata.wave_size), options, metadata);
  std::string fault;
  try {
    const exec::Result result = simulate(encode(assembly), metadata, test.job);
    if (result.discarded != test.discarded) fault = "other pixels were discarded";
    if (result.resources.buffers[1].bytes != test.output) fault = "the output differs";
  } catch (const exec::ExecutionError& error) {
    fault = error.what();
  }
  if (fault.empty()) return fault;
  AllocationDump dump;
  options.observer = &dump;
  lower(write_program(test.program, metadata.wave_size), options, metadata);
  print_assembly(assembly, dump.text);
  return fault + "\n" + dump.text;
}

}  // namespace

TEST_CASE("Random machine programs compute what their lanes would alone") {
  const uint32_t seeds = std::getenv("MEZZO_TEST_FULL") ? 20000 : 500;
  unsigned spilled_vgprs = 0;
  unsigned spilled_sgprs = 0;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    const Case test = make_case(seed);
    const machine::LowerOptions tight{
        .vgpr_limit = 4 + seed % 13, .sgpr_limit = 12 + seed % 23, .schedule = seed % 5 != 0};
    for (const machine::LowerOptions& options : {machine::LowerOptions(), tight}) {
      Metadata metadata = describe_launch((seed / 3 + options.vgpr_limit) % 2 ? 32 : 64);
      CAPTURE(seed, options.vgpr_limit, options.sgpr_limit, metadata.wave_size);
      const std::string difference = find_difference(test, options, metadata);
      if (!difference.empty()) FAIL(difference);
      if (options.vgpr_limit >= 14) REQUIRE(metadata.vgprs <= options.vgpr_limit);
      if (options.sgpr_limit >= 28) REQUIRE(metadata.sgprs <= options.sgpr_limit);
      spilled_vgprs += metadata.spilled_vgprs;
      spilled_sgprs += metadata.spilled_sgprs;
    }
  }
  CHECK(spilled_vgprs > seeds);
  CHECK(spilled_sgprs > seeds);
}

}  // namespace mezzo::test
