// The capabilities and extensions that a module must declare.
//
// Most follow from the grammar, which lists for each opcode and enumerant the capabilities that enable it,
// and for each capability its extension. The emitter names only those that depend on types or on the stage.
#pragma once

#include "backend/spirv/binary/grammar.h"

namespace mezzo::spirv {

class Requirements {
 public:
  explicit Requirements(uint32_t version) : version_(version) {}

  void require(spv::Capability capability);
  /// `name` must outlive this object.
  void require_extension(std::string_view name);
  /// Whatever enables an opcode or enumerant. A choice among capabilities is left to `settle`.
  void require(const grammar::Entry& entry);
  /// Whatever the instructions of `stream` need. The distances in gl_PerVertex count only when used.
  void scan(WordSpan stream);
  /// Makes the open choices, adding nothing where a declared capability already serves.
  void settle();

  std::span<const spv::Capability> capabilities() const { return capabilities_; }
  std::span<const std::string_view> extensions() const { return extensions_; }

 private:
  bool enables(spv::Capability wanted) const;

  uint32_t version_;
  std::vector<spv::Capability> capabilities_;
  std::vector<std::string_view> extensions_;
  std::vector<const grammar::Entry*> open_;
};

}  // namespace mezzo::spirv
