#include "frontend/translate/constant_values.h"

#include "frontend/ast/constants.h"

namespace mezzo::frontend {

using namespace glslang;

namespace {

void take_leaves(ir::Shader& shader, ir::TypeId type, const TConstUnionArray& values, int& next,
                 std::vector<ir::Ref>& leaves) {
  if (shader.types[type].is_leaf())
    return leaves.push_back(take_constant(shader, values, next, shader.types[type].value));
  for (uint32_t i = 0; i < shader.types.child_count(type); ++i)
    take_leaves(shader, shader.types.child(type, i), values, next, leaves);
}

}  // namespace

ir::Ref take_constant(ir::Shader& shader, const TConstUnionArray& values, int& next, ir::ValueType type) {
  ir::Value value{type};
  for (unsigned lane = 0; lane < type.lanes() && next < values.size(); ++lane, ++next) {
    const double number = numeric_value(values[next]);
    if (type.is_float())
      value.set_float(lane, number);
    else
      value.set_int(lane, type.is_bool() ? number != 0 : integer_value(values[next]));
  }
  return shader.constants.intern(value);
}

std::vector<ir::Ref> constant_leaves(ir::Shader& shader, ir::TypeId type, const TConstUnionArray& values) {
  std::vector<ir::Ref> leaves;
  int next = 0;
  take_leaves(shader, type, values, next, leaves);
  return leaves;
}

}  // namespace mezzo::frontend
