// Divergent control flow, private arrays, LDS across waves, atomics, and accesses of every size.
#define PHASES 3
#include "kernel.h"

typedef u32 u32x2 __attribute__((ext_vector_type(2)));
typedef u32 u32x3 __attribute__((ext_vector_type(3)));
typedef u32 u32x4 __attribute__((ext_vector_type(4)));
typedef u32 u32x16 __attribute__((ext_vector_type(16), aligned(4)));
typedef u16 u16x2 __attribute__((ext_vector_type(2)));

// One array of each access size, in whichever address space it is declared.
typedef struct {
  u32x4 quads[8];
  u32x3 triples[8];
  u32x2 doubles[8];
  u32 words[8];
  u16 shorts[8];
  u8 bytes[8];
} Arrays;

#define FILL(arrays, index, value)                                                                  \
  (arrays).quads[index] = (u32x4){value, value + 1, value * 3, ~value},                             \
  (arrays).triples[index] = (u32x3){value ^ 5, value * 5, value >> 1},                              \
  (arrays).doubles[index] = (u32x2){value * 7, value - 9}, (arrays).words[index] = value,           \
  (arrays).shorts[index] = index & 1 ? value >> 16 : value, (arrays).bytes[index] = index & 1 ? value >> 16 : value

#define READ(arrays, index)                                                                         \
  do {                                                                                              \
    const u32x4 quad = (arrays).quads[index];                                                       \
    const u32x3 triple = (arrays).triples[index];                                                   \
    const u32x2 two = (arrays).doubles[index];                                                      \
    PUT(quad.x + quad.y * quad.z - quad.w), PUT(triple.x - triple.y * triple.z), PUT(two.x - two.y); \
    PUT((arrays).words[index] - (arrays).words[index % 4 + 3]), PUT((arrays).words[index % 2] * (arrays).words[index % 2 + 5]); \
    PUT((arrays).shorts[index] * 70000u), PUT((i16)(arrays).shorts[index ^ 1] * 70000);             \
    PUT((arrays).bytes[index] * 70000u), PUT((i8)(arrays).bytes[index ^ 1] * 70000);                \
    PUT(BITS(u32, (u16x2){(arrays).shorts[index ^ 2], (arrays).shorts[index ^ 5]} * (u16)3));       \
    PUT(BITS(u32, (u16x2){(arrays).bytes[index ^ 2], (i8)(arrays).bytes[index ^ 5]} * (u16)5));     \
    PUT(BITS(u32, (u16x2){(i8)(arrays).bytes[index ^ 3], (arrays).bytes[index ^ 6]} * (u16)7));     \
  } while (0)

// The totals do not depend on the order of lanes; `own` is each lane's alone, so its old values can be kept.
#define ATOMIC(operation, type, total, own, value)                                                  \
  __atomic_fetch_##operation((type*)(total)++, value, __ATOMIC_RELAXED), PUT(__atomic_fetch_##operation((type*)(own), (value) * 3, __ATOMIC_RELAXED))
#define ATOMICS(space, width, totals, own, value)                                                   \
  do {                                                                                              \
    space u##width* total = (space u##width*)(totals);                                              \
    u##width expected = (value) & 1 ? *(space u##width*)(own) : 3;                                  \
    __atomic_compare_exchange_n((space u##width*)(own), &expected, ~(value), 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
    PUT(expected), PUT(__atomic_exchange_n((space u##width*)(own), (value) >> 1, __ATOMIC_RELAXED)); \
    ATOMIC(add, space u##width, total, own, value), ATOMIC(sub, space u##width, total, own, value); \
    ATOMIC(min, space i##width, total, own, value), ATOMIC(max, space u##width, total, own, (value) * 5); \
    ATOMIC(xor, space u##width, total, own, value), ATOMIC(max, space i##width, total, own, (value) * 7); \
    ATOMIC(or, space u##width, total, own, value), ATOMIC(min, space u##width, total, own, (value) * 9); \
    ATOMIC(and, space u##width, total, own, value);                                                 \
  } while (0)

#ifdef __AMDGCN__
#define LDS __attribute__((address_space(3)))
#else
#define LDS
#endif

SHARED Arrays shared_arrays[LANES / 8];
SHARED u64 shared_totals[LANES], shared_own[LANES];
SHARED u32 shared_rows[3][128];
SHARED u64 shared_wide_rows[2][128];

INLINE u32 tangle(u32 a, u32 b) {
  u32 sum = 0;
  for (u32 outer = 0; outer < (a & 7); ++outer) {
    if ((b >> outer & 3) == 0) continue;
    for (u32 inner = b & 63; inner > 1; inner = inner & 1 ? inner * 3 + 1 : inner / 2) {
      if (inner == 40) break;
      if (inner == 53 + outer) return ~sum;
      sum += inner;
    }
    switch (sum & 7) {
      case 0: sum ^= a;
      case 3: sum *= 3; break;
      case 5: return sum;
      default: sum += outer;
    }
  }
  return sum + 1;
}

// Uniform data and uniform branches.
INLINE GLOBAL u64* uniforms(GLOBAL u64* row, const GLOBAL Inputs* in, u32 lane) {
  u32x16 wide = *(const GLOBAL u32x16*)in->integers[1];
  HIDE(wide, "s");
  u32 sum = 0;
#pragma unroll
  for (u32 index = 0; index < 16; ++index) {
    sum = sum * 1237 + wide[index];
    HIDE(sum, "s");
    sum += 777;
    HIDE(sum, "s");
    if (in->floats[0][index] < in->floats[1][index]) *(volatile GLOBAL u64*)row = sum;
    row += LANES;
  }
  const GLOBAL u32* three = (const GLOBAL u32*)in->integers[2] + lane;
  PUT(three[0] * three[1] - three[2]);
  return row;
}

INLINE void phase(u32 number, u32 lane, const GLOBAL Inputs* restrict in, GLOBAL u64* restrict out) {
  GLOBAL u64* row = out + (number + 1) * 200 * LANES + lane;
  GLOBAL Arrays* global_arrays = (GLOBAL Arrays*)(out + 8 * LANES);
  const u64 wide = in->integers[0][lane];
  const u32 a = wide, b = in->integers[1][lane], index = b & 7, other = LANES - 1 - lane;
  if (number == 0) {
    row = uniforms(row, in, lane);
    Arrays private_arrays;
#pragma unroll 2
    for (u32 step = 0; step < 8; ++step) FILL(private_arrays, (step ^ a % 4 * 2), (a * (step + 77)));
    READ(private_arrays, index);
    FILL(shared_arrays[lane / 8], lane % 8, a), FILL(global_arrays[lane / 8], lane % 8, b);
    shared_totals[lane] = out[lane] = in->integers[2][lane], shared_own[lane] = out[LANES + lane] = ~wide;
    shared_rows[0][lane] = a, shared_rows[2][lane] = b, shared_wide_rows[0][lane] = wide, shared_wide_rows[1][lane] = ~wide;
    PUT(tangle(a, b));
  } else if (number == 1) {
    READ(shared_arrays[other / 8], index);
    READ(global_arrays[other / 8], index);
    PUT(shared_rows[0][other] - shared_rows[2][other]), PUT(shared_wide_rows[0][other] * shared_wide_rows[1][other]);
    PUT(shared_wide_rows[0][other / 2] - shared_wide_rows[0][other / 2 + 3]);
    ATOMICS(LDS, 32, shared_totals + lane % 2 * 32, shared_own + lane, a);
    ATOMICS(LDS, 64, shared_totals + lane % 2 * 32 + 16, shared_own + lane, wide);
    ATOMICS(GLOBAL, 32, out + lane % 2 * 32, out + LANES + lane, a);
    ATOMICS(GLOBAL, 64, out + lane % 2 * 32 + 16, out + LANES + lane, wide);
  } else {
    PUT(shared_totals[lane]), PUT(shared_own[lane]);
    ((GLOBAL u32*)&global_arrays[lane / 8].triples[lane % 8])[3] = 0;  // Padding, which may hold anything.
  }
}
