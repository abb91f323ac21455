// Tidies the branches that structured control flow leaves, and renumbers the labels that remain.
#include <algorithm>

#include "backend/rdna2/machine/output.h"

namespace mezzo::rdna2::machine {
namespace {

/// A branch over code that would run with no lanes pays only if that code costs more than this many simple
/// instructions: the branch is issued every time, and is seldom taken.
constexpr unsigned skip_worthy_cost = 24;
constexpr unsigned slow_instruction_cost = 4;
constexpr unsigned memory_instruction_cost = 8;

bool is_branch(const Instruction& instruction) { return info(instruction.opcode).has(property::branches); }
bool is_label(const Instruction& instruction) { return instruction.opcode == Opcode::label; }

/// Scalar work that takes its values from lanes, or touches memory or the program counter, is not safe with
/// no lanes; nor is a section that switches lanes on.
unsigned cost_with_no_lanes(const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  const bool enables_lanes =
      row.has(property::writes_exec) && row.format == Format::sop1 && instruction.sources[0].is_constant();
  if (row.unit == Unit::scalar_memory || row.has(property::branches | property::scalar_result) ||
      enables_lanes || instruction.opcode == Opcode::s_barrier)
    return skip_worthy_cost + 1;
  if (row.unit >= Unit::shared_memory) return memory_instruction_cost;
  return row.has(property::transcendental | property::quarter_rate) ? slow_instruction_cost : 1;
}

class BranchCleaner {
 public:
  explicit BranchCleaner(std::vector<Instruction>& code) : code_(code), removed_(code.size()) {
    for (uint32_t index = 0; index < code.size(); ++index) {
      if (!is_label(code[index])) continue;
      const auto label = size_t(code[index].fields.immediate);
      position_.resize(std::max(position_.size(), label + 1));
      position_[label] = index;
    }
  }

  void run() {
    next_.assign(code_.size() + 1, uint32_t(code_.size()));
    for (auto index = uint32_t(code_.size()); index-- > 0;) {
      if (is_branch(code_[index])) simplify(index);
      next_[index] = removed_[index] || is_label(code_[index]) ? next_[index + 1] : index;
    }
    remove_unreached();
    join_branches();
    compact();
  }

 private:
  uint32_t target_of(uint32_t branch) const { return position_[code_[branch].fields.immediate]; }

  /// Everything after `index` has been simplified.
  void simplify(uint32_t index) {
    Instruction& branch = code_[index];
    if (target_of(index) < index) return;
    if (branch.opcode == Opcode::s_cbranch_execz && is_cheap_with_no_lanes(index)) removed_[index] = true;
    const uint32_t landing = next_[target_of(index)];
    if (landing == next_[index + 1]) removed_[index] = true;
    const bool goes_on = code_[landing].opcode == Opcode::s_branch || code_[landing].opcode == branch.opcode;
    // A skip that came back to the top of a loop would go round with no lanes.
    if (goes_on && (branch.opcode != Opcode::s_cbranch_execz || target_of(landing) > landing))
      branch.fields.immediate = code_[landing].fields.immediate;
  }

  bool is_cheap_with_no_lanes(uint32_t skip) const {
    const uint32_t end = next_[target_of(skip)];
    unsigned cost = 0;
    for (uint32_t index = next_[skip + 1]; index < end && cost <= skip_worthy_cost;) {
      const bool skips_on = code_[index].opcode == Opcode::s_cbranch_execz && target_of(index) > index;
      cost += skips_on ? 1 : cost_with_no_lanes(code_[index]);
      index = next_[skips_on ? target_of(index) : index + 1];
    }
    return cost <= skip_worthy_cost;
  }

  /// Control enters a loop only at its top, so forward branches alone decide what is reached.
  void remove_unreached() {
    uses_.assign(position_.size(), 0);
    bool is_reached = true;
    for (uint32_t index = 0; index < code_.size(); ++index) {
      const Instruction& instruction = code_[index];
      if (is_label(instruction)) is_reached |= uses_[instruction.fields.immediate] != 0;
      removed_[index] |= !is_reached && instruction.opcode != Opcode::s_endpgm;
      if (removed_[index] || !is_branch(instruction)) continue;
      ++uses_[instruction.fields.immediate];
      is_reached = instruction.opcode != Opcode::s_branch;
    }
  }

  bool is_gone(uint32_t index) const {
    return removed_[index] || (is_label(code_[index]) && uses_[code_[index].fields.immediate] == 0);
  }

  void remove_branch(uint32_t index) {
    removed_[index] = true;
    --uses_[code_[index].fields.immediate];
  }

  /// Makes one branch of a conditional one over an unconditional one.
  void join_branches() {
    for (auto index = uint32_t(code_.size()); index-- > 0;) {
      if (!removed_[index] && is_branch(code_[index]) && target_of(index) > index) {
        const uint32_t landing = next_[target_of(index)];
        uint32_t following = index + 1;
        while (is_gone(following)) ++following;
        if (landing == next_[index + 1]) {
          remove_branch(index);
        } else if (code_[index].opcode != Opcode::s_branch && code_[following].opcode == Opcode::s_branch &&
                   landing == next_[following + 1]) {
          std::swap(code_[index].fields.immediate, code_[following].fields.immediate);
          code_[index].opcode = opposite_branch(code_[index].opcode);
          remove_branch(following);
          std::fill(next_.begin() + index + 1, next_.begin() + following + 1, landing);
        }
      }
      next_[index] = removed_[index] || is_label(code_[index]) ? next_[index + 1] : index;
    }
  }

  void compact() {
    std::vector<int32_t> numbers(position_.size());
    int32_t count = 0;
    size_t kept = 0;
    for (uint32_t index = 0; index < code_.size(); ++index) {
      if (is_gone(index)) continue;
      if (is_label(code_[index]) && kept != 0 && is_label(code_[kept - 1])) {
        numbers[code_[index].fields.immediate] = count - 1;
        continue;
      }
      Instruction& instruction = code_[kept++] = code_[index];
      if (is_label(instruction))
        instruction.fields.immediate = numbers[instruction.fields.immediate] = count++;
    }
    code_.resize(kept);
    for (Instruction& instruction : code_)
      if (is_branch(instruction)) instruction.fields.immediate = numbers[instruction.fields.immediate];
  }

  std::vector<Instruction>& code_;
  std::vector<uint8_t> removed_;
  std::vector<uint32_t> position_;  ///< By label.
  std::vector<uint32_t> uses_;      ///< By label.
  std::vector<uint32_t> next_;      ///< The first instruction that would run from each index on.
};

}  // namespace

void clean_branches(std::vector<Instruction>& code) {
  if (std::any_of(code.begin(), code.end(), is_branch))
    BranchCleaner(code).run();
  else
    std::erase_if(code, is_label);
}

}  // namespace mezzo::rdna2::machine
