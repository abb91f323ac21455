#include "cli/reflect/c_names.h"

#include <fmt/format.h>

#include <algorithm>

namespace mezzo::cli {
namespace {

/// Keywords of C23 and C++23, and macros that compilers and common system headers define.
constexpr std::string_view reserved_words =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await co_return "
    "co_yield"
    " compl concept const const_cast consteval constexpr constinit continue decltype default delete do double"
    " dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable "
    "namespace"
    " new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast "
    "requires"
    " restrict return short signed sizeof static static_assert static_cast struct switch template this "
    "thread_local"
    " throw true try typedef typeid typename typeof typeof_unqual union unsigned using virtual void volatile "
    "while"
    " xor xor_eq NULL offsetof errno stdin stdout stderr EOF BUFSIZ INFINITY NAN linux unix i386 sun mips "
    "sparc WIN32"
    " WIN64 WINNT near far small interface complex imaginary noreturn ";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }

/// The standard headers own the names of types that end in `_t`, and of limits such as INT8_MAX.
bool is_reserved(const std::string& name) {
  const bool is_limit = name.ends_with("_MAX") || name.ends_with("_MIN") || name.ends_with("_WIDTH");
  return reserved_words.contains(' ' + name + ' ') || name.ends_with("_t") || name.starts_with("MEZZO_") ||
         (is_limit && std::ranges::none_of(name, is_lower));
}

/// Bytes outside ASCII are spelled in hexadecimal, so that names in other scripts stay distinct. Names with
/// two underscores in a row, or an underscore and a capital in front, belong to the compiler.
std::string spelled(std::string_view wanted) {
  std::string name;
  for (const char letter : wanted) {
    if (is_digit(letter) || is_upper(letter) || is_lower(letter))
      name += letter;
    else if (uint8_t(letter) >= 0x80)
      name += fmt::format("x{:02x}", uint8_t(letter));
    else if (!name.ends_with('_'))
      name += '_';
  }
  const bool needs_letter = name.empty() || is_digit(name[0]) || (name[0] == '_' && is_upper(name[1]));
  return needs_letter ? "m" + name : name;
}

}  // namespace

std::string CNames::claim(std::string_view wanted) {
  std::string base = spelled(wanted);
  if (is_reserved(base)) base = base.starts_with("MEZZO_") ? "m" + base : base + '_';
  std::string name = base;
  for (size_t number = taken_.size(); !taken_.insert(name).second; ++number)
    name = base + std::to_string(number);
  return name;
}

}  // namespace mezzo::cli
