#include "backend/rdna2/stats/statistics.h"

#include <catch2/catch.hpp>

#include "backend/rdna2/isa/codec.h"
#include "test/backend/rdna2/llvm_assembler.h"

namespace mezzo::rdna2 {
namespace {

/// Every instruction gets a label, numbered by its position in words.
Assembly parse(std::string_view text) {
  const std::vector<uint32_t> code = test::assemble_with_llvm(text, 64);
  Assembly assembly;
  for (size_t position = 0; position < code.size();) {
    assembly.instructions.emplace_back(Opcode::label).fields.immediate = int32_t(position);
    Instruction instruction = decode_instruction(std::span(code).subspan(position), 64).value();
    position += encoded_words(instruction);
    if (info(instruction.opcode).has(property::branches)) instruction.fields.immediate += int32_t(position);
    assembly.instructions.push_back(instruction);
  }
  return assembly;
}

TEST_CASE("instructions are counted by kind") {
  const Statistics statistics = measure(parse(R"(
    v_cvt_f16_f32 v0, v0
    v_mov_b32 v1, 0x12345
    v_pk_add_f16 v0, v0, v1
    v_mul_f16 v0, v0, v1
    v_fma_mix_f32 v0, v0, v0, v1 op_sel_hi:[1,1,0]
    s_mov_b32 s0, 0
    s_endpgm)"),
                                        {});
  CHECK(statistics.instructions == 7);
  CHECK(statistics.by_unit[unsigned(Unit::vector_alu)] == 5);
  CHECK(statistics.conversions == 1);
  CHECK(statistics.arithmetic == 3);
  CHECK(statistics.arithmetic_16bit == 2);
  CHECK(statistics.packed == 1);
  CHECK(statistics.code_bytes == 40);
}

TEST_CASE("paths take either side of a branch, and a loop's body at most once") {
  const PathCycles cycles = estimate_cycles(parse(R"(
    v_mul_lo_u32 v0, v0, v0
  again:
    s_cbranch_scc0 done
    s_cbranch_execz other
    v_sqrt_f32 v0, v0
    v_sqrt_f32 v0, v0
    s_branch next
  other:
    image_load v0, v0, s[0:7] dmask:1 dim:1D
  next:
    s_branch again
  done:
    s_endpgm)"));
  CHECK(cycles.has_loops);
  CHECK(cycles.shortest.limit() == Pipe::vector_alu);
  CHECK(cycles.shortest.total() == 8);
  CHECK(cycles.longest.limit() == Pipe::texture_and_memory);
  CHECK(cycles.longest.by_pipe == std::array<uint32_t, pipe_count>{12, 16, 4, 0, 32, 0});
}

TEST_CASE("occupancy agrees with LLVM's") {
  struct Shape {
    uint32_t wave_size, vgprs, lds_bytes, lanes;
  };
  const Shape shape =
      GENERATE(Shape{64, 32, 0, 64}, Shape{64, 33, 0, 64}, Shape{64, 130, 0, 64}, Shape{32, 64, 0, 32},
               Shape{32, 65, 0, 32}, Shape{64, 8, 16384, 256}, Shape{32, 8, 8192, 64});
  const std::string lanes = std::to_string(shape.lanes);
  const std::string kernel =
      "__attribute__((reqd_work_group_size(" + lanes + ", 1, 1))) kernel void k() { local char bytes[" +
      std::to_string(std::max(shape.lds_bytes, 1u)) + "]; __asm__ volatile(\"\" :: \"s\"(bytes) : \"v" +
      std::to_string(shape.vgprs - 1) + "\"); }";
  const test::ProcessResult listing = test::run_process(
      {"clang-19", "--target=amdgcn-amd-amdhsa", "-mcpu=gfx1030", "-nogpulib", "-mcumode", "-O1", "-S", "-o",
       "-", shape.wave_size == 64 ? "-mwavefrontsize64" : "-mno-wavefrontsize64", "-x", "cl", "-"},
      kernel);
  const uint32_t ours = occupancy({.wave_size = shape.wave_size,
                                   .vgprs = shape.vgprs,
                                   .lds_bytes = shape.lds_bytes,
                                   .workgroup_size = {shape.lanes, 1, 1}});
  INFO(kernel << listing.err);
  CHECK(listing.out.contains("; Occupancy: " + std::to_string(ours) + "\n"));
}

}  // namespace
}  // namespace mezzo::rdna2
