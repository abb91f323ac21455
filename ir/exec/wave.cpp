// Registers, control flow and the dispatch of instructions.
//
// A value that all active lanes share is computed once. That is sound because a value is used only inside the
// region that defines it, where no other lanes can become active, and leaves it only through a phi.
#include "ir/exec/wave.h"

#include <cstring>
#include <utility>

#include "ir/evaluate.h"
#include "ir/immediates.h"

namespace mezzo::exec {

using namespace ir;

Wave::Wave(Launch& launch)
    : launch_(launch),
      shader_(launch.shader),
      layout_(launch.interface.layout()),
      registers_(new uint64_t[size_t(launch.first_register.back()) * launch.wave_width]),
      uniform_(launch.first_register.size()) {}

void Wave::start(uint32_t first, uint32_t count, uint32_t group) {
  first_ = first;
  count_ = count;
  group_ = group;
  active_ = lanes_below(count);
  helpers_ = steps_ = 0;
  private_.clear(size_t(launch_.first_local.back()) * count);
  enter(0, 0);
  read_inputs();
}

uint64_t* Wave::registers(uint32_t value, unsigned lane) const {
  const uint32_t first = launch_.first_register[value], count = launch_.first_register[value + 1] - first;
  return &registers_[size_t(first) * launch_.wave_width + (uniform_[value] ? 0 : lane * count)];
}

Value Wave::get(Ref operand, unsigned lane) const {
  if (operand.is_constant()) return shader_.constants[operand];
  const uint64_t* source = registers(base_ + operand.id(), lane);
  Value value{(*function_)[operand.id()].type.with_lanes(operand.lanes())};
  if (value.type.scalar() == Scalar::ptr) std::memcpy(value.bits.data(), source, sizeof(Pointer));
  for (unsigned component = 0; component < operand.lanes(); ++component)
    value.bits[component] = source[operand.source_lane(component)];
  return value;
}

Pointer Wave::pointer(Ref operand, unsigned lane) const {
  Pointer result;
  std::memcpy(static_cast<void*>(&result), registers(base_ + operand.id(), lane), sizeof result);
  return result;
}

void Wave::put(uint32_t value, unsigned lane, const Value& bits) {
  uint64_t* target = registers(value, lane);
  const uint32_t count = launch_.first_register[value + 1] - launch_.first_register[value];
  for (uint32_t component = 0; component < count; ++component) target[component] = bits.bits[component];
}

void Wave::set(unsigned lane, Value result, unsigned unwritten) {
  if (launch_.options.watcher && !inst_->type.is_none())
    launch_.options.watcher->computed({*function_, id_, invocation(lane), {}, unwritten}, result);
  put(base_ + id_, lane, result);
}

LaneMask Wave::lanes_where(Ref condition) const {
  LaneMask found = 0;
  for (unsigned lane : Lanes{active_}) found |= get(condition, lane).bits[0] << lane;
  return found;
}

/// The active lanes, or just one of them when the current instruction gives all the same result.
Lanes Wave::lanes_to_compute(bool depends_on_lane) {
  bool uniform = !depends_on_lane && (!launch_.options.watcher || is_deref(inst_->op));
  for (Ref operand : operands_) uniform = uniform && (!operand.is_value() || uniform_[base_ + operand.id()]);
  uniform_[base_ + id_] = uniform;
  return {uniform ? active_ & -active_ : active_};
}

Invocation Wave::invocation(unsigned lane) const {
  if (shader_.stage != Stage::fragment) return {group_ * launch_.group_invocations() + first_ + lane};
  const FragmentDraw& draw = launch_.job.fragments;
  const Pixel at = pixel(lane);
  return {std::min(at.y, draw.height - 1) * draw.width + std::min(at.x, draw.width - 1),
          bool(helpers_ >> lane & 1)};
}

void Wave::enter(uint32_t function, Id at) {
  function_index_ = function;
  function_ = &shader_.functions[function];
  base_ = launch_.first_value[function];
  next_ = at;
}

bool Wave::run() {
  while (true) {
    if (active_ == 0) next_ = open_.empty() ? function_->size() : open_.back().resume;
    if (next_ == function_->size()) {
      if (open_.empty()) break;
      end_call();
      continue;
    }
    id_ = next_++;
    inst_ = &(*function_)[id_];
    operands_ = function_->operands(*inst_);
    if (++steps_ > launch_.job.step_limit)
      throw ExecutionError(ExecutionError::Cause::step_limit,
                           "still running after " + std::to_string(launch_.job.step_limit) + " instructions",
                           inst_->loc);
    if (inst_->op == Op::barrier && Scope(inst_->imm) >= Scope::workgroup) return false;
    if (has(inst_->op, property::jump))
      jump();
    else if (has(inst_->op, property::control))
      control();
    else
      execute();
  }
  write_outputs();
  launch_.result.steps = std::max(launch_.result.steps, steps_);
  return true;
}

void Wave::control() {
  switch (inst_->op) {
    case Op::if_: {
      const LaneMask taken = lanes_where(operands_[0]);
      open_.push_back({Op::if_, function_index_, id_, function_->else_of(id_), active_ & ~taken});
      active_ = taken;
      return;
    }
    case Op::else_:
      active_ = std::exchange(open_.back().pending, 0);
      open_.back().resume = inst_->aux;
      return;
    case Op::loop: open_.push_back({Op::loop, function_index_, id_, inst_->aux}); return pass_to_phis(id_);
    case Op::end_loop:
      if (open_.back().pending) {
        active_ = std::exchange(open_.back().pending, 0);
        next_ = open_.back().marker + 1;
        return;
      }
      [[fallthrough]];
    case Op::end_if: active_ = open_.back().arrived; return open_.pop_back();
    default: return;  // A phi was filled by the jump to it.
  }
}

void Wave::jump() {
  const bool returns = inst_->op == Op::return_;
  auto target = open_.rbegin();
  while (target != open_.rend() && (returns ? target->op != Op::call : target->marker != inst_->aux))
    ++target;
  if (!returns) {
    pass_to_phis(function_->target_of(id_));
  } else if (target != open_.rend() && !operands_.empty()) {
    for (unsigned lane : Lanes{active_})
      put(launch_.first_value[target->function] + target->marker, lane, operand(0, lane));
  }
  if (target != open_.rend()) (inst_->op == Op::repeat ? target->pending : target->arrived) |= active_;
  active_ = 0;
}

/// All values are read before any is written, since a phi may feed another.
void Wave::pass_to_phis(Id marker) {
  scratch_.resize(operands_.size());
  for (unsigned lane : Lanes{active_}) {
    for (unsigned index = 0; index < operands_.size(); ++index) scratch_[index] = operand(index, lane);
    for (Id phi = marker + 1; phi < function_->size() && (*function_)[phi].op == Op::phi; ++phi)
      put(base_ + phi, lane, scratch_[(*function_)[phi].imm]);
  }
}

/// Nothing recurses, so each function has one set of registers and locals.
void Wave::call() {
  const uint32_t callee = inst_->imm;
  const Function& body = shader_.functions[callee];
  for (Id id = 0; id < body.size() && body[id].op == Op::param; ++id)
    for (unsigned lane : Lanes{active_})
      put(launch_.first_value[callee] + id, lane, operand(body[id].imm, lane));
  const uint32_t first = launch_.first_local[callee], count = launch_.first_local[callee + 1] - first;
  for (unsigned lane : Lanes{active_}) {
    const size_t start = size_t(lane) * launch_.first_local.back() + first;
    std::fill_n(private_.bits.begin() + start, count, 0);
    std::fill_n(private_.written.begin() + start, count, false);
  }
  open_.push_back({Op::call, function_index_, id_, body.size()});
  enter(callee, 0);
}

void Wave::end_call() {
  active_ |= open_.back().arrived;
  enter(open_.back().function, open_.back().marker + 1);
  open_.pop_back();
}

/// Where the interpreter spends its time, so operands that all lanes share are fetched once.
void Wave::compute() {
  struct Source {
    Ref operand;
    const uint64_t* lane_zero;
    uint32_t stride;
    uint64_t* target;
  };
  SmallVector<Source, 8> varying;
  scratch_.resize(operands_.size());
  for (unsigned index = 0; index < operands_.size(); ++index) {
    const Ref from = operands_[index];
    scratch_[index] = get(from, *Lanes{active_});
    if (from.is_value() && !uniform_[base_ + from.id()])
      varying.push_back({from, registers(base_ + from.id(), 0), (*function_)[from.id()].type.lanes(),
                         scratch_[index].bits.data()});
  }
  for (unsigned lane : lanes_to_compute()) {
    for (const Source& source : varying)
      for (unsigned component = 0; component < source.operand.lanes(); ++component)
        source.target[component] =
            source.lane_zero[lane * source.stride + source.operand.source_lane(component)];
    Value result = evaluate(inst_->op, inst_->type, scratch_, inst_->imm);
    if (Watcher* watcher = launch_.options.watcher)
      watcher->computed({*function_, id_, invocation(lane), scratch_}, result);
    put(base_ + id_, lane, result);
  }
}

void Wave::execute() {
  const Op op = inst_->op;
  if (can_evaluate(op)) return compute();
  if (is_deref(op)) return deref();
  if (is_texture(op)) return texture();
  if (op >= Op::subgroup_elect && op <= Op::quad_swap) return subgroup();
  const auto give_all = [&](auto bits_of_lane) {
    for (unsigned lane : Lanes{active_}) set(lane, {inst_->type, false, {uint64_t(bits_of_lane(lane))}});
  };
  switch (op) {
    case Op::call: return call();
    case Op::load:
    case Op::store:
    case Op::array_length: return memory_access();
    case Op::atomic: return atomic();
    case Op::ddx:
    case Op::ddy:
    case Op::fwidth: return derivative();
    case Op::interpolate_at_centroid:
    case Op::interpolate_at_sample:
    case Op::interpolate_at_offset: return interpolate_at();
    case Op::discard:
    case Op::demote: return discard();
    case Op::spec_constant:
      return give_all(
          [&](unsigned) { return shader_.constants.bits(shader_.spec_constants[inst_->imm].default_value); });
    case Op::is_helper: return give_all([&](unsigned lane) { return helpers_ >> lane & 1; });
    case Op::texels_resident: return give_all([](unsigned) { return true; });
    case Op::read_clock:
      for (unsigned lane : Lanes{active_}) set(lane, {inst_->type, true, {uint32_t(steps_)}});
      return;
    case Op::param:
    case Op::barrier:
    case Op::begin_interlock:
    case Op::end_interlock:
    case Op::debug_printf: return;
    default: refuse();
  }
}

void Wave::refuse() const {
  throw ExecutionError(ExecutionError::Cause::unsupported,
                       "the interpreter cannot run '" + std::string(name_of(inst_->op)) + "'", inst_->loc);
}

}  // namespace mezzo::exec
