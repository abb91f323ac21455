// SPIR-V as a stream of 32-bit words: how instructions and strings are written into one and found in one.
#pragma once

#include <cassert>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string_view>
#include <vector>

namespace mezzo::spirv {

using Id = uint32_t;
using Words = std::vector<uint32_t>;
using WordSpan = std::span<const uint32_t>;
using WordList = std::initializer_list<uint32_t>;

inline constexpr size_t header_words = 5;
inline constexpr size_t max_instruction_words = 0xffff;

/// The version word of SPIR-V 1.`minor`.
constexpr uint32_t version_1(unsigned minor) { return 0x10000 | minor << 8; }

/// Appends an instruction whose operands are `head`, then `tail`.
void append(Words& out, spv::Op opcode, WordList head, WordSpan tail = {});

/// Appends an instruction whose operands are `head`, then the literal string `text`, then `tail`.
void append_with_string(Words& out, spv::Op opcode, WordList head, std::string_view text, WordSpan tail = {});

/// The literal string that starts at the first of `words`.
inline std::string_view string_at(WordSpan words) {
  const auto* text = reinterpret_cast<const char*>(words.data());
  return {text, strnlen(text, words.size_bytes())};
}

/// How many words a literal string takes, with its terminator.
constexpr size_t string_words(std::string_view text) { return text.size() / 4 + 1; }

inline spv::Op opcode_of(WordSpan instruction) { return spv::Op(instruction[0] & spv::OpCodeMask); }

/// Calls `visit` with the words of each instruction in `stream`, which has no header.
template <class Visit>
void for_each_instruction(WordSpan stream, Visit visit) {
  while (!stream.empty()) {
    const size_t length = stream[0] >> spv::WordCountShift;
    assert(length > 0 && length <= stream.size());
    visit(stream.first(length));
    stream = stream.subspan(length);
  }
}

}  // namespace mezzo::spirv
