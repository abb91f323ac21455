#include "backend/rdna2/select/arguments.h"

#include <algorithm>
#include <tuple>

namespace mezzo::rdna2 {

using namespace ir;

namespace {

constexpr unsigned max_inline_push_constants = 16;

constexpr bool is_table(ArgumentKind kind) {
  using enum ArgumentKind;
  return kind == descriptor_table || kind == push_constant_table || kind == vertex_buffer_table ||
         kind == sample_positions;
}

class ArgumentList {
 public:
  explicit ArgumentList(Metadata& metadata) : metadata_(metadata), all_(metadata.arguments) {}

  void add(ArgumentKind kind, unsigned index = 0) {
    if (!metadata_.find_argument(kind, index)) all_.push_back({kind, 0, uint16_t(index)});
  }

  /// As many words as fit go in user SGPRs; the table is needed for the rest.
  void add_push_constants(std::vector<uint32_t> words, bool needs_table) {
    std::ranges::sort(words);
    words.erase(std::unique(words.begin(), words.end()), words.end());
    if (needs_table || words.size() > max_inline_push_constants || !has_room_for(words.size())) {
      add(ArgumentKind::push_constant_table);
      // One wide load is as short as several narrow ones, so inlining only some would gain nothing.
      return;
    }
    for (uint32_t word : words) add(ArgumentKind::push_constant_word, word);
  }

  void number() {
    pads_tables_ = has_room_for(0);
    const auto order = [&](const Argument& argument) {
      return std::tuple(reserved_registers(argument.kind) == 1 || !is_user_argument(argument.kind),
                        argument.kind, argument.index);
    };
    std::ranges::sort(all_, {}, order);
    unsigned sgprs = 0, vgprs = 0;
    for (Argument& argument : all_) {
      unsigned& next = is_vector_argument(argument.kind) ? vgprs : sgprs;
      if (argument.kind == ArgumentKind::instance_id) next = 3;
      if (argument.kind == ArgumentKind::local_id) next = argument.index;
      argument.reg = uint8_t(next);
      next += reserved_registers(argument.kind);
      if (is_user_argument(argument.kind)) metadata_.user_sgprs = sgprs;
    }
  }

 private:
  /// A table's address gets an aligned pair, so that setting its high half is all it takes to use it.
  unsigned reserved_registers(ArgumentKind kind) const {
    return is_table(kind) && pads_tables_ ? 2 : argument_registers(kind);
  }

  bool has_room_for(size_t user_sgprs) const {
    for (const Argument& argument : all_)
      user_sgprs += is_user_argument(argument.kind) ? reserved_registers(argument.kind) : 0;
    return user_sgprs <= (metadata_.stage == Stage::compute ? 16 : 32);
  }

  Metadata& metadata_;
  std::vector<Argument>& all_;
  bool pads_tables_ = true;
};

bool is_push_constant_table(const Function& function, Ref base) {
  return base.is_value() && target_op(function[base.id()]) == TargetOp::table_address &&
         details<ArgumentOp>(function[base.id()]).kind == ArgumentKind::push_constant_table;
}

}  // namespace

uint32_t push_constant_word(const Function& function, const Inst& inst) {
  const bool is_plain_load =
      target_op(inst) == TargetOp::load && inst.operand_count == 1 && details<MemoryOp>(inst).bytes == 4;
  return is_plain_load && inst.aux < 4 * UINT16_MAX &&
                 is_push_constant_table(function, function.operands(inst)[0])
             ? inst.aux / 4
             : unset;
}

void assign_arguments(const Function& function, const Forms& forms, Metadata& metadata) {
  ArgumentList list(metadata);
  list.add(ArgumentKind::scratch_base);
  list.add(ArgumentKind::scratch_offset);
  std::vector<uint32_t> push_words;
  bool needs_push_table = false;
  for (Id id = 0; id < function.size(); ++id) {
    const Inst& inst = function[id];
    const TargetOp op = forms.needed_lanes(id) ? target_op(inst) : TargetOp::none;
    if ((op == TargetOp::argument || op == TargetOp::table_address) &&
        !is_push_constant_table(function, function.ref(id))) {
      list.add(details<ArgumentOp>(inst).kind, details<ArgumentOp>(inst).index);
    } else if (op == TargetOp::load &&
               is_push_constant_table(function, optional_operand(function.operands(inst), 0))) {
      push_words.push_back(push_constant_word(function, inst));
      needs_push_table |= push_words.back() == unset;
    }
  }
  list.add_push_constants(std::move(push_words), needs_push_table);
  if (metadata.stage == Stage::fragment) {
    list.add(ArgumentKind::primitive_mask);
    // The hardware hangs unless it is asked for some barycentrics.
    if (std::ranges::none_of(metadata.arguments, is_barycentric, &Argument::kind))
      list.add(ArgumentKind::perspective_center);
  }
  list.number();
}

unsigned constant_data_sgpr(const Metadata& metadata) {
  return (metadata.find_argument(ArgumentKind::scratch_offset)->reg + 4) & ~3u;
}

}  // namespace mezzo::rdna2
