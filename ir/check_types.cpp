#include "ir/check_types.h"

#include <fmt/format.h>

#include "ir/deref.h"
#include "ir/immediates.h"
#include "ir/text/spelling.h"

namespace mezzo::ir {
namespace {

// Binds the tied type and the common lane count of a signature as it meets them.
class SignatureMatcher {
 public:
  bool accepts(const TypePattern& pattern, ValueType type) {
    if (pattern.lanes == TypePattern::common_lanes && lanes_ == 0) lanes_ = type.lanes();
    if (pattern.lanes != TypePattern::free_lanes && type.lanes() != (pattern.lanes ? pattern.lanes : lanes_))
      return false;
    if (pattern.is_tied() && tied_ == Scalar::none) tied_ = type.scalar();
    if (pattern.is_tied() && type.scalar() != tied_) return false;
    switch (pattern.kind) {
      case TypePattern::exact: return type.scalar() == pattern.scalar;
      case TypePattern::tied_float:
      case TypePattern::free_float: return type.is_float();
      case TypePattern::tied_int:
      case TypePattern::free_int: return type.is_int();
      case TypePattern::tied_data: return type.width() != 0;
      default: return true;
    }
  }

 private:
  Scalar tied_ = Scalar::none;
  unsigned lanes_ = 0;
};

class TypeChecker {
 public:
  TypeChecker(const Shader& shader, const Function& function, const Inst& inst)
      : shader_(shader), function_(function), inst_(inst), operands_(function.operands(inst)) {}

  std::string run() const {
    if (std::string fault = check_signature(); !fault.empty()) return fault;
    if (inst_.type.scalar() == Scalar::ptr && (!has(inst_.op, property::has_pointee) ||
                                               inst_.aux >= shader_.types.size() || inst_.type.lanes() > 1))
      return "the deref points to no type";
    if (!values_fit()) return "the operands do not suit the result";
    if (!memory_fits()) return "the access does not suit the type that is pointed to";
    if (is_texture(inst_.op) && !texture_fits()) return "the operands do not suit a texture operation";
    return {};
  }

 private:
  ValueType type(size_t operand) const { return shader_.type_of(function_, operands_[operand]); }
  const Type& pointed(size_t operand) const { return shader_.types[pointee(function_, operands_[operand])]; }

  std::string check_signature() const {
    const Signature& signature = info(inst_.op).signature;
    if (operands_.size() > signature.count && !signature.repeats) return "too many operands";
    SignatureMatcher matcher;
    for (size_t i = 0; i < std::max<size_t>(operands_.size(), signature.count - signature.repeats); ++i) {
      if (!optional_operand(operands_, i)) {
        if (!signature.operand(i).optional) return fmt::format("operand {} is missing", i + 1);
      } else if (!matcher.accepts(signature.operand(i), type(i))) {
        return fmt::format("operand {} cannot have type {}", i + 1, to_string(type(i)));
      }
    }
    const bool may_be_void =
        signature.result.kind != TypePattern::anything || has(inst_.op, property::writes);
    if (!matcher.accepts(signature.result, inst_.type) || (inst_.type.is_none() && !may_be_void))
      return fmt::format("the result cannot have type {}", to_string(inst_.type));
    return {};
  }

  // What a signature cannot say about operations on values.
  bool values_fit() const {
    const ValueType result = inst_.type, first = operands_.empty() || !operands_[0] ? ValueType() : type(0);
    if (has(inst_.op, property::lanewise) && result.lanes() != first.lanes()) return false;
    switch (inst_.op) {
      case Op::vec:
        return operands_.size() > 1 && operands_.size() <= 4 &&
               result == first.with_lanes(unsigned(operands_.size()));
      case Op::spec_constant:
        return inst_.imm < shader_.spec_constants.size() &&
               result == shader_.constants[shader_.spec_constants[inst_.imm].default_value].type;
      case Op::mat_times_vec: return operands_.size() == 1 + first.lanes();
      case Op::vec_times_mat:
        return operands_.size() == 1 + result.lanes() && result.scalar() == first.scalar();
      case Op::determinant:
      case Op::inverse_column:
        return operands_.size() == first.lanes() && first.lanes() > 1 && inst_.imm < first.lanes();
      case Op::sext:
      case Op::zext: return result.width() > first.width();
      case Op::itrunc: return result.width() < first.width();
      case Op::bitcast: return result.width() == first.width() && result.width() > 1;
      case Op::repack:
        return result.width() * result.lanes() == first.width() * first.lanes() && result.width() > 1 &&
               first.width() > 1;
      case Op::low_half:
      case Op::high_half: return first.width() == 64;
      case Op::join_halves: return result.width() == 64;
      case Op::debug_printf: return inst_.imm < shader_.names.size();
      default: return true;
    }
  }

  bool memory_fits() const {
    switch (inst_.op) {
      case Op::deref_var:
        return inst_.imm < shader_.variables.size() && shader_.variables[inst_.imm].type == inst_.aux;
      case Op::deref_field:
        return inst_.imm < pointed(0).members.size() && pointed(0).members[inst_.imm].type == inst_.aux;
      case Op::deref_index:
        if (pointed(0).kind == TypeKind::vector)
          return shader_.types[inst_.aux].value == pointed(0).value.scalar();
        return pointed(0).is_aggregate() && pointed(0).element == inst_.aux;
      case Op::load:
      case Op::interpolate_at_centroid:
      case Op::interpolate_at_sample:
      case Op::interpolate_at_offset: return pointed(0).is_leaf() && pointed(0).value == inst_.type;
      case Op::store:
        return pointed(0).is_leaf() && pointed(0).value == type(1) && inst_.imm >> type(1).lanes() == 0;
      case Op::atomic:
        return pointed(0).is_leaf() && (inst_.type.is_none() || pointed(0).value == inst_.type) &&
               (optional_operand(operands_, 1) ? pointed(0).value == type(1)
                                               : AtomicOp(inst_.imm) == AtomicOp::load) &&
               (operands_.size() == 3) == (AtomicOp(inst_.imm) == AtomicOp::compare_exchange);
      case Op::array_length: return pointed(0).kind == TypeKind::array;
      default: return true;
    }
  }

  bool texture_fits() const {
    if (pointed(0).kind != TypeKind::image && pointed(0).kind != TypeKind::sampled_image) return false;
    for (size_t slot = TextureSlot::sampler; slot < operands_.size(); ++slot)
      if (operands_[slot] && (type(slot) == Scalar::ptr) != (slot == TextureSlot::sampler)) return false;
    const bool has_coordinate = inst_.op <= Op::query_lod || inst_.op >= Op::image_store;
    return operands_.size() <= TextureSlot::count &&
           (!has_coordinate || optional_operand(operands_, TextureSlot::coord));
  }

  const Shader& shader_;
  const Function& function_;
  const Inst& inst_;
  Refs operands_;
};

}  // namespace

std::string check_types(const Shader& shader, const Function& function, const Inst& inst) {
  return TypeChecker(shader, function, inst).run();
}

}  // namespace mezzo::ir
