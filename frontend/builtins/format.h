// The layout of the built-in table, shared by the program that writes it and the code that reads it.
//
// The table is one array of 32-bit words. A record refers to another by its offset; equal records are stored
// once; offset 0 is an empty list and also stands for "none".
//
//   list       count, then that many words
//   string     length, then the bytes and a zero
//   type       TypeRecord, then the MEZZO_TYPE_DETAILS values
//   function   FunctionRecord
//   variable   VariableRecord
//   symbols    list of the functions or the one variable that a name stands for
//   scope      list of ScopeEntry words, sorted
//   root       Root
#pragma once

#include <cstdint>
#include <string_view>

namespace mezzo::frontend::builtins {

extern const uint32_t table_words[];
extern const uint32_t table_root;

/// glslang's levels of built-ins: common to all stages, of one stage, and dependent on resource limits.
inline constexpr unsigned level_count = 3;

inline constexpr unsigned name_bits = 12;
inline constexpr unsigned offset_bits = 32 - name_bits;

/// A ScopeEntry holds the number of a name above the offset of its symbols.
constexpr uint32_t scope_entry(uint32_t name, uint32_t symbols) { return name << offset_bits | symbols; }

/// Where the search for `name` starts. The slot in which a name lies is its number.
constexpr uint32_t first_slot(std::string_view name) {
  uint32_t hash = 0;
  for (const char letter : name) hash = hash * 31 + uint8_t(letter);
  return hash * 0x9e3779b1u >> offset_bits;
}

constexpr uint32_t next_slot(uint32_t slot) { return (slot + 1) % (1u << name_bits); }

struct Root {
  uint32_t names;   ///< List of strings: a hash table with linear probing.
  uint32_t scopes;  ///< List of scopes: `level_count` for each Environment.
};

enum class Cooperative : uint32_t { no, nv, khr };

struct TypeRecord {
  uint32_t basic_type, vector_size, columns, rows;
  Cooperative cooperative;
  uint32_t field_name, type_name;
  uint32_t members;      ///< List of types.
  uint32_t array_sizes;  ///< List of sizes, outermost first.
  uint32_t implicitly_sized;
};

enum class SymbolKind : uint32_t { function, variable, anonymous_block };

struct FunctionRecord {
  SymbolKind kind;
  uint32_t extensions;  ///< List of strings.
  uint32_t op, result;
  uint32_t parameters;  ///< List of pairs: a type and a name.
};

struct VariableRecord {
  SymbolKind kind;
  uint32_t extensions;
  uint32_t name;  ///< Differs from the name that finds it for an alias, and for the block of a member.
  uint32_t type, is_user_type, anonymous_id;
  uint32_t values;             ///< List of the bits of a constant's 32-bit integers.
  uint32_t member_extensions;  ///< List of lists of strings.
};

/// The fields of a type's qualifier and sampler that built-in declarations set.
// clang-format off
#define MEZZO_TYPE_DETAILS(QUALIFIER, SAMPLER)                                                              \
  QUALIFIER(storage) QUALIFIER(builtIn) QUALIFIER(precision) QUALIFIER(invariant) QUALIFIER(smooth)         \
  QUALIFIER(flat) QUALIFIER(nopersp) QUALIFIER(centroid) QUALIFIER(sample) QUALIFIER(patch)                 \
  QUALIFIER(perPrimitiveNV) QUALIFIER(perViewNV) QUALIFIER(perTaskNV) QUALIFIER(restrict)                   \
  QUALIFIER(readonly) QUALIFIER(writeonly) QUALIFIER(coherent) QUALIFIER(volatil) QUALIFIER(layoutMatrix)   \
  QUALIFIER(layoutPacking) QUALIFIER(layoutStream) QUALIFIER(layoutXfbBuffer) QUALIFIER(layoutLocation)     \
  SAMPLER(type) SAMPLER(dim) SAMPLER(arrayed) SAMPLER(shadow) SAMPLER(ms) SAMPLER(image) SAMPLER(combined)  \
  SAMPLER(sampler) SAMPLER(external) SAMPLER(yuv)
// clang-format on

}  // namespace mezzo::frontend::builtins
