// The pass behind `legalize`. Its methods are spread over files by subject.
#pragma once

#include <array>
#include <string_view>

#include "backend/rdna2/compile.h"
#include "backend/rdna2/legalize/layout.h"
#include "backend/rdna2/legalize/math.h"
#include "ir/rewriter.h"

namespace mezzo::rdna2 {

class Legalizer final : public ir::Rewriter {
 public:
  Legalizer(ir::Builder& builder, const ir::Function& source, const Options& options, const Layout& layout,
            Metadata& metadata);

 private:
  using Ref = ir::Ref;
  using Refs = ir::Refs;

  /// A number of bytes, with as much as possible kept in the part that instructions hold for free.
  struct Offset {
    Ref variable;
    uint32_t constant = 0;
    uint8_t alignment_log2 = 4;  ///< Of `variable`, and of the base that it is added to.
    bool may_wrap = false;       ///< As in MemoryOp.
  };

  /// What a deref points to.
  struct Place {
    ir::TypeId type = ir::unset;
    ir::VariableId variable = ir::unset;
    ir::Mode mode = ir::Mode::device;
    bool has_own_layout = true;
    bool coherent = false;
    Ref address;               ///< Behind a buffer reference.
    Offset descriptor;         ///< In its table.
    Offset offset;             ///< In its memory.
    uint32_t lane_stride = 0;  ///< In a column of a row-major matrix.

    // Inputs and outputs.
    const ir::Qualifiers* declared = nullptr;  ///< By the innermost variable or member.
    ir::Interpolation interpolation = ir::Interpolation::smooth;
    bool centroid = false;
    bool sample = false;
    uint8_t vertex = 0;  ///< Which element of a per-vertex input.
    uint32_t word = 0;   ///< Four to a location; for a built-in, the element or lane.
  };

  enum class Extension : uint8_t { none, zeros, sign };

  /// Where in a space an access goes.
  struct Address {
    Space space = Space::buffer;
    Ref base;
    Offset offset;
    bool coherent = false;
    bool unchanging = false;
    Extension extension = Extension::none;  ///< What the readers of a narrow integer want.
  };

  /// A vector times a scalar.
  struct Scaled {
    Ref vector;
    Ref factor;
  };

  /// The values stored to the four words of an export.
  struct Output {
    std::array<Ref, 4> words;
    SourceLoc loc;
    bool is_half = false;

    uint8_t mask() const;
  };

  // legalize.cpp
  Ref visit(ir::Id id, const ir::Inst& inst, Refs operands) override;
  void visit_if(ir::Id marker) override;
  void visit_loop(ir::Id marker) override;
  void visit_return(Refs values) override;
  void pack(ir::Id phi, Ref value, ir::RefList& sent) override;
  Ref unpack(ir::Id phi, Refs& phis) override;
  ir::Flags flags_for(const ir::Inst& inst) const;
  [[noreturn]] void unsupported(std::string_view what) const;
  Ref argument(ArgumentKind kind, unsigned index = 0, ir::ValueType type = ir::Scalar::i32);
  Ref table_address(ArgumentKind kind, unsigned index = 0);

  // regroup.cpp
  Ref regroup(ir::Id id, Refs operands);
  const ir::Inst* sole_source(const ir::Inst& reader, unsigned index) const;
  Scaled as_scaled(const ir::Inst& reader, unsigned index);
  Ref product_of_scaled(ir::Id id, Refs operands);

  Ref dot_of_scaled(const ir::Inst& dot);
  Ref sum_with_products(const ir::Inst& inst, Refs operands);

  // places.cpp
  void add_place(ir::Id id, const ir::Inst& deref, Refs operands);
  const Place& place_of(const ir::Inst& access, unsigned slot = 0) const;
  Place root_place(ir::VariableId variable) const;
  void enter_member(Place& place, uint32_t member) const;
  void enter_element(Place& place, Ref index);
  void enter_interface_element(Place& place, uint32_t index) const;
  void advance(Offset& offset, Ref index, uint32_t stride, bool can_wrap);
  std::pair<Ref, uint32_t> split_constant(Ref index, unsigned depth);
  uint32_t location_count(ir::TypeId type) const;

  // memory.cpp
  Address address_of(const Place& place);
  Ref load_descriptor(Ref table, Offset offset, unsigned bytes);
  Ref descriptor(const Place& place, unsigned bytes, unsigned skipped_bytes = 0);
  Ref access(TargetOp op, ir::ValueType type, Address address, unsigned bytes, Ref data = {},
             Ref compared = {}, ir::AtomicOp atomic = {});
  Extension extension_of(ir::Id load);
  Ref load_lane(const Address& address, ir::Scalar type);
  Ref load(Address address, ir::ValueType type, uint32_t lane_stride = 0);
  void store(const Address& address, Ref value, unsigned mask, uint32_t lane_stride = 0);
  Ref array_length(const Place& place);
  Ref atomic(const ir::Inst& inst, Refs operands);
  Ref read_modify_write(const ir::Inst& inst, ir::AtomicOp op, Refs operands, Ref data, Ref compared);
  Ref add_by_exchanging(const ir::Inst& inst, Refs operands, Ref data);
  void fence(ir::MemoryOrder order, uint8_t semantics, ir::Scope waits = ir::Scope::none);

  // images.cpp
  Ref texture(const ir::Inst& inst, Refs operands);
  Ref image_descriptor(const Place& image);
  Ref image_access(const ir::Inst& inst, Opcode opcode, ir::ValueType type, uint8_t channels, Ref data,
                   Refs addresses);
  Ref texel_result(const ir::Inst& inst, Opcode opcode, uint8_t channels, Refs addresses);
  Ref sample(const ir::Inst& inst, Refs given);
  ir::RefList texel_address(const ir::Inst& inst, Refs operands);
  Ref fetch(const ir::Inst& inst, Refs operands);
  void store_texel(const ir::Inst& inst, Refs operands, Ref texel);
  Ref image_atomic(const ir::Inst& inst, ir::AtomicOp op, Refs operands, Ref data, Ref compared);
  Ref image_size(const ir::Inst& inst, ir::ValueType type, Ref level);
  Ref bundle(Refs values);

  // inputs.cpp
  Ref input(const Place& place, ir::ValueType type, Ref barycentrics = {});
  void read_shared_inputs(ir::Id marker);
  Ref vertex_attribute(uint32_t word, ir::Scalar type);
  uint8_t varying_slot(Varying wanted);
  Ref varying(Varying slot, uint32_t word, ir::Scalar type, Ref barycentrics, unsigned vertex = 0);
  bool travels_as_half(const Place& place) const;
  Ref barycentrics(ir::Interpolation interpolation, bool centroid, bool sample);
  Ref interpolate_at(const ir::Inst& inst, Ref where);
  Ref derivative(ir::Op op, ir::Derivative kind, Ref value);

  // built_ins.cpp
  Ref built_in(const Place& place, uint32_t lane);
  Ref system_value(ir::BuiltIn which, uint32_t lane);
  Ref fragment_built_in(const Place& place, uint32_t lane);
  Ref subgroup_mask(ir::BuiltIn which, uint32_t word);
  uint32_t declared_length(ir::BuiltIn which) const;

  // outputs.cpp
  void store_output(const Place& place, Ref value, unsigned mask);
  Ref& output_word(const Place& place, uint32_t word);
  void export_vertex();
  void export_fragment();
  void export_output(const Output& output, ExportOp details);

  // subgroups.cpp
  Ref subgroup(const ir::Inst& inst, Refs operands);
  Ref lane_index();
  Ref ballot(Ref condition);
  Ref ballot_query(ir::Op op, Ref words, Ref index);
  Ref move_across_lanes(const ir::Inst& inst, Ref word, Ref index);
  Ref scan(const ir::Inst& inst, Ref value);
  Ref to_words(Ref scalar);

  const Options& options_;
  const Layout& layout_;
  Metadata& metadata_;
  const ir::Shader& shader_;
  Math m;
  std::vector<uint32_t> uses_;
  std::vector<Scaled> scaled_;
  std::vector<Extension> extensions_;  ///< By load, from the first narrow one on.
  std::vector<uint32_t> place_numbers_;
  std::vector<Place> places_;
  std::vector<uint32_t> input_loads_;  ///< By variable, from the first construct on.
  ir::Id outer_construct_end_ = 0;

  std::vector<Output> locations_;  ///< For a fragment shader, by export target.
  Output position_;
  Output point_state_;  ///< Size, nothing, layer and viewport.
  Output distances_[2];
  Output depth_state_;  ///< Depth, stencil and sample mask.
};

}  // namespace mezzo::rdna2
