#version 450
// Depth comparisons on each shape.
layout(binding = 0) uniform sampler2DShadow flat_map;
layout(binding = 1) uniform sampler2DArrayShadow cascades;
layout(binding = 2) uniform samplerCubeShadow around;
layout(binding = 3) uniform samplerCubeArrayShadow arounds;
layout(binding = 4) uniform sampler1DShadow line;
layout(location = 0) in vec4 at;
layout(location = 0) out vec4 lit[4];

void main() {
  float depth = abs(at.w);
  lit[0] = vec4(texture(flat_map, vec3(at.xy * 3.0, depth)), textureProj(flat_map, vec4(at.xy, depth, 1.25)),
                textureLodOffset(flat_map, vec3(at.yz, depth), 0.0, ivec2(1, -2)), texture(line, vec3(at.xy, depth)));
  lit[1] = vec4(texture(cascades, vec4(at.xy, at.z * 3.0, depth)), texture(around, vec4(at.xyz - 0.4, depth)),
                texture(arounds, vec4(at.xyz - 0.4, at.x * 3.0), depth), textureGrad(flat_map, vec3(at.xy, depth), at.yz * 0.2, at.zx * 0.1));
  lit[2] = textureGather(flat_map, at.xy, depth);
  lit[3] = textureGatherOffset(cascades, vec3(at.xy, at.z * 3.0), depth, ivec2(2, -1));
}
