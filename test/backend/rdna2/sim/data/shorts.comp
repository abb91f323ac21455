#version 450
// 16-bit integers, which C widens; and the LDS and scalar accesses that clang's kernels do not reach.
#include "results.glsl"
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 128) in;

layout(set = 0, binding = 3) buffer Shorts { uint16_t shorts[]; };
layout(set = 0, binding = 4) uniform Constants { uvec4 constants[16]; u64vec4 wide[2]; };
shared uint words[512];
shared uvec3 triples[128];
shared uint16_t halves[256];

#define ARITHMETIC(type)                                                                                   \
  {                                                                                                        \
    const type a = type(n.x), b = type(n.y), c = type(n.z), shift = type(n.w & 15u);                       \
    put(int(a + c)); put(int(a - b)); put(int(a * b)); put(int(b * c + a)); put(int(a << shift)); put(int(b >> shift)); \
    put(int(min(a, b))); put(int(max(b, c))); put(int(min(min(a, c), shift))); put(int(max(max(a, c), shift))); \
    put(int(clamp(c, type(30), type(20000)))); put(int(a) * int(c) + int(n.w));                            \
    const type d = a & type(0x8001), e = b & type(0x8001);                                                 \
    put(uvec4(d == e, d != e + type(1), d >= e, d < e + type(1)));                                         \
    if (d < e) put(1); if (d + type(1) >= e) put(2); if (d == e - type(1)) put(3); if (d != e - type(1)) put(4); \
  }

void main() {
  const uint id = gl_LocalInvocationIndex, other = 127u - id;
  start(id);
  const uvec4 n = random[id];
  words[id * 4u] = n.x; words[id * 4u + 2u] = n.y; words[id * 4u + 1u] = n.z; triples[id] = n.wzy;
  halves[id] = uint16_t(n.x >> 16); halves[id + 128u] = uint16_t(n.y);
  barrier();
  put(words[other * 4u] - words[other * 4u + 2u]); put(ivec3(triples[other]));
  put(pack32(u16vec2(halves[other], halves[other + 128u]) * 3us));
  put(pack32(u16vec2(shorts[other], shorts[other + 200u]) * 5us)); put(int(int16_t(shorts[id + 1u])));
  shorts[id + 384u] = (unpack16(n.x) * 7us).y;
  put(~(n.x ^ n.y)); put(~(constants[0].x ^ constants[2].y)); put(~(constants[4].x & constants[2].z)); put(~(constants[0].x | constants[4].y));
  put(constants[8] ^ constants[9] ^ constants[10] ^ constants[11]);
  put(constants[13].x * 8u + constants[15].y); put(constants[13].x * 16u + constants[15].w); put(int(int8_t(constants[6].x)));
  put(uint((wide[0].x + wide[0].y ^ wide[0].z + wide[0].w) + (wide[1].x + wide[1].y ^ wide[1].z + wide[1].w) >> 16));
  const vec2 factors = vec2(n.x & 1u, (n.y & 1u) == 0u ? 3.0 : uintBitsToFloat(0x7f800000u));
  put(floatBitsToUint((factors.y == 0.0 ? 0.0 : factors.x) * (factors.x == 0.0 ? 0.0 : factors.y)));
  int exponent;
  const f16vec4 h = f16vec4(unit(n)) * 8.0hf;
  put(frexp(h.x, exponent)); put(exponent); put(h.y - float16_t(constants[1].x & 3u));
  ARITHMETIC(uint16_t)
  ARITHMETIC(int16_t)
}
