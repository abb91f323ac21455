// Moves the values of input and output leaves into and out of the 32-bit words of locations.
#include <bit>

#include "ir/exec/interface.h"

namespace mezzo::exec {

using namespace ir;

namespace {

/// One of the 32-bit words at some location.
struct WordPosition {
  uint32_t location = 0, word = 0;
};

WordPosition position_of(const Place& leaf, unsigned word) {
  const uint32_t counted = leaf.qualifiers.component + word;
  return {leaf.qualifiers.location + counted / 4, counted % 4};
}

template <class Inputs>
auto* at_location(Inputs& inputs, uint32_t location) {
  const auto found =
      std::ranges::find_if(inputs, [&](const auto& input) { return input.location == location; });
  return found == inputs.end() ? nullptr : &*found;
}

/// Null where the job has no such location.
template <class SomeJob>
auto* input_word(SomeJob& job, WordPosition position, uint32_t vertex) {
  if (job.stage == Stage::vertex) {
    auto* attribute = at_location(job.vertices.attributes, position.location);
    return attribute && vertex < attribute->values.size() ? &attribute->values[vertex][position.word]
                                                          : nullptr;
  }
  auto* varying = at_location(job.fragments.varyings, position.location);
  return varying && vertex < 3 ? &varying->corners[vertex][position.word] : nullptr;
}

std::optional<OutputKind> output_kind(const Place& leaf) {
  switch (leaf.qualifiers.built_in) {
    case BuiltIn::none: return leaf.qualifiers.index == 1 ? OutputKind::second_source : OutputKind::location;
    case BuiltIn::position: return OutputKind::position;
    case BuiltIn::point_size: return OutputKind::point_size;
    case BuiltIn::clip_distance: return OutputKind::clip_distance;
    case BuiltIn::cull_distance: return OutputKind::cull_distance;
    case BuiltIn::layer: return OutputKind::layer;
    case BuiltIn::viewport_index: return OutputKind::viewport_index;
    case BuiltIn::frag_depth: return OutputKind::depth;
    case BuiltIn::sample_mask: return OutputKind::sample_mask;
    case BuiltIn::frag_stencil_ref: return OutputKind::stencil;
    default: return std::nullopt;
  }
}

}  // namespace

uint32_t lane_to_word(const Value& value, unsigned lane, bool is_signed) {
  if (value.type.scalar() == Scalar::f16) return std::bit_cast<uint32_t>(float(value.as_float(lane)));
  return uint32_t(is_signed && value.type.is_int() ? value.as_signed(lane) : value.bits[lane]);
}

void set_lane_from_word(Value& value, unsigned lane, uint32_t word) {
  if (value.type.scalar() == Scalar::f16)
    value.set_float(lane, std::bit_cast<float>(word));
  else
    value.set_int(lane, word);
}

unsigned Interface::word_count(const Place& leaf) const {
  return type(leaf).value.lanes() * (type(leaf).value.width() == 64 ? 2 : 1);
}

std::array<uint32_t, 8> Interface::to_words(const Place& leaf, const Value& value) const {
  if (value.type.width() == 64) return std::bit_cast<std::array<uint32_t, 8>>(value.bits);
  std::array<uint32_t, 8> words{};
  for (unsigned lane = 0; lane < value.type.lanes(); ++lane)
    words[lane] = lane_to_word(value, lane, type(leaf).is_signed);
  return words;
}

Value Interface::from_words(const Place& leaf, const std::array<uint32_t, 8>& words) const {
  Value value{type(leaf).value};
  if (value.type.width() == 64) return {value.type, false, std::bit_cast<std::array<uint64_t, 4>>(words)};
  for (unsigned lane = 0; lane < value.type.lanes(); ++lane) set_lane_from_word(value, lane, words[lane]);
  return value;
}

void Interface::add_locations(Job& job, const Place& leaf) const {
  const Type& held = type(leaf);
  const NumberKind kind = held.value.width() == 64 ? NumberKind::uint : number_kind(held);
  for (unsigned word = 0; word < word_count(leaf); ++word) {
    const WordPosition position = position_of(leaf, word);
    if (input_word(job, position, 0)) continue;
    if (job.stage == Stage::vertex)
      job.vertices.attributes.push_back({position.location, kind, std::vector<Words4>(job.vertices.count)});
    else
      job.fragments.varyings.push_back(
          {position.location, kind,
           kind != NumberKind::real || leaf.qualifiers.interpolation == Interpolation::flat});
  }
}

void Interface::set_input(Job& job, const Place& leaf, uint32_t vertex, const Value& value) const {
  const std::array<uint32_t, 8> words = to_words(leaf, value);
  for (unsigned word = 0; word < word_count(leaf); ++word)
    if (uint32_t* target = input_word(job, position_of(leaf, word), vertex)) *target = words[word];
}

Value Interface::input(const Job& job, const Place& leaf, uint32_t vertex) const {
  std::array<uint32_t, 8> words{};
  for (unsigned word = 0; word < word_count(leaf); ++word)
    if (const uint32_t* source = input_word(job, position_of(leaf, word), vertex)) words[word] = *source;
  return from_words(leaf, words);
}

void Interface::set_output(Result& result, uint32_t invocations, const Place& leaf, uint32_t invocation,
                           const Value& value, unsigned mask) const {
  const std::optional<OutputKind> kind = output_kind(leaf);
  const std::array<uint32_t, 8> words = to_words(leaf, value);
  for (unsigned word = 0; kind && word < word_count(leaf); ++word) {
    if (!(mask >> (value.type.width() == 64 ? word / 2 : word) & 1)) continue;
    const WordPosition position = position_of(leaf, word);
    Output& output = result.add_output(*kind, position.location, invocations);
    output.values[invocation][position.word] = words[word];
    output.written[invocation] |= 1 << position.word;
  }
}

Value Interface::output(const Result& result, const Place& leaf, uint32_t invocation) const {
  const std::optional<OutputKind> kind = output_kind(leaf);
  std::array<uint32_t, 8> words{};
  bool written = false;
  for (unsigned word = 0; kind && word < word_count(leaf); ++word) {
    const WordPosition position = position_of(leaf, word);
    const Output* output = result.output(*kind, position.location);
    if (!output || !(output->written[invocation] >> position.word & 1)) continue;
    words[word] = output->values[invocation][position.word];
    written = true;
  }
  Value value = from_words(leaf, words);
  value.undefined = !written;
  return value;
}

}  // namespace mezzo::exec
