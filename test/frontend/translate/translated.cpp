#include "test/frontend/translate/translated.h"

#include <catch2/catch.hpp>
#include <cstring>

#include "ir/exec/interpreter.h"
#include "ir/validate.h"

namespace mezzo::test {

Translated::Translated(const std::string& name, const std::string& source, const frontend::Options& options) {
  SourceMap sources{{{name, source}}};
  const auto tree = frontend::parse(sources, options, diagnostics);
  parsed = tree != nullptr;
  if (!parsed) {
    error = diagnostics.all().back().message;
    return;
  }
  try {
    shader = frontend::translate(*tree, options, diagnostics, &report);
  } catch (const CompileError& refusal) {
    error = refusal.what();
    error_loc = refusal.loc;
    return;
  }
  if (const auto violation = ir::validate(shader)) FAIL(name << ": " << violation->message << "\n" << source);
}

const ir::Variable& Translated::variable(std::string_view name) const {
  REQUIRE(error == "");
  for (const ir::Variable& each : shader.variables) {
    const ir::Type& type = shader.types[shader.types.without_arrays(each.type)];
    if (shader.names[each.name] == name || (type.is_block && shader.names[type.name] == name)) return each;
  }
  throw std::runtime_error("no variable named " + std::string(name));
}

const ir::Member& Translated::member(std::string_view block, std::string_view name) const {
  for (const ir::Member& each : shader.types[shader.types.without_arrays(variable(block).type)].members)
    if (shader.names[each.name] == name) return each;
  throw std::runtime_error("no member named " + std::string(name));
}

int Translated::narrow_arithmetic() const {
  REQUIRE(error == "");
  int found = 0;
  for (const ir::Function& function : shader.functions)
    for (const ir::Inst& inst : function.insts)
      if (inst.op >= ir::Op::fneg && inst.op <= ir::Op::ule)
        found += shader.type_of(function, function.operands(inst)[0]).width() == 16;
  return found;
}

int Translated::count(ir::Op op) const {
  REQUIRE(error == "");
  int found = 0;
  for (const ir::Function& function : shader.functions)
    for (const ir::Inst& inst : function.insts) found += inst.op == op;
  return found;
}

std::vector<uint32_t> Translated::run(std::vector<uint32_t> words) const {
  REQUIRE(error == "");
  exec::Job job;
  job.resources.buffers.push_back({.bytes = std::vector<uint8_t>(4 * words.size())});
  std::memcpy(job.resources.buffers[0].bytes.data(), words.data(), 4 * words.size());
  const exec::Result result = exec::interpret(shader, job);
  std::memcpy(words.data(), result.resources.buffers[0].bytes.data(), 4 * words.size());
  return words;
}

frontend::Options with_mediump(MediumpMode mode) {
  frontend::Options options;
  options.mediump = mode;
  options.opt_level = OptLevel::none;
  return options;
}

}  // namespace mezzo::test
