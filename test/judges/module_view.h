// A SPIR-V module indexed by id, for judges and tests that ask about its declarations.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "backend/spirv/binary/words.h"

namespace mezzo::test {

using spirv::Id;
using spirv::Words;
using spirv::WordSpan;

/// A variable, type or value, or one member of a struct type.
struct Target {
  static constexpr uint32_t whole = ~0u;

  Id id = 0;
  uint32_t member = whole;

  auto operator<=>(const Target&) const = default;
};

class ModuleView {
 public:
  /// `module` must be valid, and outlive the view.
  explicit ModuleView(WordSpan module);

  WordSpan words() const { return module_; }
  const std::vector<WordSpan>& instructions() const { return instructions_; }
  /// The instructions with one opcode, in order.
  std::vector<WordSpan> all(spv::Op opcode) const;

  WordSpan definition(Id id) const { return definitions_[id]; }
  spv::Op opcode(Id id) const { return spirv::opcode_of(definitions_[id]); }
  Id pointee(Id variable) const { return definition(definition(variable)[1])[3]; }
  std::vector<Id> variables(spv::StorageClass storage) const;

  /// Each decoration of a target, followed by its operands.
  std::vector<WordSpan> decorations(Target target) const;
  /// The first operand of a decoration (0 when it has none), or nothing when the target lacks it.
  std::optional<uint32_t> decoration(Target target, spv::Decoration kind) const;
  bool has_mode(spv::ExecutionMode mode) const;

  /// Whether the code names a variable at all, or reaches one member of a block through it.
  bool is_used(Target variable) const { return used_.contains(variable); }

 private:
  void note_uses(WordSpan instruction, Id operand);

  WordSpan module_;
  std::vector<WordSpan> instructions_, definitions_;
  std::multimap<Target, WordSpan> decorations_;
  std::set<Target> used_;
};

}  // namespace mezzo::test
