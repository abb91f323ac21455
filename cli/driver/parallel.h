// Runs compiles on several threads, each with a stack that suffices for the deepest source allowed.
#pragma once

#include <cstddef>
#include <functional>

namespace mezzo::cli {

/// The number of cores that this process may use.
unsigned usable_cores();

/// Lets the main thread's stack grow as large as those of the workers.
void enlarge_main_stack();

/// Calls `work` for each index below `count`, started in order, on this thread and up to `threads` - 1
/// others. `work` must not throw.
void for_each_in_parallel(size_t count, unsigned threads, const std::function<void(size_t)>& work);

}  // namespace mezzo::cli
