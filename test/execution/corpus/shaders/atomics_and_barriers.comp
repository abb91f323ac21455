#version 450
// Waves of one workgroup meet in shared memory; the atomics commute, or each has a word of its own.
layout(local_size_x = 24, local_size_y = 5) in;
layout(binding = 0) buffer Data { uint bits[3]; int least, most; uint own[240]; vec3 sums[2]; };
shared uint total;
shared int extremes[2];
shared vec3 partial[120];

void main() {
  uint lane = gl_LocalInvocationIndex, mine = lane + 120u * gl_WorkGroupID.x, noise = (own[mine] + mine) * 2654435761u;
  if (lane == 0u) {
    total = 0u;
    extremes = int[](0, 0);
  }
  partial[lane] = vec3(noise & 15u, lane, 1);
  barrier();
  if (noise % 3u != 0u) atomicAdd(total, noise >> 8);
  atomicMin(extremes[0], int(noise));
  atomicMax(extremes[1], int(noise));
  for (uint stride = 64u; stride > 0u; stride /= 2u) {
    if (lane < stride && lane + stride < 120u) partial[lane] += partial[lane + stride];
    barrier();
  }
  atomicOr(bits[0], 1u << noise % 29u);
  atomicAnd(bits[1], ~(lane & 1u));
  atomicXor(bits[2], noise);
  atomicMin(least, extremes[0]);
  atomicMax(most, extremes[1]);
  uint seen = atomicCompSwap(own[mine], 2u, total);
  atomicAdd(own[mine], atomicExchange(own[mine], seen * 7u));
  if (lane == 119u) sums[gl_WorkGroupID.x] = partial[0];
}
