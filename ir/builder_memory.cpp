// Derefs, loads and stores. A load reuses what an earlier load or store of the same deref left, unless a
// write that may overlap it came between.
#include "ir/builder.h"
#include "ir/deref.h"

namespace mezzo::ir {
namespace {

// Bounds the alias queries of one load.
constexpr size_t max_writes_passed = 16;

bool is_unchanging(const Shader& shader, const Variable& variable) {
  switch (variable.mode) {
    case Mode::table:
    case Mode::uniform:
    case Mode::push_constant:
    case Mode::shader_record: return true;
    case Mode::storage: return variable.unchanging;
    // Built-in inputs of ray tracing stages change when a ray is traced or a hit is reported.
    case Mode::input:
      return shader.stage < Stage::ray_generation ? variable.qualifiers.built_in != BuiltIn::helper_invocation
                                                  : variable.qualifiers.built_in == BuiltIn::launch_id ||
                                                        variable.qualifiers.built_in == BuiltIn::launch_size;
    default: return false;
  }
}

bool is_private(Mode mode) { return mode == Mode::local || mode == Mode::private_; }

// Whether each access must reach memory, because other invocations may write there at any time.
bool is_live_memory(const Access& access) {
  return access.volatile_ || access.coherence != Coherence::none ||
         access.built_in == BuiltIn::helper_invocation;
}

// What a table holds at a deref whose indices are constant and in range.
Ref table_entry(const Shader& shader, const Function& function, const Variable& table, Ref deref) {
  const DerefPath path = path_of(function, deref);
  uint32_t leaf = 0;
  for (size_t depth = 1; depth < path.size(); ++depth) {
    const Inst& step = function[path[depth]];
    const TypeId whole = function[path[depth - 1]].aux;
    const Ref index = optional_operand(function.operands(step), 1);
    if (index && !index.is_constant()) return {};
    const uint64_t child = index ? shader.constants.bits(index) : step.imm;
    if (shader.types[whole].is_leaf())
      return child < table.initializer[leaf].lanes() ? table.initializer[leaf][unsigned(child)] : Ref();
    if (child >= shader.types.child_count(whole)) return {};
    leaf += shader.types.leaf_offset(whole, uint32_t(child));
  }
  return table.initializer[leaf];
}

}  // namespace

VariableId Builder::add_local(TypeId type, uint32_t owner, NameId name) {
  return shader_.add_variable({.name = name, .type = type, .function = owner, .loc = loc});
}

Ref Builder::deref_var(VariableId variable) {
  return op(Op::deref_var, Scalar::ptr, Refs(), variable, shader_.variables[variable].type);
}

Ref Builder::deref_field(Ref parent, uint32_t member) {
  return op(Op::deref_field, Scalar::ptr, {parent}, member,
            shader_.types[pointee(parent)].members[member].type);
}

Ref Builder::deref_index(Ref parent, Ref index, bool nonuniform) {
  const Type& whole = shader_.types[pointee(parent)];
  const TypeId part = whole.kind == TypeKind::vector
                          ? shader_.types.vector(whole.value.scalar(), whole.is_signed)
                          : whole.element;
  const Ref operands[] = {parent, index};
  return emit({.op = Op::deref_index,
               .type = Scalar::ptr,
               .flags = nonuniform ? flag::nonuniform : Flags(0),
               .aux = part,
               .loc = loc},
              operands);
}

Ref Builder::deref_child(Ref parent, uint32_t index) {
  return shader_.types[pointee(parent)].kind == TypeKind::struct_ ? deref_field(parent, index)
                                                                  : deref_index(parent, i32(index));
}

Ref Builder::deref_cast(Ref address, TypeId block, uint32_t alignment) {
  return op(Op::deref_cast, Scalar::ptr, {address}, alignment, block);
}

Ref Builder::load(Ref deref) { return op(Op::load, shader_.types[pointee(deref)].value, {deref}); }

void Builder::store(Ref deref, Ref value, unsigned mask) {
  op(Op::store, ValueType(), {deref, value}, mask & ((1u << value.lanes()) - 1));
}

Ref Builder::known_contents(Ref deref) const {
  const Note& note = notes_[deref.id()];
  if (!note.known || !region_is_open_[note.known_in_region]) return {};
  if (writes_.size() - note.known_since_write > max_writes_passed) return {};
  for (size_t i = note.known_since_write; i < writes_.size(); ++i)
    if (!writes_[i] || may_alias(shader_, function_, writes_[i], deref)) return {};
  return note.known;
}

void Builder::remember(Ref subject, Ref known) {
  if (!reachable_ || shader_.folding == Folding::none) return;
  Note& note = notes_[subject.id()];
  note.known = known;
  note.known_in_region = region_;
  note.known_since_write = uint32_t(writes_.size());
}

Ref Builder::emit_load(Inst inst, Ref deref) {
  const VariableId root = root_variable(function_, deref);
  const Variable* variable = root == unset ? nullptr : &shader_.variables[root];
  if (variable && variable->mode == Mode::table && shader_.folding != Folding::none)
    if (const Ref entry = table_entry(shader_, function_, *variable, deref)) return canonical(entry);
  if (variable && is_unchanging(shader_, *variable)) {
    inst.flags |= flag::unchanging;
    return find_or_append(inst, {&deref, 1});
  }
  if (!(variable && is_private(variable->mode)) && is_live_memory(access_of(shader_, function_, deref)))
    return append(inst, {&deref, 1});
  Ref contents = known_contents(deref);
  if (!contents) contents = append(inst, {&deref, 1});
  remember(deref, contents);
  return contents;
}

void Builder::emit_store(Inst inst, Ref deref, Ref value) {
  if (inst.imm == 0) return;
  if (access_of(shader_, function_, deref).precise) inst.flags |= flag::precise;
  const Ref operands[] = {deref, value};
  append(inst, operands);
  if (!reachable_) return;
  writes_.push_back(deref);
  if (inst.imm != (1u << value.lanes()) - 1) return;
  remember(deref, value);
  if (function_[deref.id()].op == Op::deref_var && function_.is_whole(value))
    name(value, shader_.variables[function_[deref.id()].imm].name);
}

}  // namespace mezzo::ir
