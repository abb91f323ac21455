#version 450
// More descriptor arrays without a size than there are pairs of user SGPRs, and a division that leaves its loop.
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 20) in;
#define SOURCE(n, name) layout(set = n / 2, binding = n) readonly buffer Source##n { float value; } name[];
SOURCE(0, a) SOURCE(1, b) SOURCE(2, c) SOURCE(3, d) SOURCE(4, e) SOURCE(5, f) SOURCE(6, g)
layout(set = 0, binding = 9) buffer Sums { float sums[20]; };
layout(push_constant) uniform Steps { uint steps; };

void main() {
  uint id = gl_LocalInvocationIndex;
  float sum = a[0].value + b[nonuniformEXT(id & 1u)].value + c[1].value + d[0].value + e[nonuniformEXT(id / 10u)].value;
  float divisor = abs(f[0].value * g[1].value) + float(gl_NumWorkGroups.x + id);
  for (uint step = 0u; step <= (steps + id) % 4u; ++step) sum = sum / divisor + 1.0;
  sums[id] = sum;
}
