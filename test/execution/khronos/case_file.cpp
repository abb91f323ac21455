// Reads .test files: nested `group` and `case` blocks, with `#` comments and shader sources between `""`
// lines.
#include "test/execution/khronos/case_file.h"

#include <algorithm>
#include <cctype>
#include <stdexcept>

namespace mezzo::test {
namespace {

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  void parse_group(const std::string& prefix, std::vector<KhronosCase>& cases) {
    for (std::string word = next(); !word.empty() && word != "end"; word = next()) {
      const std::string name = prefix + "." + next();
      if (word == "case") {
        cases.push_back(parse_case(name));
      } else if (word == "group") {
        next();  // The description.
        parse_group(name, cases);
      } else {
        fail(word);
      }
    }
  }

 private:
  KhronosCase parse_case(const std::string& name) {
    KhronosCase result{name};
    for (std::string word = next(); word != "end"; word = next()) {
      if (word == "desc") {
        next();
      } else if (word == "version") {
        result.version = std::stoi(next());
        accept("es");
      } else if (word == "expect") {
        result.expect = parse_expectation();
      } else if (word == "require") {
        parse_requirement(result);
      } else if (word == "values") {
        parse_values(result);
      } else if (word == "both" || word == "vertex" || word == "fragment") {
        (word == "both" ? result.both : word == "vertex" ? result.vertex : result.fragment) = parse_source();
      } else {
        fail(word);
      }
    }
    return result;
  }

  KhronosCase::Expect parse_expectation() {
    constexpr std::string_view names[] = {"pass", "compile_fail", "compile_or_link_fail", "build_successful"};
    const std::string word = next();
    const auto* found = std::ranges::find(names, word);
    if (found == std::end(names)) fail(word);
    return KhronosCase::Expect(found - names);
  }

  void parse_requirement(KhronosCase& result) {
    if (!accept("extension")) return result.requirements.push_back(next());
    expect("{");
    result.extensions.push_back(next());
    expect("}");
    if (accept("in"))
      while (next() != "}") {
      }
  }

  void parse_values(KhronosCase& result) {
    expect("{");
    for (std::string word = next(); word != "}"; word = next()) {
      if (word != "input" && word != "output" && word != "uniform") fail(word);
      CaseValue value{next(), next()};
      expect("=");
      const bool listed = accept("[");
      do value.rows.push_back(parse_row(value.type));
      while (listed && accept("|"));
      if (listed) expect("]");
      expect(";");
      (word == "input"    ? result.inputs
       : word == "output" ? result.outputs
                          : result.uniforms)
          .push_back(value);
    }
  }

  std::vector<double> parse_row(const std::string& type) {
    if (!accept(type)) return {parse_number()};
    std::vector<double> components;
    expect("(");
    do components.push_back(parse_number());
    while (accept(","));
    expect(")");
    return components;
  }

  double parse_number() {
    const double sign = accept("-") ? -1 : 1;
    const std::string word = next();
    return word == "true" ? 1 : word == "false" ? 0 : sign * std::stod(word);
  }

  /// Drops the first line's indentation from all lines, since `#version` must come first. `\\` is a
  /// backslash.
  std::string parse_source() {
    expect("");
    rest_.remove_prefix(rest_.find('\n') + 1);
    const std::string_view body = take(rest_.find("\"\""));
    take(2);
    const size_t indent = body.find_first_not_of(" \t");
    std::string source;
    size_t to_drop = indent;
    for (size_t at = 0; at < body.size(); ++at) {
      if (to_drop > 0 && (body[at] == ' ' || body[at] == '\t')) {
        --to_drop;
        continue;
      }
      to_drop = body[at] == '\n' ? indent : 0;
      source += body[at];
      if (body.substr(at, 2) == "\\\\") ++at;
    }
    return source;
  }

  /// A word or number, the contents of a string, or one other character.
  std::string next() {
    take(rest_.find_first_not_of(" \t\r\n"));
    while (rest_.starts_with('#')) {
      take(rest_.find('\n'));
      take(rest_.find_first_not_of(" \t\r\n"));
    }
    if (rest_.starts_with('"')) {
      const std::string_view quoted = take(rest_.find('"', 1) + 1);
      return std::string(quoted.substr(1, quoted.size() - 2));
    }
    size_t length = 0;
    while (length < rest_.size() && continues_word(length)) ++length;
    return std::string(take(std::max<size_t>(length, 1)));
  }

  bool continues_word(size_t at) const {
    const unsigned char letter = rest_[at];
    const bool is_exponent_sign =
        at > 0 && std::isdigit(rest_[0]) && rest_[at - 1] == 'e' && (letter == '-' || letter == '+');
    return std::isalnum(letter) || letter == '_' || letter == '.' || is_exponent_sign;
  }

  std::string_view take(size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool accept(std::string_view word) {
    const std::string_view before = rest_;
    if (next() == word) return true;
    rest_ = before;
    return false;
  }

  void expect(std::string_view word) {
    if (!accept(word)) fail(next());
  }

  [[noreturn]] void fail(const std::string& word) const {
    throw std::runtime_error("unexpected '" + word + "' before: " + std::string(rest_.substr(0, 80)));
  }

  std::string_view rest_;
};

}  // namespace

size_t KhronosCase::row_count() const {
  size_t count = 1;
  for (const auto* values : {&inputs, &outputs, &uniforms})
    for (const CaseValue& value : *values) count = std::max(count, value.rows.size());
  return count;
}

std::vector<KhronosCase> parse_khronos_file(std::string_view text, const std::string& prefix) {
  std::vector<KhronosCase> cases;
  Parser(text).parse_group(prefix, cases);
  return cases;
}

}  // namespace mezzo::test
