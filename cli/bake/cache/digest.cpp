#include "cli/bake/cache/digest.h"

#include <elf.h>
#include <fmt/format.h>
#include <link.h>

#include <cstdint>
#include <vector>

#include "frontend/read_file.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace mezzo::cli {
namespace {

/// The hash that the linker took of an object, or nothing.
std::string_view build_id(const dl_phdr_info& object) {
  for (size_t index = 0; index < object.dlpi_phnum; ++index) {
    const ElfW(Phdr) & segment = object.dlpi_phdr[index];
    if (segment.p_type != PT_NOTE) continue;
    const auto padded = [&](size_t size) {
      return segment.p_align == 8 ? (size + 7) & ~7ul : (size + 3) & ~3ul;
    };
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
    const char* notes = reinterpret_cast<const char*>(object.dlpi_addr + segment.p_vaddr);
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment.p_memsz;) {
      const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(notes + at);
      const size_t contents = padded(at + sizeof note + note.n_namesz);
      if (note.n_type == NT_GNU_BUILD_ID) return {notes + contents, note.n_descsz};
      at = padded(contents + note.n_descsz);
    }
  }
  return {};
}

}  // namespace

std::string digest_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

bool is_digest(std::string_view text) {
  return text.size() == digest_length && text.find_first_not_of("0123456789abcdef") == text.npos;
}

std::string build_digest() {
  struct Objects {
    std::string ids;
    std::vector<std::string> without_id;
  } objects;
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t, void* data) {
        Objects& found = *static_cast<Objects*>(data);
        const std::string_view name = object->dlpi_name, id = build_id(*object);
        const bool is_from_kernel = !name.empty() && !name.contains('/');
        if (is_from_kernel) return 0;
        found.ids += id;
        if (id.empty()) found.without_id.emplace_back(name.empty() ? "/proc/self/exe" : name);
        return 0;
      },
      &objects);
  for (const std::string& path : objects.without_id)
    objects.ids += digest_of(frontend::read_file(path, SIZE_MAX / 4));
  return digest_of(objects.ids);
}

}  // namespace mezzo::cli
