// The comparison of results word by word. Any word is measured as a float: small integers are
// denormals there, whose distances are their own, and the rest cannot be near one another by accident.
#include "test/execution/harness/agreement.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "test/execution/harness/jitter.h"

namespace mezzo::test {
namespace {

constexpr unsigned first_runs = 4, most_runs = 40;
constexpr double allowed_spreads = 6;

double distance(uint32_t first, uint32_t second) {
  const double gap = std::fabs(double(std::bit_cast<float>(first)) - std::bit_cast<float>(second));
  return first == second ? 0 : std::isnan(gap) ? INFINITY : gap;
}

std::string show(std::optional<uint32_t> word) {
  return word ? fmt::format("{:#010x} ({})", *word, std::bit_cast<float>(*word)) : "nothing";
}

}  // namespace

Expectation::Expectation(exec::Result reference) : reference_(std::move(reference)) { add_probes(); }

Expectation::Expectation(const ir::Shader& shader, const exec::Job& job, double roughness)
    : shader_(&shader), job_(&job), roughness_(roughness), reference_(exec::interpret(shader, job)) {
  add_probes();
  jitter(first_runs);
}

void Expectation::add_probes() {
  const auto add = [&](Probe::Kind kind, size_t resource, size_t words) {
    for (uint32_t word = 0; word < words; ++word)
      if (const Probe probe{kind, uint32_t(resource), word}; read(reference_, probe))
        probes_.push_back(probe);
  };
  const exec::Resources& resources = reference_.resources;
  add(Probe::Kind::discard, 0, reference_.discarded.size());
  for (size_t index = 0; index < resources.buffers.size(); ++index)
    if (resources.buffers[index].use != exec::BufferUse::uniform)
      add(Probe::Kind::buffer, index, resources.buffers[index].bytes.size() / 4);
  for (size_t index = 0; index < resources.images.size(); ++index)
    if (resources.images[index].use == exec::ImageUse::storage)
      add(Probe::Kind::image, index, resources.images[index].image.texels.size() * 4);
  for (size_t index = 0; index < reference_.outputs.size(); ++index)
    add(Probe::Kind::output, index, reference_.outputs[index].values.size() * 4);
}

std::optional<uint32_t> Expectation::read(const exec::Result& result, const Probe& probe) const {
  const uint32_t row = probe.word / 4, column = probe.word % 4;
  switch (probe.kind) {
    case Probe::Kind::discard: return result.discarded.at(probe.word);
    case Probe::Kind::image: return result.resources.images[probe.resource].image.texels[row][column];
    case Probe::Kind::buffer: {
      uint32_t word = 0;
      std::memcpy(&word, &result.resources.buffers[probe.resource].bytes[probe.word * 4], 4);
      return word;
    }
    case Probe::Kind::output: break;
  }
  const exec::Output& wanted = reference_.outputs[probe.resource];
  const exec::Output* output = result.output(wanted.kind, wanted.location);
  const bool is_discarded = !result.discarded.empty() && result.discarded[row];
  if (!output || is_discarded || !(output->written[row] >> column & 1)) return std::nullopt;
  return output->values[row][column];
}

std::string Expectation::describe(const Probe& probe) const {
  const uint32_t row = probe.word / 4;
  const char column = "xyzw"[probe.word % 4];
  switch (probe.kind) {
    case Probe::Kind::discard: return fmt::format("whether pixel {} is discarded", probe.word);
    case Probe::Kind::buffer:
      return fmt::format("word {} of the buffer at binding {}", probe.word,
                         reference_.resources.buffers[probe.resource].slot.binding);
    case Probe::Kind::image:
      return fmt::format("texel {}.{} of the image at binding {}", row, column,
                         reference_.resources.images[probe.resource].slot.binding);
    case Probe::Kind::output: break;
  }
  const exec::Output& output = reference_.outputs[probe.resource];
  const char* kind = output.kind == exec::OutputKind::location   ? "location"
                     : output.kind == exec::OutputKind::position ? "position"
                                                                 : "special output";
  return fmt::format("{} {}.{} of invocation {}", kind, output.location, column, row);
}

void Expectation::jitter(unsigned runs) {
  for (; runs_ < runs; ++runs_) {
    Jitter watcher(*shader_, runs_, roughness_);
    const exec::Result moved = exec::interpret(*shader_, *job_, {&watcher, runs_ % 2 == 1});
    loads_astray_ |= watcher.loaded_astray;
    reads_unwritten_ |= watcher.read_unwritten;
    is_defined_ &= !watcher.stored_astray;
    for (Probe& probe : probes_) {
      const std::optional<uint32_t> word = read(moved, probe);
      probe.spread = std::max(probe.spread, word ? distance(*word, *read(reference_, probe)) : INFINITY);
    }
  }
}

const Expectation::Probe* Expectation::first_off(const exec::Result& result) const {
  for (const Probe& probe : probes_) {
    const uint32_t expected = *read(reference_, probe);
    const std::optional<uint32_t> word = read(result, probe);
    if (word == expected) continue;
    if (!((word ? distance(*word, expected) : INFINITY) <= allowed_spreads * probe.spread)) return &probe;
  }
  return nullptr;
}

std::optional<std::string> Expectation::difference(const exec::Result& result) {
  if (shader_ && first_off(result)) jitter(most_runs);
  const Probe* off = first_off(result);
  if (!off) return std::nullopt;
  return fmt::format("{} is {}, not {}{}", describe(*off), show(read(result, *off)),
                     show(read(reference_, *off)),
                     shader_ ? fmt::format(" within {:.2g}", allowed_spreads * off->spread) : "");
}

std::pair<size_t, size_t> Expectation::coverage(const exec::Job& job) const {
  const exec::Result before{job.resources};
  size_t written = 0, pinned = 0;
  for (const Probe& probe : probes_) {
    const uint32_t word = *read(reference_, probe);
    if (probe.kind == Probe::Kind::discard || read(before, probe) == word) continue;
    ++written;
    pinned +=
        allowed_spreads * probe.spread <= 0.05 * std::max(std::fabs(std::bit_cast<float>(word)), 0.1f) ||
        probe.spread == 0;
  }
  return {written, pinned};
}

}  // namespace mezzo::test
