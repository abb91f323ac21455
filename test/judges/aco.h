// Mesa's ACO compiler for gfx1030, through the aco-stats script.
#pragma once

#include <string>

#include "backend/spirv/binary/words.h"

namespace mezzo::test {

struct Aco {
  std::string script;
  std::string mesa_folder;  ///< An unpacked Mesa; empty for the installed one.
  unsigned wave_size = 64;  ///< A wish, which the driver may overrule.
};

struct AcoProgram {
  std::vector<uint32_t> words;  ///< The code, then its constant data, as the driver lays them out.
  uint32_t wave_size = 0;
  uint32_t lds_bytes = 0;
  uint32_t scratch_bytes_per_wave = 0;
};

/// Throws if the driver does not compile the module.
AcoProgram compile_with_aco(const Aco& aco, spirv::WordSpan module);

}  // namespace mezzo::test
