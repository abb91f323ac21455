#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
// words-in:  3 4 5 7  0 0 0 0  0 0 0 0  0 0 0 0
// words-out: 4 3 7 5  0 3 7 12  15 4 15 15  13 2 13 13
// Subgroup operations see only the lanes that took the same branch.
layout(local_size_x = 4) in;
layout(std430, binding = 0) buffer Data { uint values[4], before[4], sums[4], ballots[4]; };

void main() {
  uint lane = gl_LocalInvocationIndex, value = values[lane];
  values[lane] = subgroupShuffleXor(value, 1u);
  before[lane] = subgroupExclusiveAdd(value);
  if ((value & 1u) != 0u) {
    sums[lane] = subgroupAdd(value);
    ballots[lane] = subgroupBallot(true).x;
  } else {
    sums[lane] = subgroupAdd(value);
    ballots[lane] = subgroupBallot(true).x;
  }
}
