// Opcodes and what the table says about each.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ir/value.h"

namespace mezzo::ir {

enum class Op : uint16_t {
#define OP(name, signature, properties, immediate) name,
#include "ir/ops.def"
#undef OP
};

inline constexpr unsigned op_count = unsigned(Op::target_write) + 1;

namespace property {
inline constexpr uint16_t pure = 1 << 0;             ///< Equal operands give an equal result, with no effect.
inline constexpr uint16_t lanewise = 1 << 1 | pure;  ///< Each lane comes from the same lane of each operand.
inline constexpr uint16_t commutes = 1 << 2;         ///< The first two operands can trade places.
inline constexpr uint16_t reads = 1 << 3;            ///< The result depends on state that may change.
inline constexpr uint16_t writes = 1 << 4;           ///< It has an effect, so it stays, and in order.
inline constexpr uint16_t guarded = 1 << 5;          ///< Unsafe to run where the source would not.
inline constexpr uint16_t reads_quad = 1 << 6;       ///< It needs its neighbours, so it enters no branch.
inline constexpr uint16_t convergent = 1 << 7;       ///< It depends on which invocations are active.
inline constexpr uint16_t control = 1 << 8;          ///< A marker, a jump or a phi.
inline constexpr uint16_t jump = 1 << 9 | control;   ///< It ends a region.
inline constexpr uint16_t has_pointee = 1 << 10;     ///< When its type is ptr, Inst::aux is a TypeId.
}  // namespace property

/// What Inst::imm holds.
enum class Immediate : uint8_t {
  none,
  number,
  hint,
  variable,
  function,
  string,
  atomic,
  scope,
  texture,
  derivative,
  reduction,
  ray_query
};

/// One type in a signature.
struct TypePattern {
  enum Kind : uint8_t { exact, tied_float, tied_int, tied_data, free_float, free_int, anything };
  static constexpr uint8_t common_lanes = 0, free_lanes = 5;

  Kind kind = exact;
  Scalar scalar = Scalar::none;
  uint8_t lanes = common_lanes;
  bool optional = false;

  constexpr bool is_tied() const { return kind >= tied_float && kind <= tied_data; }
};

struct Signature {
  TypePattern result;
  TypePattern operands[4];
  uint8_t count = 0;
  bool repeats = false;

  constexpr const TypePattern& operand(size_t index) const {
    return operands[index < count ? index : count - 1];
  }
  /// Whether the operands leave the result type open, so that the builder must be told it.
  constexpr bool needs_result_type() const { return result.kind >= TypePattern::free_float; }
};

struct OpInfo {
  char name[28];
  Signature signature;
  uint16_t properties;
  Immediate immediate;
};

extern const OpInfo op_table[op_count];

inline const OpInfo& info(Op op) { return op_table[unsigned(op)]; }
inline bool has(Op op, uint16_t properties) { return (info(op).properties & properties) == properties; }
using mezzo::name_of;
inline std::string_view name_of(Op op) { return info(op).name; }
std::optional<Op> op_named(std::string_view name);

constexpr bool is_deref(Op op) { return op >= Op::deref_var && op <= Op::deref_cast; }
/// Whether its operands follow TextureSlot.
constexpr bool is_texture(Op op) { return op >= Op::sample && op <= Op::image_atomic; }

class OpSet {
 public:
  constexpr OpSet() = default;
  constexpr OpSet(std::initializer_list<Op> ops) {
    for (Op op : ops) insert(op);
  }
  constexpr void insert(Op op) { words_[unsigned(op) / 64] |= uint64_t(1) << unsigned(op) % 64; }
  constexpr bool contains(Op op) const { return words_[unsigned(op) / 64] >> unsigned(op) % 64 & 1; }
  constexpr bool intersects(const OpSet& other) const {
    for (size_t i = 0; i < words_.size(); ++i)
      if (words_[i] & other.words_[i]) return true;
    return false;
  }

 private:
  std::array<uint64_t, (op_count + 63) / 64> words_{};
};

}  // namespace mezzo::ir
