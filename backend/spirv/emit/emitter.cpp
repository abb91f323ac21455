#include "backend/spirv/emit/emitter.h"

#include "backend/spirv/narrow_storage.h"
#include "ir/diagnostics.h"

namespace mezzo::spirv {
namespace {

using ir::Op;
using ir::Ref;

/// From this many cases on, a driver can do better with a switch than with the comparisons in turn.
constexpr size_t long_chain = 8;

void declare_specialized_lengths(Declarations& declarations) {
  const ir::Shader& shader = declarations.shader;
  if (shader.spec_code.size() == 0) return;
  Emitter emitter(declarations, shader.spec_code, true);
  emitter.run();
  for (ir::TypeId type = 0; type < shader.types.size(); ++type)
    if (const Ref length = shader.types[type].length_expression)
      declarations.set_length(type, emitter.value(length));
}

void require_stage(Declarations& declarations) {
  const Stage stage = declarations.shader.stage;
  if (stage < Stage::task) return;
  if (!declarations.has_version(4))
    throw CompileError({}, "this stage needs SPIR-V 1.4: use --target-env=vulkan1.2 or --target-spv=spv1.4");
  declarations.require(stage < Stage::ray_generation ? spv::CapabilityMeshShadingEXT
                                                     : spv::CapabilityRayTracingKHR);
}

}  // namespace

Words emit_module(const ir::Shader& shader, const Options& options) {
  Declarations declarations(shader, options);
  ModuleWriter& module = declarations.module;
  require_stage(declarations);
  declarations.declare_sources();
  declare_specialized_lengths(declarations);
  declarations.declare_interface();

  const Id function = module.new_id(), nothing = declarations.value_type({});
  append(module.functions, spv::OpFunction,
         {nothing, function, spv::FunctionControlMaskNone, module.type(spv::OpTypeFunction, {nothing})});
  Emitter emitter(declarations, shader.entry(), false);
  emitter.run();
  const WordSpan code = emitter.words(), first_label = code.first(2);
  for (const WordSpan part : {first_label, WordSpan(declarations.locals()), code.subspan(first_label.size())})
    module.functions.append_range(part);
  append(module.functions, spv::OpFunctionEnd, {});

  declarations.declare_entry_point(function);
  return module.finish();
}

Emitter::Emitter(Declarations& declarations, const ir::Function& function, bool constants_only)
    : declarations_(declarations),
      shader_(declarations.shader),
      function_(function),
      code_(declarations, constants_only),
      values_(declarations, code_, function),
      switches_(shader_, function, declarations.options.level == OptLevel::size ? 2 : long_chain),
      usage_(find_usage(shader_, function, switches_, constants_only)) {
  code_.words.reserve(8 * function.size());
}

void Emitter::run() {
  start_block(declarations_.module.new_id());
  for (ir::Id id = 0; id < function_.size();) {
    const ir::Inst& inst = function_[id];
    code_.loc = inst.loc;
    if (has(inst.op, ir::property::control) || !reachable_) {
      id = control(id);
      continue;
    }
    if (!is_silent(id)) visit(id);
    memory_epoch_ += has(inst.op, ir::property::writes) && id + 1 >= gathered_.end;
    ++id;
  }
  if (declarations_.has_narrow_types()) require_narrow_arithmetic();
}

bool Emitter::is_silent(ir::Id id) const {
  const Op op = function_[id].op;
  return op == Op::vec || is_deref(op) || (has(op, ir::property::pure) && !usage_[id].lanes);
}

void Emitter::visit(ir::Id id) {
  const ir::Inst& inst = function_[id];
  switch (inst.op) {
    case Op::spec_constant:
      return values_.define(id, declarations_.spec_constant(inst.imm),
                            shader_.spec_constants[inst.imm].is_signed);
    case Op::mat_times_vec:
    case Op::vec_times_mat: return multiply_matrix(id);
    case Op::determinant:
    case Op::inverse_column: return invert_matrix(id);
    case Op::load: return load(id);
    case Op::store: return store(id);
    case Op::array_length: return array_length(id);
    case Op::atomic: return variable_atomic(id);
    case Op::barrier: return barrier(inst);
    default: break;
  }
  if (compute(id)) return;
  if (inst.op < Op::deref_var) return compute_special(id);
  if (is_texture(inst.op)) return texture(id);
  if (inst.op >= Op::subgroup_elect && inst.op <= Op::quad_swap) return subgroup(id);
  stage_operation(id);
}

bool Emitter::choose_sign(ir::Id id, ir::Refs like) const {
  const ir::Inst& inst = function_[id];
  if (!inst.type.is_int()) return false;
  // A relaxed result is extended to 32 bits as its type says.
  if (inst.is(ir::flag::mediump) && inst.type.width() == 32) return !inst.is(ir::flag::unsigned_);
  if (usage_[id].sign != Sign::open) return usage_[id].sign == Sign::signed_;
  for (const Ref operand : like)
    if (operand.is_value() && values_.type_of(operand).is_int()) return values_.is_signed(operand);
  return true;
}

Id Emitter::describe(ir::Id id, Id result, bool may_contract) {
  const ir::Inst& inst = function_[id];
  if (declarations_.is_constant(result)) return result;
  if (inst.is(ir::flag::mediump) && inst.type.width() == 32) declarations_.relax(result);
  if (may_contract && inst.is(ir::flag::precise) && inst.type.is_float())
    declarations_.module.decorate(result, spv::DecorationNoContraction);
  // With only the storage capabilities, spirv-val allows a narrow value no OpName.
  const bool is_only_stored = is_narrow(inst.type) && narrow_moves.contains(inst.op);
  if (declarations_.options.debug_sources && !is_only_stored) declarations_.name(result, inst.name);
  return result;
}

void Emitter::define(ir::Id id, spv::Op opcode, WordSpan operands, bool is_signed) {
  const Id result = code_.emit(opcode, declarations_.value_type(function_[id].type, is_signed), operands);
  const bool has_wrong_sign =
      function_[id].type.is_int() && is_signed == function_[id].is(ir::flag::unsigned_);
  values_.define(id, has_wrong_sign ? result : describe(id, result, true), is_signed);
}

void Emitter::require_narrow_arithmetic() {
  const auto narrow_widths = [&](const ir::Inst& inst) {
    unsigned widths = is_narrow(inst.type) ? inst.type.width() : 0;
    for (const Ref operand : function_.operands(inst))
      if (operand && is_narrow(values_.type_of(operand))) widths |= values_.type_of(operand).width();
    return widths;
  };

  for (const ir::Inst& inst : function_.insts) {
    if (narrow_moves.contains(inst.op) && !(narrow_widths(inst) & ~declarations_.storable_widths())) continue;
    declarations_.require_arithmetic(inst.type);
    for (const Ref operand : function_.operands(inst))
      if (operand) declarations_.require_arithmetic(values_.type_of(operand));
  }
}

void Emitter::unsupported(std::string_view what) const {
  throw CompileError(code_.loc, "SPIR-V output does not support " + std::string(what));
}

}  // namespace mezzo::spirv
