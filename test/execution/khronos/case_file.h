// The cases of the Khronos conformance suite's .test files (VK-GL-CTS, data/gles*/shaders).
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mezzo::test {

/// A named value, with one row for each run of the case, or one for all.
struct CaseValue {
  std::string type;
  std::string name;
  std::vector<std::vector<double>> rows;

  const std::vector<double>& row(size_t index) const { return rows[index % rows.size()]; }
};

struct KhronosCase {
  enum class Expect { pass, compile_fail, compile_or_link_fail, build_successful };

  std::string name;  ///< The prefix, the groups and the case, joined by dots.
  int version = 100;
  Expect expect = Expect::pass;
  std::vector<std::string> extensions;
  std::vector<std::string> requirements;  ///< Such as "exactly_one_draw_buffer".
  std::vector<CaseValue> inputs, outputs, uniforms;
  std::string both, vertex, fragment;  ///< Sources with ${...} holes: the first, or the other two.

  size_t row_count() const;
};

/// Throws std::runtime_error for text that it does not understand.
std::vector<KhronosCase> parse_khronos_file(std::string_view text, const std::string& prefix);

}  // namespace mezzo::test
