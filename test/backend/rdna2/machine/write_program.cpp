// Writes a random program through the machine IR builder.
#include "backend/rdna2/abi.h"
#include "test/backend/rdna2/machine/random_program.h"

namespace mezzo::test {
namespace {

using namespace rdna2;
using namespace rdna2::machine;
using enum Opcode;

class Writer {
 public:
  Writer(const RandomProgram& program, unsigned wave_size)
      : program_(program), b_(wave_size), values_(program.sorts.size()) {}

  Program run() {
    const Value table =
        b_.vector(Kind::sgpr, {b_.argument(RegClass::sgpr(), 2), Value::constant(table_address_high)});
    input_ = b_.emit(s_load_dwordx4, {table}, at(0), flag::read_only);
    output_ = b_.emit(s_load_dwordx4, {table}, at(buffer_descriptor_bytes), flag::read_only);
    const Value position = b_.argument(RegClass::vgpr(), 0);
    const Value row = b_.emit(v_mul_u32_u24, {position.half(1), Value::constant(RandomProgram::row_pixels)});
    values_[0] = b_.emit(v_add_nc_u32, {row, position.half(0)});
    values_[1] = b_.emit(s_buffer_load_dword, {input_}, at(0), flag::read_only);
    lane_offset_ = b_.emit(v_mul_u32_u24, {values_[0], Value::constant(4 * RandomProgram::words_per_lane)});
    for (const Statement& statement : program_.body.statements) write(statement);

    Fields last = at(export_target::null);
    last.done = last.valid_mask = true;
    b_.emit(Opcode::exp, {}, last);
    return b_.finish();
  }

 private:
  static Fields at(uint32_t immediate, bool has_offset = false) {
    Fields fields;
    fields.immediate = int32_t(immediate);
    fields.has_offset = has_offset;
    return fields;
  }

  std::vector<Value> read(std::span<const unsigned> sources) const {
    std::vector<Value> values;
    for (unsigned source : sources) values.push_back(values_[source]);
    return values;
  }

  std::vector<RegClass> classes(std::span<const unsigned> values) const {
    const RegClass by_sort[] = {RegClass::vgpr(), RegClass::half(), RegClass::sgpr(), b_.mask_class()};
    std::vector<RegClass> result;
    for (unsigned value : values) result.push_back(by_sort[size_t(program_.sorts[value])]);
    return result;
  }

  void bind(std::span<const unsigned> targets, std::span<const Value> values) {
    for (size_t index = 0; index < targets.size(); ++index) values_[targets[index]] = values[index];
  }

  void write(const Region& region) {
    for (const Statement& statement : region.statements) write(statement);
    const std::vector<Value> values = read(region.values);
    if (region.exit == Region::Exit::yield)
      b_.yield(values);
    else if (region.exit == Region::Exit::repeat)
      b_.repeat(values);
    else
      b_.break_loop(values);
  }

  void write(const Statement& statement) {
    const std::vector<Value> x = read(statement.sources);
    switch (statement.step) {
      case Step::branch:
        b_.begin_if(x[0], !statement.immediate);
        write(statement.regions[0]);
        b_.begin_else();
        write(statement.regions[1]);
        return bind(statement.results, b_.end_if(classes(statement.results)));
      case Step::loop:
        bind(statement.carried, b_.begin_loop(classes(statement.carried), x));
        write(statement.regions[0]);
        return bind(statement.results, b_.end_loop(classes(statement.results)));
      case Step::load: return load(statement, x[0]);
      case Step::store: {
        const Opcode by_size[] = {buffer_store_dword, buffer_store_dwordx2, buffer_store_dwordx3,
                                  buffer_store_dwordx4};
        b_.emit(by_size[x.size() - 1], {output_, lane_offset_, Value::constant(0), b_.vector(Kind::vgpr, x)},
                at(4 * statement.immediate, true));
        return;
      }
      case Step::discard: return b_.discard(x[0]);
      case Step::demote: return b_.demote(x[0]);
      case Step::use_quad: b_.emit(v_nop, {}, at(0), flag::quad); return;
      default: values_[statement.results[0]] = compute(statement, program_.sorts[statement.results[0]], x);
    }
  }

  void load(const Statement& statement, Value index) {
    const Value limit = Value::constant(0x70);
    const Value words =
        program_.sorts[statement.results[0]] == Sort::uniform
            ? b_.emit(s_buffer_load_dwordx4, {input_, b_.emit(s_and_b32, {index, limit})}, at(0),
                      flag::read_only)
            : b_.emit(buffer_load_dwordx4, {input_, b_.emit(v_and_b32, {index, limit}), Value::constant(0)},
                      at(0, true), flag::read_only);
    for (unsigned word = 0; word < 4; ++word) values_[statement.results[word]] = words.dword(word);
  }

  Value compute(const Statement& statement, Sort sort, std::span<const Value> x) {
    const uint32_t immediate = statement.immediate;
    switch (statement.step) {
      case Step::constant:
        if (sort == Sort::mask) return b_.mask_constant(immediate & 1);
        return sort == Sort::half ? Value::constant16(uint16_t(immediate)) : Value::constant(immediate);
      case Step::less:
        return b_.emit(sort == Sort::flag ? s_cmp_lt_u32 : x[0].halves == 1 ? v_cmp_lt_u16 : v_cmp_lt_u32, x);
      case Step::select:
        return sort == Sort::uniform ? b_.emit(s_cselect_b32, {x[1], x[0], x[2]}) : b_.emit(v_cndmask_b32, x);
      case Step::pack: return b_.vector(Kind::vgpr, x);
      case Step::unpack: return x[0].half(immediate);
      case Step::count:
        return b_.emit(sort == Sort::word ? v_add_nc_u32 : s_add_u32, {x[0], Value::constant(1)});
      default: break;
    }
    if (sort == Sort::word) return b_.emit(v_xad_u32, x);
    if (sort == Sort::half)
      return b_.emit(immediate == 0 ? v_sub_nc_u16 : immediate == 1 ? v_mul_lo_u16 : v_xor_b32, x);
    return b_.emit(
        sort == Sort::mask ? b_.mask_opcode(immediate == 0 ? s_and_b32 : s_orn2_b32) : s_lshl4_add_u32, x);
  }

  const RandomProgram& program_;
  Builder b_;
  std::vector<Value> values_;
  Value input_;
  Value output_;
  Value lane_offset_;
};

}  // namespace

Program write_program(const RandomProgram& program, unsigned wave_size) {
  return Writer(program, wave_size).run();
}

}  // namespace mezzo::test
