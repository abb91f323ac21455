#version 450
#extension GL_EXT_demote_to_helper_invocation : require
// Demoted lanes go on feeding derivatives, and stop writing memory.
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) buffer Marks { uint visits; uint marks[]; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  uvec2 pixel = uvec2(gl_FragCoord.xy);
  marks[pixel.y * 16u + pixel.x] = 100u;
  if ((pixel.x * 3u + pixel.y) % 4u == 1u) demote;
  marks[pixel.y * 16u + pixel.x] += pixel.x;
  atomicAdd(visits, 1u);
  vec4 first = texture(picture, uv * 3.0);
  colour = texture(picture, first.xy) + dFdxFine(float(helperInvocationEXT()));
}
