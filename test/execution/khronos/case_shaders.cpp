// The declarations and statements that go into the holes of a case.
#include "test/execution/khronos/case_shaders.h"

#include <algorithm>

#include "test/execution/harness/text.h"

namespace mezzo::test {
namespace {

using std::string;
using std::to_string;

struct Holes {
  string declarations, setup, output, result;
};

string float_type(const CaseValue& value) {
  const ValueShape shape = shape_of(value);
  return shape.is_float ? value.type : shape.rows == 1 ? "float" : "vec" + to_string(shape.rows);
}

void add_inputs(const KhronosCase& test, const char* keyword, Holes& holes) {
  for (const CaseValue& value : test.inputs) {
    holes.declarations += fill("$0 $1 $2;\n", {keyword, float_type(value), carrier_name(value)});
    if (!shape_of(value).is_float)
      holes.setup += fill("$0 $1 = $0($2);\n", {value.type, value.name, carrier_name(value)});
  }
}

Holes vertex_holes(const KhronosCase& test) {
  const char* input = test.version == 100 ? "attribute" : "in";
  Holes holes{fill("$0 highp vec4 dEQP_Position;\n", {input}), "", "gl_Position = dEQP_Position;\n",
              "gl_Position"};
  add_inputs(test, input, holes);
  if (test.both.empty()) return holes;
  for (const CaseValue& value : test.outputs) {
    holes.declarations += fill(
        "$0 $1 $2;\n", {test.version == 100 ? "varying" : "out", float_type(value), carrier_name(value)});
    if (shape_of(value).is_float) continue;
    holes.declarations += fill("$0 $1;\n", {value.type, value.name});
    holes.output += fill("$0 = $1($2);\n", {carrier_name(value), float_type(value), value.name});
  }
  return holes;
}

Holes fragment_holes(const KhronosCase& test) {
  Holes holes{.result = test.version == 100 ? "gl_FragColor" : "dEQP_FragColor"};
  if (test.version != 100) holes.declarations = "layout(location = 0) out highp vec4 dEQP_FragColor;\n";
  if (!test.both.empty()) add_inputs(test, test.version == 100 ? "varying" : "in", holes);
  holes.output = holes.result + " = ";
  unsigned pixel = 0;
  for (const CaseValue& value : test.outputs) {
    holes.declarations += fill("$0 $1;\n", {value.type, value.name});
    const ValueShape shape = shape_of(value);
    for (unsigned column = 0; column < shape.columns; ++column) {
      string parts = shape.columns == 1 ? value.name : fill("$0[$1]", {value.name, to_string(column)});
      for (unsigned row = shape.rows; row < 4; ++row) append_item(parts, "0.0");
      holes.output += fill("gl_FragCoord.x < $0.0 ? vec4($1) : ", {to_string(++pixel), parts});
    }
  }
  holes.output += "vec4(1.0);\n";
  return holes;
}

void replace_all(string& text, const string& hole, const string& filling) {
  for (size_t at = 0; (at = text.find(hole, at)) != string::npos; at += filling.size())
    text.replace(at, hole.size(), filling);
}

}  // namespace

ValueShape shape_of(const CaseValue& value) {
  const string& type = value.type;
  const unsigned rows = std::isdigit(type.back()) ? type.back() - '0' : 1;
  if (type.starts_with("mat")) return {unsigned(type[3] - '0'), rows};
  return {1, rows, type == "float" || type.starts_with("vec")};
}

string carrier_name(const CaseValue& value) {
  return shape_of(value).is_float ? value.name : "dEQP_" + value.name;
}

string khronos_shader(const KhronosCase& test, Stage stage) {
  const bool is_vertex = stage == Stage::vertex;
  string text = !test.both.empty() ? test.both : is_vertex ? test.vertex : test.fragment;
  Holes holes = is_vertex ? vertex_holes(test) : fragment_holes(test);
  for (const CaseValue& value : test.uniforms)
    if (const string declaration = fill("uniform $0 $1;", {value.type, value.name});
        !text.contains(declaration))
      holes.declarations += declaration + '\n';

  string one_line = holes.declarations;
  std::ranges::replace(one_line, '\n', ' ');
  replace_all(text, "${DECLARATIONS:single-line}", one_line);
  for (const string prefix : {"${", "${VERTEX_", "${FRAGMENT_"}) {
    replace_all(text, prefix + "DECLARATIONS}", holes.declarations);
    replace_all(text, prefix + "SETUP}", holes.setup);
    replace_all(text, prefix + "OUTPUT}", holes.output);
  }
  for (const char* hole : {"${POSITION_FRAG_COLOR}", "${FRAG_COLOR}"}) replace_all(text, hole, holes.result);
  for (const string& extension : test.extensions)
    text.insert(text.find('\n') + 1, fill("#extension $0 : require\n", {extension}));
  return text;
}

}  // namespace mezzo::test
