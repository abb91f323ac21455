// Reads and prints scalars, vectors and aggregates.
#include "cli/run/values.h"

#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

namespace mezzo::cli {
namespace {

template <class Number, class... Base>
std::optional<Number> parse_all(std::string_view text, Base... base) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<uint64_t> parse_hexadecimal(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X") ? parse_all<uint64_t>(text.substr(2), 16)
                                                          : std::nullopt;
}

std::optional<uint32_t> parse_word(std::string_view text) {
  if (const auto bits = parse_hexadecimal(text))
    return *bits <= UINT32_MAX ? std::optional(uint32_t(*bits)) : std::nullopt;
  if (text.contains('.')) {
    const auto real = parse_all<float>(text);
    return real ? std::optional(std::bit_cast<uint32_t>(*real)) : std::nullopt;
  }
  const auto integer = parse_all<int64_t>(text);
  return integer && *integer >= INT32_MIN && *integer <= UINT32_MAX ? std::optional(uint32_t(*integer))
                                                                    : std::nullopt;
}

void add_scalars(const Json& json, std::vector<const Json*>& scalars) {
  if (!json.is(Json::Kind::array)) return scalars.push_back(&json);
  for (const Json& item : json.items) add_scalars(item, scalars);
}

std::string show_lane(const ir::Value& value, unsigned lane, bool is_signed) {
  if (value.type.is_bool()) return value.bits[lane] ? "true" : "false";
  if (value.type.is_int())
    return is_signed ? std::to_string(value.as_signed(lane)) : std::to_string(value.bits[lane]);
  const double number = value.as_float(lane);
  if (std::isnan(number)) return "\"nan\"";
  if (std::isinf(number)) return number < 0 ? "\"-inf\"" : "\"inf\"";
  const std::string digits =
      value.type.width() == 64 ? fmt::format("{}", number) : fmt::format("{}", float(number));
  return digits.find_first_of(".e") == digits.npos ? digits + ".0" : digits;
}

}  // namespace

std::vector<const Json*> flatten(const Json& json) {
  std::vector<const Json*> scalars;
  add_scalars(json, scalars);
  return scalars;
}

uint64_t read_scalar(const Json& json, ir::Scalar scalar) {
  const unsigned width = ir::bit_width(scalar);
  if (json.is(Json::Kind::string)) {
    if (const auto bits = parse_hexadecimal(json.text); bits && *bits <= ir::bit_mask(scalar)) return *bits;
    if (ir::is_float(scalar) && (json.text == "nan" || json.text == "inf" || json.text == "-inf"))
      return ir::float_to_bits(*parse_all<double>(json.text), scalar);
  }
  if (!json.is(Json::Kind::integer) && !json.is(Json::Kind::real) && !json.is(Json::Kind::boolean))
    json.fail("expected a number");
  if (ir::is_float(scalar)) return ir::float_to_bits(json.real, scalar);
  if (json.real != std::floor(json.real)) json.fail("expected an integer");
  const bool fits =
      (width == 64 && !json.is(Json::Kind::real)) ||
      (json.real >= -std::ldexp(1, int(width) - 1) && json.real < std::ldexp(1, std::min(int(width), 63)));
  if (!fits) json.fail(fmt::format("this does not fit in {} bits", width));
  return (json.is(Json::Kind::real) ? uint64_t(int64_t(json.real)) : json.integer) & ir::bit_mask(scalar);
}

std::string show_value(const ir::Value& value, bool is_signed) {
  if (value.undefined) return "null";
  std::string text = show_lane(value, 0, is_signed);
  for (unsigned lane = 1; lane < value.type.lanes(); ++lane) text += ", " + show_lane(value, lane, is_signed);
  return value.type.lanes() == 1 ? text : '[' + text + ']';
}

std::string show_place(const exec::Interface& interface, const exec::Result& result, const exec::Place& place,
                       uint32_t invocation) {
  const ir::Type& type = interface.type(place);
  if (!type.is_aggregate()) {
    const bool is_output = interface.mode(place) == ir::Mode::output;
    return show_value(is_output ? interface.output(result, place, invocation)
                                : interface.layout().load(result.resources, place.pointer, type.value),
                      type.is_signed);
  }
  const bool is_struct = type.kind == ir::TypeKind::struct_;
  std::string text;
  for (uint32_t index = 0, count = interface.child_count(place, result.resources); index < count; ++index) {
    if (index > 0) text += ", ";
    if (is_struct) text += fmt::format("\"{}\": ", interface.shader().names[type.members[index].name]);
    text += show_place(interface, result, interface.child(place, index), invocation);
  }
  return is_struct ? '{' + text + '}' : '[' + text + ']';
}

std::vector<uint8_t> read_words(std::string_view text) {
  constexpr std::string_view separators = " \t\r\n,";
  std::vector<uint8_t> bytes;
  for (size_t start = 0; (start = text.find_first_not_of(separators, start)) != text.npos;) {
    const std::string_view token = text.substr(start, text.find_first_of(separators, start) - start);
    const std::optional<uint32_t> word = parse_word(token);
    if (!word) throw std::invalid_argument(fmt::format("'{}' is not a 32-bit word", token));
    for (unsigned shift = 0; shift < 32; shift += 8) bytes.push_back(uint8_t(*word >> shift));
    start += token.size();
  }
  return bytes;
}

std::string show_words(const std::vector<uint8_t>& bytes) {
  std::string text;
  for (size_t offset = 0; offset + 4 <= bytes.size(); offset += 4) {
    uint32_t word = 0;
    std::memcpy(&word, &bytes[offset], 4);
    text += fmt::format("{}{:#010x}", offset ? " " : "", word);
  }
  return text;
}

}  // namespace mezzo::cli
