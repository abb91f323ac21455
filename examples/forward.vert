#version 310 es
// Linear blend skinning with four joints to a vertex.

layout(std140, set = 0, binding = 0) uniform Pose {
  mat4 view_projection;
  mat4 joints[64];
};

layout(location = 0) in vec3 position;
layout(location = 1) in mediump vec3 normal;
layout(location = 2) in vec2 texture_coordinate;
layout(location = 3) in uvec4 joint_indices;
layout(location = 4) in vec4 joint_weights;

layout(location = 0) out vec3 world_position;
layout(location = 1) out mediump vec3 world_normal;
layout(location = 2) out vec2 uv;

void main() {
  mat4 skin = mat4(0.0);
  for (int i = 0; i < 4; ++i) skin += joints[joint_indices[i] % 64u] * joint_weights[i];

  vec4 world = skin * vec4(position, 1.0);
  world_position = world.xyz;
  world_normal = normalize(mat3(skin) * normal);
  uv = texture_coordinate;
  gl_Position = view_projection * world;
}
