// From machine IR to the final instructions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "backend/rdna2/abi.h"
#include "backend/rdna2/isa/assemble.h"
#include "backend/rdna2/machine/program.h"

namespace mezzo::rdna2::machine {

/// Told after each stage, to time it or to dump its result.
class StageObserver {
 public:
  /// What a stage has left, printed only on request.
  class Listing {
   public:
    virtual void print(std::string& out) const = 0;

   protected:
    ~Listing() = default;
  };

  virtual void after_stage(std::string_view name, const Listing& listing) = 0;

 protected:
  ~StageObserver() = default;
};

/// Registers that hold live values.
struct LiveRegisters {
  uint16_t vgprs = 0;
  uint16_t sgprs = 0;
};

struct LowerOptions {
  /// Values are spilled to stay within these. A limit below what single instructions need is passed.
  unsigned vgpr_limit = 256;
  unsigned sgpr_limit = operand_code::sgpr_count;
  bool schedule = true;
  StageObserver* observer = nullptr;
  /// If set, receives an entry per final instruction.
  std::vector<LiveRegisters>* live_registers = nullptr;
};

/// Returns code that is ready for `encode` and `print_assembly`, and fills in the register and spill counts.
/// Spills are added to `scratch_bytes`, after the bytes that it counts on entry. If there is any scratch, the
/// code starts by setting it up from the arguments `scratch_base` and `scratch_offset`, which `metadata` must
/// list.
Assembly lower(Program program, const LowerOptions& options, Metadata& metadata);

}  // namespace mezzo::rdna2::machine
