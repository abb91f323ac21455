#include "ir/function.h"

#include <fmt/format.h>

#include "ir/diagnostics.h"

namespace mezzo::ir {

Id Function::append(const Inst& inst, Refs operands) {
  const Id id = size();
  if (id > Ref::max_id)
    throw CompileError(inst.loc, fmt::format("the shader passes the limit of {} instructions after inlining",
                                             Ref::max_id + 1));
  Inst& added = insts.emplace_back(inst);
  added.first_operand = uint32_t(operand_pool.size());
  added.operand_count = uint32_t(operands.size());
  for (Ref operand : operands) operand_pool.push_back(operand);
  ops.insert(added.op);
  return id;
}

}  // namespace mezzo::ir
