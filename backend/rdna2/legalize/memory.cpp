// Loads, stores, atomics and barriers. Accesses are split into dwords, so that unused ones disappear and the
// rest can be merged again, with their neighbours too, during selection.
#include <algorithm>

#include "backend/rdna2/legalize/legalizer.h"

namespace mezzo::rdna2 {

using namespace ir;

namespace {

/// Scalar loads hold offsets below this.
constexpr uint32_t max_constant_offset = (1 << 20) - 64;
/// The offset field of a buffer instruction, which alone is added to a VGPR modulo 2^32.
constexpr uint32_t max_wrapping_offset = 4095;
constexpr uint32_t record_count_word = 2;

}  // namespace

Ref Legalizer::load_descriptor(Ref table, Offset offset, unsigned bytes) {
  const Math::FullPrecision full(m);
  return access(TargetOp::load, Scalar::i32, {Space::global, table, offset, false, true}, bytes);
}

Ref Legalizer::descriptor(const Place& place, unsigned bytes, unsigned skipped_bytes) {
  Offset offset = place.descriptor;
  offset.constant += skipped_bytes;
  return load_descriptor(
      table_address(ArgumentKind::descriptor_table, layout_.binding_of(place.variable).table), offset, bytes);
}

Legalizer::Address Legalizer::address_of(const Place& place) {
  const Math::FullPrecision full(m);
  const auto at = [&](Space space, Ref base, bool unchanging) {
    return Address{space, base, place.offset, place.coherent && !unchanging, unchanging};
  };
  switch (place.mode) {
    case Mode::local:
    case Mode::private_: return at(Space::scratch, {}, false);
    case Mode::shared: return at(Space::shared, {}, false);
    case Mode::table:
      return at(Space::buffer, emit_target(b, Op::target_compute, Scalar::i32, TargetOp::constant_data, {}),
                true);
    case Mode::push_constant:
      return at(Space::global, table_address(ArgumentKind::push_constant_table), true);
    case Mode::device: return at(Space::global, place.address, false);
    default:
      return at(Space::buffer, descriptor(place, buffer_descriptor_bytes),
                place.mode == Mode::uniform || shader_.variables[place.variable].unchanging);
  }
}

Ref Legalizer::access(TargetOp op, ValueType type, Address address, unsigned bytes, Ref data, Ref compared,
                      AtomicOp atomic) {
  Offset& offset = address.offset;
  offset.may_wrap &= address.space == Space::buffer;
  if (offset.constant > (offset.may_wrap ? max_wrapping_offset : max_constant_offset)) {
    const Ref constant = b.i32(offset.constant & ~max_wrapping_offset);
    offset.constant &= max_wrapping_offset;
    offset.variable = offset.variable ? m.iadd(offset.variable, constant) : constant;
  }
  const bool writes = op != TargetOp::load;
  metadata_.writes_memory |= writes && (address.space == Space::buffer || address.space == Space::global);
  const MemoryOp details{op,
                         address.space,
                         address.coherent,
                         bytes >= buffer_descriptor_bytes,
                         offset.may_wrap,
                         offset.alignment_log2,
                         uint8_t(bytes),
                         bytes < 4 && address.extension == Extension::sign,
                         atomic};
  const Op effect = writes ? Op::target_write : address.unchanging ? Op::target_fetch : Op::target_read;
  const Ref operands[] = {address.base, offset.variable, data, compared};
  return emit_target(b, effect, type, details, operands, offset.constant);
}

/// How the first of its readers that extends a narrow integer does so.
Legalizer::Extension Legalizer::extension_of(Id load) {
  if (!old[load].type.is_int() || old[load].type.width() >= 32) return Extension::none;
  if (extensions_.empty()) {
    extensions_.resize(old.size());
    for (Id id = old.size(); id-- > 0;) {
      const Op op = old[id].op;
      const bool is_signed = op == Op::sext || op == Op::i2f;
      if ((is_signed || op == Op::zext || op == Op::u2f) && old.operands(id)[0].is_value())
        extensions_[old.operands(id)[0].id()] = is_signed ? Extension::sign : Extension::zeros;
    }
  }
  // All arithmetic on bytes is done in whole registers.
  return extensions_[load] == Extension::none && old[load].type.width() == 8 ? Extension::zeros
                                                                             : extensions_[load];
}

Ref Legalizer::load_lane(const Address& address, Scalar type) {
  const auto word_at = [&](uint32_t constant, Scalar as) {
    Address word = address;
    word.offset.constant = constant;
    return access(TargetOp::load, as, word, 4);
  };
  const uint32_t first = address.offset.constant, bytes = lane_bytes(type);
  if (type == Scalar::bool_) return m.ine(word_at(first, Scalar::i32), 0);
  if (bytes == 4) return word_at(first, type);
  if (bytes == 8) {
    const Ref low = word_at(first, Scalar::i32);
    return m.join(low, word_at(first + 4, Scalar::i32), type);
  }
  // A buffer may end inside a dword, which would then read as zero. Push constants are padded.
  if (address.offset.alignment_log2 < 2 || !address.unchanging || address.space == Space::buffer) {
    if (address.extension == Extension::none) return access(TargetOp::load, type, address, bytes);
    const Ref word = access(TargetOp::load, Scalar::i32, address, bytes);
    // The mask tells the rules which bits can be set; selection drops it.
    return m.resize(address.extension == Extension::zeros ? m.iand(word, (1u << 8 * bytes) - 1) : word,
                    8 * bytes, false);
  }
  const Ref bits = m.resize(m.ushr(word_at(first & ~3u, Scalar::i32), first % 4 * 8), 8 * bytes, false);
  return m.convert(Op::bitcast, type, bits);
}

Ref Legalizer::load(Address address, ValueType type, uint32_t lane_stride) {
  const uint32_t first = address.offset.constant;
  if (lane_stride == 0) lane_stride = lane_bytes(type);
  // Narrow lanes that fill an aligned dword are one load.
  const unsigned together = lane_bytes(type) < 4 && lane_stride == lane_bytes(type) &&
                                    address.offset.alignment_log2 >= 2 && first % 4 == 0
                                ? 4 / lane_stride
                                : 1;
  Ref word;
  return m.each_lane(type.lanes(), [&](unsigned lane) {
    address.offset.constant = first + lane * lane_stride;
    if (together == 1 || (lane | (together - 1)) >= type.lanes()) return load_lane(address, type.scalar());
    if (lane % together == 0) word = load_lane(address, Scalar::i32);
    return m.apply(Op::repack, type.with_lanes(together), {&word, 1})[lane % together];
  });
}

void Legalizer::store(const Address& address, Ref value, unsigned mask, uint32_t lane_stride) {
  const unsigned bytes = lane_bytes(b.type_of(value));
  if (lane_stride == 0) lane_stride = bytes;
  for (unsigned lane = 0; lane < value.lanes(); ++lane) {
    if (!(mask >> lane & 1)) continue;
    const Ref words = bytes < 4 ? value[lane] : to_words(value[lane]);
    for (unsigned word = 0; word < words.lanes(); ++word) {
      Address part = address;
      part.offset.constant += lane * lane_stride + 4 * word;
      access(TargetOp::store, {}, part, std::min(bytes, 4u), words[word]);
    }
  }
}

Ref Legalizer::array_length(const Place& place) {
  if (place.mode == Mode::device) unsupported("the length of an array behind a buffer reference");
  const Ref size = emit_target(b, Op::target_compute, Scalar::i32, TargetOp::descriptor_word,
                               {descriptor(place, buffer_descriptor_bytes)}, record_count_word);
  const uint32_t start = place.offset.constant;
  return m.udiv(m.isub(m.umax(size, start), start), shader_.types[place.type].stride);
}

/// Serves images too.
Ref Legalizer::atomic(const Inst& inst, Refs operands) {
  const bool is_image = inst.op == Op::image_atomic;
  const Ref data = optional_operand(operands, is_image ? TextureSlot::data : 1);
  const Ref compared = optional_operand(operands, is_image ? TextureSlot::compare : 2);
  const MemoryOrder order = MemoryOrder::unpack(inst.aux);
  const ValueType type = data ? b.type_of(data) : inst.type;
  const auto op = AtomicOp(inst.imm);
  if (type.width() < 32) unsupported("a 16-bit atomic operation");

  fence(order, order.semantics & MemoryOrder::release);
  // Separate dwords would tear a 64-bit value.
  const Ref result = op == AtomicOp::load && type.width() == 64
                         ? read_modify_write(inst, AtomicOp::ior, operands, b.zero(type), {})
                     : op == AtomicOp::store && type.width() == 64
                         ? read_modify_write(inst, AtomicOp::exchange, operands, data, {})
                     : op == AtomicOp::fadd && (place_of(inst).mode != Mode::shared || type.width() == 64)
                         ? add_by_exchanging(inst, operands, data)
                         : read_modify_write(inst, op, operands, data, compared);
  fence(order, order.semantics & MemoryOrder::acquire);
  return op == AtomicOp::store ? Ref() : result;
}

Ref Legalizer::read_modify_write(const Inst& inst, AtomicOp op, Refs operands, Ref data, Ref compared) {
  if (inst.op == Op::image_atomic) return image_atomic(inst, op, operands, data, compared);
  Address address = address_of(place_of(inst));
  address.unchanging = false;
  address.coherent = true;
  if (op == AtomicOp::load) return load(address, inst.type);
  if (op == AtomicOp::store) return store(address, data, 1), Ref();
  return access(TargetOp::atomic, b.type_of(data), address, lane_bytes(b.type_of(data)), data, compared, op);
}

/// gfx1030 adds floats atomically only in shared memory. Elsewhere, try until no one else comes between.
Ref Legalizer::add_by_exchanging(const Inst& inst, Refs operands, Ref data) {
  const Scalar real = m.scalar_of(data), bits = int_of_width(bit_width(real));
  const Ref guess = b.zero(bits);
  const Ref expected = b.begin_loop({&guess, 1})[0];
  const Ref sum = m.convert(Op::bitcast, bits, m.fadd(m.convert(Op::bitcast, real, expected), data));
  const Ref found = read_modify_write(inst, AtomicOp::compare_exchange, operands, sum, expected);
  Ref is_done = m.ieq(found, expected);
  if (shader_.stage == Stage::fragment) is_done = m.bor(is_done, b.op(Op::is_helper, {}));
  b.begin_if(is_done);
  b.break_({&found, 1});
  b.end_if();
  b.repeat({&found, 1});
  return m.convert(Op::bitcast, real, b.end_loop()[0]);
}

/// A workgroup runs on one compute unit and shares its caches. Beyond that, coherent accesses pass them by;
/// only the Vulkan memory model can make other accesses see another workgroup's writes.
void Legalizer::fence(MemoryOrder order, uint8_t semantics, Scope waits) {
  const auto emit = [&](Opcode opcode) {
    emit_target(b, Op::target_write, {}, TargetOp::instruction, {}, uint32_t(opcode));
  };
  const auto& size = metadata_.workgroup_size;
  const bool synchronizes = waits >= Scope::workgroup;
  if (!synchronizes && !(semantics & (MemoryOrder::acquire | MemoryOrder::release))) return;
  emit_target(b, Op::target_write, {}, TargetOp::fence, {}, (order.storage & ~MemoryOrder::shared) != 0);
  if (synchronizes && size[0] * size[1] * size[2] > options_.wave_size) emit(Opcode::s_barrier);
  if (shader_.modes.vulkan_memory_model && (semantics & MemoryOrder::acquire) &&
      order.scope > Scope::workgroup && (order.storage & ~MemoryOrder::shared)) {
    emit(Opcode::buffer_gl1_inv);
    emit(Opcode::buffer_gl0_inv);
  }
}

}  // namespace mezzo::rdna2
