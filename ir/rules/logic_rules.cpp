// Bools and selects. A negated float comparison stays negated, because the opposite one differs for NaN.
#include "ir/rules/conditions.h"
#include "ir/rules/notation.h"

namespace mezzo::ir {
namespace notation {
namespace {

bool is_bool(const Match& m) { return m.type.is_bool(); }

bool picks_one_factor(const Match& m) { return m.b.lanes() > 1 && m.a.is_splat() && m.c.is_splat(); }

bool b_is_no_nan(const Match& m) { return !range(m, m.b).may_be_nan; }

constexpr auto logic_table = rule_table({
    exact(bnot(bnot(a)), a),
    exact(bnot(feq(a, b)), fne(a, b)),
    exact(bnot(fne(a, b)), feq(a, b)),
    exact(bnot(ieq(a, b)), ine(a, b)),
    exact(bnot(ine(a, b)), ieq(a, b)),
    exact(bnot(ilt(a, b)), ile(b, a)),
    exact(bnot(ile(a, b)), ilt(b, a)),
    exact(bnot(ult(a, b)), ule(b, a)),
    exact(bnot(ule(a, b)), ult(b, a)),

    exact(band(a, a), a),
    exact(band(a, true), a),
    exact(band(a, false), false),
    exact(band(a, bnot(a)), false),
    exact(band(band(a, b), b), band(a, b)),
    exact(band(bor(a, b), b), b),
    exact(band(bor(bnot(a), b), a), band(a, b)),
    exact(bor(a, a), a),
    exact(bor(a, false), a),
    exact(bor(a, true), true),
    exact(bor(a, bnot(a)), true),
    exact(bor(bor(a, b), b), bor(a, b)),
    exact(bor(band(a, b), b), b),
    exact(bor(band(bnot(a), b), a), bor(a, b)),
    exact(bxor(a, a), false),
    exact(bxor(a, false), a),
    exact(bxor(a, true), bnot(a)),
    exact(bxor(bnot(a), bnot(b)), bxor(a, b)),

    exact(select(a, b, b), b),
    exact(select(bnot(a), b, c), select(a, c, b)),
    exact(select(a, select(a, b, c), c), select(a, b, c)),
    exact(select(a, b, select(a, b, c)), select(a, b, c)),
    exact(select(a, select(b, k, j), j), select(band(a, b), k, j)),
    exact(select(a, true, b), bor(a, b)).when(is_bool),
    exact(select(a, b, false), band(a, b)).when(is_bool),
    exact(select(a, false, b), band(bnot(a), b)).when(is_bool),
    exact(select(a, b, true), bor(bnot(a), b)).when(is_bool),
    exact(select(a, a, b), bor(a, b)).when(is_bool),
    exact(select(a, b, a), band(a, b)).when(is_bool),
    exact(select(ieq(a, b), a, b), b),
    exact(select(ine(a, b), a, b), a),
    exact(select(ilt(a, b), a, b), imin(a, b)),
    exact(select(ilt(a, b), b, a), imax(a, b)),
    exact(select(ile(a, b), a, b), imin(a, b)),
    exact(select(ile(a, b), b, a), imax(a, b)),
    exact(select(ult(a, b), a, b), umin(a, b)),
    exact(select(ult(a, b), b, a), umax(a, b)),
    exact(select(ule(a, b), a, b), umin(a, b)),
    exact(select(ule(a, b), b, a), umax(a, b)),
    exact(select(ilt(a, 0), ineg(a), a), iabs(a)),
    inexact(select(a, fmul(b, c), b), fmul(b, select(a, c, 1.0))).when(picks_one_factor),  // denormals
    inexact(select(flt(a, b), a, b), fmin(a, b)).when(b_is_no_nan),  // zeros of both signs
    inexact(select(flt(b, a), a, b), fmax(a, b)).when(b_is_no_nan),
    inexact(select(fle(a, b), a, b), fmin(a, b)).when(b_is_no_nan),
    inexact(select(fle(b, a), a, b), fmax(a, b)).when(b_is_no_nan),
    inexact(select(flt(a, 0.0), fneg(a), a), fabs(a)),
    inexact(select(fle(0.0, a), a, fneg(a)), fabs(a)),
    inexact(select(flt(0.0, a), a, fneg(a)), fabs(a)),
});

}  // namespace
}  // namespace notation

constinit const RuleSet logic_rules = notation::logic_table.set();

}  // namespace mezzo::ir
