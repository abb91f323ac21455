#version 450
// Lavapipe's subgroups are smaller than a wave, so the reference works from each operation's definition.
// A general shuffle is left out: ACO does it through wave-shared VGPRs, which mezzo never allocates.
#include "results.glsl"
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 128) in;

uint id, lane;
uint value_of(uint other) { return random[id - lane + other].x; }
bool is_active(uint other) { return (random[id - lane + other].y & 3u) != 0u; }

#ifdef REFERENCE
uint sum(uint first, uint end) {
  uint total = 0u;
  for (uint other = first; other < end; ++other) total += is_active(other) ? value_of(other) : 0u;
  return total;
}
uint count(uint end) {
  uint total = 0u;
  for (uint other = 0u; other < end; ++other) total += uint(is_active(other));
  return total;
}
uint first_active() {
  uint other = 0u;
  while (!is_active(other)) ++other;
  return other;
}
#define EITHER(operation, definition) put(definition)
#else
#define EITHER(operation, definition) put(operation)
#endif

void main() {
  id = gl_LocalInvocationIndex;
  lane = id % WAVE_SIZE;
  start(id);
  const uint value = value_of(lane);
  EITHER(gl_SubgroupInvocationID, lane);
  EITHER(subgroupShuffleXor(value, 5u), value_of(lane ^ 5u));
  EITHER(subgroupBroadcast(value, 19u), value_of(19u));
  EITHER(subgroupQuadBroadcast(value, 2u), value_of(lane & ~3u | 2u));
  EITHER(subgroupQuadSwapVertical(value), value_of(lane ^ 2u));
  if (!is_active(lane)) return;
  EITHER(subgroupAdd(value), sum(0u, WAVE_SIZE));
  EITHER(subgroupInclusiveAdd(value), sum(0u, lane + 1u));
  EITHER(subgroupExclusiveAdd(value), sum(0u, lane));
  EITHER(subgroupClusteredAdd(value, 8u), sum(lane & ~7u, (lane | 7u) + 1u));
  EITHER(subgroupClusteredAdd(value, 32u), sum(lane & ~31u, (lane | 31u) + 1u));
  EITHER(subgroupBallotExclusiveBitCount(subgroupBallot(true)), count(lane));
  EITHER(subgroupBallotBitCount(subgroupBallot(true)), count(WAVE_SIZE));
  EITHER(subgroupBroadcastFirst(value), value_of(first_active()));
  EITHER(uint(subgroupElect()), uint(lane == first_active()));
}
