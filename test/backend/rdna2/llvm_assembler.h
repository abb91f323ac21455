// llvm-mc, as the judge of encodings and as the assembler of the simulator's test programs.
#pragma once

#include <stdexcept>

#include "backend/rdna2/isa/elf.h"
#include "test/support/process.h"

namespace mezzo::test {

inline std::vector<uint32_t> assemble_with_llvm(std::string_view text, unsigned wave_size) {
  const ProcessResult object =
      run_process({"llvm-mc-19", "-triple=amdgcn", "-mcpu=gfx1030", "-filetype=obj", "-o", "-",
                   wave_size == 64 ? "-mattr=+wavefrontsize64" : "-mattr=+wavefrontsize32"},
                  text);
  if (object.status != 0) throw std::runtime_error("llvm-mc-19 failed:\n" + object.err.substr(0, 3000));
  return rdna2::words_from_bytes(rdna2::find_elf_section(object.out, ".text").value());
}

}  // namespace mezzo::test
