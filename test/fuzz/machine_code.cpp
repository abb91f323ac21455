// The object file reader, and the decoder with the printer and the encoder behind it.
#include "backend/rdna2/isa/codec.h"
#include "backend/rdna2/isa/elf.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace mezzo::rdna2;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const std::optional<ShaderBinary> binary = read_elf(bytes);
  const std::vector<uint32_t> code = binary ? binary->code : words_from_bytes(bytes);
  for (size_t start = 0; start < code.size(); ++start) {
    const std::optional<Instruction> instruction =
        decode_instruction(std::span(code).subspan(start), size % 2 ? 32 : 64);
    if (!instruction) continue;
    std::string text;
    print_instruction(*instruction, text);
    encode_instruction(*instruction);
  }
  return 0;
}
