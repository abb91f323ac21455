// The user-defined inputs or outputs of a stage, flattened to the 32-bit components of locations, which is
// how two stages meet.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ir/shader.h"

namespace mezzo::passes {

/// A scalar or vector inside a varying.
struct VaryingLeaf {
  ir::VariableId variable = ir::unset;
  ir::TypeId type = ir::unset;
  uint32_t first_component = 0;  ///< Four to a location.
  uint32_t components_per_lane = 1;
  uint32_t lanes = 1;
  bool patch = false;
  bool sample = false;

  uint32_t component(unsigned lane) const { return first_component + lane * components_per_lane; }
};

class Varyings {
 public:
  /// `mode` is input or output. Throws CompileError for varyings far beyond what any device has room for.
  Varyings(const ir::Shader& shader, ir::Mode mode);

  std::span<const VaryingLeaf> leaves() const { return leaves_; }
  /// Empty for other variables. Where a stage sees an array of vertices, these are the leaves of one vertex.
  std::span<const VaryingLeaf> leaves_of(ir::VariableId variable) const;
  /// The leaf that has a lane at `component`, or null.
  const VaryingLeaf* leaf_at(uint32_t component) const;
  /// Whether specialization may change which components are taken.
  bool has_specialized_length() const { return has_specialized_length_; }

  struct Reach {
    std::span<const VaryingLeaf> leaves;
    /// The deref names the one leaf as a whole, so the lanes of an access are the lanes of the leaf.
    bool is_exact = false;
  };
  /// The leaves that `operand` may lead to; none unless it is a deref into one of these varyings.
  Reach reach(const ir::Function& function, ir::Ref operand) const;

 private:
  struct Extent {
    uint32_t first_leaf = 0;
    uint32_t leaf_count = 0;
    bool is_per_vertex = false;
  };

  void add_leaves(ir::VariableId variable, ir::TypeId type, ir::Qualifiers place, uint32_t& location);

  const ir::Shader& shader_;
  std::vector<VaryingLeaf> leaves_;
  std::vector<Extent> extents_;
  std::vector<uint32_t> leaf_by_component_;
  bool has_specialized_length_ = false;
};

}  // namespace mezzo::passes
