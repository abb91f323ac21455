// The header's values are those of LLVM's "User Guide for AMDGPU Backend", section "ELF Code Object".
#include "backend/rdna2/isa/elf.h"

#include <elf.h>

#include <bit>
#include <cstring>

#include "backend/rdna2/isa/codec.h"
#include "backend/rdna2/isa/metadata_json.h"

namespace mezzo::rdna2 {
namespace {

static_assert(std::endian::native == std::endian::little, "structures are copied to the file as they are");

constexpr uint8_t mesa_abi = 66;
constexpr uint32_t gfx1030_flags = 0x36;
constexpr size_t code_alignment = 256;
/// Instruction prefetch may read this far past the code (RDNA2 manual, section 2.5).
constexpr size_t padding_words = 64;
constexpr std::string_view text_name = ".text", metadata_name = ".mezzo.metadata";

enum SectionIndex : uint16_t { text_index = 1, metadata_index, symbols_index, strings_index };

template <class T>
std::string_view bytes_of(const T* items, size_t count = 1) {
  return {reinterpret_cast<const char*>(items), count * sizeof(T)};
}

template <class T>
std::optional<T> read_at(std::string_view file, uint64_t offset) {
  if (offset > file.size() || file.size() - offset < sizeof(T)) return std::nullopt;
  T item;
  std::memcpy(&item, file.data() + offset, sizeof(T));
  return item;
}

class Writer {
 public:
  uint32_t add_string(std::string_view text) {
    const size_t offset = strings_.size();
    strings_.append(text).push_back('\0');
    return uint32_t(offset);
  }

  void add_section(std::string_view name, Elf64_Shdr section, std::string_view contents) {
    section.sh_name = add_string(name);
    place(section, contents);
  }

  std::string finish() {
    const uint32_t own_name = add_string(".strtab");
    place({.sh_name = own_name, .sh_type = SHT_STRTAB, .sh_addralign = 1}, strings_);
    align(alignof(Elf64_Shdr));
    const Elf64_Ehdr header{
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT, mesa_abi},
        .e_type = ET_REL,
        .e_machine = EM_AMDGPU,
        .e_version = EV_CURRENT,
        .e_shoff = file_.size(),
        .e_flags = gfx1030_flags,
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = uint16_t(sections_.size()),
        .e_shstrndx = strings_index};
    std::memcpy(file_.data(), &header, sizeof header);
    return std::move(file_.append(bytes_of(sections_.data(), sections_.size())));
  }

 private:
  void align(size_t alignment) { file_.resize((file_.size() + alignment - 1) / alignment * alignment); }

  void place(Elf64_Shdr section, const std::string_view contents) {
    align(section.sh_addralign);
    section.sh_offset = file_.size();
    section.sh_size = contents.size();
    file_ += contents;
    sections_.push_back(section);
  }

  std::string file_ = std::string(sizeof(Elf64_Ehdr), '\0');
  std::string strings_ = std::string(1, '\0');
  std::vector<Elf64_Shdr> sections_{1};
};

std::optional<std::string_view> contents_of(std::string_view file, std::optional<Elf64_Shdr> section) {
  if (!section || section->sh_offset > file.size() || section->sh_size > file.size() - section->sh_offset)
    return std::nullopt;
  return file.substr(section->sh_offset, section->sh_size);
}

}  // namespace

std::string write_elf(const Assembly& assembly, const Metadata& metadata) {
  std::vector<uint32_t> text = encode(assembly);
  const size_t data_bytes = assembly.constant_data.size() * 4, code_bytes = text.size() * 4 - data_bytes;
  text.resize(text.size() + padding_words, encode_instruction({.opcode = Opcode::s_code_end}).words[0]);

  Writer writer;
  const Elf64_Sym symbols[] = {
      {},
      {writer.add_string("constants"), ELF64_ST_INFO(STB_LOCAL, STT_OBJECT), 0, text_index, code_bytes,
       data_bytes},
      {writer.add_string("main"), ELF64_ST_INFO(STB_GLOBAL, STT_FUNC), 0, text_index, 0, code_bytes}};
  constexpr uint32_t first_global_symbol = 2;
  writer.add_section(
      text_name,
      {.sh_type = SHT_PROGBITS, .sh_flags = SHF_ALLOC | SHF_EXECINSTR, .sh_addralign = code_alignment},
      bytes_of(text.data(), text.size()));
  writer.add_section(metadata_name, {.sh_type = SHT_PROGBITS, .sh_addralign = 1}, metadata_to_json(metadata));
  writer.add_section(".symtab",
                     {.sh_type = SHT_SYMTAB,
                      .sh_link = strings_index,
                      .sh_info = first_global_symbol,
                      .sh_addralign = alignof(Elf64_Sym),
                      .sh_entsize = sizeof(Elf64_Sym)},
                     bytes_of(symbols, std::size(symbols)));
  return writer.finish();
}

std::optional<std::string_view> find_elf_section(std::string_view file, std::string_view name) {
  const auto header = read_at<Elf64_Ehdr>(file, 0);
  if (!header || !file.starts_with(ELFMAG) || header->e_ident[EI_CLASS] != ELFCLASS64 ||
      header->e_shoff > file.size())
    return std::nullopt;
  const auto section_at = [&](size_t index) {
    return read_at<Elf64_Shdr>(file, header->e_shoff + index * sizeof(Elf64_Shdr));
  };
  const auto names = contents_of(file, section_at(header->e_shstrndx));
  for (size_t index = 0; names && index < header->e_shnum; ++index) {
    const auto section = section_at(index);
    if (!section || section->sh_name >= names->size()) break;
    const std::string_view rest = names->substr(section->sh_name);
    if (rest.substr(0, rest.find('\0')) == name) return contents_of(file, section);
  }
  return std::nullopt;
}

std::vector<uint32_t> words_from_bytes(std::string_view bytes) {
  std::vector<uint32_t> words(bytes.size() / 4);
  bytes.copy(reinterpret_cast<char*>(words.data()), words.size() * 4);
  return words;
}

std::optional<ShaderBinary> read_elf(std::string_view file) {
  const auto text = find_elf_section(file, text_name), json = find_elf_section(file, metadata_name);
  if (!text || !json) return std::nullopt;
  auto metadata = metadata_from_json(*json);
  if (!metadata) return std::nullopt;
  return ShaderBinary{words_from_bytes(*text), std::move(*metadata)};
}

}  // namespace mezzo::rdna2
