// Translates the body of one function. Its parts are in statements.cpp, expressions.cpp, places.cpp,
// calls.cpp, built_ins.cpp, textures.cpp and atomics.cpp.
//
// Scalars, vectors and matrices are values; everything else is a Place. A value comes in whichever width its
// producer had, and each consumer asks for the width that it works in.
#pragma once

#include "frontend/translate/arithmetic.h"
#include "frontend/translate/module.h"
#include "ir/flow.h"

namespace mezzo::frontend {

/// One descriptor of a variable. It becomes a deref only where it is used, once all its indices are known.
struct Descriptor {
  ir::VariableId variable = ir::unset;
  ir::Ref index;
  bool nonuniform = false;

  explicit operator bool() const { return variable != ir::unset; }
};

/// What an l-value, an aggregate or an opaque expression names.
struct Place {
  ir::Ref deref;
  Descriptor descriptor;  ///< A block, or the first of the resources in the expression's type.
  Descriptor sampler;     ///< The separate sampler that a constructor joined to `descriptor`.
  ir::Ref lanes;          ///< A swizzle of the vector at `deref`; only its selection counts.
  ir::Ref dynamic_lane;
  const glslang::TIntermConstantUnion* constant = nullptr;  ///< An aggregate that has no variable yet.
};

class Translator {
 public:
  /// `owner` is the number of the function, or `unset` for Shader::spec_code.
  Translator(Module& module, ir::Builder& builder, uint32_t owner)
      : module_(module), context_(module.context), b_(builder), owner_(owner), flow_(builder, owner) {}

  void function(const glslang::TIntermAggregate& definition);
  /// A scalar expression of specialization constants, or with `defaults` of their default values.
  ir::Ref specialized_scalar(const Node& expression, bool defaults);

 private:
  using Operator = glslang::TIntermOperator;
  using Symbol = glslang::TIntermSymbol;

  /// Stamps the location and flags of `node` on the instructions built while it lives.
  class Stamp {
   public:
    Stamp(Translator& translator, const Node& node);
    Stamp(const Stamp&) = delete;
    Stamp& operator=(const Stamp&) = delete;
    ~Stamp() { b_.flags = 0; }

   private:
    ir::Builder& b_;
  };

  /// A local variable, or what a parameter is bound to.
  struct Local {
    ir::VariableId variable = ir::unset;
    Place bound;
  };

  /// What a callee gets: a value or a place.
  struct Argument {
    ir::Ref value;
    Place passed;
    Place copy_out_to;
  };

  /// The operands of a texture or image instruction, by TextureSlot.
  using TextureOperands = std::array<ir::Ref, ir::TextureSlot::count>;

  // statements.cpp
  void statement(const TIntermNode* node);
  void block(Statements statements);
  void branch(const glslang::TIntermSelection& selection, Statements rest);
  void arm(const TIntermNode* body, Statements rest);
  bool jumps_in_tail(const TIntermNode* node);
  void loop(const glslang::TIntermLoop& loop);
  void leave_unless(const Node* condition, ir::Flow::Target loop);
  void choose(const glslang::TIntermSwitch& choice);
  void exclusive_cases(std::span<const Case> cases, std::span<const ir::Ref> matches, ir::Hint hint);
  void jump(const glslang::TIntermBranch& branch);
  template <class Body>
  void with_target(Jump jump, bool in_tail, Body body);
  void body(const glslang::TIntermAggregate& definition, const Place& result);

  // expressions.cpp
  void locate_at(const TIntermNode& node);
  void evaluate(const Node& node);
  Rvalue value(const Node& node);
  Rvalue in_width(const Rvalue& value, const Node& node, bool narrow);
  Rvalue value_in_width(const Node& node, bool narrow) { return in_width(value(node), node, narrow); }
  /// A scalar or vector at its declared size.
  ir::Ref full(const Node& node) { return value_in_width(node, false).vector(); }
  /// Whether the value or operation of `node` is mediump, and that counts.
  bool is_lowered(const Node& node) const;
  bool narrow(const Node& node) const {
    return is_lowered(node) && context_.narrows(node.getType()) && context_.narrows(deciding_type(node));
  }
  ir::Ref index(const Node& node);
  Rvalue symbol_value(const Symbol& symbol);
  Rvalue specialized(const Symbol& symbol);
  Rvalue access_value(const glslang::TIntermBinary& access);
  Rvalue conditional(const glslang::TIntermSelection& selection);
  ir::Ref short_circuit(const glslang::TIntermBinary& node);
  Rvalue assignment(const Operator& node);
  const Node& last_of(const Operator& comma);
  Rvalue operation(const Operator& node);
  Rvalue compute(const Operator& node, glslang::TOperator op, Rvalues& operands);

  // places.cpp
  Place place(const Node& node);
  Place symbol_place(const Symbol& symbol);
  Place global_place(const Global& global);
  Place member_place(const glslang::TIntermBinary& access);
  Place element_place(const glslang::TIntermBinary& access);
  Place lanes_place(const glslang::TIntermBinary& access);
  Place constructed_place(const Operator& constructor);
  Place chosen_place(const glslang::TIntermSelection& selection);
  Place temporary(const glslang::TType& type, bool mediump);
  ir::VariableId add_local(const Symbol& symbol);
  ir::Ref deref(const Place& place, bool mediump = false);
  ir::Ref deref(const Descriptor& descriptor);
  ir::Ref lane_deref(const Place& place);
  ir::Ref select_lanes(ir::Ref vector, const Place& place);
  Rvalue load(const Place& place, const glslang::TType& type);
  ir::Ref as_declared(const Place& target, ir::Ref value);
  void store(const Place& place, const Rvalue& value);
  void assign(const Place& target, const Node& source);
  void copy(const Place& target, const Place& source);
  void store_constant(ir::Ref target, const glslang::TConstUnionArray& values, int& next);
  ir::Ref aggregates_equal(const Operator& node);
  template <class Visit>
  void for_each_leaf(ir::Ref first, ir::Ref second, Visit visit);
  void clear(ir::Ref target);

  // calls.cpp
  Place bind_parameters(const glslang::TIntermAggregate& definition);
  void enter_shader();
  void flip_position();
  Place call(const glslang::TIntermAggregate& call, Rvalue& returned);
  void inline_call(const glslang::TIntermAggregate& definition, std::span<const Argument> arguments,
                   const Place& result);
  bool can_share(const Symbol& parameter, const Node& argument) const;
  bool goes_in_place(const glslang::TIntermAggregate& definition, const Operands& arguments) const;
  Argument pass(const Symbol& parameter, const Node& expression, bool in_place);
  void transfer(const Place& target, const Place& source, const glslang::TType& type);
  bool returns_mediump(const glslang::TIntermAggregate& definition) const;
  bool is_mediump(const Symbol& variable) const;
  Place result_place(const glslang::TIntermAggregate& definition);

  // built_ins.cpp
  std::optional<Rvalue> special_built_in(const Operator& node);
  std::optional<Rvalue> reshaped_built_in(const Symbol& symbol);
  ir::Ref with_outputs(const Operator& node);
  ir::Ref interpolate(const Operator& node);
  ir::Ref fixed_transform();
  ir::Ref subgroup(const Operator& node);
  Rvalue ray_query(const Operator& node);
  ir::Ref stage_operation(const Operator& node, ir::Op op);
  ir::Ref payload(const Node& location, ir::Mode outgoing, ir::Mode incoming);
  void debug_printf(const Operator& node);
  uint32_t literal(const Node& node, std::string_view what) const;

  // textures.cpp
  ir::Ref texture(const Operator& node);
  ir::Ref texture_query(const Operator& node, TextureOperands& slots);
  void coordinates(const Operator& node, const glslang::TCrackedTextureOp& form, TextureOperands& slots);
  void normalize_rectangle(TextureOperands& slots, ir::Op& op);
  ir::Ref gather_offsets(ir::ValueType type, TextureOperands slots, ir::Refs offsets, uint32_t immediate);
  ir::Ref image(const Operator& node);
  TextureOperands resource_operands(const Operator& node);
  ir::RefList four_offsets(const Node& array);
  bool is_emulated_rectangle(const Operator& node) const;

  // atomics.cpp
  ir::Ref atomic(const Operator& node, size_t next, TextureOperands* image);
  void barrier(const Operator& node);
  void workgroup_barrier();
  ir::MemoryOrder memory_order(const Operands& operands, size_t first);
  ir::Scope device_scope() const;

  Module& module_;
  const Context& context_;
  ir::Builder& b_;
  const uint32_t owner_;
  ir::Flow flow_;
  /// Where each Jump goes; nothing while all such jumps are in tail position.
  std::array<std::optional<ir::Flow::Target>, 3> targets_;
  Place result_;
  FlatMap<Local> locals_;
  FlatMap<Rvalue> derived_constants_;  ///< Of the specialization constant that is being evaluated.
  unsigned derived_depth_ = 0;
  unsigned inlined_depth_ = 0;
  bool use_defaults_ = false;
};

/// The lanes of `vector` that a swizzle or a constant index selects.
ir::Ref swizzled(ir::Ref vector, const glslang::TIntermBinary& access);

/// Whether expressions of this type are values, as opposed to places.
inline bool is_value_type(const glslang::TType& type) {
  return !type.isArray() && !type.isStruct() && !type.isOpaque() && type.getBasicType() != glslang::EbtVoid;
}

}  // namespace mezzo::frontend
