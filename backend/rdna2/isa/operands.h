// Which operands and fields an instruction can be encoded with, and in which form.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "backend/rdna2/isa/instruction.h"

namespace mezzo::rdna2 {

/// The inline constant that a source of this type reads as exactly `bits`. For a packed type, `bits` is the
/// whole register: an inline float has zeros in its high half, so a pair of equal halves is written as one
/// 16-bit constant with that source's `op_sel_hi` bit clear.
std::optional<Operand> inline_constant(uint64_t bits, OperandType type);

/// The literal that a source of this type reads as `bits`. Most 64-bit values have none.
std::optional<uint32_t> literal_constant(uint64_t bits, OperandType type);

/// What a source of this type reads from an inline constant or from the literal.
uint64_t constant_value(Operand constant, uint32_t literal, OperandType type);

/// The table's type for a source, except that a mixed-width instruction's fields decide.
OperandType source_type(Opcode opcode, const Fields& fields, unsigned slot);

/// Makes a source the constant `bits`, inline if possible. Fails if it needs a literal and the instruction
/// already holds a different one, or no literal gives that value.
bool set_constant(Instruction& instruction, unsigned slot, uint64_t bits);

/// Whether a source takes `negate` and `absolute` (packed sources: `negate` and `negate_high`).
bool takes_sign_modifiers(Opcode opcode, unsigned slot);
bool takes_clamp(Opcode opcode);
/// The hardware ignores the scale unless denormals of the result's width are flushed.
bool takes_output_scale(Opcode opcode);
/// SDWA takes no literal.
bool has_sdwa_form(Opcode opcode);
/// DPP takes only VGPRs, vcc as its lane mask, and no clamp or scale.
bool has_dpp_form(Opcode opcode);
/// How many different SGPRs and literals a vector ALU instruction may read, lane masks included.
unsigned scalar_source_limit(Opcode opcode);

/// Exchanges the first two sources' modifiers.
void swap_source_fields(Fields& fields);

enum class Encoding : uint8_t { native, vop3, sdwa, dpp16, dpp8 };

/// The shortest encoding that can hold the operands and fields as they stand.
Encoding encoding_of(const Instruction& instruction);

/// Why the instruction cannot be encoded, or nothing if it can.
std::optional<std::string_view> find_fault(const Instruction& instruction, unsigned wave_size);

/// The coordinates of a lookup, with any layer, face or sample number.
unsigned image_coordinates(ImageDim dim);
/// The components of one gradient.
unsigned image_gradients(ImageDim dim);
/// The address registers that an image instruction reads.
unsigned image_address_dwords(Opcode opcode, const Fields& fields);
/// The data registers that it reads or writes.
unsigned image_data_dwords(Opcode opcode, const Fields& fields);
/// The same, except that a compare-and-swap returns half of what it reads.
unsigned image_result_dwords(Opcode opcode, const Fields& fields);

}  // namespace mezzo::rdna2
