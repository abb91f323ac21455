#include "backend/rdna2/machine/builder.h"

#include <algorithm>
#include <utility>

#include "backend/rdna2/isa/operands.h"
#include "backend/rdna2/machine/instruction_facts.h"

namespace mezzo::rdna2::machine {
namespace {

constexpr uint32_t no_loop = ~0u;

/// A 32-bit opcode that works bit by bit, and so gives a half when it is given halves.
bool keeps_width(Opcode opcode) {
  using enum Opcode;
  return opcode == v_cndmask_b32 || opcode == v_mov_b32 || opcode == v_not_b32 || opcode == v_and_b32 ||
         opcode == v_or_b32 || opcode == v_xor_b32 || opcode == v_xnor_b32;
}

bool works_on_halves(Opcode opcode, std::span<const Value> sources) {
  if (!keeps_width(opcode)) return false;
  const std::span<const Value> data = sources.first(std::min<size_t>(info(opcode).source_count, 2));
  const auto is_half = [](Value value) { return value.halves == 1; };
  return std::any_of(data.begin(), data.end(), is_half) &&
         std::all_of(data.begin(), data.end(),
                     [&](Value value) { return is_half(value) || !value.is_temp(); });
}

/// Writing only a half takes SDWA, which has no literal. With one, it is cheaper to write the whole register.
bool writes_one_half(Opcode opcode, std::span<const Value> sources, const Fields& fields) {
  if (fields.shuffle != LaneShuffle::none || !works_on_halves(opcode, sources)) return false;
  bool has_literal = false;
  for (unsigned slot = 0; slot < info(opcode).source_count; ++slot) {
    if (sources[slot].offset % 2 != 0) return true;
    has_literal |= is_literal(opcode, slot, sources[slot]);
  }
  return !has_literal;
}

unsigned implied_flags(const OpcodeInfo& row, std::span<const Value> sources) {
  unsigned flags = flag::none;
  if (row.has(property::needs_quad)) flags |= flag::quad;
  if (row.has(property::samples)) flags |= flag::read_only;
  const bool reads_only = !row.has(property::stores) && !row.has(property::effect);
  if (!reads_only && row.format != Format::scratch && is_memory_unit(row.unit) && !sources.empty())
    flags |= flag::exact;
  return flags;
}

/// The parts as one view, if they are neighbours in one temporary and start on a register.
std::optional<Value> as_one_view(Kind file, std::span<const Value> parts) {
  Value joined = parts[0].plain();
  if (joined.kind != file) return {};
  for (Value part : parts.subspan(1)) {
    if (part.kind != file || part.id != joined.id || part.offset != joined.offset + joined.halves) return {};
    joined.halves += part.halves;
  }
  if (joined.halves > 1 && joined.offset % 2 != 0) return {};
  return joined;
}

unsigned total_halves(std::span<const Value> parts) {
  unsigned halves = 0;
  for (Value part : parts) halves += part.halves;
  return halves;
}

}  // namespace

Builder::Builder(unsigned wave_size) {
  program_.wave_size = wave_size;
  program_.code.reserve(256);
  program_.operands.reserve(1024);
  program_.temps.reserve(256);
  append(Pseudo::arguments, {}, {});
}

Value Builder::constant64(uint64_t bits) {
  const auto low = uint32_t(bits);
  const auto high = uint32_t(bits >> 32);
  if (int64_t(bits) == int32_t(low)) return {low, Kind::constant, 0, 4};
  if (low == 0) return {high, Kind::high_constant, 0, 4};
  return copy(RegClass::sgpr(2), {Value::constant(low), Value::constant(high)});
}

Value Builder::argument(RegClass type, unsigned reg) {
  for (Value known : arguments_) {
    if (known.kind != type.kind || program_.temps[known.id].argument != reg) continue;
    assert(known.halves == type.halves);
    return known;
  }
  const Value value = program_.new_temp(type);
  program_.temps[value.id].argument = uint16_t(reg);
  arguments_.push_back(value);
  return value;
}

void Builder::set_m0(Value value) {
  assert(!m0_.present() && open_.empty());
  m0_ = copy({Kind::m0, 2}, {value});
}

RegClass Builder::result_class(Opcode opcode, unsigned slot, std::span<const Value> sources,
                               const Fields& fields) const {
  const OpcodeInfo& row = info(opcode);
  const OperandType type = row.results[slot];
  if (type == OperandType::mask) return mask_class();
  if (is_scalar_unit(row.unit) || row.has(property::scalar_result))
    return RegClass::sgpr(dwords_of(type, program_.wave_size));

  unsigned halves = 2 * dwords_of(type, program_.wave_size);
  if (row.is_atomic() && row.format == Format::mubuf)
    halves = sources[3].halves;
  else if (row.is_atomic() && row.format == Format::mimg)
    halves = sources[2].halves;
  else if (type == OperandType::var)
    halves = 2 * image_data_dwords(opcode, fields);
  else if (is_16bit(type) && fields.result_part == Part::dword)
    halves = 1;
  else if (writes_one_half(opcode, sources, fields))
    halves = 1;
  return {outer_exec_.present() ? Kind::wave_vgpr : Kind::vgpr, uint8_t(halves)};
}

Value Builder::emit(Opcode opcode, Values given, Fields fields, unsigned flags) {
  const OpcodeInfo& row = info(opcode);
  std::array<Value, first_image_address + max_image_addresses + 1> sources;
  assert(given.size() < sources.size());
  std::copy(given.begin(), given.end(), sources.begin());
  size_t count = std::max<size_t>(given.size(), row.source_count);
  const bool gives_half = works_on_halves(opcode, given);
  if (opcode == Opcode::v_cndmask_b32 && sources[2].negate) {
    sources[2].negate = false;
    std::swap(sources[0], sources[1]);
  }

  std::array<Value, 2> results;
  size_t result_count = 0;
  for (; result_count < row.result_count; ++result_count)
    results[result_count] = program_.new_temp(result_class(opcode, result_count, given, fields));
  if (row.has(property::writes_scc)) results[result_count++] = program_.new_temp(RegClass::scc());
  assert(row.has(property::reads_scc) == (count != 0 && sources[count - 1].kind == Kind::scc));

  const Value result = gives_half ? results[0].half(0) : results[0];
  legalize(opcode, {sources.data(), count}, fields, result);
  if (row.has(property::reads_m0)) {
    assert(m0_.present());
    sources[count++] = m0_;
  }
  flags |= implied_flags(row, given);
  const Inst model{.opcode = opcode, .flags = uint8_t(flags), .fields = fields, .loc = loc_};
  program_.code.push_back(
      program_.make(model, std::span(results.data(), result_count), std::span(sources.data(), count)));
  return result;
}

void Builder::fence(bool includes_vector_memory) {
  WaitCounts counts{.lgkm = 0};
  if (includes_vector_memory) counts.vector_loads = 0;
  Fields fields;
  fields.immediate = counts.pack();
  emit(Opcode::s_waitcnt, {}, fields);
}

Value Builder::second_result() const { return program_.results(program_.code.back())[1]; }

Value Builder::copy(RegClass type, Values parts) {
  assert(total_halves(parts) == type.halves);
  assert(std::none_of(parts.begin(), parts.end(), [](Value part) { return part.has_modifiers(); }));
  const Value result = program_.new_temp(type);
  append(Pseudo::copy, {result}, parts);
  return result;
}

Value Builder::vector(Kind file, Values parts) {
  if (const std::optional<Value> view = as_one_view(file, parts)) return *view;
  if (file == Kind::sgpr) return scalar_vector(parts);
  return copy({file, uint8_t(total_halves(parts))}, parts);
}

/// Copies move whole SGPRs, so halves are paired first.
Value Builder::scalar_vector(Values parts) {
  std::vector<Value> dwords;
  Value low;
  for (Value part : parts) {
    if (!low.present() && part.halves % 2 == 0 && part.offset % 2 == 0) {
      dwords.push_back(part);
      continue;
    }
    for (unsigned index = 0; index < part.halves; ++index) {
      if (low.present())
        dwords.push_back(scalar_pair(std::exchange(low, Value()), part.half(index)));
      else
        low = part.half(index);
    }
  }
  if (low.present()) dwords.push_back(scalar_pair(low, Value::undefined(1)));
  const std::optional<Value> view = as_one_view(Kind::sgpr, dwords);
  const Value whole = view ? *view : copy({Kind::sgpr, uint8_t(total_halves(dwords))}, dwords);
  return whole.part(0, total_halves(parts));
}

Value Builder::scalar_pair(Value low, Value high) {
  if (!low.is_temp() && !high.is_temp()) return Value::constant(low.id | high.id << 16);
  const auto scalar_half = [&](Value half) {
    return half.is_vgpr() ? emit(Opcode::v_readfirstlane_b32, {half}).half(0) : half;
  };
  const auto is_high = [](Value half) { return half.offset % 2 != 0; };
  const auto whole = [](Value half) {
    return half.is_temp() ? Value{half.id, half.kind, uint8_t(half.offset & ~1), 2}
                          : Value::constant(half.id);
  };
  low = scalar_half(low);
  high = scalar_half(high);
  if (is_high(low) && !is_high(high)) low = emit(Opcode::s_pack_hh_b32_b16, {whole(low), whole(low)}).half(0);
  if (high.kind == Kind::undefined) return whole(low);
  const Opcode pack = is_high(low)    ? Opcode::s_pack_hh_b32_b16
                      : is_high(high) ? Opcode::s_pack_lh_b32_b16
                                      : Opcode::s_pack_ll_b32_b16;
  return emit(pack, {whole(low), whole(high)});
}

Value Builder::to(Kind file, Value value) {
  if (value.kind == file) return value;
  if (value.kind == Kind::scc) {
    const Value set = Value::constant(!value.negate);
    return to(file, emit(Opcode::s_cselect_b32, {set, Value::constant(value.negate), value.plain()}));
  }
  const Value plain = value.plain();
  if (file == Kind::scc)
    return emit(Opcode::s_cmp_lg_u32, {plain, Value::constant(0)}).with_modifiers_of(value);
  return vector(file, {plain}).with_modifiers_of(value);
}

Value Builder::scc_to_mask(Value scc) {
  return emit(mask_opcode(Opcode::s_cselect_b32),
              {mask_constant(!scc.negate), mask_constant(scc.negate), scc.plain()});
}

Value Builder::as_mask(Value condition) {
  if (condition.kind == Kind::scc) return scc_to_mask(condition);
  if (!condition.is_sgpr()) return mask_constant((condition.id != 0) != condition.negate);
  assert(condition.halves == mask_class().halves);
  return in_sgprs(condition);
}

Inst& Builder::append(Pseudo pseudo, Values results, Values sources, uint32_t construct) {
  Inst model{.pseudo = pseudo, .loc = loc_};
  model.fields.immediate = int32_t(construct);
  if (pseudo != Pseudo::copy) moved_count_ = 0;
  return program_.code.emplace_back(program_.make(model, results, sources));
}

std::span<const Value> Builder::append_phis(Pseudo pseudo, std::span<const RegClass> phis, Values sources) {
  std::vector<Value> results;
  for (RegClass type : phis) results.push_back(program_.new_temp(type));
  append(pseudo, results, sources, open_.back().construct);
  phis_ = std::move(results);
  return phis_;
}

void Builder::append_jump(Pseudo pseudo, Values values, uint32_t target) {
  assert(std::none_of(values.begin(), values.end(),
                      [](Value value) { return value.has_modifiers() || value.kind == Kind::scc; }));
  append(pseudo, {}, values, target);
}

void Builder::open(bool is_loop, bool divergent) {
  const auto construct = uint32_t(program_.constructs.size());
  program_.constructs.push_back({.is_loop = is_loop, .divergent = divergent});
  const Open outer = open_.empty() ? Open{0, 0, no_loop, false} : open_.back();
  open_.push_back({construct, uint32_t(program_.code.size()), is_loop ? construct : outer.loop,
                   !is_loop && (divergent || outer.lanes_have_parted)});
}

void Builder::begin_if(Value condition, bool divergent) {
  if (condition.kind != Kind::scc) condition = as_mask(condition);
  open(false, divergent && condition.is_sgpr());
  append(Pseudo::begin_if, {}, {condition}, open_.back().construct);
}

void Builder::begin_else() {
  assert(program_.code.back().is_jump());
  append(Pseudo::begin_else, {}, {}, open_.back().construct);
}

/// Turns an `if` that holds only a discard or a demote into a conditional one.
bool Builder::fold_conditional_discard() {
  std::vector<Inst>& code = program_.code;
  const std::span<const Inst> inner = std::span(code).subspan(open_.back().begin + 1);
  if (inner.size() != 4) return false;
  const bool in_else = inner[0].is_jump();
  const Inst end = inner[in_else ? 2 : 0];
  if (end.pseudo != Pseudo::discard && end.pseudo != Pseudo::demote) return false;
  if (program_.sources(end)[0] != mask_constant(true)) return false;
  if (inner[in_else ? 0 : 1].pseudo != Pseudo::yield || inner[3].pseudo != Pseudo::yield) return false;

  const Value condition = program_.sources(code[open_.back().begin])[0];
  code.resize(open_.back().begin);
  program_.constructs.pop_back();
  append(end.pseudo, {}, {as_mask(in_else ? condition.negated() : condition)}).loc = end.loc;
  return true;
}

std::span<const Value> Builder::end_if(std::span<const RegClass> phis) {
  assert(program_.code.back().is_jump());
  phis_.clear();
  if (!phis.empty() || !fold_conditional_discard()) append_phis(Pseudo::end_if, phis, {});
  open_.pop_back();
  return phis_;
}

std::span<const Value> Builder::begin_loop(std::span<const RegClass> phis, Values initial) {
  open(true, false);
  return append_phis(Pseudo::begin_loop, phis, initial);
}

std::span<const Value> Builder::end_loop(std::span<const RegClass> phis) {
  assert(program_.code.back().is_jump());
  append_phis(Pseudo::end_loop, phis, {});
  open_.pop_back();
  return phis_;
}

void Builder::yield(Values values) { append_jump(Pseudo::yield, values, open_.back().construct); }

void Builder::break_loop(Values values) {
  const Open& here = open_.back();
  append_jump(Pseudo::break_loop, values, here.loop);
  if (!here.lanes_have_parted) return;
  program_.code.back().flags = flag::parted;
  program_.constructs[here.loop].divergent = true;
}

void Builder::repeat(Values values) {
  assert(open_.back().construct == open_.back().loop);
  program_.constructs[open_.back().loop].repeats = true;
  append_jump(Pseudo::repeat, values, open_.back().loop);
}

void Builder::discard(Value condition) { append(Pseudo::discard, {}, {as_mask(condition)}); }

void Builder::demote(Value condition) { append(Pseudo::demote, {}, {as_mask(condition)}); }

Value Builder::live_lanes() {
  const Value lanes = program_.new_temp(mask_class());
  append(Pseudo::live_lanes, {lanes}, {});
  return lanes;
}

Value Builder::begin_whole_wave() {
  outer_exec_ = program_.new_temp(mask_class());
  append(Pseudo::begin_whole_wave, {outer_exec_}, {});
  return outer_exec_;
}

void Builder::end_whole_wave() { append(Pseudo::end_whole_wave, {}, {std::exchange(outer_exec_, Value())}); }

Program Builder::finish() {
  assert(open_.empty());
  program_.code[0] = program_.make(program_.code[0], arguments_, {});
  return std::move(program_);
}

}  // namespace mezzo::rdna2::machine
