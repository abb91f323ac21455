// How much source the front end accepts. docs/limits.md lists these for users.
#pragma once

#include <cstddef>

namespace mezzo::frontend::limits {

inline constexpr size_t file_bytes = 16 << 20;
inline constexpr size_t total_bytes = 64 << 20;  ///< Counting a file each time that it is included.
inline constexpr size_t directive_bytes = 128 << 10;
inline constexpr size_t elif_directives = 50'000;  ///< In one file.
inline constexpr size_t include_depth = 100;
inline constexpr size_t inclusions = 30'000;

/// Tokens after preprocessing, beyond one for each byte of source.
inline constexpr size_t expanded_tokens = 1'000'000;
/// What the preprocessor may allocate, freed or not, beyond `expansion_bytes_per_byte` for the source.
inline constexpr size_t expansion_bytes = 256 << 20;
inline constexpr size_t expansion_bytes_per_byte = 64;
/// What the parser may allocate.
inline constexpr size_t tree_bytes = size_t(1) << 30;

inline constexpr size_t expression_depth = 16'384;
inline constexpr size_t struct_depth = 255;
inline constexpr size_t struct_members = 65'536;  ///< Counting those of nested structs.

/// Vectors, columns or resources, counting those of inner arrays and structs.
inline constexpr size_t array_elements = 1 << 28;
inline constexpr size_t locations = 4096;  ///< Of one input or output.

inline constexpr size_t errors = 20;

/// A stack on which any source within these limits compiles.
inline constexpr size_t stack_bytes = 64 << 20;

}  // namespace mezzo::frontend::limits
