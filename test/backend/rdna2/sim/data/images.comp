#version 450
// Storage images and texel buffers.
#include "results.glsl"
layout(local_size_x = 128) in;

layout(set = 0, binding = 3, rgba32f) uniform image2D colors;
layout(set = 0, binding = 4, r32ui) uniform uimage2DArray counts;
layout(set = 0, binding = 5, r32i) uniform iimage3D volume;
layout(set = 0, binding = 6, rgba32f) uniform imageBuffer texels;

void main() {
  const int id = int(gl_LocalInvocationIndex);
  start(id);
  const uvec4 n = random[id];
  const ivec2 at = ivec2(id % 16, id / 16);
  const ivec3 deep = ivec3(id % 8, id / 8 % 4, id / 32);
  put(imageLoad(colors, at)); put(f16vec4(imageLoad(colors, at + ivec2(0, 8))));
  imageStore(colors, at, unit(n)); imageStore(colors, at + ivec2(0, 8), vec4(f16vec4(unit(n)) * 2.0hf));
  put(imageSize(colors)); put(imageSize(counts)); put(imageSize(volume)); put(imageSize(texels));
  put(imageAtomicAdd(counts, deep, n.x)); put(imageAtomicMin(counts, deep, n.y)); put(imageAtomicMax(counts, deep, n.z));
  put(imageAtomicAnd(counts, deep, n.w)); put(imageAtomicOr(counts, deep, n.x >> 7)); put(imageAtomicXor(counts, deep, n.y));
  put(imageAtomicExchange(counts, deep, n.z & 1u)); put(imageAtomicCompSwap(counts, deep, 1u, n.w));
  put(imageAtomicMin(volume, deep, int(n.x))); put(imageAtomicMax(volume, deep, int(n.y)));
  put(imageLoad(texels, id)); put(imageLoad(texels, id + 128).x); put(imageLoad(texels, id + 129).xy);
  put(vec4(imageLoad(texels, id + 130).xyz, 0)); put(f16vec4(imageLoad(texels, id + 131)));
  put(f16vec2(imageLoad(texels, id + 132).xy)); put(f16vec4(f16vec3(imageLoad(texels, id + 133).xyz), 0));
  imageStore(texels, id, unit(n));
}
