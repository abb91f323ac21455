#include "ir/shader.h"

namespace mezzo::ir {

void index_variables(Shader& shader, std::initializer_list<Mode> modes) {
  for (Mode mode : modes) {
    std::vector<uint32_t> next(std::max<size_t>(1, shader.functions.size()));
    for (Variable& variable : shader.variables)
      if (variable.mode == mode) variable.index = next[mode == Mode::local ? variable.function : 0]++;
  }
}

uint32_t clone_function(Shader& shader, uint32_t function) {
  const auto clone = uint32_t(shader.functions.size());
  shader.functions.push_back(Function(shader.functions[function]));
  std::vector<VariableId> copies(shader.variables.size(), unset);
  for (Inst& inst : shader.functions.back().insts) {
    if (inst.op != Op::deref_var || shader.variables[inst.imm].mode != Mode::local) continue;
    VariableId& copy = copies[inst.imm];
    if (copy == unset) {
      copy = shader.add_variable(shader.variables[inst.imm]);
      shader.variables[copy].function = clone;
    }
    inst.imm = copy;
  }
  return clone;
}

}  // namespace mezzo::ir
