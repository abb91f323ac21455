// Walks the JSON and the shader's types side by side.
#include "cli/run/inputs.h"

#include <fmt/format.h>

#include <charconv>

#include "cli/io/diagnostic_text.h"
#include "cli/run/texture_inputs.h"
#include "cli/run/values.h"
#include "frontend/read_file.h"

namespace mezzo::cli {
namespace {

using exec::Place;
using ir::Mode;
using ir::TypeKind;

constexpr size_t largest_inputs_file = size_t(1) << 26;
constexpr std::string_view section_names =
    "uniforms, varyings, attributes, inputs, buffers, textures, images";
constexpr std::string_view corner_names = "top_left, top_right, bottom_left";

class InputReader {
 public:
  InputReader(const std::string& folder, const exec::Interface& interface, exec::Job& job)
      : folder_(folder), interface_(interface), job_(job) {}

  void read_section(const Json& section) {
    if (!section.is(Json::Kind::object)) section.fail("expected an object of values by name");
    for (const Json& item : section.items) {
      const std::string_view name = std::string_view(item.key).substr(0, item.key.find_first_of(".["));
      const Place* root = interface_.find(name);
      if (!root && item.key == "ranges") continue;  // Those are for `mezzo precision`.
      if (item.key == "gl_FragCoord" && job_.stage == Stage::fragment) {
        read_position(item);
      } else if (!root && list_position(section_names, item.key)) {
        read_section(item);
      } else if (!root || interface_.mode(*root) == Mode::output || root->is_built_in()) {
        throw CompileError(
            item.key_loc, fmt::format("the shader has no input named '{}'; it has: {}", name, input_names()));
      } else {
        read_root(item, follow(*root, item, name.size()));
      }
    }
  }

 private:
  std::string input_names() const {
    std::string names;
    for (const Place& root : interface_.roots())
      if (interface_.mode(root) != Mode::output && !root.is_built_in())
        names += (names.empty() ? "" : ", ") + root.name;
    return names.empty() ? "none" : names;
  }

  Place member(const Place& place, std::string_view name, SourceLoc loc) const {
    const std::vector<ir::Member>& members = interface_.type(place).members;
    for (uint32_t index = 0; index < members.size(); ++index)
      if (interface_.shader().names[members[index].name] == name) return interface_.child(place, index);
    throw CompileError(loc, fmt::format("'{}' has no member '{}'", place.name, name));
  }

  Place element(const Place& place, uint32_t index, SourceLoc loc) const {
    const ir::Type& type = interface_.type(place);
    const bool has_elements = type.kind == TypeKind::array || type.kind == TypeKind::matrix;
    if (!has_elements || (type.length != 0 && index >= type.length))
      throw CompileError(loc, fmt::format("'{}' has no element {}", place.name, index));
    return interface_.child(place, index);
  }

  /// The rest of a key such as `scene.lights[2].colour`, from `at` on.
  Place follow(Place place, const Json& item, size_t at) const {
    const std::string& key = item.key;
    while (at < key.size()) {
      const size_t end = std::min(key.find_first_of(".[", at + 1), key.size());
      const std::string_view step(key.data() + at + 1, end - at - 1);
      uint32_t index = 0;
      const char* digits_end = std::from_chars(step.begin(), step.end(), index).ptr;
      if (key[at] == '[' && (digits_end == step.begin() || std::string_view(digits_end, step.end()) != "]"))
        throw CompileError(item.key_loc, fmt::format("'{}' has a malformed index", key));
      place = key[at] == '.' ? member(place, step, item.key_loc) : element(place, index, item.key_loc);
      at = end;
    }
    return place;
  }

  /// Where the viewport's first pixel lies, and optionally the depth.
  void read_position(const Json& json) {
    const std::vector<const Json*> numbers = flatten(json);
    if (numbers.size() != 2 && numbers.size() != 3) json.fail("expected [x, y] or [x, y, z]");
    const auto number = [&](size_t axis) {
      return ir::bits_to_float(read_scalar(*numbers[axis], ir::Scalar::f32), ir::Scalar::f32);
    };
    for (size_t axis = 0; axis < 2; ++axis) {
      if (!(number(axis) >= 0 && number(axis) <= farthest_pixel))
        numbers[axis]->fail(fmt::format("expected a position from 0 to {}", farthest_pixel));
      (axis == 0 ? job_.fragments.left : job_.fragments.top) = uint32_t(number(axis));
    }
    if (numbers.size() == 3) job_.fragments.depth.fill(float(number(2)));
  }

  void read_root(const Json& json, const Place& place) {
    if (interface_.mode(place) != Mode::input) return read(json, place);
    if (job_.stage == Stage::vertex) return read_attribute(json, place);
    if (json.member("top_left")) return read_gradient(json, place);
    for (vertex_ = 0; vertex_ < 3; ++vertex_) read(json, place);
  }

  /// One value for all vertices, or one for each.
  void read_attribute(const Json& json, const Place& place) {
    const std::vector<const Json*> scalars = flatten(json);
    const size_t size = std::max<size_t>(interface_.layout().cell_count(place.type), 1),
                 count = scalars.size() / size;
    if (count <= 1 || scalars.size() % size != 0) {
      for (vertex_ = 0; vertex_ < job_.vertices.count; ++vertex_) read(json, place);
      return;
    }
    if (job_.vertices.count != 1 && job_.vertices.count != count)
      json.fail(fmt::format("this gives {} vertices, but the run has {}", count, job_.vertices.count));
    job_.vertices.count = uint32_t(count);
    for (exec::Attribute& attribute : job_.vertices.attributes)
      attribute.values.resize(count, exec::Words4(attribute.values[0]));
    for (vertex_ = 0; vertex_ < count; ++vertex_)
      fill(std::span(scalars).subspan(vertex_ * size, size), place);
  }

  void read_gradient(const Json& json, const Place& place) {
    for (const Json& item : json.items)
      if (!list_position(corner_names, item.key))
        throw CompileError(item.key_loc, fmt::format("expected one of: {}", corner_names));
    for (vertex_ = 0; vertex_ < 3; ++vertex_) {
      const Json* corner = json.member(list_item(corner_names, vertex_));
      read(corner ? *corner : *json.member("top_left"), place);
    }
    for (const Place& leaf : interface_.leaves(place))
      set_viewport_corners(interface_, job_, leaf,
                           {interface_.input(job_, leaf, 0), interface_.input(job_, leaf, 1),
                            interface_.input(job_, leaf, 2)});
  }

  void read(const Json& json, const Place& place) {
    const ir::Type& type = interface_.type(place);
    if (type.kind == TypeKind::reference) return read_reference(json, place);
    if (!type.is_aggregate() && !type.is_leaf())
      return read_texture(json, interface_, place, folder_, job_.resources);
    if (type.kind == TypeKind::struct_) {
      if (!json.is(Json::Kind::object))
        json.fail(fmt::format("expected an object with members of '{}'", place.name));
      for (const Json& item : json.items) read(item, member(place, item.key, item.key_loc));
      return;
    }
    if (type.kind == TypeKind::array) return read_array(json, place);
    const std::vector<const Json*> scalars = flatten(json);
    const uint64_t size = interface_.layout().cell_count(place.type);
    if (scalars.size() != size)
      json.fail(fmt::format("'{}' needs {} number{}, not {}", place.name, size, size == 1 ? "" : "s",
                            scalars.size()));
    fill(scalars, place);
  }

  /// An array may be given fewer elements than it has. One of vectors or matrices may also be one flat list.
  void read_array(const Json& json, const Place& place) {
    if (!json.is(Json::Kind::array)) json.fail(fmt::format("expected an array for '{}'", place.name));
    const ir::TypeId element_type = interface_.type(place).element;
    const uint64_t size = interface_.layout().cell_count(element_type);
    const TypeKind kind = interface_.shader().types[element_type].kind;
    const bool is_flat = (kind == TypeKind::vector || kind == TypeKind::matrix) && !json.items.empty() &&
                         !json.items[0].is(Json::Kind::array);
    if (!is_flat) {
      for (uint32_t index = 0; index < json.items.size(); ++index)
        read(json.items[index], element(place, index, json.items[index].loc));
      return;
    }
    const std::vector<const Json*> scalars = flatten(json);
    if (scalars.size() % size != 0)
      json.fail(fmt::format("each element of '{}' needs {} numbers", place.name, size));
    for (uint32_t index = 0; index < scalars.size() / size; ++index)
      fill(std::span(scalars).subspan(index * size, size), element(place, index, scalars[index * size]->loc));
  }

  /// What a reference points to is written in its place, and gets a buffer of its own.
  void read_reference(const Json& json, const Place& place) {
    if (json.is(Json::Kind::null)) return write(place, {ir::Scalar::i64});
    const uint64_t address = exec::device_address(uint32_t(job_.resources.buffers.size()));
    job_.resources.buffers.push_back({{}, exec::BufferUse::address_only, {}, address});
    write(place, {ir::Scalar::i64, false, {address}});
    const Place target{place.name, interface_.type(place).element, {address}};
    interface_.make_room(job_.resources, target);
    read(json, target);
  }

  void fill(std::span<const Json* const> scalars, const Place& place) {
    size_t next = 0;
    for (const Place& leaf : interface_.leaves(place)) {
      ir::Value value{interface_.type(leaf).value};
      for (unsigned lane = 0; lane < value.type.lanes(); ++lane)
        value.bits[lane] = read_scalar(*scalars[next++], value.type.scalar());
      write(leaf, value);
    }
  }

  void write(const Place& leaf, const ir::Value& value) {
    if (interface_.mode(leaf) == Mode::input) return interface_.set_input(job_, leaf, vertex_, value);
    interface_.make_room(job_.resources, leaf);
    interface_.layout().store(job_.resources, leaf.pointer, value);
  }

  const std::string& folder_;
  const exec::Interface& interface_;
  exec::Job& job_;
  uint32_t vertex_ = 0;  ///< The vertex or corner that inputs are being read for.
};

}  // namespace

void read_inputs(const Json& inputs, const std::string& folder, const exec::Interface& interface,
                 exec::Job& job) {
  InputReader(folder, interface, job).read_section(inputs);
}

InputsFile::InputsFile(const std::string& path)
    : folder_(path.substr(0, path.rfind('/') + 1)),
      file_{{{path == "-" ? "<stdin>" : path, frontend::read_file(path, largest_inputs_file)}}} {
  try {
    values = parse_json(file_.files[0].text);
  } catch (const CompileError& error) {
    fail(error);
  }
}

void InputsFile::apply(const exec::Interface& interface, exec::Job& job) const try {
  read_inputs(values, folder_, interface, job);
} catch (const CompileError& error) {
  fail(error);
}

void InputsFile::fail(const CompileError& error) const {
  Diagnostics diagnostics;
  diagnostics.error(error.loc, error.what());
  throw InputsError{diagnostic_text(diagnostics, file_)};
}

std::vector<Place> blended_varyings(const exec::Interface& interface) {
  std::vector<Place> found;
  for (const Place& root : interface.roots()) {
    if (interface.mode(root) != Mode::input) continue;
    for (const Place& leaf : interface.leaves(root))
      if (!leaf.is_built_in() && interface.type(leaf).value.is_float()) found.push_back(leaf);
  }
  return found;
}

void set_viewport_corners(const exec::Interface& interface, exec::Job& job, const Place& leaf,
                          std::array<ir::Value, 3> corners) {
  for (uint32_t corner = 0; corner < 3; ++corner) {
    // The triangle reaches twice as far as the viewport.
    for (unsigned lane = 0; corners[0].type.is_float() && lane < corners[0].type.lanes(); ++lane)
      if (corner > 0)
        corners[corner].set_float(lane, 2 * corners[corner].as_float(lane) - corners[0].as_float(lane));
    interface.set_input(job, leaf, corner, corners[corner]);
  }
}

}  // namespace mezzo::cli
