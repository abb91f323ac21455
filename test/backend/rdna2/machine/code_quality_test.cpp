// Small programs whose best code is known.
#include <catch2/catch.hpp>

#include "backend/rdna2/machine/allocation.h"
#include "backend/rdna2/machine/builder.h"
#include "backend/rdna2/machine/lower.h"

namespace mezzo::test {
namespace {

using namespace rdna2;
using namespace rdna2::machine;
using enum Opcode;

/// A compute shader that takes a lane's number in v0 and works on shared memory.
struct Shader : Builder {
  Shader() : Builder(64), lane(argument(RegClass::vgpr(), 0)) {}

  Value load(int32_t offset) {
    Fields fields;
    fields.immediate = offset;
    return emit(ds_read_b32, {lane}, fields);
  }
  void store(Value value) { emit(ds_write_b32, {lane, value}); }
  Value below(Value value, uint32_t limit) { return emit(v_cmp_lt_u32, {value, Value::constant(limit)}); }

  void break_if(Value condition, Values values) {
    begin_if(condition, true);
    break_loop(values);
    begin_else();
    yield({});
    end_if({});
  }
  void store_if(Value condition, Value value) {
    begin_if(condition, true);
    store(value);
    yield({});
    begin_else();
    yield({});
    end_if({});
  }

  /// The mnemonics of the final code.
  std::string compile(const LowerOptions& options = {}) {
    std::string names;
    for (const Instruction& instruction : lower(finish(), options, metadata).instructions)
      if (instruction.opcode != label)
        names.append(names.empty() ? "" : " ").append(info(instruction.opcode).name());
    return names;
  }

  Value lane;
  Metadata metadata;
};

constexpr RegClass one_vgpr[] = {RegClass::vgpr()};
constexpr RegClass two_vgprs[] = {RegClass::vgpr(), RegClass::vgpr()};

}  // namespace

TEST_CASE("An if at the end of a shader saves nothing") {
  Shader s;
  s.store_if(s.below(s.lane, 5), s.lane);
  CHECK(s.compile() == "v_cmpx_gt_u32 ds_write_b32 s_endpgm");
}

TEST_CASE("Ifs in a row share one saved exec") {
  Shader s;
  s.store_if(s.below(s.lane, 5), s.lane);
  s.store_if(s.below(s.lane, 9), s.lane);
  s.store(s.lane);
  CHECK(s.compile() ==
        "s_mov_b64 v_cmpx_gt_u32 ds_write_b32 s_mov_b64 v_cmpx_gt_u32 ds_write_b32 s_mov_b64 ds_write_b32 "
        "s_endpgm");
}

TEST_CASE("A divergent loop that tests at its end has one branch and no copies") {
  Shader s;
  const Value counter = s.begin_loop(one_vgpr, {s.emit(v_not_b32, {s.lane})})[0];
  const Value next = s.emit(v_lshrrev_b32, {Value::constant(1), counter});
  s.break_if(s.below(next, 9), {next});
  s.repeat({next});
  s.store(s.end_loop(one_vgpr)[0]);
  CHECK(s.compile() ==
        "v_not_b32 s_mov_b64 v_lshrrev_b32 v_cmpx_le_u32 s_cbranch_execnz s_mov_b64 ds_write_b32 s_endpgm");
}

TEST_CASE("Values that trade places in a loop are exchanged in one instruction") {
  Shader s;
  const std::span<const Value> phis = s.begin_loop(two_vgprs, {s.load(0), s.load(4)});
  const Value a = phis[0], b = phis[1];
  s.break_if(s.below(a, 9), {});
  s.repeat({b, a});
  s.end_loop({});
  CHECK(s.compile() ==
        "ds_read_b32 ds_read_b32 s_waitcnt v_cmpx_le_u32 s_cbranch_execz v_swap_b32 v_cmpx_le_u32 "
        "s_cbranch_execnz s_endpgm");
}

TEST_CASE("Independent loads share one wait") {
  Shader s;
  Value sum = s.load(0);
  for (int32_t offset : {4, 8}) sum = s.emit(v_add_nc_u32, {sum, s.load(offset)});
  s.store(sum);
  CHECK(s.compile() ==
        "ds_read_b32 ds_read_b32 ds_read_b32 s_waitcnt v_add_nc_u32 v_add_nc_u32 ds_write_b32 s_endpgm");
}

TEST_CASE("A fence waits only for what may be in flight, the last turn's writes included") {
  Shader s;
  s.fence(true);
  s.begin_loop({}, {});
  s.fence(true);
  s.emit(s_barrier, {});
  s.store(s.lane);
  s.break_if(s.below(s.lane, 9), {});
  s.repeat({});
  s.end_loop({});
  CHECK(s.compile() == "s_waitcnt s_barrier ds_write_b32 v_cmpx_le_u32 s_cbranch_execnz s_endpgm");
}

TEST_CASE("An argument that is asked for twice is one value") {
  Shader s;
  CHECK(s.argument(RegClass::vgpr(), 0) == s.lane);
  CHECK(s.argument(RegClass::sgpr(), 0) != s.lane);
}

TEST_CASE("An undefined phi input costs no arm, and its register is written before it is read") {
  Shader s;
  const Value condition = s.below(s.lane, 5);
  s.begin_if(condition, true);
  s.yield({s.emit(v_not_b32, {s.lane})});
  s.begin_else();
  s.yield({Value::undefined()});
  const Value phi = s.end_if(one_vgpr)[0];
  s.store(s.emit(v_cndmask_b32, {s.lane, phi, condition}));
  CHECK(s.compile() ==
        "v_mov_b32 v_cmp_gt_u32 s_and_saveexec_b64 v_not_b32 s_mov_b64 v_cndmask_b32 ds_write_b32 s_endpgm");
}

TEST_CASE("Exports stay together, so none is waited for") {
  Shader s;
  Fields fields;
  fields.channels = 1;
  fields.immediate = export_target::parameter;
  for (Opcode opcode : {v_rcp_f32, v_sqrt_f32, v_exp_f32}) {
    s.emit(Opcode::exp, {s.emit(opcode, {s.lane})}, fields);
    ++fields.immediate;
  }
  CHECK(s.compile() == "v_exp_f32 v_sqrt_f32 v_rcp_f32 exp exp exp s_endpgm");
}

TEST_CASE("Halves share registers and are computed in place") {
  Shader s;
  std::vector<Value> halves;
  for (Opcode opcode : {v_rcp_f16, v_sqrt_f16, v_exp_f16, v_log_f16})
    halves.push_back(s.emit(opcode, {s.lane.half(0)}));
  s.emit(ds_write_b64, {s.lane, s.vector(Kind::vgpr, halves)});
  CHECK(s.compile() == "v_rcp_f16 v_sqrt_f16 v_exp_f16 v_log_f16 ds_write_b64 s_endpgm");
  CHECK(s.metadata.vgprs == 3);
}

TEST_CASE("Each final instruction has its line and its live registers") {
  Shader s;
  s.set_location({7});
  const Value loaded = s.load(0);
  s.set_location({8});
  s.store(loaded);
  std::vector<LiveRegisters> live;
  const Assembly assembly = lower(s.finish(), {.live_registers = &live}, s.metadata);
  REQUIRE(live.size() == assembly.instructions.size());
  CHECK(assembly.instructions[0].loc.line == 7);
  CHECK(assembly.instructions[2].loc.line == 8);
  CHECK(live[2].vgprs == 2);
}

TEST_CASE("The allocation checker notices a value that a later turn of a loop finds overwritten") {
  Shader s;
  const Value outer = s.load(0);
  s.begin_loop({}, {});
  s.store(outer);
  const Value inner = s.load(4);
  s.store(inner);
  s.repeat({});
  s.end_loop({});
  Program program = s.finish();
  Allocation allocation = allocate_registers(program, 256, 106);
  CHECK_FALSE(find_wrong_read(program, allocation));
  allocation.locations[inner.id] = allocation.locations[outer.id];
  CHECK(find_wrong_read(program, allocation) == 3u);
}

}  // namespace mezzo::test
