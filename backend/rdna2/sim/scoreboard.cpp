#include "backend/rdna2/sim/scoreboard.h"

#include <fmt/format.h>

namespace mezzo::rdna2::sim {
namespace {

constexpr Queue export_queues[] = {Queue::color_exports, Queue::position_exports, Queue::parameter_exports};

}  // namespace

void Scoreboard::issue(Queue queue) {
  ++counter(queue).issued;
  // The hardware stalls rather than let a counter overflow.
  allow_in_flight(queue,
                  queue >= Queue::color_exports ? WaitCounts::max_exports : WaitCounts::max_vector_loads);
}

void Scoreboard::allow_in_flight(Queue queue, unsigned count) {
  Counter& progress = counter(queue);
  if (progress.issued - progress.finished > count) progress.finished = progress.issued - count;
}

void Scoreboard::wait(WaitCounts counts) {
  allow_in_flight(Queue::vector_loads, counts.vector_loads);
  allow_in_flight(Queue::shared_memory, counts.lgkm);
  for (const Queue queue : export_queues) allow_in_flight(queue, counts.exports);
  if (counts.lgkm == 0) loading_sgprs_.reset();
}

LaneMask Scoreboard::busy_lanes(unsigned vgpr, Queue queue) const {
  const Use& use = vgprs_[vgpr].by_queue[unsigned(queue)];
  return use.number > counters_[unsigned(queue)].finished ? use.lanes : 0;
}

void Scoreboard::note_use(unsigned vgpr, Queue queue, LaneMask lanes) {
  vgprs_[vgpr].by_queue[unsigned(queue)] = {counter(queue).issued, lanes | busy_lanes(vgpr, queue)};
}

void Scoreboard::note_export(Queue queue, unsigned vgpr, LaneMask lanes) { note_use(vgpr, queue, lanes); }

void Scoreboard::check_sgpr(unsigned sgpr) const {
  if (loading_sgprs_[sgpr])
    fault(fmt::format("s{} is used before its load was waited for (lgkmcnt(0))", sgpr));
}

void Scoreboard::check_vgpr_read(unsigned vgpr, LaneMask lanes) const {
  if (busy_lanes(vgpr, Queue::vector_loads) & lanes)
    fault(fmt::format("v{} is read before its load was waited for (vmcnt)", vgpr));
  if (busy_lanes(vgpr, Queue::shared_memory) & lanes)
    fault(fmt::format("v{} is read before its load was waited for (lgkmcnt)", vgpr));
}

void Scoreboard::check_vgpr_write(unsigned vgpr, LaneMask lanes, Writer writer) {
  const Writer loader = vgprs_[vgpr].loaded_by_sampler ? Writer::sample : Writer::vector_load;
  if ((writer != loader && (busy_lanes(vgpr, Queue::vector_loads) & lanes)) ||
      (writer != Writer::shared_memory && (busy_lanes(vgpr, Queue::shared_memory) & lanes)))
    fault(fmt::format("v{} is overwritten before its load was waited for", vgpr));
  for (const Queue queue : export_queues)
    if (busy_lanes(vgpr, queue) & lanes)
      fault(fmt::format("v{} is overwritten before its export was waited for (expcnt)", vgpr));
  if (writer == Writer::alu) return;
  note_use(vgpr, writer == Writer::shared_memory ? Queue::shared_memory : Queue::vector_loads, lanes);
  if (writer != Writer::shared_memory) vgprs_[vgpr].loaded_by_sampler = writer == Writer::sample;
}

void Scoreboard::check_exec_write() const {
  for (const Queue queue : export_queues)
    if (counters_[unsigned(queue)].issued != counters_[unsigned(queue)].finished)
      fault("exec changes before an export was waited for (expcnt)");
}

void Scoreboard::check_barrier() const {
  if (last_shared_access_ > counters_[unsigned(Queue::shared_memory)].finished)
    fault("a barrier is reached before an LDS access was waited for (lgkmcnt)");
}

}  // namespace mezzo::rdna2::sim
