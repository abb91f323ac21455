// The built-in functions that are more than arithmetic on their arguments, and the built-in variables whose
// type in GLSL is not that of the IR.
#include "frontend/ast/constants.h"
#include "frontend/translate/translator.h"

namespace mezzo::frontend {

using namespace glslang;
using ir::Op;
using ir::Ref;
using ir::Scalar;

namespace {

/// The instruction for a function whose arguments it takes as they are.
std::optional<Op> direct_op(TOperator op) {
  // clang-format off
  switch (op) {
    case EOpIsHelperInvocation:              return Op::is_helper;
    case EOpBeginInvocationInterlock:        return Op::begin_interlock;
    case EOpEndInvocationInterlock:          return Op::end_interlock;
    case EOpSubgroupElect:                   return Op::subgroup_elect;
    case EOpSubgroupAll: case EOpAllInvocations:                  return Op::subgroup_all;
    case EOpSubgroupAny: case EOpAnyInvocation:                   return Op::subgroup_any;
    case EOpSubgroupAllEqual: case EOpAllInvocationsEqual:        return Op::subgroup_all_equal;
    case EOpSubgroupBroadcast: case EOpReadInvocation:            return Op::subgroup_broadcast;
    case EOpSubgroupBroadcastFirst: case EOpReadFirstInvocation:  return Op::subgroup_broadcast_first;
    case EOpSubgroupBallot:                  return Op::subgroup_ballot;
    case EOpSubgroupInverseBallot:           return Op::subgroup_inverse_ballot;
    case EOpSubgroupBallotBitExtract:        return Op::ballot_bit_extract;
    case EOpSubgroupBallotBitCount:          return Op::ballot_bit_count;
    case EOpSubgroupBallotInclusiveBitCount: return Op::ballot_inclusive_count;
    case EOpSubgroupBallotExclusiveBitCount: return Op::ballot_exclusive_count;
    case EOpSubgroupBallotFindLSB:           return Op::ballot_find_lsb;
    case EOpSubgroupBallotFindMSB:           return Op::ballot_find_msb;
    case EOpSubgroupShuffle:                 return Op::subgroup_shuffle;
    case EOpSubgroupShuffleXor:              return Op::subgroup_shuffle_xor;
    case EOpSubgroupShuffleUp:               return Op::subgroup_shuffle_up;
    case EOpSubgroupShuffleDown:             return Op::subgroup_shuffle_down;
    case EOpSubgroupQuadBroadcast:           return Op::quad_broadcast;
    case EOpSetMeshOutputsEXT:               return Op::set_mesh_outputs;
    case EOpEmitMeshTasksEXT:                return Op::emit_mesh_tasks;
    case EOpTraceKHR:                        return Op::trace_ray;
    case EOpExecuteCallableKHR:              return Op::execute_callable;
    case EOpReportIntersection:              return Op::report_intersection;
    case EOpRayQueryInitialize:              return Op::ray_query_initialize;
    case EOpRayQueryTerminate:               return Op::ray_query_terminate;
    case EOpRayQueryGenerateIntersection:    return Op::ray_query_generate;
    case EOpRayQueryConfirmIntersection:     return Op::ray_query_confirm;
    case EOpRayQueryProceed:                 return Op::ray_query_proceed;
    default:                                 return std::nullopt;
  }
  // clang-format on
}

ir::RayQueryField ray_query_field(TOperator op) {
  using enum ir::RayQueryField;
  // In glslang's order.
  constexpr ir::RayQueryField fields[] = {type,
                                          ray_t_min,
                                          ray_flags,
                                          t,
                                          instance_custom_index,
                                          instance_id,
                                          binding_table_offset,
                                          geometry_index,
                                          primitive_index,
                                          barycentrics,
                                          front_face,
                                          candidate_aabb_opaque,
                                          object_ray_direction,
                                          object_ray_origin,
                                          world_ray_direction,
                                          world_ray_origin,
                                          object_to_world,
                                          world_to_object};
  static_assert(std::size(fields) ==
                EOpRayQueryGetIntersectionWorldToObject - EOpRayQueryGetIntersectionType + 1);
  return fields[op - EOpRayQueryGetIntersectionType];
}

/// `kind` counts add, mul, min, max, and, or, xor.
ir::Reduction reduction(unsigned kind, TBasicType type) {
  using enum ir::Reduction;
  constexpr ir::Reduction of_signed[] = {iadd, imul, imin, imax, iand, ior, ixor};
  constexpr ir::Reduction of_unsigned[] = {iadd, imul, umin, umax, iand, ior, ixor};
  constexpr ir::Reduction of_others[] = {fadd, fmul, fmin, fmax, band, bor, bxor};
  return (is_signed(type) ? of_signed : isTypeInt(type) ? of_unsigned : of_others)[kind];
}

}  // namespace

uint32_t Translator::literal(const Node& node, std::string_view what) const {
  const TIntermConstantUnion* constant = node.getAsConstantUnion();
  if (!constant)
    unsupported(locate(node.getLoc()), std::string(what) + " that is not a compile-time constant");
  return uint32_t(integer_value(constant->getConstArray()[0]));
}

/// Nothing for a function that only computes a value from its arguments.
std::optional<Rvalue> Translator::special_built_in(const Operator& node) {
  const TOperator op = node.getOp();
  if (is_constructor(op) || op == EOpSparseTexelsResident) return std::nullopt;
  if (node.isTexture()) return texture(node);
  if (node.isImage()) return image(node);
  if (const std::optional<Op> direct = direct_op(op)) return stage_operation(node, *direct);
  if (within(op, EOpAtomicAdd, EOpAtomicCounterCompSwap)) return atomic(node, 1, nullptr);
  if (within(op, EOpBarrier, EOpGroupMemoryBarrier) ||
      within(op, EOpSubgroupBarrier, EOpSubgroupMemoryBarrierShared)) {
    barrier(node);
    return Rvalue();
  }
  if (within(op, EOpSubgroupAdd, EOpSubgroupQuadSwapDiagonal)) return subgroup(node);
  if (within(op, EOpRayQueryGetIntersectionType, EOpRayQueryGetIntersectionWorldToObject))
    return ray_query(node);
  if (within(op, EOpInterpolateAtCentroid, EOpInterpolateAtOffset)) return interpolate(node);
  if (op == EOpModf || op == EOpFrexp || within(op, EOpAddCarry, EOpIMulExtended)) return with_outputs(node);
  const Operands operands(node);
  locate_at(node);
  switch (op) {
    case EOpEmitVertex:
    case EOpEmitStreamVertex: flip_position(); [[fallthrough]];
    case EOpEndPrimitive:
    case EOpEndStreamPrimitive:
      return b_.op(op == EOpEmitVertex || op == EOpEmitStreamVertex ? Op::emit_vertex : Op::end_primitive,
                   ir::Refs(), operands.size() > 0 ? literal(operands[0], "a stream") : 0);
    case EOpBallot:
      return b_.op(Op::repack, Scalar::i64, {b_.op(Op::subgroup_ballot, {full(operands[0])}).slice(0, 2)});
    case EOpArrayLength:
      if (!operands[0].isArray()) return std::nullopt;
      return b_.op(Op::array_length, {deref(place(operands[0]))});
    case EOpReadClockSubgroupKHR:
    case EOpReadClockDeviceKHR: {
      const ir::Scope scope = op == EOpReadClockDeviceKHR ? ir::Scope::device : ir::Scope::subgroup;
      const Ref clock = b_.op(Op::read_clock, ir::Refs(), uint32_t(scope));
      return node.isVector() ? clock : b_.op(Op::repack, Scalar::i64, {clock});
    }
    case EOpFtransform: return fixed_transform();
    case EOpDebugPrintf: debug_printf(node); return Rvalue();
    default: return std::nullopt;
  }
}

std::optional<Rvalue> Translator::reshaped_built_in(const Symbol& symbol) {
  const TBuiltInVariable built_in = symbol.getQualifier().builtIn;
  const auto read_as = [&](TType&& type) {
    type.getQualifier() = symbol.getQualifier();
    return load(global_place(module_.globals.find_implied(view(symbol.getName()), type, b_.loc)), type);
  };
  if (built_in >= EbvSubGroupEqMask && built_in <= EbvSubGroupLtMask)
    return b_.op(Op::repack, Scalar::i64, {read_as(TType(EbtUint, EvqVaryingIn, 4)).vector().slice(0, 2)});
  if (built_in == EbvObjectToWorld3x4 || built_in == EbvWorldToObject3x4)
    return apply(b_, EOpTranspose, EbtFloat, symbol.getType(),
                 std::array{read_as(TType(EbtFloat, EvqVaryingIn, 0, 4, 3))});
  if (built_in == EbvFragCoord && context_.targets_vulkan() && context_.tree.getPixelCenterInteger()) {
    const Ref half = b_.vec({b_.f32(0.5).splat(2), b_.f32(0).splat(2)});
    return b_.op(Op::fsub, {load(symbol_place(symbol), symbol.getType()).vector(), half});
  }
  return std::nullopt;
}

/// The functions that return some of their results through arguments.
Ref Translator::with_outputs(const Operator& node) {
  const Operands operands(node);
  const TOperator op = node.getOp();
  const size_t inputs = op == EOpModf || op == EOpFrexp ? 1 : 2;
  const Ref x = value_in_width(operands[0], narrow(node)).vector();
  const Ref y = inputs == 2 ? full(operands[1]) : Ref();
  const Place first_output = place(operands[inputs]);
  const Place last_output = operands.size() > inputs + 1 ? place(operands.back()) : Place{};
  Ref result, output;
  {
    const Stamp stamp(*this, node);
    const auto as_number = [&](Ref flag) { return represent(b_, flag, Scalar::i32, false); };
    if (op == EOpModf) {
      output = b_.op(Op::ftrunc, {x});
      result = b_.op(Op::fsub, {x, output});
    } else if (op == EOpFrexp) {
      result = b_.op(Op::frexp_mantissa, {x});
      output = b_.resize(b_.op(Op::frexp_exponent, {x}), ir::bit_width(scalar_of(operands[1].getBasicType())),
                         true);
    } else if (op == EOpAddCarry) {
      result = b_.op(Op::iadd, {x, y});
      output = as_number(b_.op(Op::ult, {result, x}));
    } else if (op == EOpSubBorrow) {
      result = b_.op(Op::isub, {x, y});
      output = as_number(b_.op(Op::ult, {x, y}));
    } else {
      result = b_.op(Op::imul, {x, y});
      output = b_.op(op == EOpIMulExtended ? Op::imul_high : Op::umul_high, {x, y});
    }
  }
  store(first_output, output);
  if (last_output.deref) store(last_output, result);
  return result;
}

Ref Translator::interpolate(const Operator& node) {
  const Operands operands(node);
  const Place input = place(operands[0]);
  Ref where = operands.size() > 1 ? full(operands[1]) : Ref();
  const TOperator op = node.getOp();
  if (op == EOpInterpolateAtOffset) where = b_.convert(Op::f2f, Scalar::f32, where);
  const Stamp stamp(*this, node);
  const Op code = op == EOpInterpolateAtCentroid ? Op::interpolate_at_centroid
                  : op == EOpInterpolateAtSample ? Op::interpolate_at_sample
                                                 : Op::interpolate_at_offset;
  return select_lanes(b_.op(code, context_.shader.types[b_.pointee(input.deref)].value, {input.deref, where}),
                      input);
}

Ref Translator::fixed_transform() {
  const auto read = [&](std::string_view name, const TType& type) {
    return load(global_place(module_.globals.find_implied(name, type, b_.loc)), type);
  };
  const TType position(EbtFloat, EvqVaryingIn, 4);
  const std::array operands{read("gl_ModelViewProjectionMatrix", TType(EbtFloat, EvqUniform, 0, 4, 4)),
                            read("gl_Vertex", position)};
  return apply(b_, EOpMatrixTimesVector, EbtFloat, position, operands)->vector();
}

/// glslang lists the seven reductions in the same order for each of the four kinds of scan.
Ref Translator::subgroup(const Operator& node) {
  const Operands operands(node);
  const Ref operand = full(operands[0]);
  const TOperator op = node.getOp();
  locate_at(node);
  if (op >= EOpSubgroupQuadSwapHorizontal)
    return b_.op(Op::quad_swap, {operand}, op - EOpSubgroupQuadSwapHorizontal);
  constexpr Op scans[] = {Op::subgroup_reduce, Op::subgroup_inclusive, Op::subgroup_exclusive,
                          Op::subgroup_reduce};
  constexpr unsigned kinds = 7;
  const unsigned number = op - EOpSubgroupAdd;
  const uint32_t cluster = operands.size() > 1 ? literal(operands[1], "a cluster size") : 0;
  return b_.op(scans[number / kinds], {operand},
               uint32_t(reduction(number % kinds, operands[0].getBasicType())), cluster);
}

Rvalue Translator::ray_query(const Operator& node) {
  const Operands operands(node);
  const Ref query = deref(place(operands[0]));
  const Ref committed =
      operands.size() > 1 ? b_.boolean(literal(operands[1], "a 'committed' argument") != 0) : Ref();
  locate_at(node);
  Rvalue result;
  for (int column = 0; column < std::max(node.getMatrixCols(), 1); ++column)
    result.push_back(b_.op(Op::ray_query_get, column_type(node.getType()), {query, committed},
                           uint32_t(ray_query_field(node.getOp())), column));
  return result;
}

Ref Translator::stage_operation(const Operator& node, Op op) {
  const Operands operands(node);
  ir::RefList arguments;
  for (size_t i = 0; i < operands.size(); ++i)
    arguments.push_back(is_value_type(operands[i].getType()) ? full(operands[i]) : deref(place(operands[i])));
  locate_at(node);
  using ir::Mode;
  if (op == Op::trace_ray)
    arguments.back() = payload(operands.back(), Mode::ray_payload, Mode::incoming_ray_payload);
  if (op == Op::execute_callable)
    arguments.back() = payload(operands.back(), Mode::callable_data, Mode::incoming_callable_data);
  for (ir::VariableId id = 0; op == Op::emit_mesh_tasks && id < context_.shader.variables.size(); ++id)
    if (context_.shader.variables[id].mode == Mode::task_payload) arguments.push_back(b_.deref_var(id));
  return b_.op(op, arguments);
}

Ref Translator::payload(const Node& location, ir::Mode outgoing, ir::Mode incoming) {
  const uint32_t wanted = literal(location, "a payload location");
  for (ir::VariableId id = 0; id < context_.shader.variables.size(); ++id) {
    const ir::Variable& variable = context_.shader.variables[id];
    if ((variable.mode == outgoing || variable.mode == incoming) && variable.qualifiers.location == wanted)
      return b_.deref_var(id);
  }
  throw CompileError(b_.loc, "no payload or callable data has the location " + std::to_string(wanted));
}

void Translator::debug_printf(const Operator& node) {
  constexpr size_t most_arguments = 32;
  const Operands operands(node);
  if (operands.size() == 0 || operands[0].getBasicType() != EbtString || !operands[0].getAsConstantUnion())
    throw CompileError(b_.loc, "debugPrintfEXT takes a string as its first argument");
  ir::RefList arguments;
  uint32_t signed_arguments = 0;
  for (size_t i = 1; i < operands.size(); ++i) {
    if (!is_value_type(operands[i].getType()) || operands[i].isMatrix() || i > most_arguments)
      throw CompileError(locate(operands[i].getLoc()),
                         "debugPrintfEXT prints at most 32 scalars and vectors");
    signed_arguments |= uint32_t(is_signed(operands[i].getBasicType())) << (i - 1);
    arguments.push_back(full(operands[i]));
  }
  locate_at(node);
  const TString& format = *operands[0].getAsConstantUnion()->getConstArray()[0].getSConst();
  b_.op(Op::debug_printf, arguments, context_.shader.names.add(view(format)), signed_arguments);
}

}  // namespace mezzo::frontend
