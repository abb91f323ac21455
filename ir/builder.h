// Appends instructions to a function, simplifying as it goes: constants fold, rules apply, and a value that
// is already at hand is reused. So any call may return an earlier value or a constant, and adds nothing then.
#pragma once

#include <vector>

#include "ir/immediates.h"
#include "ir/shader.h"

namespace mezzo::ir {

class RuleSet;

/// `b.fadd(x, y)` and so on, for the operations that need no type and no immediate.
template <class Derived>
struct Shorthands {
#define OP(name, signature, properties, immediate)                   \
  template <class... Operands>                                       \
  Ref name(Operands... operands) {                                   \
    return static_cast<Derived*>(this)->op(Op::name, {operands...}); \
  }
#include "ir/ops.def"
#undef OP
};

class Builder : public Shorthands<Builder> {
 public:
  /// `function` must be empty, and stay where it is while the builder lives.
  Builder(Shader& shader, Function& function);

  /// Stamped on each instruction from here on. `flags` holds flag::precise and flag::mediump.
  SourceLoc loc;
  Flags flags = 0;
  /// A back end's own rules, tried before the common ones at every level of folding.
  const RuleSet* lowering_rules = nullptr;

  Shader& shader() const { return shader_; }
  Function& function() const { return function_; }
  ValueType type_of(Ref operand) const { return shader_.type_of(function_, operand); }
  Value value_of(Ref constant) const { return shader_.constants[constant]; }
  /// Names a value after a source variable, unless it has a name.
  void name(Ref value, NameId name);

  // Constants.
  Ref constant(const Value& value) { return shader_.constants.intern(value); }
  Ref integer(ValueType type, int64_t number) { return constant(Value::splat(type, uint64_t(number))); }
  Ref real(ValueType type, double number) {
    return integer(type, int64_t(float_to_bits(number, type.scalar())));
  }
  Ref zero(ValueType type) { return integer(type, 0); }
  Ref i32(int64_t number) { return integer(Scalar::i32, number); }
  Ref f32(double number) { return real(Scalar::f32, number); }
  Ref boolean(bool truth) { return integer(Scalar::bool_, truth); }
  Ref undefined(ValueType type) { return constant({type, true}); }

  // Any instruction but control flow. Operands of a lanewise one have equal lane counts; see Ref::splat.
  /// With the result type that the signature implies.
  Ref op(Op op, Refs operands, uint32_t imm = 0, uint32_t aux = 0);
  Ref op(Op code, std::initializer_list<Ref> operands, uint32_t imm = 0, uint32_t aux = 0) {
    return op(code, Refs(operands), imm, aux);
  }
  Ref op(Op op, ValueType type, Refs operands, uint32_t imm = 0, uint32_t aux = 0);
  Ref op(Op code, ValueType type, std::initializer_list<Ref> operands, uint32_t imm = 0, uint32_t aux = 0) {
    return op(code, type, Refs(operands), imm, aux);
  }
  /// A copy of `inst`, with its own flags, name and location, on the given operands.
  Ref clone(const Inst& inst, Refs operands);

  /// Joins the lanes of `parts`, four at most in all.
  Ref vec(Refs parts);
  Ref vec(std::initializer_list<Ref> parts) { return vec(Refs(parts)); }
  /// `old` with the lanes in `mask` taken from the same lanes of `update`.
  Ref merge_lanes(Ref old, Ref update, unsigned mask);
  /// A conversion such as Op::f2i or Op::bitcast; the value itself if it has that type.
  Ref convert(Op conversion, Scalar to, Ref value);
  /// A `select` on a scalar condition, which is mediump if what it chooses between is.
  Ref choose(Ref condition, Ref if_true, Ref if_false);
  /// An integer at another width.
  Ref resize(Ref integer, unsigned bits, bool is_signed);

  // Memory.
  /// A new local of function number `owner`.
  VariableId add_local(TypeId type, uint32_t owner, NameId name = 0);
  Ref deref_var(VariableId variable);
  Ref deref_field(Ref parent, uint32_t member);
  Ref deref_index(Ref parent, Ref index, bool nonuniform = false);
  /// Member, element or column `index` of an aggregate.
  Ref deref_child(Ref parent, uint32_t index);
  Ref deref_cast(Ref address, TypeId block, uint32_t alignment);
  TypeId pointee(Ref deref) const { return function_[deref.id()].aux; }
  Ref load(Ref deref);
  /// `value` has all the lanes of the pointee; those outside `mask` are ignored.
  void store(Ref deref, Ref value, unsigned mask = 0xf);

  // Control flow; see docs/ir.md. A jump left out at the end of a region is a yield or a repeat with no
  // values. The returned values stand for the phis. Code that cannot be reached may be built, and is dropped.
  void begin_if(Ref condition, Hint hint = Hint::none);
  void yield(Refs values = {});
  void yield(Ref value) { yield(Refs(&value, 1)); }
  void begin_else();
  RefList end_if();
  RefList begin_loop(Refs initial_values = {}, Hint hint = Hint::none);
  void break_(Refs values = {});
  void repeat(Refs values = {});
  RefList end_loop();
  /// Ends the function, outside all constructs.
  void return_(Refs values = {});
  bool reachable() const { return reachable_; }
  bool loop_has_exit() { return !innermost_loop().exits.empty(); }
  /// Gives a name and flags to a result of the latest marker, if the builder made an instruction for it.
  void describe_merge(Ref result, NameId name, Flags merge_flags);

  /// The simplest operand with the same lanes: it looks through `vec` and knows the conditions around it.
  Ref canonical(Ref operand) {
    return operand.is_value() && !notes_[operand.id()].may_forward ? operand : forward(operand);
  }

 private:
  /// What the builder remembers about each instruction.
  struct Note {
    uint32_t region = 0;
    bool may_forward = false;
    Ref known;  ///< For a bool, its value; for a deref, its contents.
    uint32_t known_in_region = 0;
    uint32_t known_since_write = 0;
  };

  /// An open `if` or `loop`.
  struct Construct {
    Id begin = unset;  ///< Its marker; unset when it leaves none.
    bool is_loop = false;
    bool entered = false;
    bool in_else = false;
    bool else_runs = true;
    bool arm_yields[2] = {};
    Ref condition;
    uint32_t outer_region = 0;
    RefList values[2];         ///< What each arm yields; undefined values for a jump that is not reached.
    SmallVector<Id, 4> exits;  ///< The yields or breaks.
  };

  // builder.cpp
  Ref emit(Inst inst, Refs operands);
  Ref forward(Ref operand);
  Ref simplify(const Inst& inst, std::span<Ref> operands);
  Ref fold_constants(const Inst& inst, Refs operands);
  Ref find_or_append(const Inst& inst, Refs operands);
  uint32_t& slot_for(const Inst& inst, Refs operands);
  Ref append(const Inst& inst, Refs operands);
  bool is_visible(Ref operand) const {
    return !operand.is_value() || region_is_open_[notes_[operand.id()].region];
  }
  // builder_vectors.cpp
  Ref simplify_vec(const Inst& inst, std::span<Ref> lanes);
  Ref simplify_structure(const Inst& inst, std::span<Ref> operands);
  // builder_memory.cpp
  Ref emit_load(Inst inst, Ref deref);
  void emit_store(Inst inst, Ref deref, Ref value);
  Ref known_contents(Ref deref) const;
  void remember(Ref subject, Ref known);
  // builder_control.cpp
  Id append_control(Op op, Refs operands, uint32_t imm, uint32_t aux);
  void open_region();
  void close_region(const Construct& construct);
  void assume(Ref condition, bool truth);
  void jump(Op op, Construct& target, Refs values);
  void become_unreachable();
  void become_reachable();
  void truncate(Id size);
  Construct& innermost_loop();
  RefList merge_exits(const Construct& construct);

  Shader& shader_;
  Function& function_;
  std::vector<Note> notes_;
  std::vector<uint32_t> value_numbers_;  // open addressing, over instruction ids
  uint32_t value_number_count_ = 0;
  std::vector<Ref> writes_;  // the derefs stored to so far; an absent one stands for any memory
  std::vector<Construct> constructs_;
  std::vector<uint8_t> region_is_open_;
  uint32_t region_ = 0;
  bool reachable_ = true;
  Id unreachable_from_ = 0;
  Id first_merge_ = 0;
  unsigned rule_depth_ = 0;
};

}  // namespace mezzo::ir
