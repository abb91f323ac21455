// What legalization leaves for instruction selection, besides scalar arithmetic and control flow. These
// operations are the IR's four `target_*` opcodes: Inst::imm holds a TargetOp and its details.
#pragma once

#include <bit>
#include <utility>

#include "backend/rdna2/abi.h"
#include "backend/rdna2/isa/instruction.h"
#include "ir/builder.h"

namespace mezzo::rdna2 {

enum class TargetOp : uint8_t {
  none,
  instruction,    ///< The Opcode in aux, on the operands.
  argument,       ///< ArgumentOp; aux: the largest value it can have.
  table_address,  ///< ArgumentOp: the 64-bit address that a user SGPR stands for.
  constant_data,  ///< A buffer descriptor for the constants after the code.

  // MemoryOp. Operands follow MemorySlot, and aux is a byte offset.
  load,  ///< A dword or less; or a whole descriptor, whose IR type is a mere i32.
  store,
  atomic,
  descriptor_word,  ///< Dword aux of a descriptor.

  image,  ///< ImageOp. Operands follow ImageSlot, and aux is the Opcode; buffers with a format count too.
  /// Scalars that a texture address or an export takes either as 32-bit floats or as packed halves.
  bundle,

  interpolate,  ///< InterpolateOp, with barycentrics I and J unless it reads one vertex's term.
  export_,      ///< ExportOp, with a bundle or four optional channels.

  fence,  ///< aux: whether it names more than shared memory.

  // Across lanes.
  quad_permute,     ///< aux: a DPP pattern.
  quad_difference,  ///< The first operand, permuted likewise, less the second.
  ballot,           ///< An integer as wide as the wave.
  lanes_below,      ///< How many bits of such an integer are below this lane's.
  read_first_lane,
  read_lane,  ///< At a uniform index.
  shuffle,    ///< aux: whether the lane that is read is always in the reader's group of 32.
  scan,       ///< ScanOp.
};

/// Hints for packed arithmetic: the instruction is lane 0 or 2, or lane 1 or 3, of a vector in the source.
namespace lane_flag {
inline constexpr ir::Flags even = 1 << 6;
inline constexpr ir::Flags odd = 1 << 7;
}  // namespace lane_flag

struct PlainOp {
  TargetOp op;
  uint8_t unused[3] = {};
};

struct ArgumentOp {
  TargetOp op;
  ArgumentKind kind;
  uint16_t index = 0;
};

enum class Space : uint8_t { buffer, global, shared, scratch };

struct MemorySlot {
  /// `base` is a descriptor for a buffer, an i64 for global memory, and otherwise absent.
  enum : uint8_t { base, offset, data, compared };
};

struct MemoryOp {
  TargetOp op;
  Space space : 2;
  bool coherent : 1 = false;
  bool is_descriptor : 1 = false;
  bool may_wrap : 1 = false;  ///< The offset operand may be negative, so aux must be added to it modulo 2^32.
  uint8_t alignment_log2 : 3 = 2;  ///< Of the address without aux.
  uint8_t bytes : 7 = 4;           ///< A load of fewer than its type has extends them.
  bool is_signed : 1 = false;
  ir::AtomicOp atomic{};
};

struct ImageSlot {
  enum : uint8_t { image, sampler, data, first_address };
};

struct ImageOp {
  TargetOp op = TargetOp::image;
  ImageDim dim = ImageDim::d1;
  uint8_t channels = 0;  ///< The dmask, unless it is to follow from the lanes that are used.
  bool coherent : 1 = false;
  bool residency : 1 = false;  ///< The result is the residency code.
  bool has_half_form : 1 = false;
  uint8_t unused : 5 = 0;
};

struct InterpolateOp {
  TargetOp op = TargetOp::interpolate;
  uint8_t attribute = 0;
  uint8_t channel = 0;
  uint8_t term = interpolation_term::p0;
};

struct ExportOp {
  TargetOp op = TargetOp::export_;
  uint8_t target = 0;
  bool done = false;
  bool valid_mask = false;
};

struct ScanOp {
  enum Kind : uint8_t { total, clustered, inclusive, exclusive };

  TargetOp op = TargetOp::scan;
  ir::Reduction reduction{};
  Kind kind = total;
  uint8_t cluster = 0;  ///< Lanes, up to the wave's size.
};

inline TargetOp target_op(const ir::Inst& inst) {
  return inst.op >= ir::Op::target_compute ? std::bit_cast<PlainOp>(inst.imm).op : TargetOp::none;
}

template <class Details>
Details details(const ir::Inst& inst) {
  return std::bit_cast<Details>(inst.imm);
}

/// Emits a target operation. `effect` is the `target_*` opcode that says how it may be merged and dropped.
template <class Details>
ir::Ref emit_target(ir::Builder& b, ir::Op effect, ir::ValueType type, Details details, ir::Refs operands,
                    uint32_t aux = 0) {
  return b.op(effect, type, operands, std::bit_cast<uint32_t>(details), aux);
}

inline ir::Ref emit_target(ir::Builder& b, ir::Op effect, ir::ValueType type, TargetOp op,
                           std::initializer_list<ir::Ref> operands, uint32_t aux = 0) {
  return emit_target(b, effect, type, PlainOp{op}, operands, aux);
}

/// A hardware instruction that the IR has no opcode for.
inline ir::Ref emit_instruction(ir::Builder& b, Opcode opcode, ir::Scalar type,
                                std::initializer_list<ir::Ref> operands) {
  return emit_target(b, ir::Op::target_compute, type, TargetOp::instruction, operands, uint32_t(opcode));
}

}  // namespace mezzo::rdna2
