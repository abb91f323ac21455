// Writes one IR function as SPIR-V, in a single forward walk. Its methods are spread over the files named
// below.
#pragma once

#include "backend/spirv/emit/usage.h"
#include "backend/spirv/emit/values.h"
#include "ir/deref.h"
#include "ir/immediates.h"

namespace mezzo::spirv {

/// The module of a shader with one function that holds only what `legalize` leaves, and no dead code.
Words emit_module(const ir::Shader& shader, const Options& options);

class Emitter {
 public:
  /// With `constants_only`, the function is Shader::spec_code, and all of it becomes constants.
  Emitter(Declarations& declarations, const ir::Function& function, bool constants_only);

  void run();
  Id value(ir::Ref operand) { return values_.get(operand); }
  const Words& words() const { return code_.words; }

 private:
  // emitter.cpp
  void visit(ir::Id id);
  /// Whether an instruction writes nothing where it stands.
  bool is_silent(ir::Id id) const;
  /// The sign to give an integer result that may have either.
  bool choose_sign(ir::Id id, ir::Refs like) const;
  /// Gives `result` the decorations and the name of instruction `id`.
  Id describe(ir::Id id, Id result, bool may_contract = false);
  /// Writes an instruction that computes the value of `id` in its natural layout.
  void define(ir::Id id, spv::Op opcode, WordSpan operands, bool is_signed = false);
  void require_narrow_arithmetic();
  [[noreturn]] void unsupported(std::string_view what) const;

  // arithmetic.cpp
  struct Recipe;
  static Recipe recipe_of(ir::Op op);
  /// False when the operation is not one of those that a recipe covers.
  bool compute(ir::Id id);
  void extend_by_mask(ir::Id id);
  Layout choose_layout(ir::Id id, ir::Refs operands);
  void compute_special(ir::Id id);
  void take_member(ir::Id id, Id structure, uint32_t member, bool is_signed);
  Id pair_type(Id first, Id second) { return declarations_.module.type(spv::OpTypeStruct, {first, second}); }

  // matrices.cpp
  void multiply_matrix(ir::Id id);
  bool multiply_matrices(ir::Id id);
  bool scale_matrix(ir::Id id, ir::Ref column, ir::Ref factor);
  void invert_matrix(ir::Id id);
  /// An instruction with a matrix result that all the IR instructions for its columns share.
  Id shared_matrix(ir::Id id, spv::Op opcode, unsigned columns, WordSpan operands);
  /// The next instruction after `id` that is not silent.
  ir::Id next_loud(ir::Id id) const;

  // memory.cpp
  spv::StorageClass storage_class(ir::Ref deref) const;
  /// With `lane`, a pointer to that lane of the vector.
  Id pointer(ir::Ref deref, unsigned lane = ir::unset);
  void mark_nonuniform(Id id, ir::Ref deref);
  WordBuffer memory_operands(ir::Ref deref, unsigned lane, bool is_store);
  uint32_t alignment(ir::Ref deref, unsigned lane) const;
  void load(ir::Id id);
  /// A deref, and the indices that lead from it to a part.
  struct Enclosure {
    ir::Ref deref;
    SmallVector<uint16_t, 4> path;
  };
  Enclosure loadable_whole(ir::Ref deref, const ir::Inst& load) const;
  Id load_composite(ir::Ref deref, const ir::Inst& part);
  bool load_column(ir::Id id);
  void store(ir::Id id);
  void gather_stores(ir::Id id);
  void store_gathered();
  void store_lanes(ir::Ref deref, ir::Ref value, unsigned mask);
  void array_length(ir::Id id);

  // synchronization.cpp
  Id scope(ir::Scope scope);
  Id coherence_scope(const ir::Access& access);
  Id semantics(uint8_t storage, uint8_t semantics);
  void atomic(ir::Id id, Id pointer, const ir::Type& held, ir::Ref data, ir::Ref compared);
  void variable_atomic(ir::Id id);
  void barrier(const ir::Inst& inst);
  void subgroup(ir::Id id);

  // images.cpp
  void texture(ir::Id id);
  Id descriptor(ir::Ref deref);
  Id image(ir::Ref deref);
  Id sampled_image(ir::Refs operands);
  void append_image_operands(WordBuffer& words, const ir::Inst& inst);
  void read_texel(ir::Id id);
  Id coordinate(ir::Ref coord, ir::Op op);
  void query_image(ir::Id id);
  void image_atomic(ir::Id id);

  // stages.cpp
  void stage_operation(ir::Id id);
  void ray_query_get(ir::Id id);
  void debug_printf(const ir::Inst& inst);
  WordBuffer arguments(ir::Refs operands);

  // control.cpp
  /// A value on its way to a phi. A constant has no id until the phi's sign is known.
  struct Carried {
    ir::Ref source;
    Id id = 0;
  };
  struct Construct {
    enum Kind : uint8_t {
      selection,
      switch_,
      inline_arm,  ///< An `if` whose other arm only breaks, and so needs no merge.
      loop,
      block,  ///< A loop that never repeats, written as a switch with only a default.
    };
    Kind kind;
    ir::Id marker;
    Id merge = 0;
    Id next = 0;             ///< The label of the else arm, the next case or the loop header.
    size_t phis_at = 0;      ///< Of a loop, in the code.
    size_t continue_at = 0;  ///< Where its OpLoopMerge names the continue target; 0 until it is written.
    bool has_repeated = false;
    ir::Id current_case = 0;   ///< The `if` that a switch has reached.
    ir::RefList results;       ///< What its phis receive, in terms of the phis of that `if`.
    SmallVector<Id, 4> edges;  ///< The blocks that branch to the merge.
    SmallVector<Carried, 8> carried;
  };
  /// These return the instruction to go on from.
  ir::Id control(ir::Id id);
  ir::Id begin_if(ir::Id id);
  ir::Id break_if(ir::Id id, ir::Id jump, bool breaks_when);
  ir::Id begin_switch(ir::Id id);
  ir::Id next_case();
  /// What the phis after a switch receive when its current `if` yields `values`.
  ir::RefList switch_results(const Construct& selection, ir::Refs values) const;
  ir::Id begin_else(ir::Id id);
  ir::Id end_construct();
  ir::Id begin_loop(ir::Id id);
  void jump(ir::Id id);
  void repeat(ir::Id id, Id condition = 0, bool breaks_when = false);
  void bind_phis(const Construct& construct, ir::Id end);
  void add_edge(Construct& target, ir::Refs values);
  /// The jump that ends the region after `marker`, if the region holds nothing else.
  ir::Id lone_jump(ir::Id marker) const;
  Construct& innermost_loop();
  bool phi_is_signed(ir::Id phi, ir::Ref source);
  void start_block(Id label, bool is_merge = false);
  void write_loop_merge();
  void leave_loop_header();
  void branch(Id target);
  void branch_if(Id condition, bool when, Id taken, Id otherwise);
  /// Runs `opcode` when the condition holds; `ends` says that it ends the invocation.
  void conditionally(ir::Ref condition, spv::Op opcode, bool ends);
  void terminate(spv::Op opcode, WordSpan operands = {});

  Declarations& declarations_;
  const ir::Shader& shader_;
  const ir::Function& function_;
  Code code_;
  Values values_;
  const Switches switches_;
  std::vector<Usage> usage_;
  std::vector<Construct> constructs_;
  bool reachable_ = true;
  bool in_loop_header_ = false;  // The block's OpLoopMerge is still to be written.
  bool in_merge_block_ = false;
  uint32_t memory_epoch_ = 1;  // Changes wherever memory may have.
  /// The stores before `end` that are made as one.
  struct {
    ir::Id end = 0;
    ir::Ref target;
    ir::RefList parts;
  } gathered_;
};

}  // namespace mezzo::spirv
