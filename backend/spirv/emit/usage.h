// How each value is used, found in one backward sweep. It lets the emitter give a value the form that its
// users want, and skip the instructions that they absorb.
#pragma once

#include "backend/spirv/emit/switches.h"

namespace mezzo::spirv {

enum class Sign : uint8_t { open, signed_, unsigned_ };

constexpr Sign sign_from(bool is_signed) { return is_signed ? Sign::signed_ : Sign::unsigned_; }

struct Usage {
  uint8_t lanes = 0;         ///< A bit for each lane that is read.
  Sign sign = Sign::open;    ///< The sign of integer that a user insists on.
  bool needs_whole = false;  ///< Some user takes it as it is, and cannot pick lanes at no cost.
  bool is_column = false;    ///< Some user takes it as a column of a matrix.
  uint8_t loaded_parts = 0;  ///< For a deref: the loads of parts at constant indices under it, up to 255.
};

/// With `all_used`, every value counts as read.
std::vector<Usage> find_usage(const ir::Shader& shader, const ir::Function& function,
                              const Switches& switches, bool all_used);

/// A condition without its negations, which a branch takes by swapping its targets.
struct Condition {
  ir::Ref value;
  bool is_inverted = false;
};
Condition plain_condition(const ir::Function& function, ir::Ref condition);

/// Whether a buffer reference is made from two words, which become a pointer with no 64-bit integer between.
bool is_joined_address(const ir::Function& function, ir::Ref address);

/// Whether a deref names a member, or an element at a constant index.
bool is_fixed_part(const ir::Function& function, ir::Id deref);

}  // namespace mezzo::spirv
