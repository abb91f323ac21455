// Every comparison: as a value, as a divergent branch (v_cmpx), and as a uniform branch.
#define PHASES 1
#include "kernel.h"

// The volatile stores keep the branches.
#define VALUE(test) HIDE(a, "v"); PUT((test) ? lane : 200);
#define BRANCH(test) HIDE(a, "v"); if (test) *(volatile GLOBAL u64*)row = 7; row += LANES;
#define UNIFORM(test) HIDE(a, "s"); PUT((test) ? index : 200); HIDE(a, "s"); if (test) *(volatile GLOBAL u64*)row = 7; row += LANES;

#define ORDERS(CASE, b) CASE(a < b) CASE(a <= b) CASE(a == b) CASE(a != b) CASE(a >= b) CASE(a > b)
#define NEGATIONS(CASE)                                                                                  \
  CASE(!(a < b)) CASE(!(a <= b)) CASE(!(a >= b)) CASE(!(a > b)) CASE(__builtin_islessgreater(a, b))      \
  CASE(!__builtin_islessgreater(a, b)) CASE(__builtin_isunordered(a, b)) CASE(!__builtin_isunordered(a, b)) \
  CASE(__builtin_isfpclass(a, 0x2a4))

#define INTEGERS(type) { type a = in->integers[0][lane], b = in->integers[1][lane]; ORDERS(VALUE, b) ORDERS(BRANCH, b) }
#define FLOATS(type, field) \
  { type a = in->field[0][lane], b = in->field[1][lane]; ORDERS(VALUE, b) ORDERS(BRANCH, b) NEGATIONS(VALUE) NEGATIONS(BRANCH) }
#define SCALARS(type) { type a = in->integers[0][index], b = in->integers[1][index]; ORDERS(UNIFORM, b) ORDERS(UNIFORM, 255) }

INLINE void phase(u32 number, u32 lane, const GLOBAL Inputs* restrict in, GLOBAL u64* restrict out) {
  GLOBAL u64* row = out + lane;
  INTEGERS(u16) INTEGERS(i16) INTEGERS(u32) INTEGERS(i32) INTEGERS(u64) INTEGERS(i64)
  FLOATS(f16, halves) FLOATS(f32, floats) FLOATS(f64, doubles)
#pragma nounroll
  for (u32 index = 0; index < LANES; ++index) {
    row = out + ROWS / 2 * LANES + index;
    SCALARS(u32) SCALARS(i32) SCALARS(u64)
  }
}
