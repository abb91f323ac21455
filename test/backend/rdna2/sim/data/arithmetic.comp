#version 450
// Built-in functions that C has no spelling for, and buffer accesses of every size.
#include "results.glsl"
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_atomic_int64 : require
layout(local_size_x = 128) in;

struct Record {
  uvec4 four; uvec3 three; uint one; uvec2 two; uint16_t short_value; int16_t signed_short;
  uint8_t byte_value; int8_t signed_byte; int signed_one; uint64_t wide; int64_t signed_wide;
};
layout(set = 0, binding = 3) buffer Records { Record records[]; };
layout(set = 0, binding = 4) uniform Constants { mat4 matrix; vec4 more[4]; uvec2 pair; uint single; };

#define ATOMICS(unsigned_field, signed_field, U, S, value)                                            \
  put(uint(atomicAdd(unsigned_field, U(value)))); put(uint(atomicMin(unsigned_field, U(value * 3u)))); \
  put(uint(atomicMax(unsigned_field, U(value * 5u)))); put(uint(atomicAnd(unsigned_field, ~U(value << 9)))); \
  put(uint(atomicOr(unsigned_field, U(value >> 9)))); put(uint(atomicXor(unsigned_field, U(value))));  \
  put(uint(atomicMin(signed_field, S(int(value))))); put(uint(atomicMax(signed_field, S(int(value * 7u))))); \
  put(uint(atomicExchange(unsigned_field, U(value & 1u)))); put(uint(atomicCompSwap(unsigned_field, U(1), U(value))))

void main() {
  const uint id = gl_LocalInvocationIndex;
  start(id);
  const uvec4 n = random[id];
  const vec4 x = unit(n) * 8.0 - 4.0, p = unit(n.yzwx) + 0.25;
  put(vec4(sin(x.x), cos(x.y), exp2(x.z), log2(p.x))); put(vec4(sqrt(p.y), inversesqrt(p.z), 1.0 / p.w, pow(p.x, x.y)));
  put(vec4(fract(x.x), sign(x.y), smoothstep(-2.0, 3.0, x.z), clamp(x.w, -1.0, 2.5)));
  put(vec4((x.x + p.x) * 2.0, x.y * p.y * 4.0, (x.z - p.z) * 0.5, mod(x.w, 1.5)));
  put(vec2(int(floor(x.x)), int(floor(x.y + 0.5))));
  const f16vec4 h = f16vec4(x), q = f16vec4(p);
  put(f16vec4(sin(h.x), cos(h.y), exp2(h.z * 0.25hf), log2(q.x))); put(f16vec4(sqrt(q.y), inversesqrt(q.z), 1.0hf / q.w, fract(h.x)));
  put(fma(h.xy, q.xy, h.zw) * 0.25hf + q.zw * q.yx); put(clamp(h.x, -1.0hf, 2.5hf));
  const dvec2 d = dvec2(p.xy);
  put(vec4(fract(d.x * 7.0), inversesqrt(d.y), 1.0 / d.x, sqrt(d.y)));
  put(packHalf2x16(x.xy)); put(packUnorm2x16(floor(p.xy * 16.0) / 16.0)); put(packSnorm2x16(x.zw * 0.3)); put(packUnorm4x8(p));
  put(unpackHalf2x16(n.x & 0xbbffbbffu)); put(unpackSnorm4x8(n.y)); put(unpackUnorm2x16(n.z));
  const int offset = int(n.z & 15u), width = int(n.w & 15u);
  put(ivec3(findMSB(int(n.x)), findMSB(n.y >> offset), findLSB(n.z << width)));
  put(bitfieldInsert(n.x, n.y, offset, width)); put(bitfieldExtract(int(n.x), offset, width));
  put(findMSB(int(single))); put(bitfieldInsert(pair.x, pair.y, int(single & 15u), int(single >> 28)));
  uint carry;
  put(uaddCarry(n.x, n.y, carry)); put(carry); put(usubBorrow(n.z, n.w, carry)); put(carry);
  put(n.x / (n.y >> offset | 1u)); put(n.x - single); put(uint(uint64_t(n.y) * 5ul - packUint2x32(pair) >> 20));
  put(floatBitsToUint(matrix[1].y) ^ floatBitsToUint(more[id & 3u].z));
  put(floatBitsToUint(matrix[0]) ^ floatBitsToUint(matrix[1]) ^ floatBitsToUint(matrix[2]) ^ floatBitsToUint(matrix[3]));
  put(random[single & 63u] ^ random[(single & 63u) + 1u]);

  put(records[id].four); put(ivec3(records[id ^ 128u].three)); put(ivec2(records[id].two));
  put(uint(records[id + 128u].short_value)); put(int(records[id].signed_short));
  put(uint(records[id + 128u].byte_value)); put(int(records[id].signed_byte));
  records[id + 256u].four = n; records[id + 384u].three = n.wzy; records[id + 256u].two = n.zx;
  records[id + 384u].short_value = uint16_t(n.x); records[id].short_value = uint16_t(n.y >> 16);
  records[id + 384u].byte_value = uint8_t(n.z); records[id].byte_value = uint8_t(n.w >> 16);
  ATOMICS(records[id].one, records[id].signed_one, uint, int, n.x);
  ATOMICS(records[id].wide, records[id].signed_wide, uint64_t, int64_t, n.y);
  put(records.length());
}
