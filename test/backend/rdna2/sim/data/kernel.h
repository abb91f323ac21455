// Lets one C source build as a gfx1030 kernel and as a native program. A source defines `phase`, which every
// lane of one workgroup runs PHASES times, with a barrier in between. Results go in rows of one u64 per lane.
typedef unsigned char u8;
typedef signed char i8;
typedef unsigned short u16;
typedef short i16;
typedef unsigned u32;
typedef int i32;
typedef unsigned long u64;
typedef long i64;
typedef _Float16 f16;
typedef float f32;
typedef double f64;

#define LANES 96
#define ROWS 1024
#define INLINE static inline __attribute__((always_inline))
#define BITS(type, ...) __builtin_bit_cast(type, (__VA_ARGS__))

// The test fills this in: three random numbers of each type per lane, with many edge values.
typedef struct {
  u64 integers[3][LANES];
  f64 doubles[3][LANES];
  f32 floats[3][LANES];
  f16 halves[3][2 * LANES];
} Inputs;

#ifdef __AMDGCN__
#define GLOBAL __attribute__((address_space(1)))
#define SHARED static __attribute__((address_space(3), loader_uninitialized))
#else
#define GLOBAL
#define SHARED static
#endif

INLINE void phase(u32 number, u32 lane, const GLOBAL Inputs* restrict in, GLOBAL u64* restrict out);

#ifdef __AMDGCN__
__attribute__((amdgpu_kernel)) void kernel(const GLOBAL Inputs* restrict in, GLOBAL u64* restrict out) {
#pragma unroll
  for (u32 number = 0; number < PHASES; ++number) {
    phase(number, __builtin_amdgcn_workitem_id_x(), in, out);
    if (number + 1 == PHASES) break;
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  }
}
#else
#include <stdio.h>

int main(void) {
  static Inputs in;
  static u64 out[ROWS * LANES];
  if (fread(&in, sizeof in, 1, stdin) != 1) return 1;
  for (u32 number = 0; number < PHASES; ++number)
    for (u32 lane = 0; lane < LANES; ++lane) phase(number, lane, &in, out);
  return fwrite(out, sizeof out, 1, stdout) != 1;
}
#endif

// Processors choose different NaNs.
INLINE u64 bits_f16(f16 value) { return value != value ? 1 : BITS(u16, value); }
INLINE u64 bits_f32(f32 value) { return value != value ? 1 : BITS(u32, value); }
INLINE u64 bits_f64(f64 value) { return value != value ? 1 : BITS(u64, value); }

#define PUT(value) (*row = (value), row += LANES)
#define MIN(a, b) __builtin_elementwise_min(a, b)
#define MAX(a, b) __builtin_elementwise_max(a, b)

// Makes the compiler forget where a value came from, so that each case gets instructions of its own.
#ifdef __AMDGCN__
#define HIDE(value, registers) __asm__ volatile("" : "+" registers(value))
#else
#define HIDE(value, registers)
#endif
