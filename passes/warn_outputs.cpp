#include <fmt/format.h>

#include "ir/deref.h"
#include "passes/warnings.h"

namespace mezzo::passes {

using namespace ir;

void warn_of_unwritten_outputs(const Shader& shader, Diagnostics& diagnostics) {
  const Function& function = shader.entry();
  std::vector<uint8_t> written(shader.variables.size());
  for (const Inst& inst : function.insts)
    if (inst.op == Op::store)
      if (const VariableId variable = accessed_variable(function, inst); variable != unset)
        written[variable] = true;

  for (VariableId id = 0; id < shader.variables.size(); ++id) {
    const Variable& variable = shader.variables[id];
    const std::string_view name = shader.names[variable.name];
    if (variable.mode == Mode::output && !written[id] && !name.empty() && !name.starts_with("gl_"))
      diagnostics.warning(variable.loc, "unwritten-output",
                          fmt::format("output '{}' is never written", name));
  }
}

}  // namespace mezzo::passes
