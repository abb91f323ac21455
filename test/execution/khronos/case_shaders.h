// Turns a Khronos case into whole shaders, by filling its ${...} holes.
//
// As in the Khronos runner, values enter and leave as floats. Unlike there, the shader does not judge its own
// results: a fragment shader gives column n of its outputs as the colour of pixel n, to be compared outside.
#pragma once

#include "ir/stage.h"
#include "test/execution/khronos/case_file.h"

namespace mezzo::test {

/// One of the two shaders of a case with a single source, or that stage of a case with two.
std::string khronos_shader(const KhronosCase& test, Stage stage);

/// The name of the float input or output that carries `value`.
std::string carrier_name(const CaseValue& value);

struct ValueShape {
  unsigned columns = 1, rows = 1;
  bool is_float = true;
};
ValueShape shape_of(const CaseValue& value);

}  // namespace mezzo::test
