// Which values of a legalized function may differ between the active lanes of a wave.
#pragma once

#include <vector>

#include "ir/shader.h"

namespace mezzo::rdna2 {

class Divergence {
 public:
  explicit Divergence(const ir::Shader& shader);

  /// Also for an `if` whose lanes may part, and for a loop that they may leave at different times.
  bool of(ir::Id id) const { return divergent_[id]; }
  bool of(ir::Ref value) const { return value.is_value() && divergent_[value.id()]; }

 private:
  std::vector<uint8_t> divergent_;
};

/// For each uniform operation on 32-bit integers, about how many such operations it leads to, itself
/// included.
std::vector<uint8_t> find_scalar_work(const ir::Function& function, const Divergence& divergence);

}  // namespace mezzo::rdna2
