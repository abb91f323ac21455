#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
// Subgroup operations with all lanes, inside a divergent branch, and in a loop that lanes leave one by one.
layout(local_size_x = 80) in;
struct Answers { uvec4 scans, votes, moves, masks, quads; vec4 reals; ivec4 extremes; };
layout(binding = 0) buffer Data { uint seed; Answers answers[160]; };

void main() {
  uint lane = gl_SubgroupInvocationID, noise = (gl_GlobalInvocationID.x + seed) * 2654435761u >> 7;
  Answers mine = Answers(uvec4(0), uvec4(0), uvec4(0), uvec4(0), uvec4(0), vec4(0), ivec4(0));
  uint up = subgroupShuffleUp(noise, 3u), down = subgroupShuffleDown(noise, 2u);
  mine.moves = uvec4(subgroupShuffle(noise, noise % 8u), subgroupShuffleXor(noise, 5u), lane >= 3u ? up : 0u, lane < 6u ? down : 0u);
  mine.quads = uvec4(subgroupQuadBroadcast(noise, 2u), subgroupQuadSwapHorizontal(noise), subgroupQuadSwapVertical(noise), subgroupQuadSwapDiagonal(noise));
  mine.masks = uvec4(gl_SubgroupLtMask.x ^ gl_SubgroupEqMask.y, gl_SubgroupLeMask.y, gl_SubgroupID + 100u * gl_NumSubgroups, subgroupBroadcast(noise, 5u));
  if (noise % 5u > 1u) {
    uvec4 ballot = subgroupBallot((noise & 8u) != 0u);
    mine.scans = uvec4(subgroupInclusiveAdd(noise), subgroupExclusiveXor(noise), subgroupMul(noise | 1u), subgroupExclusiveMin(noise));
    mine.votes = uvec4(subgroupBallotExclusiveBitCount(ballot), subgroupBallotBitCount(ballot), ballot.x ^ ballot.y * 3u,
                       uint(subgroupElect()) + 2u * uint(subgroupAny(lane == 4u)) + 4u * uint(subgroupAll(lane != 2u)) + 8u * uint(subgroupAllEqual(lane / 16u)));
    mine.reals = vec4(subgroupInclusiveAdd(vec2(noise & 255u, 1)), subgroupMax(float(noise & 1023u)), subgroupInclusiveMin(-float(noise & 63u)));
  }
  for (uint turn = 0u; turn < noise % 4u; ++turn)
    mine.extremes += ivec4(subgroupMin(int(noise << 9)), subgroupInclusiveMax(int(noise << 9)), subgroupBroadcastFirst(noise), subgroupBallotFindMSB(subgroupBallot(true)));
  answers[gl_GlobalInvocationID.x] = mine;
}
