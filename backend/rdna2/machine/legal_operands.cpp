// The part of the builder that makes operands encodable: register files, alignment, the one literal, the
// limit on scalar sources, and which halves an instruction can reach. What it settles here holds for any
// register assignment.
#include <algorithm>

#include "backend/rdna2/isa/operands.h"
#include "backend/rdna2/machine/builder.h"
#include "backend/rdna2/machine/instruction_facts.h"

namespace mezzo::rdna2::machine {
namespace {

/// A copy in a VGPR is reused only this many instructions after its last use, since it holds a register.
constexpr unsigned vgpr_reuse_distance = 24;

bool is_high_half(Value value) { return value.halves == 1 && value.offset % 2 != 0; }

/// Whether two scalar sources count as one.
bool share_scalar_slot(Value a, Value b) {
  if (a.is_constant() || b.is_constant()) return a.kind == b.kind && a.id == b.id;
  return a.kind == b.kind && a.id == b.id && a.offset / 2 == b.offset / 2 &&
         a.dword_count() == b.dword_count();
}

/// Writes a packed constant as one half for both results, where it can be.
Value shortest_packed_constant(Value pair) {
  if (pair.half(0) == pair.half(1)) {
    pair.swap = false;
    return pair.half(0).with_modifiers_of(pair);
  }
  return pair;
}

}  // namespace

Builder::Moved* Builder::find_moved(Kind file, Value value) {
  const auto now = uint32_t(program_.code.size());
  for (Moved& entry : std::span(moved_).first(std::min<size_t>(moved_count_, moved_.size())))
    if (entry.from == value.plain() && entry.to.kind == file &&
        (file == Kind::sgpr || now - entry.last_use <= vgpr_reuse_distance))
      return &entry;
  return nullptr;
}

Value Builder::moved(Kind file, Value value) {
  Moved* entry = find_moved(file, value);
  if (!entry) {
    const Value from = value.plain();
    const Value to =
        file == Kind::sgpr && from.halves == 1 ? scalar_vector({from}) : copy({file, from.halves}, {from});
    entry = &moved_[moved_count_++ % moved_.size()];
    *entry = {from, to};
  }
  entry->last_use = uint32_t(program_.code.size());
  return entry->to.with_modifiers_of(value);
}

Value Builder::in_sgprs(Value value) {
  const unsigned alignment = value.halves > 4 ? 8 : value.halves > 2 ? 4 : 2;
  if (!value.present() || (value.is_sgpr() && value.offset % alignment == 0)) return value;
  return moved(Kind::sgpr, value);
}

Value Builder::in_vgprs(Value value) {
  const Kind file = outer_exec_.present() ? Kind::wave_vgpr : Kind::vgpr;
  assert(file == Kind::vgpr || value.kind != Kind::vgpr);
  if (!value.present() || (value.is_vgpr() && (value.halves == 1 || value.offset % 2 == 0))) return value;
  return moved(file, value);
}

Value Builder::in_low_half(Value value) {
  if (value.halves != 1 || !value.is_temp()) return value;
  if (is_high_half(value)) value = moved(value.kind, value);
  program_.temps[value.id].needs_low_half = true;
  return value;
}

void Builder::pin_halves(std::span<Value> sources, Value result) {
  for (Value& source : sources) source = in_low_half(source);
  in_low_half(result);
}

void Builder::remove_literals(Opcode opcode, std::span<Value> sources, unsigned allowed) {
  std::optional<uint32_t> kept;
  for (unsigned slot = 0; slot < info(opcode).source_count; ++slot) {
    Value& source = sources[slot];
    if (!is_literal(opcode, slot, source)) continue;
    const std::optional<uint32_t> literal =
        literal_constant(source.bits(), constant_type(opcode, slot, source));
    if (allowed != 0 && literal && (!kept || kept == literal))
      kept = literal;
    else
      source = in_sgprs(source);
  }
}

void Builder::legalize(Opcode opcode, std::span<Value> sources, const Fields& fields, Value result) {
  const OpcodeInfo& row = info(opcode);
  for (Value& source : sources)
    if (source.kind == Kind::undefined) source.kind = Kind::constant;

  if (row.is_vector_alu()) return legalize_vector_alu(opcode, sources, fields, result);
  if (row.unit == Unit::interpolation) {
    for (Value& source : sources) source = in_vgprs(source);
    return;
  }
  if (!is_memory_unit(row.unit) && row.unit != Unit::exports) return legalize_scalar_alu(opcode, sources);
  legalize_memory(opcode, sources);
  if (!high_half_form(opcode)) pin_halves(sources, result);
}

void Builder::legalize_scalar_alu(Opcode opcode, std::span<Value> sources) {
  const OpcodeInfo& row = info(opcode);
  for (unsigned slot = 0; slot < row.source_count; ++slot) {
    const bool is_tied = row.has(property::tied) && slot + 1 == row.source_count;
    if (!sources[slot].is_constant() || is_tied || row.format == Format::sopk)
      sources[slot] = in_sgprs(sources[slot]);
  }
  remove_literals(opcode, sources, 1);
}

void Builder::legalize_memory(Opcode opcode, std::span<Value> sources) {
  const Format format = info(opcode).format;
  const bool is_buffer = format == Format::mubuf || format == Format::mtbuf;
  const unsigned scalar_slots = format == Format::smem || format == Format::mimg        ? 0b011
                                : is_buffer                                             ? 0b101
                                : format == Format::global || format == Format::scratch ? 0b010
                                                                                        : 0;
  for (unsigned slot = 0; slot < sources.size(); ++slot) {
    Value& source = sources[slot];
    if (is_buffer && slot == 2 && source.is_constant() && !is_literal(opcode, slot, source)) continue;
    source = scalar_slots >> slot & 1 ? in_sgprs(source) : in_vgprs(source);
  }
}

void Builder::legalize_vector_alu(Opcode opcode, std::span<Value> sources, const Fields& fields,
                                  Value result) {
  const OpcodeInfo& row = info(opcode);
  const bool shuffles = fields.shuffle != LaneShuffle::none;
  bool has_half = result.halves == 1;
  bool has_high_half = false;
  bool extends = false;  // A half in a 32-bit slot, which only SDWA reads right.
  bool has_literal = false;
  for (unsigned slot = 0; slot < sources.size(); ++slot) {
    Value& source = sources[slot];
    const OperandType type = slot < row.source_count ? row.sources[slot] : OperandType::none;
    const bool is_old_value = slot >= row.source_count - unsigned(row.has(property::tied));
    if (is_packed(type) && source.is_constant() && source.halves == 2)
      source = shortest_packed_constant(source);

    if (type == OperandType::mask)
      source = in_sgprs(source);
    else if (is_old_value || shuffles)
      source = in_vgprs(source);
    else if (row.has(property::crosses_lanes) && slot == 0 && opcode != Opcode::v_writelane_b32)
      source = in_vgprs(source);
    else if (row.has(property::crosses_lanes) && source.is_vgpr())
      source = in_sgprs(source);
    else if (source.is_sgpr() && source.halves > 1)
      source = in_sgprs(source);

    if (source.is_temp() && source.halves == 1) {
      has_half = true;
      has_high_half |= is_high_half(source);
      extends |= !is_16bit(type);
    }
    has_literal |= !is_old_value && is_literal(opcode, slot, source);
  }

  bool uses_sdwa = fields.uses_sdwa();
  if (has_half && row.format != Format::vop3p && !row.has(property::selects_halves)) {
    const bool has_stand_in = three_source_form(opcode) && !shuffles && !uses_sdwa;
    const bool can_use_sdwa = has_sdwa_form(opcode) && !shuffles;
    // A literal rules out SDWA, which is worth a move only when a half is otherwise out of reach.
    const bool keeps_other_half = !is_16bit(row.results[0]) && program_.temps[result.id].type.halves == 1;
    const bool wants_sdwa = has_high_half || keeps_other_half || (extends && result.halves != 1);
    if (can_use_sdwa && (!has_literal || (wants_sdwa && !has_stand_in)))
      uses_sdwa = true;
    else if (!has_stand_in)
      pin_halves(sources, result);
  }
  if (!row.has(property::crosses_lanes)) limit_scalar_sources(opcode, sources);
  if (has_literal) remove_literals(opcode, sources, uses_sdwa || row.has(property::crosses_lanes) ? 0 : 1);
}

void Builder::limit_scalar_sources(Opcode opcode, std::span<Value> sources) {
  const OpcodeInfo& row = info(opcode);
  const unsigned limit = scalar_source_limit(opcode) - unsigned(row.has(property::reads_vcc));
  if (row.source_count <= limit) return;
  for (;;) {
    std::array<unsigned, 4> slots;
    unsigned count = 0;
    for (unsigned slot = 0; slot < row.source_count; ++slot) {
      const auto is_same = [&](unsigned other) { return share_scalar_slot(sources[slot], sources[other]); };
      if ((sources[slot].is_sgpr() || is_literal(opcode, slot, sources[slot])) &&
          std::none_of(slots.begin(), slots.begin() + count, is_same))
        slots[count++] = slot;
    }
    if (count <= limit) return;

    // A source that is in a VGPR already is free. Failing that, the last may become an accumulator.
    if (row.sources[slots[count - 1]] == OperandType::mask) --count;
    unsigned chosen = slots[count - 1];
    for (unsigned slot : std::span(slots).first(count))
      if (find_moved(Kind::vgpr, sources[slot])) chosen = slot;
    const bool was_pinned = sources[chosen].is_temp() && program_.temps[sources[chosen].id].needs_low_half;
    const bool stays_low = was_pinned || !(row.format == Format::vop3p || row.has(property::selects_halves));
    sources[chosen] = in_vgprs(sources[chosen]);
    if (stays_low) in_low_half(sources[chosen]);
  }
}

}  // namespace mezzo::rdna2::machine
