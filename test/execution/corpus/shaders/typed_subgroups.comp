#version 450
// Scans and shuffles of narrow, wide and boolean values, with some lanes inactive, across both halves of a wave64.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint seeds[64]; uint64_t results[64][12]; };

void main() {
  uint id = gl_LocalInvocationIndex, seed = seeds[id] * 2654435761u + id * 40503u;
  uint64_t wide = uint64_t(seed) * 0x9e3779b97f4a7c15ul;
  results[id][0] = subgroupShuffle(wide, seed % gl_SubgroupSize);
  results[id][1] = subgroupShuffleXor(uint16_t(seed), gl_SubgroupSize / 2u);
  if (seed % 5u == 0u) return;
  results[id][2] = subgroupInclusiveAdd(wide);
  results[id][3] = subgroupExclusiveMul(wide | 1ul);
  results[id][4] = uint64_t(subgroupMin(int64_t(wide)));
  results[id][5] = subgroupExclusiveMax(wide);
  results[id][6] = uint64_t(subgroupExclusiveMin(int16_t(seed)));
  results[id][7] = subgroupInclusiveMul(seed | 1u);
  results[id][8] = uint64_t(subgroupInclusiveAdd(double(seed & 255u)));
  results[id][9] = uint64_t(subgroupExclusiveAnd(seed % 7u != 0u));
  results[id][10] = uint64_t(subgroupXor((seed & 8u) != 0u));
  results[id][11] = subgroupAdd(uint16_t(seed));
}
