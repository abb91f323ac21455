#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
// Clustered reductions, and subgroup operations on bools and doubles, across whole waves.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint seed; uvec4 clusters[128], bits[128]; dvec2 wide[128]; };

void main() {
  uint id = gl_GlobalInvocationID.x, noise = (id + seed) * 2654435761u >> 7;
  uint far = subgroupShuffle(noise, noise % gl_SubgroupSize);
  if (noise % 7u == 0u) return;
  bool odd = (noise & 16u) != 0u;
  clusters[id] = uvec4(subgroupClusteredAdd(noise, 2u), subgroupClusteredMax(noise, 4u), subgroupClusteredOr(noise, 8u), far);
  bits[id] = uvec4(subgroupInclusiveXor(odd), subgroupClusteredAnd(odd, 2u), subgroupBallotBitExtract(subgroupBallot(odd), noise % 8u),
                   subgroupInverseBallot(uvec4(0x5a5a1234u, 0x0ff0f00fu, 0, 0)));
  wide[id] = dvec2(subgroupInclusiveAdd(double(noise & 255u)), subgroupMin(double(noise)));
}
