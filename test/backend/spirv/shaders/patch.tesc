#version 450
// Each invocation writes single lanes of outputs that its neighbours share.
layout(vertices = 3) out;
layout(location = 0) in vec3 normal[];
layout(location = 0) out vec3 patch_normal[];
layout(location = 1) patch out vec4 weights;
void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  gl_out[gl_InvocationID].gl_PointSize = 1.0;
  patch_normal[gl_InvocationID].xz = normal[gl_InvocationID].zx;
  weights[gl_InvocationID] = float(gl_PatchVerticesIn);
  barrier();
  gl_TessLevelOuter[gl_InvocationID] = weights[(gl_InvocationID + 1) % 3];
  gl_TessLevelInner[0] = 2.0;
}
