#include "frontend/parse/budget.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace mezzo::frontend {
namespace {

constinit thread_local Budget* current = nullptr;

void charge(Budget& budget, size_t bytes) {
  if (bytes > budget.bytes_left || uintptr_t(__builtin_frame_address(0)) < budget.lowest_frame) {
    current = nullptr;
    throw BudgetSpent(&budget);
  }
  budget.bytes_left -= bytes;
}

}  // namespace

BudgetScope::BudgetScope(Budget& budget) : outer_(std::exchange(current, &budget)) {}

BudgetScope::~BudgetScope() { current = outer_; }

}  // namespace mezzo::frontend

void* operator new(size_t bytes) {
  if (mezzo::frontend::current) mezzo::frontend::charge(*mezzo::frontend::current, bytes);
  void* memory = std::malloc(std::max<size_t>(bytes, 1));
  if (!memory) throw std::bad_alloc();
  return memory;
}

// The rest of the family is replaced too, since sanitizers bring versions that do not call the one above.
void* operator new[](size_t bytes) { return operator new(bytes); }
void* operator new(size_t bytes, const std::nothrow_t&) noexcept {
  return std::malloc(std::max<size_t>(bytes, 1));
}
void* operator new[](size_t bytes, const std::nothrow_t& tag) noexcept { return operator new(bytes, tag); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete[](void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }
void operator delete[](void* memory, size_t) noexcept { std::free(memory); }
