// Names and parts of the types of generated programs.
#include "test/execution/generated/types.h"

#include "test/execution/harness/text.h"

namespace mezzo::test::generator {

using std::to_string;

const KindTraits& traits(Kind kind) {
  static constexpr KindTraits table[] = {
      {"bool", "bvec", 1, {}, false, false, false},
      {"int", "ivec", 32, {}, false, true, false},
      {"uint", "uvec", 32, {}, false, false, false},
      {"float", "vec", 22, {12, 4}, true, true, false},
      {"int", "ivec", 14, {10, 0}, false, true, true},
      {"uint", "uvec", 14, {12, 0}, false, false, true},
      {"float", "vec", 10, {6, 2}, true, true, true},
      {"int8_t", "i8vec", 8, {}, false, true, false},
      {"uint8_t", "u8vec", 8, {}, false, false, false},
      {"int16_t", "i16vec", 16, {}, false, true, false},
      {"uint16_t", "u16vec", 16, {}, false, false, false},
      {"float16_t", "f16vec", 10, {6, 2}, true, true, false},
      {"int64_t", "i64vec", 64, {}, false, true, false},
      {"uint64_t", "u64vec", 64, {}, false, false, false},
      {"double", "dvec", 50, {30, 8}, true, true, false},
  };
  return table[size_t(kind)];
}

std::string Type::name() const {
  return lanes == 1 ? traits(kind).scalar_name : traits(kind).vector_prefix + to_string(lanes);
}

std::string Type::qualified_name() const { return plain_shape(*this).qualified_name(); }

Shape plain_shape(Type type) {
  return {traits(type.kind).is_medium ? "mediump " : "", type.name(), {{"", type}}};
}

Shape array_shape(const Shape& element, int length) {
  Shape array{element.precision, element.name, {}, std::vector<Shape>(length, element)};
  array.name.insert(std::min(array.name.find('['), array.name.size()), fill("[$0]", {to_string(length)}));
  for (const Part& part : element.parts)
    array.parts.push_back({fill("[#$0]$1", {to_string(length), part.path}), part.type});
  return array;
}

Shape matrix_shape(Type column, int columns) {
  Shape matrix = array_shape(plain_shape(column), columns);
  const std::string vector_name = traits(column.kind).vector_prefix;
  matrix.name = fill("$0mat$1x$2", {vector_name.substr(0, vector_name.find("vec")), to_string(columns),
                                    to_string(column.lanes)});
  return matrix;
}

Shape struct_shape(const std::string& name, const std::vector<Shape>& members) {
  Shape shape{"", name, {}, members};
  for (size_t index = 0; index < members.size(); ++index)
    for (const Part& part : members[index].parts)
      shape.parts.push_back({fill(".m$0$1", {to_string(index), part.path}), part.type});
  return shape;
}

}  // namespace mezzo::test::generator
