// Vector loads, stores and atomics in buffers and in global, shared and scratch memory.
#include <algorithm>

#include "backend/rdna2/legalize/atomic_opcodes.h"
#include "backend/rdna2/select/arguments.h"
#include "backend/rdna2/select/selector.h"

namespace mezzo::rdna2 {

using ir::Inst;
using ir::Op;
using machine::Value;

namespace {

struct SpaceRow {
  uint32_t max_offset;  ///< That an instruction holds; one less than a power of two.
  Opcode loads[6];      ///< By `size_index`.
  Opcode stores[6];
  Opcode extending_loads[2][2];  ///< Of a byte and a short; with zeros and with the sign.
};

using enum Opcode;

/// In the order of Space.
constexpr SpaceRow space_rows[] = {
    {4095,
     {buffer_load_ubyte_d16, buffer_load_short_d16, buffer_load_dword, buffer_load_dwordx2,
      buffer_load_dwordx3, buffer_load_dwordx4},
     {buffer_store_byte, buffer_store_short, buffer_store_dword, buffer_store_dwordx2, buffer_store_dwordx3,
      buffer_store_dwordx4},
     {{buffer_load_ubyte, buffer_load_sbyte}, {buffer_load_ushort, buffer_load_sshort}}},
    {2047,
     {global_load_ubyte_d16, global_load_short_d16, global_load_dword, global_load_dwordx2,
      global_load_dwordx3, global_load_dwordx4},
     {global_store_byte, global_store_short, global_store_dword, global_store_dwordx2, global_store_dwordx3,
      global_store_dwordx4},
     {{global_load_ubyte, global_load_sbyte}, {global_load_ushort, global_load_sshort}}},
    {65535,
     {ds_read_u8_d16, ds_read_u16_d16, ds_read_b32, ds_read_b64, ds_read_b96, ds_read_b128},
     {ds_write_b8, ds_write_b16, ds_write_b32, ds_write_b64, ds_write_b96, ds_write_b128},
     {{ds_read_u8, ds_read_i8}, {ds_read_u16, ds_read_i16}}},
    {2047,
     {scratch_load_ubyte_d16, scratch_load_short_d16, scratch_load_dword, scratch_load_dwordx2,
      scratch_load_dwordx3, scratch_load_dwordx4},
     {scratch_store_byte, scratch_store_short, scratch_store_dword, scratch_store_dwordx2,
      scratch_store_dwordx3, scratch_store_dwordx4},
     {{scratch_load_ubyte, scratch_load_sbyte}, {scratch_load_ushort, scratch_load_sshort}}}};

constexpr unsigned size_index(unsigned bytes) { return bytes < 4 ? bytes - 1 : bytes / 4 + 1; }

/// Two dwords of shared memory that are not aligned as one need an offset each.
bool needs_two_addresses(MemoryOp access, uint32_t constant, unsigned bytes) {
  return access.space == Space::shared && bytes == 8 && (constant | 1u << access.alignment_log2) % 8 != 0;
}

int32_t two_offsets(uint32_t constant) { return int32_t(constant / 4 | (constant / 4 + 1) << 8); }

/// If the first of two neighbours has an offset that cannot be negative, so has the second.
bool are_alike(MemoryOp first, MemoryOp second) {
  second.may_wrap = first.may_wrap;
  return std::bit_cast<uint32_t>(first) == std::bit_cast<uint32_t>(second);
}

bool goes_through_caches(MemoryOp access) {
  return access.space == Space::buffer || access.space == Space::global;
}

}  // namespace

/// The hardware adds a scalar offset to the address at full width, so one that may be negative takes the
/// constant first.
void Selector::add_wrapping_constant(Id access, Value& offset, uint32_t& constant) {
  if (details<MemoryOp>(function_[access]).may_wrap && constant != 0)
    offset = word_operation(Op::iadd, offset, Value::constant(std::exchange(constant, 0)));
}

Selector::MemoryAddress Selector::address(Id access, uint32_t constant) {
  const Refs operands = function_.operands(access);
  const Space space = details<MemoryOp>(function_[access]).space;
  const Value base = value(ir::optional_operand(operands, MemorySlot::base));
  Value offset = value(ir::optional_operand(operands, MemorySlot::offset));
  if (!offset.is_vgpr()) add_wrapping_constant(access, offset, constant);
  const uint32_t near = constant & space_rows[unsigned(space)].max_offset;
  const Value far = Value::constant(constant - near);
  Fields fields = with_immediate(near);
  if (space == Space::buffer && offset.is_vgpr()) {
    fields.has_offset = true;
    return {{base, offset, far}, fields};
  }
  if (far.id != 0) offset = offset.present() ? word_operation(Op::iadd, offset, far) : far;
  const Value offset_or_zero = offset.present() ? offset : Value::constant(0);
  switch (space) {
    case Space::buffer: return {{base, {}, offset_or_zero}, fields};
    case Space::shared: return {{offset_or_zero}, fields};
    case Space::scratch:
      return offset.is_vgpr() ? MemoryAddress{{offset, {}}, fields} : MemoryAddress{{{}, offset}, fields};
    default:
      if (!base.is_vgpr()) return {{offset_or_zero, base}, fields};
      if (!offset.present()) return {{base, {}}, fields};
      const Value low = b.emit(v_add_co_u32, {base.dword(0), offset});
      return {
          {join(low, b.emit(v_add_co_ci_u32, {base.dword(1), Value::constant(0), b.second_result()})), {}},
          fields};
  }
}

void Selector::select_load(Id id) {
  const Inst& inst = function_[id];
  const auto access = details<MemoryOp>(inst);
  const uint32_t index = loads_.chunk_of[id];
  if (access.is_descriptor) return;
  if (access.bytes < 4) return define(function_.ref(id), vector_load(id, inst.aux, access.bytes));
  if (index == ir::unset)
    return define(function_.ref(id),
                  argument(ArgumentKind::push_constant_word, push_constant_word(function_, inst)));

  const Chunk& chunk = loads_.chunks[index];
  if (chunk.kind == Chunk::reloadable || chunk.earliest != id) return;
  const Id lowest = loads_.members[chunk.first_member];
  const Value loaded =
      chunk.kind == Chunk::vector ? vector_load(lowest, chunk.offset, 4 * chunk.dwords) : scalar_load(chunk);
  for (Id member : std::span(loads_.members).subspan(chunk.first_member, chunk.member_count))
    define(function_.ref(member), loaded.dword((function_[member].aux - chunk.offset) / 4));
}

Value Selector::vector_load(Id model, uint32_t constant, unsigned bytes) {
  const auto access = details<MemoryOp>(function_[model]);
  const Refs operands = function_.operands(model);
  return with_descriptors(operands.first(access.space == Space::buffer), [&] {
    auto [sources, fields] = address(model, constant);
    const SpaceRow& row = space_rows[unsigned(access.space)];
    Opcode opcode = 8 * bytes < function_[model].type.width()
                        ? row.extending_loads[bytes - 1][access.is_signed]
                        : row.loads[size_index(bytes)];
    if (needs_two_addresses(access, constant, bytes))
      opcode = ds_read2_b32, fields.immediate = two_offsets(constant);
    fields.glc = fields.dlc = access.coherent && goes_through_caches(access);
    const unsigned flags = function_[model].op == Op::target_fetch ? machine::flag::read_only
                           : access.coherent                       ? machine::flag::ordered
                                                                   : machine::flag::none;
    return b.emit(opcode, sources, fields, flags);
  });
}

void Selector::select_store(Id id) {
  const Inst& inst = function_[id];
  const Refs operands = function_.operands(inst);
  const unsigned bytes = details<MemoryOp>(inst).bytes;
  PendingStore& pending = pending_store_;
  if (pending.first != ir::unset) {
    const Inst& first = function_[pending.first];
    const bool continues = are_alike(details<MemoryOp>(first), details<MemoryOp>(inst)) &&
                           inst.aux == first.aux + 4 * pending.dwords.size() && pending.dwords.size() < 4 &&
                           std::ranges::equal(function_.operands(first).first(MemorySlot::data),
                                              operands.first(MemorySlot::data));
    if (!continues) flush_stores();
    b.set_location(inst.loc);
  }
  const Value data = value(operands[MemorySlot::data]);
  if (bytes < 4) return vector_store(id, inst.aux, {data}, bytes);
  if (pending.first == ir::unset) pending.first = id;
  pending.dwords.push_back(data);
}

void Selector::flush_stores() {
  if (pending_store_.first == ir::unset) return;
  const auto [first, dwords] = std::exchange(pending_store_, {});
  const Inst& inst = function_[first];
  b.set_location(inst.loc);
  for (unsigned done = 0; done < dwords.size();) {
    const uint32_t constant = inst.aux + 4 * done;
    const unsigned count = vector_dwords(details<MemoryOp>(inst), constant, unsigned(dwords.size()) - done);
    vector_store(first, constant, std::span<const Value>(dwords).subspan(done, count), 4 * count);
    done += count;
  }
}

void Selector::vector_store(Id model, uint32_t constant, machine::Values data, unsigned bytes) {
  const auto access = details<MemoryOp>(function_[model]);
  with_descriptors(function_.operands(model).first(access.space == Space::buffer), [&] {
    auto [sources, fields] = address(model, constant);
    fields.glc = access.coherent && goes_through_caches(access);
    if (needs_two_addresses(access, constant, bytes))
      return b.emit(ds_write2_b32, {sources[0], data[0], data[1]}, with_immediate(two_offsets(constant)));
    sources.push_back(data.size() == 1 ? data[0] : b.vector(Kind::vgpr, data));
    return b.emit(space_rows[unsigned(access.space)].stores[size_index(bytes)], sources, fields);
  });
}

Value Selector::select_atomic(Id id) {
  const Inst& inst = function_[id];
  const auto access = details<MemoryOp>(inst);
  const Refs operands = function_.operands(inst);
  const Value data = value(operands[MemorySlot::data]),
              compared = value(ir::optional_operand(operands, MemorySlot::compared));
  const AtomicOpcodes opcodes = atomic_opcodes(access.atomic);
  const bool is_wide = access.bytes == 8, is_read = forms_.is_read(id);
  return with_descriptors(operands.first(access.space == Space::buffer), [&] {
    auto [sources, fields] = address(id, inst.aux);
    Opcode opcode = (access.space == Space::buffer ? opcodes.buffer : opcodes.global)[is_wide];
    if (access.space == Space::shared) {
      opcode = (is_read ? opcodes.shared_returning : opcodes.shared)[is_wide];
      if (compared.present()) sources.push_back(compared);
      sources.push_back(data);
    } else {
      sources.push_back(compared.present() ? b.vector(Kind::vgpr, {data, compared}) : data);
    }
    const Value result = b.emit(opcode, sources, fields);
    return is_read ? result.part(0, data.halves) : Value();
  });
}

}  // namespace mezzo::rdna2
