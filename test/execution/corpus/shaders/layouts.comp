#version 450
#extension GL_EXT_scalar_block_layout : require
// Aggregates copied between std140, std430, scalar and row-major layouts, with indices that differ by lane.
// Vulkan wants the indices into push constants to be uniform.
layout(local_size_x = 3) in;
struct Item { float weight; vec3 place; mat2x3 frame; bool live; ivec2 tags[2]; };
layout(binding = 0, std140) uniform Padded { Item items[3]; layout(row_major) mat3x4 turned; float spaced[3]; } padded;
layout(binding = 1, std430, row_major) buffer Rows { Item items[3]; mat4x3 turned; } rows;
layout(binding = 2, scalar) buffer Tight { uint count; vec3 points[3]; Item items[]; } tight;
layout(push_constant) uniform Push { vec3 shift; float scale; mat2 spin; uint order[3]; } push;

void main() {
  if (gl_WorkGroupID != uvec3(0)) return;
  uint lane = gl_LocalInvocationIndex, other = (push.order[push.order[0] % 3u] + 2u * lane) % 3u;
  tight.items[lane] = rows.items[lane];
  Item item = padded.items[other];
  item.frame[lane & 1u][other] = padded.spaced[lane];
  item.live = !item.live;
  rows.items[lane] = item;
  rows.turned[lane] = padded.turned[other].wzy * push.scale + push.shift;
  rows.turned[3][lane] = push.spin[push.order[1] & 1u][push.order[2] & 1u];
  tight.points[lane].zx = (padded.turned * item.place).yw;
  tight.count = tight.items.length();
}
