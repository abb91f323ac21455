#version 450
// Attributes and outputs of each shape, shared locations, and outputs indexed at run time.
layout(location = 0) in mat3x2 frame;
layout(location = 3) in ivec3 picks;
layout(location = 4, component = 0) in vec2 front;
layout(location = 4, component = 2) in float back;
layout(location = 5) in vec4 listed[2];
struct Pair { float first; uvec2 second; };
layout(location = 0) out Block { vec3 place; flat Pair pair; mat2 spin; } block;
layout(location = 5, component = 1) out vec2 inner;
layout(location = 5, component = 3) out float last;
layout(location = 6) out vec2 table[3];
out float gl_ClipDistance[5];
out float gl_CullDistance[2];

void main() {
  block.place = front * frame;
  block.pair = Pair(back, uvec2(gl_VertexIndex, gl_InstanceIndex));
  block.spin = mat2(frame[picks.x % 3], listed[picks.y & 1].zw);
  inner = front.yx;
  last = inner.x + back;
  table = vec2[](vec2(1.0), vec2(2.0), vec2(3.0));
  table[picks.z % 3][picks.x & 1] += back;
  for (int i = 0; i < 5; ++i) gl_ClipDistance[i] = listed[i / 4][i % 4];
  gl_CullDistance = float[](front.x, back);
  gl_PointSize = 1.0 + abs(back);
  gl_Position = listed[1];
}
