// A loop that tests at its top takes two branches on each trip. Repeating a short test at the bottom, where
// it branches back to the body, makes that one.
#include "backend/rdna2/machine/output.h"

namespace mezzo::rdna2::machine {
namespace {

constexpr size_t longest_test = 2;

/// How many instructions from `top` on make a test that ends in a branch to `exit`; 0 if they do not.
size_t test_length(std::span<const Instruction> top, int32_t exit) {
  for (size_t index = 0; index <= longest_test && index < top.size(); ++index) {
    const OpcodeInfo& row = info(top[index].opcode);
    if (row.has(property::branches))
      return top[index].opcode != Opcode::s_branch && top[index].fields.immediate == exit ? index + 1 : 0;
    if (row.unit != Unit::scalar_alu && row.unit != Unit::vector_alu) break;
  }
  return 0;
}

struct Rotation {
  size_t test;  ///< Where it starts.
  size_t length;
  int32_t body;  ///< A new label.
};

}  // namespace

void rotate_loops(std::vector<Instruction>& code) {
  std::vector<size_t> tops;  // By label, which are numbered in order: the index after it.
  std::vector<Rotation> rotations;
  std::vector<uint32_t>
      rotation_at;  // By instruction: one more than the number of the rotation that changes it.
  for (size_t index = 0; index + 1 < code.size(); ++index) {
    const auto target = size_t(code[index].fields.immediate);
    if (code[index].opcode == Opcode::label) tops.push_back(index + 1);
    if (code[index].opcode != Opcode::s_branch || target >= tops.size() ||
        code[index + 1].opcode != Opcode::label)
      continue;
    const size_t length =
        test_length(std::span(code).subspan(tops[target]), code[index + 1].fields.immediate);
    if (length == 0) continue;
    rotations.push_back({tops[target], length, int32_t(rotations.size())});
    rotation_at.resize(code.size());
    rotation_at[index] = rotation_at[tops[target] + length - 1] = uint32_t(rotations.size());
  }
  if (rotations.empty()) return;

  std::vector<Instruction> rotated;
  rotated.reserve(code.size() + rotations.size() * (longest_test + 1));
  for (size_t index = 0; index < code.size(); ++index) {
    if (rotation_at[index] == 0) {
      rotated.push_back(code[index]);
      continue;
    }
    const Rotation& rotation = rotations[rotation_at[index] - 1];
    if (code[index].opcode == Opcode::s_branch) {
      rotated.insert(rotated.end(), &code[rotation.test], &code[rotation.test + rotation.length]);
      rotated.back().opcode = opposite_branch(rotated.back().opcode);
    } else {
      rotated.push_back(code[index]);
      rotated.push_back({.opcode = Opcode::label, .loc = code[index].loc});
    }
    rotated.back().fields.immediate = int32_t(tops.size()) + rotation.body;
  }
  code = std::move(rotated);
  clean_branches(code);
}

}  // namespace mezzo::rdna2::machine
