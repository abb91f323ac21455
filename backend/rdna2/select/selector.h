// The walk behind `select_instructions`. Its methods are spread over files by subject.
//
// An operation runs on the scalar unit if that unit has it and no operand is in a VGPR; so a uniform value
// can still live in a VGPR, as the result of float arithmetic does. A bool is scc, a lane mask or a mask
// constant, any of them negated. An 8-bit integer is a half whose upper bits mean nothing.
#pragma once

#include <optional>

#include "backend/rdna2/compile.h"
#include "backend/rdna2/isa/operands.h"
#include "backend/rdna2/machine/builder.h"
#include "backend/rdna2/select/chunk_cache.h"
#include "backend/rdna2/select/widths.h"

namespace mezzo::rdna2 {

class Selector {
 public:
  Selector(const ir::Shader& shader, const Forms& forms, const Widths& widths, const Divergence& divergence,
           const LoadPlan& loads, ChunkCache chunks, size_t constant_data_bytes, Metadata& metadata);

  machine::Program run();

 private:
  using Id = ir::Id;
  using Ref = ir::Ref;
  using Refs = ir::Refs;
  using Value = machine::Value;
  using Kind = machine::Kind;
  using ValueList = SmallVector<Value, 16>;

  /// A lane in up to two representations: the one that it is defined in, and one made on demand.
  struct Held {
    Value full;  ///< 32 or 64 bits, or a bool.
    Value half;  ///< 16 bits or fewer; or the lane mask of a bool that is scc.
  };

  /// The sources and fields that say where a memory instruction goes.
  struct MemoryAddress {
    ValueList sources;
    Fields fields;
  };

  /// Stores of neighbouring dwords, collected to become one instruction.
  struct PendingStore {
    Id first = ir::unset;
    SmallVector<Value, 4> dwords;
  };

  // select.cpp
  void select(Id id);
  Value select_plain(const ir::Inst& inst, Refs operands);
  Value select_target(Id id, const ir::Inst& inst, Refs operands);
  void define(Ref lane, Value value);
  void remember(Ref lane, Value Held::* representation, Value value);
  void forget_since(size_t mark);
  Value constant(Ref constant, bool as_half = false);
  Value defined(Ref lane);
  Value full(Ref lane);
  Value half(Ref lane);
  Value pair(Ref low, Ref high);
  Value ordered_pair(Ref low, Ref high);
  Value value(Ref operand, unsigned lane = 0);
  Value join(Value low, Value high);
  bool is_half(Ref lane) const { return lane.is_value() && widths_.gives_half[lane.id()]; }
  ir::ValueType type_of(Ref operand) const { return shader_.type_of(function_, operand); }
  std::optional<uint64_t> constant_bits(Ref operand) const;
  Refs foldable(Ref operand, ir::Op op) const;

  // control.cpp
  void select_control(Id id);
  void preload_bare_arm(Id marker);
  void open_region(Id marker, Id end);
  void close_region();
  ValueList jump_values(Id jump, Id marker);
  SmallVector<machine::RegClass, 16> phi_classes(Id marker) const;
  void define_phis(Id marker, std::span<const Value> phis);

  // float_alu.cpp
  void select_form(Id id);
  Value modified(Source source, bool as_half);
  Value packed(Source low, Source high);
  Value arithmetic(Id id);
  Value mixed(Id id);
  Value emit_form(Opcode opcode, std::span<Value> sources, const Form& form);
  Value change_sign(Source source, unsigned width);
  Value packed_arithmetic(Id low, Id high);
  Value dot_product(Id first, Id last);
  Value hardware_instruction(const ir::Inst& inst, Refs operands);
  Value float_conversion(const ir::Inst& inst, Ref operand);
  Value integer_to_float(const ir::Inst& inst, Ref operand);

  // integer_alu.cpp and integer_fusion.cpp
  Value integer(const ir::Inst& inst, Refs operands);
  void prefer_scalar_unit(Id id);
  Value word_operation(ir::Op op, Value a, Value b = {});
  Value wide_operation(ir::Op op, Value a, Value b = {});
  Value short_operation(ir::Op op, Value a, Value b);
  bool is_extended_load(Ref word, unsigned bits, bool is_signed) const;
  Value resize(const ir::Inst& inst, Ref operand);
  Value extract_bits(bool is_signed, Value word, unsigned offset, unsigned count);
  Value fused_integer(const ir::Inst& inst, Refs operands);
  Value fused_sum(Ref term, Value other);
  Value fused_logic(ir::Op op, Ref term, Value other);
  Value fused_extreme(ir::Op op, Ref term, Ref other);
  Value fused_field(Ref word, uint32_t mask);
  bool fits_in_24_bits(Ref operand) const;

  // booleans.cpp
  Value compare_integers(ir::Op op, Refs operands, bool wants_mask);
  Value logic(ir::Op op, Ref a, Ref b);
  Value mask_logic(ir::Op op, Value a, Value b);
  Value mask(Ref condition);
  Value plain_mask(Ref condition);
  Value choose(Ref condition, Value if_true, Value if_false);

  // memory.cpp and descriptors.cpp
  void select_load(Id id);
  Value scalar_word(Id load);
  Value scalar_chunk(uint32_t index);
  Value scalar_load(const Chunk& chunk);
  Value scalar_load(Id model, Value offset, uint32_t constant, unsigned dwords);
  void add_wrapping_constant(Id access, Value& offset, uint32_t& constant);
  MemoryAddress address(Id access, uint32_t constant);
  Value vector_load(Id model, uint32_t constant, unsigned bytes);
  void select_store(Id id);
  void flush_stores();
  void vector_store(Id model, uint32_t constant, machine::Values data, unsigned bytes);
  Value select_atomic(Id id);
  bool begin_waterfall(Refs descriptors);
  Value end_waterfall(Value result);
  /// Runs `emit` with each divergent descriptor uniform, and gives its result.
  template <class Emit>
  Value with_descriptors(Refs descriptors, Emit emit) {
    return begin_waterfall(descriptors) ? end_waterfall(emit()) : emit();
  }

  // image.cpp
  void select_image(Id id);
  Value image_data(Ref data);
  Value buffer_texel(Id id, Value index, Value data);
  void define_texel(Id id, Value texel, unsigned channels);

  // io.cpp
  Value argument(ArgumentKind kind, unsigned index = 0);
  Value constant_data_descriptor();
  Value interpolate(const ir::Inst& inst, Refs operands);
  ValueList bundled(Id bundle);
  void select_export(const ir::Inst& inst, Refs operands);

  // subgroup.cpp
  Value across_lanes(const ir::Inst& inst, Refs operands);
  Value lanes_below(Value mask);
  Value shuffle(Value word, Value index, bool is_near);
  Value scan(const ir::Inst& inst, Value operand);
  Value combine(ir::Reduction reduction, Value a, Value b);
  Value combine_shuffled(ir::Reduction reduction, Value own, Value other, Value identity, Fields pattern);
  Value from_other_row(Value lanes);
  Value read_lane(Value lanes, unsigned lane);
  Value reduce(ScanOp scan, Value lanes, Value identity);
  Value prefix(ScanOp scan, Value lanes, Value identity);
  /// Applies `each(index)` to the one or two dwords of a value of this size, and joins the results.
  template <class Each>
  Value each_dword(Value like, Each each) {
    const Value low = each(0u);
    return like.halves > 2 ? join(low, each(1u)) : low;
  }

  const ir::Shader& shader_;
  const ir::Function& function_;
  const Forms& forms_;
  const Widths& widths_;
  const Divergence& divergence_;
  const LoadPlan& loads_;
  ChunkCache chunks_;
  size_t constant_data_bytes_;
  Metadata& metadata_;
  machine::Builder b;

  Id position_ = 0;
  std::vector<Held> held_;  ///< By slot.
  /// What `remember` replaced, to be put back when the region ends.
  std::vector<std::pair<uint32_t, Held>> replaced_;
  std::vector<size_t> region_marks_;
  std::vector<uint8_t> receives_vgpr_;               ///< By phi.
  std::vector<std::pair<Id, ValueList>> preloaded_;  ///< Yields of open ifs, with what they carry.
  std::vector<Value> arguments_;
  Value constant_data_;
  PendingStore pending_store_;
  bool stores_must_wait_ = false;     ///< A scalar load of what a store could change may be in flight.
  std::vector<uint8_t> scalar_work_;  ///< By instruction; see `find_scalar_work`.
};

inline Fields with_immediate(uint32_t immediate) {
  Fields fields;
  fields.immediate = int32_t(immediate);
  return fields;
}

inline bool is_literal_word(machine::Value value) {
  return value.is_constant() && !inline_constant(value.id, OperandType::u32);
}

/// The register files of two values allow a scalar instruction.
inline bool are_scalar(machine::Value a, machine::Value b = {}) { return !a.is_vgpr() && !b.is_vgpr(); }

}  // namespace mezzo::rdna2
