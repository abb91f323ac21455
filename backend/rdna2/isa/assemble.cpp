// Lays out a program: where each instruction goes, how far each branch jumps, and where the constant data
// lies.
#include "backend/rdna2/isa/assemble.h"

#include <algorithm>
#include <cassert>
#include <cstdio>

#include "backend/rdna2/isa/codec.h"
#include "backend/rdna2/isa/operands.h"
#include "backend/rdna2/isa/shorten.h"

namespace mezzo::rdna2 {
namespace {

/// Positions in words from the start of the code.
struct Positions {
  std::vector<uint32_t> of_instruction;  ///< With one more entry, for the end.
  std::vector<uint32_t> of_label;

  explicit Positions(const std::vector<Instruction>& instructions) {
    of_instruction.reserve(instructions.size() + 1);
    uint32_t position = 0;
    for (const Instruction& instruction : instructions) {
      of_instruction.push_back(position);
      position += encoded_words(instruction);
      if (instruction.opcode != Opcode::label) continue;
      const size_t label = instruction.fields.immediate;
      of_label.resize(std::max(of_label.size(), label + 1));
      of_label[label] = position;
    }
    of_instruction.push_back(position);
  }

  int32_t distance(size_t branch, int32_t label) const {
    return int32_t(of_label[label] - of_instruction[branch + 1]);
  }
};

bool is_branch(const Instruction& instruction) { return info(instruction.opcode).has(property::branches); }
bool in_reach(int32_t distance) { return distance >= INT16_MIN && distance <= INT16_MAX; }

Instruction control(Opcode opcode, int32_t label, SourceLoc loc) {
  Instruction instruction{.opcode = opcode, .loc = loc};
  instruction.fields.immediate = label;
  return instruction;
}

/// Adds relays to the branches that are out of reach. A relay is an s_branch in an island that straight-line
/// code jumps over. Islands stand at most `spacing` words apart, so each is well within reach of the next,
/// and all the branches to one label share its relays.
class Relays {
 public:
  Relays(std::vector<Instruction>& instructions, const Positions& positions)
      : instructions_(instructions), positions_(positions), next_label_(int32_t(positions.of_label.size())) {}

  /// Returns whether any was needed.
  bool insert() {
    for (size_t index = 0; index < instructions_.size(); ++index) {
      if (!is_branch(instructions_[index])) continue;
      int32_t& target = instructions_[index].fields.immediate;
      if (!in_reach(positions_.distance(index, target)))
        target = route(positions_.of_instruction[index], target);
    }
    if (islands_.empty()) return false;
    rebuild();
    return true;
  }

 private:
  static constexpr uint32_t spacing = 16384;

  struct Relay {
    int32_t destination, label, next;
  };
  struct Island {
    size_t before;  ///< The instruction that follows it.
    std::vector<Relay> relays;
  };

  void place_islands() {
    size_t last_joined =
        0;  // A clause, or an address built from the program counter, must stay in one piece.
    for (size_t index = 0; index < instructions_.size(); ++index) {
      if (index > last_joined && positions_.of_instruction[index] >= (islands_.size() + 1) * spacing)
        islands_.push_back({index, {}});
      const Instruction& instruction = instructions_[index];
      if (instruction.opcode == Opcode::s_clause)
        last_joined = index + 1 + (instruction.fields.immediate & 63);
      if (instruction.opcode == Opcode::s_getpc_b64) last_joined = index + 1;
    }
  }

  /// The label of the first relay on the way from a position to `destination`.
  int32_t route(uint32_t from, int32_t destination) {
    if (islands_.empty()) place_islands();
    const uint32_t to = positions_.of_label[destination];
    int32_t next = destination;
    for (size_t step = 0; step < islands_.size(); ++step) {
      Island& island = islands_[to < from ? step : islands_.size() - 1 - step];
      const uint32_t position = positions_.of_instruction[island.before];
      if (position <= std::min(from, to) || position >= std::max(from, to)) continue;
      auto relay = std::find_if(island.relays.begin(), island.relays.end(),
                                [&](const Relay& known) { return known.destination == destination; });
      if (relay == island.relays.end())
        relay = island.relays.insert(relay, {destination, next_label_++, next});
      next = relay->label;
    }
    return next;
  }

  void rebuild() {
    std::vector<Instruction> rebuilt;
    size_t copied = 0;
    for (const Island& island : islands_) {
      if (island.relays.empty()) continue;
      rebuilt.insert(rebuilt.end(), instructions_.begin() + copied, instructions_.begin() + island.before);
      copied = island.before;
      const SourceLoc loc = instructions_[copied].loc;
      const int32_t past = next_label_++;
      rebuilt.push_back(control(Opcode::s_branch, past, loc));
      for (const Relay& relay : island.relays) {
        rebuilt.push_back(control(Opcode::label, relay.label, loc));
        rebuilt.push_back(control(Opcode::s_branch, relay.next, loc));
      }
      rebuilt.push_back(control(Opcode::label, past, loc));
    }
    rebuilt.insert(rebuilt.end(), instructions_.begin() + copied, instructions_.end());
    instructions_ = std::move(rebuilt);
  }

  std::vector<Instruction>& instructions_;
  const Positions& positions_;
  int32_t next_label_;
  std::vector<Island> islands_;
};

/// Turns offsets into the constant data into distances from the program counter.
void resolve_data_addresses(std::vector<Instruction>& instructions) {
  const Positions positions(instructions);
  uint32_t end = positions.of_instruction.back();
  for (size_t index = instructions.size(); index-- > 0;) {
    if (!instructions[index].fields.addresses_data) continue;
    // An assembler would make a distance of up to 64 bytes an inline constant, and so move the data.
    for (; (end - positions.of_instruction[index]) * 4 <= 64; ++end)
      instructions.push_back({.opcode = Opcode::s_code_end});
    instructions[index].literal += (end - positions.of_instruction[index]) * 4;
  }
}

[[maybe_unused]] bool is_encodable(const Instruction& instruction, unsigned wave_size) {
  const auto fault = find_fault(instruction, wave_size);
  if (!fault) return true;
  std::string text;
  print_instruction(instruction, text);
  std::fprintf(stderr, "cannot encode `%s`: %s\n", text.c_str(), std::string(*fault).c_str());
  return false;
}

}  // namespace

void finish_assembly(Assembly& assembly) {
  constexpr size_t longest_instruction = MachineWords{}.words.size();
  bool addresses_data = false;
  for (Instruction& instruction : assembly.instructions) {
    addresses_data |= instruction.fields.addresses_data;
    assert(is_encodable(instruction, assembly.wave_size));
    shorten(instruction);
  }
  // Islands lengthen the code, which can put further branches out of reach.
  bool may_be_far = assembly.instructions.size() * longest_instruction > INT16_MAX;
  while (may_be_far) may_be_far = Relays(assembly.instructions, Positions(assembly.instructions)).insert();
  if (addresses_data) resolve_data_addresses(assembly.instructions);
}

std::vector<uint32_t> encode(const Assembly& assembly) {
  const Positions positions(assembly.instructions);
  std::vector<uint32_t> code;
  code.reserve(positions.of_instruction.back() + assembly.constant_data.size());
  for (size_t index = 0; index < assembly.instructions.size(); ++index) {
    Instruction instruction = assembly.instructions[index];
    if (is_branch(instruction)) {
      instruction.fields.immediate = positions.distance(index, instruction.fields.immediate);
      assert(in_reach(instruction.fields.immediate));
    }
    const MachineWords encoded = encode_instruction(instruction);
    code.insert(code.end(), encoded.words.begin(), encoded.words.begin() + encoded.count);
  }
  code.append_range(assembly.constant_data);
  return code;
}

}  // namespace mezzo::rdna2
