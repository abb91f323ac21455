// Each check of the simulator, on a program that breaks its rule and on the same program mended.
#include <catch2/catch.hpp>

#include "backend/rdna2/isa/shorten.h"
#include "backend/rdna2/sim/units.h"
#include "test/backend/rdna2/llvm_assembler.h"
#include "test/backend/rdna2/random_instruction.h"

namespace mezzo::rdna2 {
namespace {

/// Leaves a buffer descriptor in s[4:7] and each lane's byte offset in v1.
constexpr std::string_view prologue = R"(
  s_movk_i32 s3, 0x8000
  s_load_dwordx4 s[4:7], s[2:3], 0
  v_mbcnt_lo_u32_b32 v1, -1, 0
  v_lshlrev_b32 v1, 2, v1
  s_waitcnt lgkmcnt(0)
)";

/// The simulator's complaint, if it has one.
std::string complaint(const std::string& body, Stage stage) {
  Metadata metadata{.stage = stage,
                    .vgprs = 8,
                    .sgprs = 16,
                    .lds_bytes = 512,
                    .scratch_bytes = 16,
                    .workgroup_size = {128, 1, 1}};
  metadata.arguments = {{ArgumentKind::scratch_base, 0},
                        {ArgumentKind::descriptor_table, 2},
                        {ArgumentKind::primitive_mask, 14},
                        {ArgumentKind::scratch_offset, 15}};
  metadata.bindings = {{.kind = DescriptorKind::storage_buffer}};
  metadata.varyings = {{}};
  metadata.fragment.colors[0] = {ExportFormat::bits32, 1};
  exec::Job job{.stage = stage, .step_limit = 1000};
  job.fragments.width = 3;
  job.resources.buffers = {{.bytes = std::vector<uint8_t>(512)}};
  try {
    simulate(test::assemble_with_llvm(std::string(prologue) + body + "\ns_endpgm\n", 64), metadata, job);
    return "";
  } catch (const exec::ExecutionError& error) {
    return error.what();
  }
}

struct Rule {
  std::string complaint, before, mend, after;
  Stage stage = Stage::compute;
};

TEST_CASE("broken rules are reported") {
  const std::string load = "buffer_load_dword v2, v1, s[4:7], 0 offen\n",
                    store = "buffer_store_dword v2, v1, s[4:7], 0 offen\n";
  const std::string last_export = "exp mrt0 v1, off, off, off done vm\n";
  const Rule rules[] = {
      {"v2 is read but was never written", "", "v_mov_b32 v2, 0", "v_not_b32 v3, v2"},
      {"s8 is read but was never written", "", "s_mov_b32 s8, 0", "v_not_b32 v3, s8"},
      {"scc is read", "", "s_cmp_eq_u32 0, 0", "s_cselect_b32 s8, 1, 2"},
      {"lane 1 of v2 comes from a register that was never written",
       "s_mov_b64 exec, 1\nv_mov_b32 v3, 0\ns_mov_b64 exec, -1", "v_mov_b32 v3, 1",
       "v_not_b32 v2, v3\n" + store},
      {"lane 0 of v2 comes from", "v_cvt_f16_f32 v3, v1", "v_mov_b32 v3, 1",
       "v_fma_f16 v2, v3, v3, v3 op_sel:[1,0,0,0]\n" + store},
      {"(vmcnt)", load, "s_waitcnt vmcnt(0)", store},
      {"(vmcnt)",
       "buffer_load_dword v3, v1, s[4:7], 0 offen\n" + load + "s_waitcnt vmcnt(1)\nv_not_b32 v4, v3",
       "s_waitcnt vmcnt(0)", store},
      {"overwritten before its load", load, "s_waitcnt vmcnt(0)", "v_mov_b32 v2, 0"},
      {"(lgkmcnt)", "ds_read_b32 v2, v1", "s_waitcnt lgkmcnt(0)", store},
      {"(lgkmcnt(0))", "s_load_dword s8, s[2:3], 0\ns_load_dword s9, s[2:3], 0\ns_waitcnt lgkmcnt(1)",
       "s_waitcnt lgkmcnt(0)", "s_not_b32 s10, s8"},
      {"before an LDS access", "ds_write_b32 v1, v1", "s_waitcnt lgkmcnt(0)", "s_barrier"},
      {"before an LDS access", "ds_read_b32 v2, v1", "s_waitcnt lgkmcnt(0)", "s_barrier"},
      {"scalar cache", "v_mov_b32 v2, 1\n" + store, "s_dcache_inv", "s_buffer_load_dword s8, s[4:7], 0"},
      {"follow v_cmpx", "v_cmpx_eq_u32 0, v1", "v_nop", "v_permlane16_b32 v2, v1, 0, 0"},
      {"lane mask may not overwrite", "s_mov_b32 s8, 0", "s_branch end", "v_cmp_eq_u32 s[8:9], s8, v1\nend:"},
      {"one kind", "s_clause 1\n" + load, load, "s_nop 0"},
      {"FLAT_SCRATCH", "s_add_u32 s0, s0, s15\ns_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s0",
       "s_addc_u32 s1, s1, 0",
       "s_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), s1\nscratch_store_dword off, v1, off offset:12"},
      {"beyond the 8 VGPRs", "", "s_branch end", "v_mov_b32 v8, 0\nend:"},
      {"no memory at", "s_mov_b32 s3, 1", "s_movk_i32 s3, 0x8000", "s_load_dword s8, s[2:3], 0"},
      {"runs too long", "again:", "s_endpgm", "s_branch again"},
      {"marked done", "", last_export, "", Stage::fragment},
      {"before its export", last_export, "s_waitcnt expcnt(0)", "v_mov_b32 v1, 0", Stage::fragment},
      {"exec changes", last_export, "s_waitcnt expcnt(0)", "s_mov_b64 exec, 0", Stage::fragment},
      {"primitive mask", "s_mov_b32 m0, 0", "s_mov_b32 m0, s14",
       "v_interp_mov_f32 v2, p0, attr0.x\n" + last_export, Stage::fragment},
      {"helper lane", "s_mov_b64 s[8:9], exec\ns_wqm_b64 exec, exec\nv_mov_b32 v2, 0",
       "s_mov_b64 exec, s[8:9]", store + last_export, Stage::fragment}};
  for (const Rule& rule : rules) {
    const std::string broken = complaint(rule.before + "\n" + rule.after, rule.stage);
    INFO(rule.complaint << " <- " << broken);
    CHECK(broken.contains(rule.complaint));
    CHECK(complaint(rule.before + "\n" + rule.mend + "\n" + rule.after, rule.stage) == "");
  }
}

/// Executes one ALU instruction on seeded registers, and returns what it could have changed.
std::vector<uint64_t> effects(const Instruction& instruction, sim::Wave wave) {
  const bool is_scalar = info(instruction.opcode).unit == Unit::scalar_alu;
  is_scalar ? execute_scalar_alu(wave, instruction) : execute_vector_alu(wave, instruction);
  std::vector<uint64_t> state{wave.exec(), wave.scc()};
  for (const Operand result : instruction.results) {
    if (!result.is_vgpr()) state.push_back(wave.scalar(result));
    for (unsigned index = 0; result.is_vgpr() && index < result.dwords; ++index)
      for (const uint32_t word : wave.vector(result.index() + index, 0).words) state.push_back(word);
  }
  return state;
}

/// No half of any word is a NaN, whose sign and payload an exchange of sources may change.
void fill_registers(sim::Wave& wave) {
  std::mt19937 random;
  const auto word = [&] { return uint32_t(random() % 3 ? random() & 0xbbffbbff : random() % 3); };
  for (unsigned code = 0; code < operand_code::zero; ++code)
    wave.set_scalar(Operand::from_code(code), word());
  for (unsigned index = 0; index < 256; ++index) {
    sim::LaneWords words;
    for (uint32_t& lane : words) lane = word();
    wave.set_vector(index, wave.all_lanes(), words);
  }
  wave.set_scc(true);
}

bool has_nan_constant(const Instruction& instruction) {
  for (unsigned slot = 0; slot < 3; ++slot) {
    const OperandType type = source_type(instruction.opcode, instruction.fields, slot);
    if (!is_float(type) || !instruction.sources[slot].is_constant()) continue;
    const uint64_t bits = constant_value(instruction.sources[slot], instruction.literal, type);
    if ((bits & 0x7c00) == 0x7c00 || (bits & 0x7c000000) == 0x7c000000 || (bits >> 52 & 0x7ff) == 0x7ff)
      return true;
  }
  return false;
}

TEST_CASE("every arithmetic opcode runs, and its shortest form does the same") {
  const Metadata metadata{.vgprs = 256, .sgprs = 106};
  const SimulatorOptions options{.tolerates_other_compilers = true};
  sim::Device device({}, metadata, options);
  sim::Wave wave(device, {});
  fill_registers(wave);
  test::RandomInstructions random(1, 64);
  unsigned changed = 0;
  for (unsigned number = 0; number < opcode_count; ++number) {
    const OpcodeInfo& row = info(Opcode(number));
    if ((row.unit != Unit::scalar_alu && row.unit != Unit::vector_alu) ||
        row.has(property::effect | property::crosses_lanes) || Opcode(number) == Opcode::v_swap_b32)
      continue;
    for (int form = 0; form < (row.format == Format::vopc ? 12 : 100); ++form) {
      const Instruction original = random.legal(Opcode(number)).value();
      Instruction shortened = original;
      shorten(shortened);
      const bool differs = shortened.opcode != original.opcode || shortened.sources != original.sources;
      if ((!differs && form > 0) || (has_nan_constant(original) && row.format != Format::vopc)) continue;
      changed += differs;
      if (effects(original, wave) == effects(shortened, wave)) continue;
      std::string text;
      print_instruction(original, text);
      print_instruction(shortened, text += " became ");
      FAIL_CHECK(text);
    }
  }
  CHECK(changed > 500);
}

}  // namespace
}  // namespace mezzo::rdna2
