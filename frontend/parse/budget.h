// Bounds the work that happens inside glslang.
//
// glslang calls nothing of ours while it expands a macro or fills a constant array, but it does allocate. So
// this file replaces the global `operator new` with one that charges the thread's current budget, and unwinds
// through glslang when that is spent. Nearly all that glslang had allocated by then goes with its pool.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

namespace mezzo::frontend {

struct Budget {
  size_t bytes_left = 0;
  /// An allocation from a frame below this address also spends the budget, which bounds recursion.
  uintptr_t lowest_frame = 0;
};

struct BudgetSpent : std::bad_alloc {
  explicit BudgetSpent(const Budget* spent) : budget(spent) {}
  const Budget* budget;
};

/// Charges this thread's allocations to `budget` until the end of the scope.
class BudgetScope {
 public:
  explicit BudgetScope(Budget& budget);
  BudgetScope(const BudgetScope&) = delete;
  BudgetScope& operator=(const BudgetScope&) = delete;
  ~BudgetScope();

 private:
  Budget* outer_;
};

}  // namespace mezzo::frontend
