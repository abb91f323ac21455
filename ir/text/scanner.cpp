#include "ir/text/scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "ir/diagnostics.h"
#include "ir/text/spelling.h"

namespace mezzo::ir::text {
namespace {

template <class Number, class... Base>
bool read_all(std::string_view text, Number& number, Base... base) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return error == std::errc() && end == text.data() + text.size();
}

bool read_unsigned(std::string_view text, uint64_t& number) {
  return text.starts_with("0x") ? read_all(text.substr(2), number, 16) : read_all(text, number);
}

Scalar natural_type(std::string_view numeral) {
  if (numeral == "true" || numeral == "false") return Scalar::bool_;
  return numeral.starts_with("0x") || numeral.find_first_of(".en") == numeral.npos ? Scalar::i32
                                                                                   : Scalar::f32;
}

}  // namespace

Scanner::Scanner(std::string_view text) : text_(text) {
  advance(0);
  skip_empty_lines();
}

SourceLoc Scanner::loc() const {
  return {line_, uint16_t(std::min<size_t>(position_ - line_start_ + 1, UINT16_MAX))};
}

void Scanner::fail(const std::string& message) const { throw CompileError(loc(), message); }

void Scanner::advance(size_t count) {
  position_ = std::min(text_.size(), text_.find_first_not_of(" \t\r", position_ + count));
  if (text_.substr(position_).starts_with("//"))
    position_ = std::min(text_.size(), text_.find('\n', position_));
}

void Scanner::skip_empty_lines() {
  while (!at_end() && peek() == '\n') {
    ++line_;
    line_start_ = position_ + 1;
    advance(1);
  }
}

void Scanner::end_line() {
  if (peek() != '\n') fail("expected the end of the line");
  skip_empty_lines();
}

std::string_view Scanner::peek_word() const {
  const std::string_view rest = text_.substr(position_);
  return {rest.begin(), std::ranges::find_if_not(rest, is_word_character)};
}

bool Scanner::accept(char punctuation) {
  if (peek() != punctuation) return false;
  advance(1);
  return true;
}

bool Scanner::accept(std::string_view word) {
  if (peek_word() != word) return false;
  advance(word.size());
  return true;
}

void Scanner::expect(char punctuation) {
  if (!accept(punctuation)) fail(fmt::format("expected '{}'", punctuation));
}

void Scanner::expect(std::string_view word) {
  if (!accept(word)) fail(fmt::format("expected '{}'", word));
}

std::string_view Scanner::word() {
  const std::string_view next = peek_word();
  if (next.empty()) fail("expected a word");
  advance(next.size());
  return next;
}

unsigned Scanner::choice(std::string_view list) {
  const std::optional<unsigned> position = list_position(list, peek_word());
  if (!position) fail(fmt::format("expected one of: {}", list));
  word();
  return *position;
}

uint32_t Scanner::number() {
  if (accept("_")) return unset;
  uint64_t number = 0;
  if (!read_unsigned(peek_word(), number) || number > UINT32_MAX) fail("expected a number below 2^32");
  word();
  return uint32_t(number);
}

std::string Scanner::string() {
  if (peek() != '"') fail("expected a string");
  std::string text;
  for (++position_; peek() != '"'; ++position_) {
    auto byte = uint8_t(peek());
    if (byte == '\n') fail("the string does not end");
    if (byte == '\\') {
      const std::string_view escape = text_.substr(position_, 4);
      if (escape.size() < 4 || escape[1] != 'x' || !read_all(escape.substr(2), byte, 16))
        fail("expected \\xHH");
      position_ += 3;
    }
    text += char(byte);
  }
  advance(1);
  return text;
}

Label Scanner::label() {
  const size_t start = position_;
  Label label;
  label.name = peek() == '"' ? string() : std::string(word());
  if (accept('~')) number();
  if (accept('-')) {
    label.name.clear();
    number();
  }
  label.key = text_.substr(start, position_ - start);
  const size_t after_name = label.key[0] == '"' ? label.key.find('"', 1) : 0;
  label.key = label.key.substr(0, label.key.find_first_of(" \t\r/", after_name));
  return label;
}

ValueType Scanner::value_type(bool* is_signed) {
  std::string name(peek_word());
  unsigned lanes = 1;
  if (name.size() > 2 && name[name.size() - 2] == 'x' && name.back() >= '2' && name.back() <= '4') {
    lanes = unsigned(name.back() - '0');
    name.resize(name.size() - 2);
  }
  if (is_signed) *is_signed = name.starts_with('i');
  if (name.starts_with('u')) name[0] = 'i';
  const std::optional<unsigned> scalar = list_position(member_list(Scalar{}), name);
  if (!scalar) fail("expected a type");
  word();
  return {Scalar(*scalar), lanes};
}

std::string_view Scanner::numeral() {
  const std::string_view rest = text_.substr(position_);
  const auto is_part = [](char c) { return is_word_character(c) || c == '.' || c == '-' || c == '+'; };
  const std::string_view text(rest.begin(), std::ranges::find_if_not(rest, is_part));
  if (text.empty()) fail("expected an operand");
  advance(text.size());
  return text;
}

uint64_t Scanner::lane_bits(std::string_view numeral, Scalar scalar) const {
  if (scalar == Scalar::bool_ && natural_type(numeral) == Scalar::bool_) return numeral == "true";
  uint64_t bits = 0;
  if ((is_int(scalar) || numeral.starts_with("0x")) && read_unsigned(numeral, bits) &&
      bits <= bit_mask(scalar))
    return bits;
  if (int64_t negative = 0; is_int(scalar) && read_all(numeral, negative) &&
                            negative == sign_extend(uint64_t(negative), bit_width(scalar)))
    return uint64_t(negative) & bit_mask(scalar);
  if (float number = 0; scalar == Scalar::f32 && read_all(numeral, number))
    return float_to_bits(number, scalar);
  if (double number = 0; is_float(scalar) && read_all(numeral, number)) return float_to_bits(number, scalar);
  fail(fmt::format("'{}' is no value of type {}", numeral, name_of(scalar)));
}

Value Scanner::constant() {
  SmallVector<std::string_view, 4> lanes;
  const bool is_list = accept('(');
  do lanes.push_back(numeral());
  while (is_list && lanes.size() < 4 && accept(','));
  if (is_list) expect(')');

  Value value{accept(':') ? value_type() : ValueType(natural_type(lanes[0]), unsigned(lanes.size()))};
  if (value.type.width() == 0) fail("a constant must be a bool, an integer or a float");
  if (is_list && lanes.size() != value.type.lanes()) fail("the constant has the wrong number of lanes");
  value.undefined = !is_list && lanes[0] == "undef";
  Value wide{value.type.with_scalar(Scalar::f32)};
  for (unsigned lane = 0; lane < value.type.lanes() && !value.undefined; ++lane) {
    const std::string_view text = lanes[is_list ? lane : 0];
    value.bits[lane] = lane_bits(text, value.type.scalar());
    if (value.type.scalar() != Scalar::f16 || text.starts_with("0x")) continue;
    wide.bits[lane] = lane_bits(text, Scalar::f32);
    value.set_float(lane, wide.as_float(lane));
  }
  if (value.type.scalar() == Scalar::f16) value.keep_unrounded(wide);
  return value;
}

}  // namespace mezzo::ir::text
