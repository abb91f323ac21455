// The table, encoder, decoder, printer and object file, against LLVM's tools.
#include <catch2/catch.hpp>

#include <algorithm>

#include "backend/rdna2/isa/codec.h"
#include "backend/rdna2/isa/metadata_json.h"
#include "backend/rdna2/isa/shorten.h"
#include "test/backend/rdna2/llvm_assembler.h"
#include "test/backend/rdna2/random_instruction.h"
#include "test/support/files.h"

namespace mezzo::rdna2 {
namespace {

std::string text_of(const Instruction& instruction) {
  std::string text;
  print_instruction(instruction, text);
  return text;
}

Instruction make(Opcode opcode, Operand result = {}, std::initializer_list<Operand> sources = {},
                 uint32_t literal = 0) {
  Instruction instruction{.opcode = opcode, .literal = literal};
  instruction.results[0] = result;
  std::copy(sources.begin(), sources.end(), instruction.sources.begin());
  return instruction;
}

Instruction control(Opcode opcode, int immediate) {
  Instruction instruction = make(opcode);
  instruction.fields.immediate = immediate;
  return instruction;
}

std::vector<uint32_t> llvm_words(const Assembly& assembly) {
  std::string text;
  print_assembly(assembly, text);
  return test::assemble_with_llvm(text, assembly.wave_size);
}

/// Random legal forms of every row. Branches go to a label at the start.
Assembly every_opcode(unsigned wave_size) {
  test::RandomInstructions random(wave_size, wave_size);
  Assembly assembly{.instructions = {control(Opcode::label, 0)}, .wave_size = wave_size};
  for (unsigned number = 1; number < opcode_count; ++number) {
    for (int form = 0; form < 24; ++form) {
      const auto instruction = random.legal(Opcode(number));
      if (!instruction) FAIL("no legal form of " << info(Opcode(number)).name());
      assembly.instructions.push_back(*instruction);
    }
  }
  finish_assembly(assembly);
  return assembly;
}

TEST_CASE("every opcode encodes as llvm-mc encodes its text, and decodes to the same text") {
  const unsigned wave_size = GENERATE(64, 32);
  const Assembly assembly = every_opcode(wave_size);
  const std::vector<uint32_t> ours = encode(assembly), theirs = llvm_words(assembly);
  size_t position = 0;
  for (const Instruction& instruction : assembly.instructions) {
    const size_t end = position + encoded_words(instruction);
    if (end == position) continue;
    if (const auto fault = find_fault(instruction, wave_size)) FAIL(text_of(instruction) << ": " << *fault);
    if (end > theirs.size()) FAIL(text_of(instruction) << " is past the end of llvm-mc's code");
    for (size_t at = position; at < end; ++at)
      if (ours.at(at) != theirs[at])
        FAIL(text_of(instruction) << ", word " << at - position << std::hex << ": " << ours[at] << ", not "
                                  << theirs[at]);
    const auto decoded = decode_instruction(std::span(theirs).subspan(position), wave_size);
    if (!decoded || encoded_words(*decoded) != end - position)
      FAIL(text_of(instruction) << " does not decode");
    if (!info(instruction.opcode).has(property::branches) && text_of(*decoded) != text_of(instruction))
      FAIL(text_of(instruction) << " decodes as " << text_of(*decoded));
    position = end;
  }
  CHECK(position == theirs.size());
}

TEST_CASE("forms that llvm-mc cannot spell are printed as words") {
  Instruction mix = make(Opcode::v_fma_mix_f32, Operand::vgpr(0),
                         {Operand::literal(), Operand::vgpr(1), Operand::vgpr(2)}, 0x3f800001);
  std::string text;
  print_assembly({.instructions = {mix}}, text);
  CHECK(text == "\t.long 0xcc200000, 0x40a02ff, 0x3f800001 ; v_fma_mix_f32 v0, 0x3f800001, v1, v2\n");
}

TEST_CASE("each instruction gets its shortest form") {
  using enum Opcode;
  const Operand v0 = Operand::vgpr(0), v1 = Operand::vgpr(1), v2 = Operand::vgpr(2), s0 = Operand::sgpr(0),
                literal = Operand::literal();
  const std::pair<Instruction, std::string_view> cases[] = {
      {make(v_fma_f32, v0, {v1, s0, v0}), "v_fmac_f32_e32 v0, s0, v1"},
      {make(v_fma_f32, v0, {v1, v2, literal}, 0x42280000), "v_fmaak_f32 v0, v1, v2, 0x42280000"},
      {make(v_fma_f16, v0, {literal, v1, v2}, 0x5140), "v_fmamk_f16 v0, v1, 0x5140, v2"},
      {make(v_sub_f32, v0, {v1, s0}), "v_subrev_f32_e32 v0, s0, v1"},
      {make(v_lshlrev_b32, v0, {v1, s0}), "v_lshlrev_b32_e64 v0, v1, s0"},
      {make(v_cmp_nlt_f32, Operand::vcc(64), {v1, s0}), "v_cmp_ngt_f32_e32 vcc, s0, v1"},
      {make(v_mov_b32, v0, {literal}, 0x3f800000), "v_mov_b32_e32 v0, 1.0"},
      {make(v_mov_b32, v0, {literal}, 0x80000000), "v_bfrev_b32_e32 v0, 1"},
      {make(s_mov_b32, s0, {literal}, -300), "s_movk_i32 s0, 0xfed4"},
      {make(s_mov_b32, s0, {literal}, 0xff00), "s_bfm_b32 s0, 8, 8"},
      {make(s_cmp_lt_u32, {}, {literal, s0}, 40000), "s_cmpk_gt_u32 s0, 0x9c40"},
      {make(s_cmp_lt_i32, {}, {s0, literal}, 40000), "s_cmp_lt_i32 s0, 0x9c40"},
      {make(s_add_i32, s0, {literal, s0}, 100), "s_addk_i32 s0, 0x64"}};
  for (auto [instruction, expected] : cases) {
    shorten(instruction);
    CHECK(text_of(instruction) == expected);
  }
}

TEST_CASE("illegal operands are named") {
  using enum Opcode;
  const Operand v0 = Operand::vgpr(0), s0 = Operand::sgpr(0), s1 = Operand::sgpr(1);
  CHECK(find_fault(make(v_fma_f32, v0, {s0, s1, Operand::literal()}), 64) ==
        "it reads too many SGPRs and literals");
  CHECK(!find_fault(make(v_fma_f32, v0, {s0, s1, s0}), 64));
  CHECK(find_fault(make(v_lshlrev_b64, Operand::vgpr(0, 2), {s0, Operand::sgpr(2, 2)}), 64).has_value());
  CHECK(find_fault(make(s_mov_b64, Operand::sgpr(1, 2), {Operand::integer(0)}), 64) ==
        "a run of SGPRs is not aligned");
  CHECK(find_fault(make(v_cmp_lt_f32, s0, {v0, v0}), 64) == "an operand has the wrong size");
}

TEST_CASE("related opcodes agree with their names") {
  using enum Opcode;
  CHECK(inverse_compare(v_cmpx_lt_f16) == v_cmpx_nlt_f16);
  CHECK(inverse_compare(v_cmp_eq_i64) == v_cmp_ne_i64);
  CHECK(inverse_compare(s_cmpk_le_u32) == s_cmpk_gt_u32);
  CHECK(inverse_compare(s_cmp_eq_u64) == s_cmp_lg_u64);
  CHECK(swapped_opcode(v_cmp_nge_f64) == v_cmp_nle_f64);
  CHECK(vector_compare(Condition::not_equal, OperandType::u16) == v_cmp_ne_u16);
  for (unsigned number = 0; number < opcode_count; ++number)
    if (info(Opcode(number)).has(property::samples))
      CHECK(sample_opcode(sample_kind(Opcode(number))) == Opcode(number));
}

/// Follows unconditional branches from the branch at `position`.
size_t final_target(std::span<const uint32_t> code, size_t position) {
  auto instruction = decode_instruction(code.subspan(position), 64).value();
  do {
    position += 1 + instruction.fields.immediate;
    instruction = decode_instruction(code.subspan(position), 64).value();
  } while (instruction.opcode == Opcode::s_branch);
  return position;
}

TEST_CASE("branches reach any distance") {
  Assembly assembly;
  assembly.instructions = {control(Opcode::label, 0), control(Opcode::s_cbranch_scc0, 1)};
  assembly.instructions.resize(40'000,
                               make(Opcode::v_mov_b32, Operand::vgpr(0), {Operand::literal()}, 12345));
  for (const Instruction& last :
       {control(Opcode::s_cbranch_execnz, 0), control(Opcode::label, 1), make(Opcode::s_endpgm)})
    assembly.instructions.push_back(last);
  finish_assembly(assembly);
  const std::vector<uint32_t> code = encode(assembly);
  CHECK(bool(code == llvm_words(assembly)));
  CHECK(final_target(code, 0) == code.size() - 1);
  CHECK(final_target(code, code.size() - 2) == 0);
}

TEST_CASE("an object file carries code, constant data and metadata") {
  Instruction add = make(Opcode::s_add_u32, Operand::sgpr(0), {Operand::sgpr(0), Operand::literal()}, 4);
  add.fields.addresses_data = true;
  Assembly assembly{{make(Opcode::s_getpc_b64, Operand::sgpr(0, 2)), add, make(Opcode::s_endpgm)}, {11, 22}};
  finish_assembly(assembly);
  const std::vector<uint32_t> code = encode(assembly);
  CHECK(code == llvm_words(assembly));
  CHECK(code.at(1 + assembly.instructions[1].literal / 4) == 22);

  Metadata metadata{.stage = Stage::fragment, .vgprs = 7, .arguments = {{ArgumentKind::frag_coord, 2, 1}}};
  metadata.fragment.colors[1] = {ExportFormat::float16, 15};
  const std::string file = write_elf(assembly, metadata);
  const ShaderBinary loaded = read_elf(file).value();
  CHECK(std::equal(code.begin(), code.end(), loaded.code.begin()));
  CHECK(loaded.metadata.arguments.at(0).kind == ArgumentKind::frag_coord);
  CHECK(metadata_to_json(loaded.metadata) == metadata_to_json(metadata));
  for (size_t size = 0; size < file.size(); size += 7) CHECK(!read_elf(file.substr(0, size)));

  const test::ScratchFolder folder;
  const test::ProcessResult listing =
      test::run_process({"llvm-objdump-19", "-d", folder.write("shader.o", file)});
  const test::ProcessResult dump =
      test::run_process({"llvm-objcopy-19", "--dump-section", ".mezzo.metadata=-", folder.path("shader.o"),
                         folder.path("copy.o")});
  CHECK(dump.out == metadata_to_json(metadata));
  CHECK(listing.err + dump.err == "");
  CHECK(listing.out.contains("<main>:\n\ts_getpc_b64 s[0:1]"));
}

}  // namespace
}  // namespace mezzo::rdna2
