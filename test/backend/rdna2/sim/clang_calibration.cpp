// data/kernel.h describes the kernels. They are launched through the same loader as shaders: the kernel's
// arguments are its push constants.
#include <fmt/format.h>

#include <cmath>
#include <random>

#include "backend/rdna2/isa/elf.h"
#include "backend/rdna2/sim/numbers.h"
#include "test/backend/rdna2/sim/calibration.h"
#include "test/support/files.h"
#include "test/support/process.h"

namespace mezzo::test {
namespace {

using rdna2::ArgumentKind;

constexpr unsigned lanes = 96, kernel_rows = 1024;

std::string output_of(const std::vector<std::string>& command, std::string_view input = "") {
  const ProcessResult result = run_process(command, input);
  if (result.status != 0) throw std::runtime_error(command[0] + " failed: " + result.err);
  return result.out;
}

std::string run_clang(const std::string& kernel, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {"clang-19", "-w", "-fwrapv", "-fno-strict-aliasing", "-ffp-contract=off",
                    "-fno-math-errno", source_path("test/backend/rdna2/sim/data/" + kernel + ".c")});
  return output_of(arguments);
}

/// The bytes of `Inputs`.
std::vector<uint8_t> random_inputs(unsigned seed) {
  std::mt19937_64 random(seed);
  const auto integer = [&]() -> uint64_t {
    constexpr uint64_t edges[] = {0,          1,          255,        0x7fff, 0x8000,
                                  0x7fffffff, 0x80000000, 0x80008000, ~0ull,  1ull << 63};
    return random() % 3 == 0 ? edges[random() % 10]
           : random() % 2    ? random()
                             : uint64_t(int64_t(random()) >> random() % 64);
  };
  const auto real = [&]() -> double {
    const double edges[] = {0, -0.0, 1, -1, 2.5, -0.5, 1, 2.5, INFINITY, -INFINITY, NAN};
    return random() % 3 == 0 ? edges[random() % 11]
                             : std::ldexp(double(int64_t(random())), int(random() % 22) - 72);
  };
  std::vector<uint8_t> bytes;
  for (unsigned index = 0; index < 3 * lanes; ++index) append_bytes(bytes, integer());
  for (unsigned index = 0; index < 3 * lanes; ++index) append_bytes(bytes, real());
  for (unsigned index = 0; index < 3 * lanes; ++index) append_bytes(bytes, float(real()));
  for (unsigned index = 0; index < 6 * lanes; ++index) append_bytes(bytes, rdna2::sim::half_bits(real()));
  return bytes;
}

/// The registers that the kernel descriptor of these kernels asks for.
rdna2::Metadata kernel_metadata(std::string_view object, unsigned wave_size) {
  const std::string_view descriptor = rdna2::find_elf_section(object, ".rodata").value();
  return {.wave_size = wave_size,
          .vgprs = 256,
          .sgprs = 106,
          .lds_bytes = element<uint32_t>(descriptor.data(), 0),
          .scratch_bytes = element<uint32_t>(descriptor.data(), 1),
          .arguments = {{ArgumentKind::push_constant_table, 0},
                        {ArgumentKind::push_constant_word, 1, 4},
                        {ArgumentKind::scratch_base, 2},
                        {ArgumentKind::workgroup_id, 4},
                        {ArgumentKind::scratch_offset, 5},
                        {ArgumentKind::local_id, 0}},
          .workgroup_size = {lanes, 1, 1}};
}

exec::Job kernel_job(std::vector<uint8_t> inputs) {
  exec::Job job;
  job.resources.buffers = {
      {.bytes = std::move(inputs), .address = exec::device_address(0)},
      {.bytes = std::vector<uint8_t>(kernel_rows * lanes * 8), .address = exec::device_address(1)}};
  for (const exec::Buffer& buffer : job.resources.buffers)
    append_bytes(job.resources.push_constants, buffer.address);
  append_bytes(job.resources.push_constants, rdna2::table_address_high);
  return job;
}

void calibrate(const std::string& kernel, Calibration& calibration) {
  const ScratchFolder folder;
  run_clang(kernel, {"-O0", "-fexcess-precision=16", "-o", folder.path("native"), "-lm"});
  for (const unsigned wave_size : {64, 32}) {
    const std::string object = run_clang(
        kernel, {"--target=amdgcn-amd-amdhsa", "-mcpu=gfx1030", "-nogpulib", "-O2", "-c", "-o", "-",
                 "-mcumode", wave_size == 64 ? "-mwavefrontsize64" : "-mno-wavefrontsize64", "-Xclang",
                 "-fdenormal-fp-math-f32=preserve-sign", "-Xclang", "-target-feature", "-Xclang",
                 "+enable-flat-scratch",
                 // A short reach makes the compiler jump through the program counter.
                 "-mllvm", wave_size == 64 ? "-amdgpu-s-branch-bits=16" : "-amdgpu-s-branch-bits=7"});
    const std::vector<uint32_t> code =
        rdna2::words_from_bytes(rdna2::find_elf_section(object, ".text").value());
    for (unsigned seed = wave_size; seed < wave_size + 4; ++seed) {
      const std::vector<uint8_t> inputs = random_inputs(seed);
      const std::string expected =
          output_of({folder.path("native")}, std::string(inputs.begin(), inputs.end()));
      const exec::Result result = simulate(code, kernel_metadata(object, wave_size), kernel_job(inputs),
                                           {&calibration.profile, true});
      for (unsigned index = 0; index < kernel_rows * lanes; ++index) {
        const auto native = element<uint64_t>(expected.data(), index),
                   simulated = element<uint64_t>(result.resources.buffers[1].bytes.data(), index);
        if (native == simulated) continue;
        calibration.disagree(fmt::format("{} wave{} seed {} row {} lane {}: {:#x}, natively {:#x}", kernel,
                                         wave_size, seed, index / lanes, index % lanes, simulated, native));
        index += lanes - 1 - index % lanes;
      }
    }
  }
}

}  // namespace

const Calibration& calibration_on_clang() {
  static const Calibration calibration = [] {
    Calibration made;
    for (const char* kernel : {"integers", "floats", "comparisons", "memory"}) calibrate(kernel, made);
    return made;
  }();
  return calibration;
}

}  // namespace mezzo::test
