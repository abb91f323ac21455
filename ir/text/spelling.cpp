#include "ir/text/spelling.h"

#include <fmt/core.h>

#include <cmath>

namespace mezzo::ir {
namespace {

std::string shortest_half(const Value& value, unsigned lane) {
  for (int digits = 1;; ++digits) {
    const double rounded =
        std::strtod(fmt::format("{:.{}e}", value.as_float(lane), digits - 1).c_str(), nullptr);
    if (float_to_bits(rounded, Scalar::f16) == value.bits[lane]) return fmt::format("{}", rounded);
  }
}

std::string lane_text(const Value& value, unsigned lane) {
  if (value.type.is_bool()) return value.bits[lane] ? "true" : "false";
  if (value.type.is_int()) {
    const int64_t number = value.as_signed(lane);
    return number > -0x100000 && number < 0x100000 ? fmt::format("{}", number)
                                                   : fmt::format("{:#x}", value.bits[lane]);
  }
  const double number = value.as_float(lane);
  if (std::isnan(number)) return fmt::format("{:#x}", value.bits[lane]);
  std::string text = value.type.width() == 16   ? shortest_half(value, lane)
                     : value.type.width() == 32 ? fmt::format("{}", float(number))
                                                : fmt::format("{}", number);
  return text.find_first_of(".en") == text.npos ? text + ".0" : text;
}

}  // namespace

std::string to_string(ValueType type) {
  std::string text(name_of(type.scalar()));
  if (type.lanes() > 1) text += {'x', char('0' + type.lanes())};
  return text;
}

std::string to_string(const Value& value) {
  if (value.undefined) return "undef:" + to_string(value.type);
  const bool is_splat = value == Value::splat(value.type, value.bits[0]);
  std::string text = lane_text(value, 0);
  for (unsigned lane = 1; lane < value.type.lanes() && !is_splat; ++lane)
    text += ", " + lane_text(value, lane);
  if (!is_splat) text = "(" + text + ")";

  const Scalar scalar = value.type.scalar();
  const bool is_plain = scalar == Scalar::bool_ || scalar == Scalar::i32 ||
                        (scalar == Scalar::f32 && text.find("0x") == text.npos);
  return is_plain && (!is_splat || value.type.lanes() == 1) ? text : text + ":" + to_string(value.type);
}

std::string swizzle_suffix(Ref operand, unsigned source_lanes) {
  if (operand.is_in_order() && operand.lanes() == source_lanes) return {};
  std::string suffix = ".";
  for (unsigned lane = 0; lane < operand.lanes(); ++lane) suffix += "xyzw"[operand.source_lane(lane)];
  return suffix;
}

std::string quoted(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || uint8_t(c) < ' ' || c == 0x7f)
      result += fmt::format("\\x{:02x}", uint8_t(c));
    else
      result += c;
  }
  return result + '"';
}

}  // namespace mezzo::ir
