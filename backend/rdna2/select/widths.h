// Decides which mediump forms run in 16 bits, and which of them in pairs, by counting instructions.
#pragma once

#include <vector>

#include "backend/rdna2/select/pairing.h"

namespace mezzo::rdna2 {

enum class Width : uint8_t {
  full,    ///< As written. If `can_mix`, it reads and writes whichever width suits its neighbours.
  half,    ///< Sources and result are halves.
  packed,  ///< Likewise, in one instruction with its partner.
  dot,     ///< Its factors are halves; it and its partner are one v_dot2, which gives 32 bits.
};

struct Widths {
  std::vector<Width> forms;
  std::vector<uint8_t> gives_half;    ///< By instruction: the width in which its result first exists.
  std::vector<uint8_t> read_as_half;  ///< By slot; empty if there are no pairs.
  Pairing pairs;

  bool is_shared(ir::Id id) const { return forms[id] >= Width::packed; }
  /// Where the instruction that computes `id` stands.
  ir::Id position(ir::Id id) const { return is_shared(id) ? pairs.partnerships[id].position : id; }
  ir::Id partner(ir::Id id) const { return pairs.partnerships[id].partner; }
};

Widths choose_widths(const ir::Shader& shader, Forms& forms);

}  // namespace mezzo::rdna2
