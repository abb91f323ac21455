#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
// A list walked to a different depth in each lane, and stores and atomics through references.
layout(local_size_x = 8) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node { Node next; vec3 value; uint visits; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Results { vec4 sums[]; };
layout(push_constant) uniform Roots { Results results; Node head; };

void main() {
  uint id = gl_GlobalInvocationID.x + 16u * gl_GlobalInvocationID.y;
  vec4 sum = vec4(0.0);
  for (Node node = head; uvec2(node) != uvec2(0) && sum.w < float(id % 13u); node = node.next) {
    sum += vec4(node.value, 1.0);
    atomicAdd(node.visits, id);
  }
  results.sums[id] = sum;
}
