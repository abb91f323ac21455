// A whole shader. It holds indices and no addresses, so a copy is a clone.
#pragma once

#include <vector>

#include "ir/constants.h"
#include "ir/execution_modes.h"
#include "ir/function.h"
#include "ir/stage.h"
#include "ir/types.h"

namespace mezzo::ir {

/// Where a variable lives. `table` is private and read-only, with an initializer; `resource` holds images,
/// samplers and other opaque types; `device` is no variable's mode, but that of memory behind a buffer
/// reference.
MEZZO_NAMED_ENUM(Mode, local, private_, table, shared, input, output, uniform, storage, push_constant,
                 resource, atomic_counter, task_payload, ray_payload, incoming_ray_payload, hit_attribute,
                 callable_data, incoming_callable_data, shader_record, device)

/// An index into Shader::variables.
using VariableId = uint32_t;

struct Variable {
  NameId name = 0;
  TypeId type = unset;
  Mode mode = Mode::local;
  /// A local or private variable starts as zero, unless it is a temporary whose first value no one may rely
  /// on.
  bool starts_undefined = false;
  /// For a storage buffer: nothing in this shader can change it, so its loads may move.
  bool unchanging = false;
  uint32_t function = 0;   ///< The owner of a local.
  uint32_t index = unset;  ///< Its number within its mode, after `index_variables`.
  Qualifiers qualifiers;
  SourceLoc loc;
  std::vector<Ref> initializer;  ///< For a table, or an OpenGL uniform: a constant for each leaf.
};

struct SpecConstant {
  NameId name = 0;
  uint32_t id = 0;
  Ref default_value;  ///< A scalar constant.
  bool is_signed = false;
};

/// How far the builder simplifies what it is given.
MEZZO_NAMED_ENUM(Folding,
                 none,     // every instruction stays as written
                 exact,    // constants, value numbering and exact rules
                 inexact)  // all rules; `precise` must have been propagated first

class Observer;

struct Shader {
  Stage stage = Stage::fragment;
  ExecutionModes modes;
  Names names;
  Types types;
  Constants constants;
  std::vector<Variable> variables;  ///< Never removed or reordered; one that no deref names is unused.
  std::vector<SpecConstant> spec_constants;
  Function spec_code;  ///< Pure instructions that compute specialized array lengths. No pass changes it.
  std::vector<Function> functions;  ///< The entry point comes first. There is no recursion.
  Folding folding = Folding::exact;
  bool is_optimized = false;     ///< It has been through the shared pipeline, which then leaves it alone.
  Observer* observer = nullptr;  ///< Told of each pass and rule; see ir/observer.h.

  Function& entry() { return functions[0]; }
  const Function& entry() const { return functions[0]; }
  VariableId add_variable(Variable variable) {
    variables.push_back(std::move(variable));
    return VariableId(variables.size() - 1);
  }
  ValueType type_of(const Function& function, Ref operand) const {
    return {operand.is_value() ? function[operand.id()].type.scalar() : constants.scalar(operand),
            operand.lanes()};
  }
};

/// Numbers the variables of each of `modes` from 0 in declaration order, and locals for each function apart.
void index_variables(Shader& shader, std::initializer_list<Mode> modes);

/// Adds a copy of a function, with locals of its own, and returns its index.
uint32_t clone_function(Shader& shader, uint32_t function);

}  // namespace mezzo::ir
