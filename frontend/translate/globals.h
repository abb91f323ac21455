// The global variables of a shader: its interface, its resources and its private data.
#pragma once

#include "frontend/translate/assign.h"
#include "frontend/translate/type_map.h"

namespace mezzo::frontend {

/// Where a global GLSL variable went. A struct that holds samplers has both parts.
struct Global {
  ir::VariableId data = ir::unset;
  uint32_t member = ir::unset;  ///< For a loose uniform or atomic counter, its place in the block `data`.
  /// A descriptor, or a flat array of them: a block, or the first of `resource_count` consecutive resources.
  ir::VariableId descriptor = ir::unset;
};

class Globals {
 public:
  Globals(const Context& context, TypeMap& types)
      : context_(context), shader_(context.shader), types_(types) {}

  /// Declares a variable of the source. Built-in ones may wait for their first use.
  void declare(const glslang::TIntermSymbol& symbol);
  Global find(const glslang::TIntermSymbol& symbol);
  bool holds(const glslang::TIntermSymbol& symbol) const;
  /// A member that does not stay in its block: a loose uniform that glslang gathered, or a fixed-function
  /// varying, which then is an array as long as `block` is. Nothing for any other member.
  std::optional<Global> find_moved(const glslang::TType& block, const glslang::TTypeLoc& member,
                                   SourceLoc use);
  /// A built-in variable that a function reads without the source naming it.
  Global find_implied(std::string_view name, const glslang::TType& type, SourceLoc use);

  /// Only resources in use compete for the first bindings.
  void mark_used(ir::VariableId variable) { used_[variable] = true; }
  /// Gives out the missing locations and bindings; see assign_interface.
  InterfacePlan finish() { return assign_interface(context_, slots_, used_); }

 private:
  struct Source {
    std::string_view name;
    const glslang::TType& type;
    SourceLoc loc;
    bool mediump = false;
  };

  Source source_of(const glslang::TIntermSymbol& symbol) const;
  void initialize(const Global& uniform, const Source& source, const glslang::TConstUnionArray& values);
  Global add(const Source& source);
  Global add_built_in(const Source& source);
  Global add_block(const Source& source);
  Global add_loose_uniform(const Source& source);
  Global add_atomic_counter(const Source& source);
  void add_resources(const Source& source, const std::string& path, uint64_t outer_count);
  ir::VariableId add_variable(const Source& source, ir::Mode mode, ir::TypeId type);
  ir::VariableId add_gathering_block(std::string_view name, ir::Mode mode, SourceLoc loc);
  ir::TypeId descriptor_array(ir::TypeId element, const Source& source, uint64_t outer_count);
  void add_slots(ir::VariableId variable, const glslang::TType& type);

  const Context& context_;
  ir::Shader& shader_;
  TypeMap& types_;
  FlatMap<Global> by_key_;  ///< Of symbols and of gathered members' types.
  std::vector<std::pair<std::string, Global>> built_ins_;
  FlatMap<bool> used_;
  FlatMap<ir::VariableId> counter_buffers_;  ///< By binding.
  ir::VariableId default_block_ = ir::unset;
  LaidOut default_block_extent_;
  std::vector<Slots> slots_;
};

/// The mode of a global variable; nothing for a local, a parameter or a constant.
std::optional<ir::Mode> global_mode(const glslang::TType& type);

}  // namespace mezzo::frontend
