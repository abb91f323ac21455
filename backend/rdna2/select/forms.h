// The first step of selection: which instructions are needed, and the form that each float or 16-bit one
// takes once signs, clamps, scales and inner operations are folded into it. A form has no width yet; see
// widths.h.
#pragma once

#include <span>
#include <vector>

#include "backend/rdna2/legalize/target_ops.h"
#include "ir/liveness.h"

namespace mezzo::rdna2 {

enum class FormOp : uint8_t {
  none,
#define FORM(name, ...) name,
#include "backend/rdna2/select/forms.def"
#undef FORM
  select,
  compare,
  phi,
  texel,  ///< An image read that can return halves. It has no sources, but its instruction has operands.
  bundle,
};

/// Whether v_fma_mix can do it, with any mix of 16-bit and 32-bit sources and result.
constexpr bool can_mix(FormOp op) { return op >= FormOp::move && op <= FormOp::fma; }

struct FormOpcodes {
  Opcode half, single, twice,
      packed;  ///< For 16, 32 and 64 bits, and for two halves; s_nop if there is none.
};
FormOpcodes opcodes_of(FormOp op);

/// One lane, which may be narrower than its reader: a widening is left to whoever needs the wide value.
struct Source {
  ir::Ref ref;
  bool negate = false;
  bool absolute = false;
};

struct Form {
  FormOp op = FormOp::none;
  uint8_t width = 0;     ///< Of the operation as written.
  bool relaxed = false;  ///< It is 32-bit, but may round its sources and its result to 16.
  bool clamp = false;
  OutputScale scale = OutputScale::none;
  Condition condition{};
  uint32_t first = 0;
  uint32_t count = 0;

  /// v_fma_mix has no output scale.
  bool mixes() const { return can_mix(op) && width == 32 && scale == OutputScale::none; }
};

/// Numbers the lanes of all instructions.
inline uint32_t slot_of(ir::Ref lane) { return 4 * lane.id() + lane.source_lane(0); }

class Forms {
 public:
  /// How instructions that have no form read a lane.
  enum Use : uint8_t { as_half = 1, as_written = 2 };

  /// Takes a legalized function with no dead code.
  explicit Forms(const ir::Shader& shader);

  const Form& operator[](ir::Id id) const { return forms_[id]; }
  std::span<Source> sources(ir::Id id) { return {sources_.data() + forms_[id].first, forms_[id].count}; }
  std::span<const Source> sources(ir::Id id) const {
    return {sources_.data() + forms_[id].first, forms_[id].count};
  }

  /// A mask of the lanes that are read; not zero for any instruction that must be selected.
  unsigned needed_lanes(ir::Id id) const { return needed_[id]; }
  uint8_t plain_uses(uint32_t slot) const { return plain_uses_[slot]; }
  bool is_read(ir::Id id) const { return uses_[id] != 0; }
  bool has_one_use(ir::Ref value) const { return value.is_value() && uses_[value.id()] == 1; }
  /// Equal for instructions with no control flow between them.
  uint32_t block_of(ir::Id id) const { return blocks_[id]; }
  bool has_narrow_forms() const { return has_narrow_forms_; }

  /// Lane `lane` of an operand, seen through `vec` and widenings.
  ir::Ref lane_of(ir::Ref operand, unsigned lane = 0) const;
  /// A scalar operand, seen through changes of sign as well.
  Source strip(ir::Ref operand) const;
  /// Whether an instruction without a form takes its float operands with `strip`.
  static bool takes_modifiers(const ir::Inst& inst);

  /// Calls `visit(lane)` for each value that the selection of `id` reads.
  template <class Visit>
  void for_each_read(ir::Id id, Visit visit) const {
    const auto visit_value = [&](ir::Ref lane) {
      if (lane.is_value()) visit(lane);
    };
    if (forms_[id].op != FormOp::phi)
      for (const Source& source : sources(id)) visit_value(source.ref);
    for_each_plain_read(id, [&](ir::Ref, ir::Ref lane) { visit_value(lane); });
  }

 private:
  struct Draft;

  /// Calls `visit(operand, lane)` for the reads that are not the sources of a form.
  template <class Visit>
  void for_each_plain_read(ir::Id id, Visit visit) const {
    const FormOp op = forms_[id].op;
    ir::Refs operands = function_.operands(id);
    if (op != FormOp::none && op != FormOp::texel) operands = operands.first(op == FormOp::select);
    const bool strips = takes_modifiers(function_[id]);
    for (ir::Ref operand : operands)
      for (unsigned lane = 0; operand.is_value() && lane < operand.lanes(); ++lane)
        visit(operand, strips ? strip(operand).ref : lane_of(operand, lane));
  }

  void count_uses();
  void record(ir::Id id, const ir::JumpIndex& jumps);
  void note_plain_uses(ir::Id id);
  bool is_widening(const ir::Inst& inst) const;
  bool fits_in_half(ir::Ref source) const;
  Draft describe(ir::Id id, unsigned depth) const;
  Draft inner(ir::Ref operand, const ir::Inst& outer, unsigned depth) const;
  Draft describe_sum(const ir::Inst& inst, Draft sum) const;
  Draft describe_product(const ir::Inst& inst, Draft product, unsigned depth) const;
  Draft describe_extreme(const ir::Inst& inst, Draft extreme) const;
  Draft describe_move(const ir::Inst& inst, Draft move, unsigned depth) const;
  Draft describe_short_integer(const ir::Inst& inst, Draft draft) const;

  const ir::Shader& shader_;
  const ir::Function& function_;
  std::vector<Form> forms_;
  std::vector<Source> sources_;
  std::vector<uint32_t> uses_;
  std::vector<uint32_t> uses_in_sums_;
  std::vector<uint32_t> blocks_;
  std::vector<uint8_t> needed_;
  std::vector<uint8_t> plain_uses_;
  bool has_narrow_forms_ = false;
};

}  // namespace mezzo::rdna2
