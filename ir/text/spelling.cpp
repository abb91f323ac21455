#include "ir/text/spelling.h"

#include <fmt/format.h>

#include <cmath>

namespace mezzo::ir {
namespace {

std::string lane_text(const Value& value, unsigned lane) {
  if (value.type.is_bool()) return value.bits[lane] ? "true" : "false";
  if (value.type.is_int()) {
    const int64_t number = value.as_signed(lane);
    return number > -0x100000 && number < 0x100000 ? fmt::format("{}", number)
                                                   : fmt::format("{:#x}", value.bits[lane]);
  }
  const double number = value.as_float(lane);
  if (std::isnan(number)) return fmt::format("{:#x}", value.bits[lane]);
  const float narrow = value.unrounded[lane] != 0 ? value.unrounded[lane] : float(number);
  std::string text = value.type.width() == 64 ? fmt::format("{}", number) : fmt::format("{}", narrow);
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
  const bool is_splat = value.has_equal_lanes();
  std::string text = lane_text(value, 0);
  for (unsigned lane = 1; lane < value.type.lanes() && !is_splat; ++lane)
    text += ", " + lane_text(value, lane);
  if (!is_splat) text = "(" + text + ")";

  const Scalar scalar = value.type.scalar();
  const bool is_plain =
      scalar == Scalar::bool_ || scalar == Scalar::i32 || (scalar == Scalar::f32 && !text.contains("0x"));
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
