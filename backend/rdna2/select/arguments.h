// Chooses the registers that a wave starts with, from what the shader reads.
#pragma once

#include "backend/rdna2/select/forms.h"

namespace mezzo::rdna2 {

/// The dword of the push constants that an instruction loads from a constant offset, or `ir::unset`.
uint32_t push_constant_word(const ir::Function& function, const ir::Inst& inst);

/// Sets `arguments` and `user_sgprs`.
void assign_arguments(const ir::Function& function, const Forms& forms, Metadata& metadata);

/// The first of two SGPRs, past all arguments, in which the code starts with the address of its constants.
unsigned constant_data_sgpr(const Metadata& metadata);

}  // namespace mezzo::rdna2
