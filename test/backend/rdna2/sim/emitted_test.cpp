// The code that mezzo emits for real shaders: its bytes are llvm-mc's, and its opcodes are calibrated.
#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>

#include "cli/driver/emit_isa.h"
#include "test/backend/rdna2/llvm_assembler.h"
#include "test/backend/rdna2/sim/calibration.h"
#include "test/execution/harness/sweep.h"
#include "test/support/files.h"

namespace mezzo::test {
namespace {

std::vector<std::string> shader_paths() {
  std::vector<std::string> paths;
  for (const std::optional<std::string>& folder :
       {std::optional(source_path("test/execution/corpus/shaders")), shared_path("corpus"),
        outside_folder("MEZZO_VULKAN_EXAMPLES")})
    if (folder)
      std::ranges::copy(files_under(*folder, {".vert", ".frag", ".comp"}), std::back_inserter(paths));
  return paths;
}

/// Both widths and both wave sizes, and the instructions that only spills and 16-bit varyings need.
std::vector<cli::Settings> varied_settings() {
  std::vector<cli::Settings> all(2);
  all[0].half_varyings = true;
  all[1].mediump = MediumpMode::bits32;
  all[1].wave_size = 32;
  all[1].max_vgprs = all[1].max_sgprs = 24;
  for (cli::Settings& settings : all) settings.source.target_env = TargetEnv::vulkan1_1;
  return all;
}

/// Nothing if the shader does not compile: the execution suites say which ones must.
std::optional<rdna2::Assembly> compile(const std::string& path, const cli::Settings& settings) {
  cli::Compilation compilation = cli::Compilation::from_file(path, settings);
  std::optional<rdna2::Assembly> assembly;
  compilation.run([&] { assembly = compile_to_isa(compilation).assembly; });
  return assembly;
}

TEST_CASE("the encoder's bytes are those that llvm-mc makes of the listing", "[bytes]") {
  const std::vector<std::string> paths = shader_paths();
  Tally tally = sweep(paths, 80, [&](size_t index, const Report& report) {
    for (const cli::Settings& settings : varied_settings()) {
      const std::optional<rdna2::Assembly> assembly = compile(paths[index], settings);
      if (!assembly) return report.count("shaders that do not compile");
      std::string text;
      print_assembly(*assembly, text);
      if (encode(*assembly) != assemble_with_llvm(text, settings.wave_size)) report.fail("the bytes differ");
      report.count("programs compared");
    }
  });
  CHECK(tally.failed == 0);
  CHECK((tally.cases == 0 || tally.counts["programs compared"] > 0));
}

/// Counts instructions as they stand in the code, not as they run.
rdna2::Profile emitted_opcodes() {
  rdna2::Profile emitted;
  const std::vector<std::string> paths = shader_paths();
  for (size_t index = 0; index < paths.size(); index += std::getenv("MEZZO_TEST_FULL") ? 1 : 8)
    for (const cli::Settings& settings : varied_settings())
      if (const std::optional<rdna2::Assembly> assembly = compile(paths[index], settings))
        for (const rdna2::Instruction& instruction : assembly->instructions)
          emitted.by_opcode[unsigned(instruction.opcode)] += instruction.opcode != rdna2::Opcode::label;
  return emitted;
}

TEST_CASE("nearly all emitted instructions have a calibrated opcode", "[calibrated]") {
  const Calibration* aco = calibration_on_aco();
  if (!aco) return;
  const rdna2::Profile emitted = emitted_opcodes();
  uint64_t opcodes = 0, calibrated_opcodes = 0, calibrated_instructions = 0;
  std::string others;
  for (unsigned number = 0; number < rdna2::opcode_count; ++number) {
    const uint64_t uses = emitted.by_opcode[number];
    if (uses == 0) continue;
    const bool is_calibrated =
        aco->profile.by_opcode[number] + calibration_on_clang().profile.by_opcode[number] > 0;
    ++opcodes;
    calibrated_opcodes += is_calibrated;
    calibrated_instructions += is_calibrated * uses;
    if (!is_calibrated) others += fmt::format("{:>10} {}\n", uses, info(rdna2::Opcode(number)).name());
  }
  fmt::print("{} of {} emitted opcodes are calibrated, and {} of {} instructions. The rest:\n{}",
             calibrated_opcodes, opcodes, calibrated_instructions, emitted.total(), others);
  CHECK(calibrated_instructions > emitted.total() * 0.97);
}

}  // namespace
}  // namespace mezzo::test
