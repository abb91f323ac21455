#version 450
// Storage images of each shape and several formats, with atomics.
layout(local_size_x = 4, local_size_y = 2) in;
layout(binding = 0, rgba32f) uniform image2D wide;
layout(binding = 1, rg16f) uniform image2DArray sheets;
layout(binding = 2, rgba8) uniform image3D volume;
layout(binding = 3, r32ui) uniform uimage2D counts;
layout(binding = 4, r32i) uniform iimageBuffer list;
layout(binding = 5, rgba16i) uniform iimageCube faces;
layout(binding = 6, r32f) uniform image1D line;

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  int index = at.x + 8 * at.y;
  vec4 texel = imageLoad(wide, at);
  imageStore(wide, at, texel.wzyx + imageLoad(sheets, ivec3(at, 2)) + imageLoad(volume, ivec3(at, 1)));
  imageStore(sheets, ivec3(at, 1), vec4(at, imageSize(sheets).xz));
  imageStore(volume, ivec3(at, 3), vec4(at & 1, 1.0, 0.0));
  imageStore(line, index, imageLoad(wide, at).yyyy);
  imageAtomicAdd(counts, ivec2(at.y, 10), uint(at.x));
  imageAtomicMax(counts, ivec2(0, 11), uint(index));
  uint old = imageAtomicCompSwap(counts, at, uint(at.x), 77u);
  int swapped = imageAtomicExchange(list, index, int(old) - imageSize(list));
  imageAtomicMin(list, 100, -index);
  imageStore(faces, ivec3(at.x & 3, at.y, 4 + at.x / 4), ivec4(swapped, -index, imageSize(faces)));
}
