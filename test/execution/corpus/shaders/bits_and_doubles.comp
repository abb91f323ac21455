#version 450
// Packing, splitting floats, and the double-precision functions.
layout(local_size_x = 32) in;
struct Answers { uvec4 packed; vec4 unpacked[3], split; ivec2 exponents; };
layout(binding = 0) readonly buffer Given { vec4 given[64]; };
layout(binding = 1) buffer Data { Answers answers[64]; vec4 doubles[64][3]; };

void main() {
  uint id = gl_GlobalInvocationID.x, noise = (id + 1u) * 2654435761u;
  vec4 v = given[id], steps = floor(v * 16.0) / 16.0 + 1.0 / 128.0;
  answers[id].packed = uvec4(packHalf2x16(steps.xy), packUnorm2x16(steps.zw), packSnorm4x8(steps), packUnorm4x8(steps) ^ packSnorm2x16(steps.wx));
  answers[id].unpacked = vec4[](unpackUnorm4x8(noise), unpackSnorm4x8(noise), vec4(unpackHalf2x16(noise & 0xbfffbfffu | 0x04000400u), unpackSnorm2x16(noise)));
  vec2 whole, fraction = modf(steps.xy * 5.0, whole);
  answers[id].split = vec4(frexp(steps.zw * 100.0, answers[id].exponents), whole.x + 0.5, fraction.y);
  dvec4 d = dvec4(v);
  doubles[id][0] = vec4(d.x / d.y, sqrt(abs(d.z)), inversesqrt(abs(d.w)), length(d));
  doubles[id][1] = vec4(mod(d.x * 9.0, d.y), fract(d.z * 3.0), roundEven(d.w * 7.3), smoothstep(0.2lf, 0.9lf, d.x));
  doubles[id][2] = vec4(normalize(d.xy), ldexp(d.z, int(id) - 30), packDouble2x32(uvec2(noise, unpackDouble2x32(d.w).y)));
}
