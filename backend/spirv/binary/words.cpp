#include "backend/spirv/binary/words.h"

#include <algorithm>
#include <bit>

#include "ir/diagnostics.h"

namespace mezzo::spirv {
namespace {

static_assert(std::endian::native == std::endian::little, "strings are copied into words byte by byte");

/// Makes room for an instruction, zero-filled, and returns where its operands go.
uint32_t* start_instruction(Words& out, spv::Op opcode, size_t operand_words) {
  const size_t length = operand_words + 1;
  if (length > max_instruction_words)
    throw CompileError({}, "a constant, type or name is longer than a SPIR-V instruction can hold");
  out.resize(out.size() + length);
  uint32_t* first = out.data() + out.size() - length;
  *first = uint32_t(length) << spv::WordCountShift | opcode;
  return first + 1;
}

}  // namespace

void append(Words& out, spv::Op opcode, WordList head, WordSpan tail) {
  uint32_t* next = start_instruction(out, opcode, head.size() + tail.size());
  for (const uint32_t word : head) *next++ = word;
  for (const uint32_t word : tail) *next++ = word;
}

void append_with_string(Words& out, spv::Op opcode, WordList head, std::string_view text, WordSpan tail) {
  uint32_t* next = start_instruction(out, opcode, head.size() + string_words(text) + tail.size());
  next = std::copy(head.begin(), head.end(), next);
  text.copy(reinterpret_cast<char*>(next), text.size());
  std::copy(tail.begin(), tail.end(), next + string_words(text));
}

}  // namespace mezzo::spirv
