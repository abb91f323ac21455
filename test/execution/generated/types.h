// The types and variables of generated programs.
//
// Results are exact because each kind of number is used in one of two ways. Integers of a fixed width wrap,
// as GLSL defines. Floats and mediump integers stay within a budget of bits that the narrowest legal format
// holds, so no operation rounds, and fusing, reordering or a change of width cannot alter a result.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mezzo::test::generator {

enum class Kind : uint8_t {
  boolean,
  i32,
  u32,
  f32,
  medium_int,
  medium_uint,
  medium_float,
  i8,
  u8,
  i16,
  u16,
  f16,
  i64,
  u64,
  f64
};

/// Multiples of 2^-fraction whose magnitude is at most 2^whole.
struct Budget {
  int whole = 0;
  int fraction = 0;
};

struct KindTraits {
  const char* scalar_name;
  const char* vector_prefix;
  int bits;       ///< Of a wrapping integer; otherwise the most that a Budget may add up to.
  Budget stored;  ///< What variables hold. Zero for kinds that need no budget.
  bool is_float, is_signed, is_medium;

  bool is_bounded() const { return stored.whole != 0; }
};

const KindTraits& traits(Kind kind);

/// A scalar or vector.
struct Type {
  Kind kind = Kind::u32;
  int lanes = 1;

  Type with(Kind other) const { return {other, lanes}; }
  Type scalar() const { return {kind, 1}; }
  std::string name() const;
  /// With its precision, for a declaration.
  std::string qualified_name() const;
  bool operator==(const Type&) const = default;
};

/// A scalar or vector inside a variable. In `path`, `#n` stands for an index below the digit n.
struct Part {
  std::string path;
  Type type;
};

/// Any type that a variable can have: a Type, or an array, matrix or struct.
struct Shape {
  std::string precision;  ///< Empty, or a qualifier and a space.
  std::string name;       ///< Also its constructor.
  std::vector<Part> parts;
  std::vector<Shape> arguments;  ///< What the constructor takes; nothing for a Type.

  std::string qualified_name() const { return precision + name; }
  bool is_aggregate() const { return !arguments.empty(); }
};

Shape plain_shape(Type type);
Shape array_shape(const Shape& element, int length);
Shape matrix_shape(Type column, int columns);
Shape struct_shape(const std::string& name, const std::vector<Shape>& members);

struct Variable {
  std::string name;
  Shape shape;
  bool writable = true;
  bool steady = false;  ///< Only given values that all lanes share, though perhaps in divergent control flow.
};

}  // namespace mezzo::test::generator
