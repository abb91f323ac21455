// The jitter, and the comparison of results word by word. Any word is measured as a float: small integers are
// denormals there, whose distances are their own, and the rest cannot be near one another by accident.
#include "test/execution/harness/agreement.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "ir/deref.h"
#include "ir/evaluate.h"
#include "ir/exec/random.h"

namespace mezzo::test {
namespace {

using ir::Op;

constexpr unsigned first_runs = 4, most_runs = 40;
constexpr double allowed_spreads = 6;

/// How far an operation may be off, in units in the last place: of its result, and of terms that can cancel.
struct Error {
  double relative = 0, absolute = 0;
  bool exact_on_round_numbers = false;
};

Error error_of(Op op) {
  switch (op) {
    case Op::fadd:
    case Op::fsub:
    case Op::fmul:
    case Op::narrow:
    case Op::f2f:
    case Op::i2f:
    case Op::u2f:
    case Op::unpack_unorm2x16:
    case Op::unpack_snorm2x16:
    case Op::unpack_unorm4x8:
    case Op::unpack_snorm4x8: return {2, 0, true};
    case Op::ffma:
    case Op::fmix:
    case Op::fdot:
    case Op::fcross:
    case Op::mat_times_vec:
    case Op::vec_times_mat:
    case Op::ffract:
    case Op::ddx:
    case Op::ddy:
    case Op::fwidth:
    case Op::subgroup_reduce:
    case Op::subgroup_inclusive:
    case Op::subgroup_exclusive: return {2, 2, true};
    case Op::fdiv:
    case Op::frcp:
    case Op::fsqrt:
    case Op::frsqrt:
    case Op::flength:
    case Op::fnormalize: return {3, 0};
    case Op::fexp:
    case Op::fexp2:
    case Op::fpow:
    case Op::fcosh: return {8, 0};
    case Op::fmod:
    case Op::fsmoothstep:
    case Op::flog:
    case Op::flog2:
    case Op::fsin:
    case Op::fcos:
    case Op::ftan:
    case Op::fdistance:
    case Op::freflect:
    case Op::frefract:
    case Op::determinant:
    case Op::inverse_column:
    case Op::fsinh:
    case Op::ftanh:
    case Op::fasinh:
    case Op::facosh:
    case Op::fatanh:
    case Op::sample:
    case Op::sample_lod:
    case Op::query_lod:
    case Op::interpolate_at_centroid:
    case Op::interpolate_at_sample:
    case Op::interpolate_at_offset: return {4, 4};
    case Op::fasin:
    case Op::facos:
    case Op::fatan:
    case Op::fatan2: return {4, 256};
    default: return {};
  }
}

/// Whether the operation would have given something else in double precision.
bool was_rounded(const exec::Step& step, const ir::Value& value, unsigned lane) {
  std::vector<ir::Value> operands;
  for (const ir::Value& operand : step.operands)
    operands.push_back(operand.type.is_float()
                           ? ir::evaluate(Op::f2f, operand.type.with_width(64), {&operand, 1})
                           : operand);
  const Op op = step.inst().op == Op::narrow ? Op::f2f : step.inst().op;
  return !operands.empty() &&
         ir::evaluate(op, value.type.with_width(64), operands, step.inst().imm).as_float(lane) !=
             value.as_float(lane);
}

/// How large the terms that cancel inside an operation may be.
double size_of_terms(const exec::Step& step) {
  double largest[2] = {0, 0};
  for (size_t index = 0; index < step.operands.size(); ++index)
    for (unsigned lane = 0; step.operands[index].type.is_float() && lane < step.operands[index].type.lanes();
         ++lane)
      largest[index > 0] = std::max(largest[index > 0], std::fabs(step.operands[index].as_float(lane)));
  switch (step.inst().op) {
    case Op::ffma:
    case Op::fdot:
    case Op::fcross:
    case Op::mat_times_vec:
    case Op::vec_times_mat: return largest[0] * largest[1];
    case Op::fmix:
    case Op::fmod:
    case Op::ffract:
    case Op::fdistance:
    case Op::freflect: return std::max(largest[0], largest[1]);
    case Op::fsin:
    case Op::fcos:
    case Op::ftan: return std::max(largest[0], 1.0);
    default: return 1;
  }
}

class Jitter : public exec::Watcher {
 public:
  Jitter(const ir::Shader& shader, uint64_t seed, double roughness)
      : shader_(shader), random_(seed), roughness_(roughness) {}

  void computed(const exec::Step& step, ir::Value& value) override {
    if (!value.type.is_float() && !value.undefined) return;
    const ir::Inst& inst = step.inst();
    const bool is_varying =
        inst.op == Op::load && shader_.stage == Stage::fragment &&
        ir::mode_of(shader_, step.function, step.function.operands(inst)[0]) == ir::Mode::input;
    const Error error = is_varying ? Error{2, 2, true} : error_of(inst.op);
    for (unsigned lane = 0; lane < value.type.lanes(); ++lane) {
      if (!value.type.is_float())
        value.set_int(lane, random_.below(8));
      else if (value.undefined || !std::isfinite(value.as_float(lane)))
        value.set_float(lane, random_.real(-2, 2));
      else if (error.relative != 0)
        shake(step, value, lane, error);
    }
  }

  void stored_out_of_range(const ir::Inst&, exec::Invocation) override { stored_astray = true; }

  bool stored_astray = false;

 private:
  void shake(const exec::Step& step, ir::Value& value, unsigned lane, Error error) {
    const unsigned width = value.type.width(), fraction_bits = width == 16 ? 10 : width == 32 ? 23 : 52;
    const bool is_round = unsigned(std::countr_zero(value.bits[lane])) > fraction_bits * 2 / 3;
    if (is_round && error.exact_on_round_numbers && !was_rounded(step, value, lane)) return;
    const double unit = width == 16 ? 0x1p-11 : std::ldexp(roughness_, -int(fraction_bits) - 1);
    const double number = value.as_float(lane),
                 absolute =
                     (width == 16 ? std::min(error.absolute, 2.0) : error.absolute) * size_of_terms(step);
    const double smallest_step = number == 0 && !error.exact_on_round_numbers ? 0
                                 : width == 16                                ? 0x1p-24
                                 : width == 32                                ? 0x1p-125
                                                                              : 0;  // Denormals may flush.
    const double reach = unit * (error.relative * std::fabs(number) + absolute) + smallest_step;
    value.set_float(lane, number + reach * random_.real(-1.5, 1.5));
  }

  const ir::Shader& shader_;
  exec::Random random_;
  double roughness_;
};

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
    if (!shader_ || !((word ? distance(*word, expected) : INFINITY) <= allowed_spreads * probe.spread))
      return &probe;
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
