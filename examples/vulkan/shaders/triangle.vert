#version 450

// No locations, and another order than in the fragment shader: the stages are compiled together.
out vec2 position;  // Removed from the variants with no RINGS, which never read it.
out vec3 color;
out float opacity;  // Constant, so it moves into the fragment shader.

void main() {
  const vec2 corners[3] = vec2[](vec2(0.0, -0.8), vec2(0.9, 0.8), vec2(-0.9, 0.8));
  position = corners[gl_VertexIndex];
  color = vec3(equal(ivec3(gl_VertexIndex), ivec3(0, 1, 2)));
  opacity = 1.0;
  gl_Position = vec4(position, 0.0, 1.0);
}
