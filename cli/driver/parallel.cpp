#include "cli/driver/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <vector>

#include "frontend/parse/limits.h"

namespace mezzo::cli {
namespace {

struct Queue {
  size_t count;
  const std::function<void(size_t)>& work;
  std::atomic<size_t> next = 0;
};

void* drain(void* shared) {
  Queue& queue = *static_cast<Queue*>(shared);
  for (size_t index = queue.next++; index < queue.count; index = queue.next++) queue.work(index);
  return nullptr;
}

}  // namespace

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void enlarge_main_stack() {
  rlimit stack{};
  if (getrlimit(RLIMIT_STACK, &stack) != 0 || stack.rlim_cur >= frontend::limits::stack_bytes) return;
  stack.rlim_cur = std::min<rlim_t>(frontend::limits::stack_bytes, stack.rlim_max);
  setrlimit(RLIMIT_STACK, &stack);
}

// std::thread cannot choose the size of its stack.
void for_each_in_parallel(size_t count, unsigned threads, const std::function<void(size_t)>& work) {
  Queue queue{count, work};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, frontend::limits::stack_bytes);
  std::vector<pthread_t> workers;
  // When the system refuses a thread, those that it granted share the work.
  for (pthread_t worker{}; workers.size() + 1 < std::min<size_t>(threads, count); workers.push_back(worker))
    if (pthread_create(&worker, &attributes, drain, &queue) != 0) break;
  pthread_attr_destroy(&attributes);
  drain(&queue);
  for (const pthread_t worker : workers) pthread_join(worker, nullptr);
}

}  // namespace mezzo::cli
