// What the functions of one shader share while they are translated.
#pragma once

#include "frontend/translate/constant_values.h"
#include "frontend/translate/globals.h"
#include "frontend/translate/jumps.h"
#include "ir/builder.h"

namespace mezzo::frontend {

struct SpecializedLength {
  ir::Ref expression;  ///< A value of Shader::spec_code; absent if the length turns out constant.
  uint32_t by_default = 0;
};

class Module {
 public:
  explicit Module(const Context& context);

  /// Translates the entry point and all that it calls. Returns the interface as the source declares it.
  InterfacePlan translate();

  /// The number of the IR function for a definition, which is translated later if it is new.
  uint32_t function_number(const glslang::TIntermAggregate& definition);
  /// A read-only variable that holds an aggregate constant.
  ir::VariableId table(const glslang::TIntermConstantUnion& constant, bool mediump,
                       std::string_view name = "");
  /// The index in Shader::spec_constants of a symbol with a `constant_id`.
  uint32_t spec_constant(const glslang::TIntermSymbol& symbol);
  SpecializedLength specialized_length(const Node& length);
  /// The constant that is the only value ever given to an array variable, or null.
  const glslang::TIntermConstantUnion* sole_value(const glslang::TIntermSymbol& symbol) const;

  const Context& context;
  const glslang::TIntermAggregate& root;
  const FunctionIndex functions;
  TypeMap types;
  Globals globals;
  JumpAnalysis jumps;
  uint32_t inlined_calls = 0;

 private:
  ir::Ref specialized(const Node& expression, bool defaults);
  void declare_globals();
  void declare_workgroup_size();

  std::vector<const glslang::TIntermAggregate*> definitions_;
  FlatMap<uint32_t> function_numbers_;
  FlatMap<ir::VariableId> tables_;
  FlatMap<uint32_t> spec_constants_;
  FlatMap<SpecializedLength> lengths_;
  ir::Function scratch_;  ///< Expressions of specialization constants, simplified.
  std::optional<ir::Builder> scratch_builder_;
  std::optional<ir::Builder> spec_builder_;
};

}  // namespace mezzo::frontend
