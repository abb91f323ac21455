// glslang's preprocessor copies each token with `snprintf(..., "%s", ...)`, which takes a tenth of a parse.
// When glslang is a static library, the linker sends those calls here (`--wrap=snprintf`).
#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstring>

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the linker's name for it
extern "C" int __wrap_snprintf(char* buffer, size_t size, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = 0;
  if (size > 0 && format[0] == '%' && format[1] == 's' && format[2] == '\0') {
    const char* text = va_arg(arguments, const char*);
    length = int(std::strlen(text));
    const size_t copied = std::min<size_t>(length, size - 1);
    std::memmove(buffer, text, copied);
    buffer[copied] = '\0';
  } else {
    length = std::vsnprintf(buffer, size, format, arguments);
  }
  va_end(arguments);
  return length;
}
