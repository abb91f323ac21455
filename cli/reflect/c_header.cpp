// Structs hold only fixed-width scalars and explicit padding, so that their layout is the same for every C
// and C++ compiler. An assertion for each offset proves it to the one that reads the header.

#include "cli/reflect/c_header.h"

#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <map>

#include "cli/driver/emit_spirv.h"
#include "cli/reflect/c_names.h"
#include "cli/reflect/type_names.h"

namespace mezzo::cli {
namespace {

using ir::Mode;
using ir::TypeKind;

constexpr std::string_view preamble = R"(#include <stddef.h>
#include <stdint.h>

#ifndef MEZZO_ASSERT
#if defined(__cplusplus) && (__cplusplus >= 201103L || defined(_MSC_VER))
#define MEZZO_ASSERT(test) static_assert(test, "a struct differs from its GLSL block")
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#define MEZZO_ASSERT(test) _Static_assert(test, "a struct differs from its GLSL block")
#else
#define MEZZO_ASSERT(test) extern char mezzo_layout_matches[(test) ? 1 : -1]
#endif
#ifdef __GNUC__
#define MEZZO_MAYBE_UNUSED __attribute__((unused))
#else
#define MEZZO_MAYBE_UNUSED
#endif
#endif
)";

/// A type in C's declarator syntax: `base name[..][..]`.
struct CType {
  std::string base, dimensions;
  uint64_t size = 0;
  uint32_t alignment = 1;
};

/// `count` scalars in a row; halves are their bits.
CType scalars(const ir::Type& leaf, uint64_t count) {
  const unsigned width = leaf.value.width();
  const bool is_real = leaf.value.is_float() && width > 16;
  const std::string base =
      is_real ? glsl_name(leaf.value.with_lanes(1), false)
              : fmt::format("{}int{}_t", leaf.is_signed && leaf.value.is_int() ? "" : "u", width);
  return {base, count > 1 ? fmt::format("[{}]", count) : "", count * width / 8, width / 8};
}

CType array_of(CType element, uint32_t length) {
  return {element.base, fmt::format("[{}]{}", length, element.dimensions), element.size * length,
          element.alignment};
}

class HeaderWriter {
 public:
  HeaderWriter(const ir::Shader& shader, std::string_view symbol)
      : shader_(shader), types_(shader.types), prefix_(CNames().claim(symbol)) {}

  std::string run(const std::vector<uint32_t>& words) {
    text_ += fmt::format("\nMEZZO_MAYBE_UNUSED static const uint32_t {}[{}] = {{\n{}\n}};\n", global("spv"),
                         words.size(), word_list(words));
    for (const ir::Variable& variable : shader_.variables) describe(variable);
    for (const ir::SpecConstant& constant : shader_.spec_constants)
      if (constant.name) define(std::string(shader_.names[constant.name]) + "_id", constant.id);
    for (ir::TypeId id = 0; id < types_.size(); ++id)
      if (types_[id].kind == TypeKind::reference) structure(types_[id].element, 0);
    return std::move(text_) + (constants_.empty() ? "" : "\n" + constants_);
  }

 private:
  std::string global(std::string_view name) { return globals_.claim(prefix_ + '_' + std::string(name)); }
  void define(const std::string& name, uint64_t value) {
    constants_ += fmt::format("enum {{ {} = {} }};\n", global(name), value);
  }

  void describe(const ir::Variable& variable) {
    const ir::TypeId element = types_.without_arrays(variable.type);
    const bool is_block = types_[element].is_block;
    const std::string name(shader_.names[is_block ? types_[element].name : variable.name]);
    if (variable.qualifiers.set != ir::unset) define(name + "_set", variable.qualifiers.set);
    if (variable.qualifiers.binding != ir::unset) define(name + "_binding", variable.qualifiers.binding);
    if (variable.qualifiers.location != ir::unset) define(name + "_location", variable.qualifiers.location);
    const Mode mode = variable.mode;
    if (is_block && (mode == Mode::uniform || mode == Mode::storage || mode == Mode::push_constant ||
                     mode == Mode::shader_record))
      structure(element, 0);
  }

  /// With a `stride`, the type is an element of an array, and is padded to fill it.
  CType convert(ir::TypeId id, uint32_t stride) {
    const ir::Type& type = types_[id];
    switch (type.kind) {
      case TypeKind::struct_: return structure(id, stride);
      case TypeKind::array: return array_of(convert(type.element, type.stride), type.length);
      case TypeKind::matrix: {
        const ir::Type& column = types_[type.element];
        return array_of(scalars(column, type.stride * 8 / column.value.width()),
                        type.row_major ? column.value.lanes() : type.length);
      }
      default: return scalars(type, stride ? stride * 8 / type.value.width() : type.value.lanes());
    }
  }

  /// What the layout does not show: the member's own type.
  std::string comment(ir::TypeId id) const {
    const ir::TypeId element = types_.without_arrays(id);
    const ir::Type& type = types_[element];
    if (type.kind == TypeKind::struct_) return "";
    if (type.kind == TypeKind::reference) return " /* device address */";
    return fmt::format(" /* {}{} */", type.row_major ? "row_major " : "", glsl_name(types_, element));
  }

  CType structure(ir::TypeId id, uint32_t stride) {
    if (const auto known = structs_.find({id, stride}); known != structs_.end()) return known->second;
    const std::string glsl(shader_.names[types_[id].name]), name = global(glsl);
    std::vector<ir::Member> members = types_[id].members;
    std::ranges::stable_sort(members, {}, [](const ir::Member& member) { return member.qualifiers.offset; });

    // The user's names go first, so that padding never displaces one.
    CNames fields;
    fields.claim(name);
    std::vector<std::string> names;
    for (const ir::Member& member : members) names.push_back(fields.claim(shader_.names[member.name]));

    CType made{"struct " + name};
    std::string body, assertions;
    const auto pad_to = [&](uint64_t offset) {
      if (offset > made.size)
        body += fmt::format("  uint8_t {}[{}];\n", fields.claim(fmt::format("padding{}", made.size)),
                            offset - made.size);
      made.size = offset;
    };
    for (size_t index = 0; index < members.size(); ++index) {
      const ir::Type& type = types_[members[index].type];
      const uint32_t offset = members[index].qualifiers.offset;
      const CType field = convert(members[index].type, 0);
      if (type.kind == TypeKind::array && type.length == 0) {
        define(fmt::format("{}_{}_offset", glsl, names[index]), offset);
        define(fmt::format("{}_{}_stride", glsl, names[index]), type.stride);
        continue;
      }
      pad_to(offset);
      body += fmt::format("  {} {}{};{}\n", field.base, names[index], field.dimensions,
                          comment(members[index].type));
      assertions += fmt::format("MEZZO_ASSERT(offsetof({}, {}) == {});\n", name, names[index], offset);
      made.size += field.size;
      made.alignment = std::max(made.alignment, field.alignment);
    }
    // A block is rounded up as C would; a struct inside one may have a neighbour closer than that.
    pad_to(stride                ? stride
           : types_[id].is_block ? (made.size + made.alignment - 1) / made.alignment * made.alignment
                                 : made.size);
    if (!body.empty()) write_struct(name, body, assertions, made);
    return structs_[{id, stride}] = made;
  }

  void write_struct(const std::string& name, const std::string& body, const std::string& assertions,
                    const CType& type) {
    const bool is_packed = type.size % type.alignment != 0;
    text_ += fmt::format("\n{1}typedef struct {0} {{\n{2}}} {0};\n{3}{4}MEZZO_ASSERT(sizeof({0}) == {5});\n",
                         name, is_packed ? "#pragma pack(push, 1)\n" : "", body,
                         is_packed ? "#pragma pack(pop)\n" : "", assertions, type.size);
  }

  const ir::Shader& shader_;
  const ir::Types& types_;
  const std::string prefix_;
  CNames globals_;
  std::map<std::pair<ir::TypeId, uint32_t>, CType> structs_;
  std::string text_, constants_;
};

}  // namespace

std::string emit_c_header(Compilation& compilation) {
  const SpirvProgram program = spirv_program(compilation);
  const std::string& path = compilation.sources.files[0].name;
  const std::string& chosen = compilation.settings.c_symbol;
  const std::string body =
      HeaderWriter(program.shader, chosen.empty() ? path.substr(path.rfind('/') + 1) : chosen)
          .run(program.words);
  // The guard comes from the contents, so that two headers whose names clash do not hide each other.
  return fmt::format(
      "/* Written by mezzo. {0} */\n#ifndef MEZZO_SHADER_{1:016X}\n#define "
      "MEZZO_SHADER_{1:016X}\n\n{2}{3}\n#endif\n",
      feature_summary(program), XXH64(body.data(), body.size(), 0), preamble, body);
}

}  // namespace mezzo::cli
