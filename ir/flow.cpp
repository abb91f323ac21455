#include "ir/flow.h"

namespace mezzo::ir {

Flow::Target Flow::begin(bool repeats, Hint hint) {
  Scope scope{.repeats = repeats};
  if (!scopes_.empty()) {
    scope.leaving = builder_.add_local(builder_.shader().types.vector(Scalar::bool_), owner_);
    builder_.store(builder_.deref_var(scope.leaving), builder_.boolean(false));
  }
  scopes_.push_back(scope);
  builder_.begin_loop({}, hint);
  return Target(scopes_.size() - 1);
}

void Flow::exit(Target target) {
  if (!builder_.reachable()) return;
  for (size_t passed = target + 1; passed < scopes_.size(); ++passed) {
    scopes_[passed].is_passed_through = true;
    builder_.store(builder_.deref_var(scopes_[passed].leaving), builder_.boolean(true));
  }
  builder_.break_();
}

void Flow::end() {
  const Scope scope = scopes_.back();
  scopes_.pop_back();
  if (!scope.repeats) builder_.break_();
  builder_.end_loop();
  if (!scope.is_passed_through) return;
  builder_.begin_if(builder_.load(builder_.deref_var(scope.leaving)));
  builder_.break_();
  builder_.end_if();
  // No jump is on its way here. Saying so keeps the outer loop from carrying its flag.
  if (scopes_.back().leaving != unset)
    builder_.store(builder_.deref_var(scopes_.back().leaving), builder_.boolean(false));
}

}  // namespace mezzo::ir
