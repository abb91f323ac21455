// A shader's inputs, outputs and resources by their GLSL names, and where a Job or a Result holds each.
#pragma once

#include <string>

#include "ir/exec/layout.h"

namespace mezzo::exec {

/// A variable, or a part of one.
struct Place {
  std::string name;  ///< As the source would spell it: `scene.lights[2].colour`.
  ir::TypeId type = ir::unset;
  Pointer pointer;
  ir::Qualifiers
      qualifiers;       ///< Those of the variable and the members on the way; `location` is this part's own.
  uint32_t corner = 0;  ///< Which vertex an element of a `pervertexEXT` input reads.

  bool is_built_in() const { return qualifiers.built_in != ir::BuiltIn::none; }
};

class Interface {
 public:
  /// `shader` must outlive this, and be specialized already where a job will specialize it.
  explicit Interface(const ir::Shader& shader);

  const ir::Shader& shader() const { return shader_; }
  const Layout& layout() const { return layout_; }
  const ir::Type& type(const Place& place) const { return shader_.types[place.type]; }
  ir::Mode mode(const Place& place) const { return layout_.mode(place.pointer); }

  /// What the source names at global scope, so a block with no instance name gives its members.
  const std::vector<Place>& roots() const { return roots_; }
  /// The root of this name, or of this block name; null if there is none.
  const Place* find(std::string_view name) const;
  Place whole_variable(ir::VariableId variable) const;

  /// An unsized array is as long as its buffer, or its run of descriptors, in `resources`.
  uint32_t child_count(const Place& place, const Resources& resources) const;
  Place child(const Place& place, uint32_t index) const;
  /// The scalars, vectors, references and opaque objects inside `place`, in order.
  std::vector<Place> leaves(const Place& place, const Resources& resources = {}) const;

  /// A job of `invocations` vertices or that many pixels in a row, with all that the shader declares present
  /// and zero. Unsized arrays get `unsized_length` elements, and images are one white texel.
  Job blank_job(uint32_t invocations = 1, uint32_t unsized_length = 1) const;
  /// Adds whatever `place` needs in `resources`, and lengthens its buffer to hold it.
  void make_room(Resources& resources, const Place& place, uint32_t unsized_length = 0) const;

  /// Sets an input leaf for one vertex, or at one corner of the triangle.
  void set_input(Job& job, const Place& leaf, uint32_t vertex, const ir::Value& value) const;
  ir::Value input(const Job& job, const Place& leaf, uint32_t vertex) const;
  /// Lanes of an output leaf; `mask` says which.
  void set_output(Result& result, uint32_t invocations, const Place& leaf, uint32_t invocation,
                  const ir::Value& value, unsigned mask) const;
  /// Undefined if no lane of it was written.
  ir::Value output(const Result& result, const Place& leaf, uint32_t invocation) const;

 private:
  uint32_t location_count(ir::TypeId type) const;
  void add_leaves(const Place& place, const Resources& resources, std::vector<Place>& leaves) const;
  void add_descriptor(Resources& resources, const Place& place) const;
  void add_locations(Job& job, const Place& leaf) const;
  ir::Value from_words(const Place& leaf, const std::array<uint32_t, 8>& words) const;
  std::array<uint32_t, 8> to_words(const Place& leaf, const ir::Value& value) const;
  unsigned word_count(const Place& leaf) const;

  const ir::Shader& shader_;
  Layout layout_;
  std::vector<Place> roots_;
};

NumberKind number_kind(const ir::Type& type);

/// An image of one white texel for each face, of the shape and format that `type` declares.
Image blank_image(const ir::Type& type);

/// A lane as a 32-bit word, and back: narrower lanes are widened, as locations and texels hold them.
uint32_t lane_to_word(const ir::Value& value, unsigned lane, bool is_signed);
void set_lane_from_word(ir::Value& value, unsigned lane, uint32_t word);

}  // namespace mezzo::exec
