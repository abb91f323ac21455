// Float arithmetic. No rule removes a test for NaN, or moves a constant that is large enough to be a rounding
// trick.
#include <functional>

#include "ir/rules/conditions.h"
#include "ir/rules/notation.h"

namespace mezzo::ir {
namespace notation {
namespace {

bool product_is_normal(const Match& m) {
  return each_float(m, m.j, m.k, [&](double x, double y) { return is_normal(m, x * y); });
}

bool both_are_small(const Match& m) {
  return each_float(m, m.j, m.k, [](double x, double y) { return std::fabs(x) <= 16 && std::fabs(y) <= 16; });
}

bool has_exact_reciprocal(const Match& m) {
  return each_float(m, m.k, [&](double x) {
    int exponent = 0;
    return std::fabs(std::frexp(x, &exponent)) == 0.5 && is_normal(m, x) && is_normal(m, 1 / x);
  });
}

bool a_is_integral(const Match& m) { return range(m, m.a).is_integral; }
bool a_is_not_negative(const Match& m) { return range(m, m.a).low >= 0; }
bool a_is_scalar(const Match& m) { return m.a.lanes() == 1; }

// Shaders rely on min and max to remove NaN, so those go only where there can be none.
bool a_is_number_within(const Match& m, double least, double most) {
  const FloatRange found = range(m, m.a);
  return !found.may_be_nan && found.is_within(least, most);
}

bool k_is(const Match& m, std::array<double, 4> lanes) {
  const Value value = m.shader.constants[m.k];
  for (unsigned lane = 0; lane < 4; ++lane)
    if ((lane < m.k.lanes() ? value.as_float(lane) : 0) != lanes[lane]) return false;
  return true;
}

bool k_has_zero_tail(const Match& m, unsigned lanes) {
  return m.k.lanes() == lanes && m.shader.constants[m.k].as_float(lanes - 1) == 0;
}

constexpr auto float_table = rule_table({
    exact(fneg(fneg(a)), a),
    exact(fabs(fneg(a)), fabs(a)),
    exact(fabs(fabs(a)), fabs(a)),
    inexact(fabs(a), a).when(a_is_not_negative),  // -0
    exact(fsign(fsign(a)), fsign(a)),

    exact(fadd(a, -0.0), a),
    inexact(fadd(a, 0.0), a),  // -0 + 0 is +0
    exact(fadd(a, fneg(b)), fsub(a, b)),
    inexact(fadd(fadd(a, j), k), fadd(a, fadd(j, k))).when(both_are_small),
    inexact(fadd(fsub(j, a), k), fsub(fadd(j, k), a)).when(both_are_small),
    exact(fsub(a, k), fadd(a, fneg(k))),
    exact(fsub(-0.0, a), fneg(a)),
    inexact(fsub(0.0, a), fneg(a)),
    exact(fsub(a, fneg(b)), fadd(a, b)),
    inexact(fsub(k, fadd(a, j)), fsub(fsub(k, j), a)).when(both_are_small),
    inexact(fsub(k, fsub(j, a)), fadd(a, fsub(k, j))).when(both_are_small),
    inexact(fsub(a, ffloor(a)), ffract(a)),

    exact(fmul(a, 1.0), a),
    exact(fmul(a, -1.0), fneg(a)),
    inexact(fmul(a, 0.0), 0.0),
    inexact(fmul(a, -0.0), 0.0),
    exact(fmul(fneg(a), fneg(b)), fmul(a, b)),
    exact(fmul(fneg(a), k), fmul(a, fneg(k))),
    exact(fmul(fabs(a), fabs(a)), fmul(a, a)),
    inexact(fmul(fmul(a, j), k), fmul(a, fmul(j, k))).when(product_is_normal),
    inexact(fmul(fsign(a), fabs(a)), a),
    inexact(fmul(fsign(a), a), fabs(a)),
    inexact(fmul(fsqrt(a), fsqrt(a)), fabs(a)),
    inexact(fmul(flength(a), flength(a)), fdot(a, a)).WHEN(!may_run_at_16_bits(m)),
    inexact(fmul(select(a, 1.0, 0.0), b), select(a, b, 0.0)),
    inexact(fmul(select(a, 0.0, 1.0), b), select(a, 0.0, b)),
    exact(fdiv(a, k), fmul(a, frcp(k))).when(has_exact_reciprocal),
    exact(fdiv(1.0, a), frcp(a)),
    exact(fdiv(fneg(a), fneg(b)), fdiv(a, b)),
    inexact(fdiv(a, fsqrt(b)), fmul(a, frsqrt(b))),
    inexact(fdiv(a, frcp(b)), fmul(a, b)),
    inexact(fmod(a, 1.0), ffract(a)),
    exact(ffma(a, 1.0, b), fadd(a, b)),
    exact(ffma(a, -1.0, b), fsub(b, a)),
    inexact(ffma(a, 0.0, b), b),
    exact(ffma(a, b, -0.0), fmul(a, b)),
    inexact(ffma(a, b, 0.0), fmul(a, b)),
    exact(ffma(fneg(a), fneg(b), c), ffma(a, b, c)),

    exact(fmin(a, a), a),
    exact(fmax(a, a), a),
    exact(fmin(fmin(a, b), b), fmin(a, b)),
    exact(fmax(fmax(a, b), b), fmax(a, b)),
    exact(fmin(fmin(a, j), k), fmin(a, fmin(j, k))),
    exact(fmax(fmax(a, j), k), fmax(a, fmax(j, k))),
    exact(fmax(a, fneg(a)), fabs(a)),
    exact(fmin(fmax(a, j), k), fclamp(a, j, k)).WHEN(each_float(m, m.j, m.k, std::less_equal())),
    inexact(fmax(fmin(a, k), j), fclamp(a, j, k)).WHEN(each_float(m, m.j, m.k, std::less_equal())),  // NaN
    inexact(fmin(a, k), a).WHEN(a_is_number_within(m, -INFINITY, range(m, m.k).low)),
    inexact(fmax(a, k), a).WHEN(a_is_number_within(m, range(m, m.k).high, INFINITY)),
    inexact(fmin(a, 1.0), fsat(a)).WHEN(a_is_number_within(m, 0, INFINITY)),
    inexact(fmax(a, 0.0), fsat(a)).WHEN(range(m, m.a).high <= 1),
    exact(fclamp(a, 0.0, 1.0), fsat(a)),
    inexact(fclamp(a, j, k), a).WHEN(a_is_number_within(m, range(m, m.j).high, range(m, m.k).low)),
    exact(fsat(fsat(a)), fsat(a)),
    exact(fsat(fmax(a, 0.0)), fsat(a)),
    inexact(fsat(a), a).WHEN(a_is_number_within(m, 0, 1)),

    exact(ffloor(a), a).when(a_is_integral),
    exact(fceil(a), a).when(a_is_integral),
    exact(ftrunc(a), a).when(a_is_integral),
    exact(fround(a), a).when(a_is_integral),
    exact(ffract(ffract(a)), ffract(a)),
    inexact(ffract(a), 0.0).when(a_is_integral),

    inexact(fmix(a, b, 0.0), a),
    inexact(fmix(a, b, 1.0), b),
    inexact(fmix(a, a, b), a),
    inexact(fmix(0.0, a, b), fmul(a, b)),
    inexact(fmix(a, b, select(c, 1.0, 0.0)), select(c, b, a)),
    inexact(fmix(a, b, select(c, 0.0, 1.0)), select(c, a, b)),

    inexact(frcp(frcp(a)), a),
    inexact(frcp(fsqrt(a)), frsqrt(a)),
    inexact(frcp(frsqrt(a)), fsqrt(a)),
    inexact(fsqrt(fmul(a, a)), fabs(a)),
    inexact(fsqrt(fdot(a, a)), flength(a)),
    inexact(flog2(fexp2(a)), a),
    inexact(flog(fexp(a)), a),
    inexact(fpow(a, 0.0), 1.0),
    inexact(fpow(a, 1.0), a),
    inexact(fpow(a, 2.0), fmul(a, a)),
    inexact(fpow(a, 0.5), fsqrt(a)),
    inexact(fpow(a, -0.5), frsqrt(a)),
    inexact(fpow(a, -1.0), frcp(a)),
    inexact(fpow(2.0, a), fexp2(a)),
    exact(fcos(fneg(a)), fcos(a)),
    exact(fcos(fabs(a)), fcos(a)),

    exact(fdot(a, b), fmul(a, b)).when(a_is_scalar),
    exact(fdot(fneg(a), fneg(b)), fdot(a, b)),
    inexact(fdot(a, 0.0), 0.0),
    inexact(fdot(a, k), a["x"]).WHEN(k_is(m, {1, 0, 0, 0})),  // the other lanes may be infinite
    inexact(fdot(a, k), a["y"]).WHEN(k_is(m, {0, 1, 0, 0})),
    inexact(fdot(a, k), a["z"]).WHEN(k_is(m, {0, 0, 1, 0})),
    inexact(fdot(a, k), a["w"]).WHEN(k_is(m, {0, 0, 0, 1})),
    inexact(fdot(a, k), fmul(a["x"], k["x"])).WHEN(k_has_zero_tail(m, 2)),
    inexact(flength(a), fabs(a)).when(a_is_scalar),
    exact(flength(fneg(a)), flength(a)),
    inexact(flength(fnormalize(a)), 1.0),
    inexact(fdistance(a, 0.0), flength(a)),
    inexact(fnormalize(a), fsign(a)).when(a_is_scalar),
    inexact(fnormalize(fnormalize(a)), fnormalize(a)),

    exact(flt(fneg(a), fneg(b)), flt(b, a)),
    exact(fle(fneg(a), fneg(b)), fle(b, a)),
    exact(flt(fneg(a), k), flt(fneg(k), a)),
    exact(flt(k, fneg(a)), flt(a, fneg(k))),
    exact(fle(fneg(a), k), fle(fneg(k), a)),
    exact(fle(k, fneg(a)), fle(a, fneg(k))),
    exact(feq(fneg(a), k), feq(a, fneg(k))),
    exact(fne(fneg(a), k), fne(a, fneg(k))),
    exact(flt(a, a), false),
    exact(fle(fabs(a), 0.0), feq(a, 0.0)),
    exact(feq(fabs(a), 0.0), feq(a, 0.0)),
    exact(fne(fabs(a), 0.0), fne(a, 0.0)),
    exact(flt(0.0, fsat(a)), flt(0.0, a)),
    exact(flt(0.0, fmax(a, 0.0)), flt(0.0, a)),
    inexact(flt(fsub(a, b), 0.0), flt(a, b)),  // a denormal difference may be flushed
    inexact(flt(0.0, fsub(a, b)), flt(b, a)),
    inexact(flt(fadd(a, k), 0.0), flt(a, fneg(k))),
    inexact(flt(0.0, fadd(a, k)), flt(fneg(k), a)),
    inexact(fle(fsub(a, b), 0.0), fle(a, b)),
    inexact(fle(0.0, fsub(a, b)), fle(b, a)),
    exact(flt(a, 0.0), false).when(a_is_not_negative),
    exact(feq(select(a, j, k), b), select(a, feq(j, b), feq(k, b))).WHEN(m.b.is_constant()),
    exact(fne(select(a, j, k), b), select(a, fne(j, b), fne(k, b))).WHEN(m.b.is_constant()),
    exact(flt(select(a, j, k), b), select(a, flt(j, b), flt(k, b))).WHEN(m.b.is_constant()),
    exact(flt(b, select(a, j, k)), select(a, flt(b, j), flt(b, k))).WHEN(m.b.is_constant()),
    exact(fle(select(a, j, k), b), select(a, fle(j, b), fle(k, b))).WHEN(m.b.is_constant()),
    exact(fle(b, select(a, j, k)), select(a, fle(b, j), fle(b, k))).WHEN(m.b.is_constant()),
    exact(fadd(select(a, j, k), b), select(a, fadd(j, b), fadd(k, b))).WHEN(m.b.is_constant()),
    exact(fmul(select(a, j, k), b), select(a, fmul(j, b), fmul(k, b))).WHEN(m.b.is_constant()),
    exact(fsub(b, select(a, j, k)), select(a, fsub(b, j), fsub(b, k))).WHEN(m.b.is_constant()),
});

}  // namespace
}  // namespace notation

constinit const RuleSet float_rules = notation::float_table.set();

}  // namespace mezzo::ir
