// Arguments, interpolation and exports.
#include "backend/rdna2/select/arguments.h"
#include "backend/rdna2/select/selector.h"

namespace mezzo::rdna2 {

using ir::Inst;
using machine::RegClass;
using machine::Value;

Value Selector::argument(ArgumentKind kind, unsigned index) {
  const Argument* argument = metadata_.find_argument(kind, index);
  Value& held = arguments_[size_t(argument - metadata_.arguments.data())];
  if (!held.present()) {
    const unsigned dwords = argument_registers(kind);
    held =
        b.argument(is_vector_argument(kind) ? RegClass::vgpr(dwords) : RegClass::sgpr(dwords), argument->reg);
  }
  return held;
}

/// A raw buffer, so that an index out of range reads zero.
Value Selector::constant_data_descriptor() {
  constexpr uint32_t raw_dwords = 0x31016fac;  // xyzw in order, 32-bit floats, bounds checked in bytes
  const Value address = b.constant_data_address(constant_data_sgpr(metadata_));
  const Value high = word_operation(ir::Op::iand, address.dword(1), Value::constant(0xffff));
  return b.vector(Kind::sgpr, {address.dword(0), high, Value::constant(uint32_t(constant_data_bytes_)),
                               Value::constant(raw_dwords)});
}

Value Selector::interpolate(const Inst& inst, Refs operands) {
  const auto where = details<InterpolateOp>(inst);
  const bool is_half = inst.type.width() == 16;
  Fields fields;
  fields.attribute = where.attribute & 63;
  fields.channel = where.channel & 3;
  if (operands.empty()) {
    fields.immediate = where.term;
    return b.emit(Opcode::v_interp_mov_f32, {}, fields).part(0, is_half ? 1 : 2);
  }
  const Value first =
      b.emit(is_half ? Opcode::v_interp_p1ll_f16 : Opcode::v_interp_p1_f32, {value(operands[0])}, fields);
  return b.emit(is_half ? Opcode::v_interp_p2_f16 : Opcode::v_interp_p2_f32, {value(operands[1]), first},
                fields);
}

/// A register for each source, or for each two; absent where there is nothing to hold.
Selector::ValueList Selector::bundled(Id bundle) {
  const std::span<const Source> sources = forms_.sources(bundle);
  const bool is_packed = widths_.forms[bundle] == Width::half;
  ValueList registers;
  for (size_t i = 0; i < sources.size(); i += is_packed ? 2 : 1) {
    const Ref first = sources[i].ref,
              second = is_packed && i + 1 < sources.size() ? sources[i + 1].ref : Ref();
    registers.push_back(!first && !second ? Value() : is_packed ? ordered_pair(first, second) : full(first));
  }
  return registers;
}

void Selector::select_export(const Inst& inst, Refs operands) {
  const auto target = details<ExportOp>(inst);
  const bool is_bundle =
      !operands.empty() && operands[0].is_value() && forms_[operands[0].id()].op == FormOp::bundle;
  Fields fields = with_immediate(target.target);
  fields.done = target.done;
  fields.valid_mask = target.valid_mask;
  ValueList channels;
  if (is_bundle) {
    channels = bundled(operands[0].id());
    fields.compressed = widths_.forms[operands[0].id()] == Width::half;
    if (fields.compressed) metadata_.fragment.colors[target.target].format = ExportFormat::float16;
  } else {
    for (Ref operand : operands) channels.push_back(value(operand));
  }
  for (unsigned i = 0; i < channels.size(); ++i) {
    if (channels[i].halves == 1) channels[i] = b.vector(Kind::vgpr, {channels[i], Value::undefined(1)});
    if (channels[i].present())
      fields.channels = (fields.channels | (fields.compressed ? 3u << 2 * i : 1u << i)) & 15;
  }
  b.emit(Opcode::exp, channels, fields);
}

}  // namespace mezzo::rdna2
