#version 320 es
// Samples with 16-bit coordinates and results, and each kind of 16-bit varying and output.
precision mediump float;
precision mediump int;
layout(binding = 0) uniform mediump sampler2D picture;
layout(binding = 1) uniform mediump samplerCube sky;
layout(binding = 2) uniform mediump sampler2DArray sheets;
layout(binding = 3) uniform mediump isampler2D numbers;
layout(binding = 4) uniform mediump sampler2DShadow shadows;
layout(location = 0) in vec4 at;
layout(location = 1) flat in ivec3 picks;
layout(location = 2) flat in vec3 tint;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec3 layered;
layout(location = 2) out ivec4 integers;
layout(location = 3) out uvec2 counts;
layout(location = 4) out float lit;

void main() {
  colour = texture(picture, at.xy).wzyx * vec4(tint, 1.0) + texture(sky, at.xyz).y;
  layered = texture(sheets, vec3(at.zw, picks.x)).yzw + textureLod(picture, at.wx, at.y).xzw + textureGather(picture, at.yz, 1).xyw;
  integers = texelFetch(numbers, picks.yz + ivec2(gl_FragCoord.xy), 0) * -900;
  counts = uvec2(picks.xy + 1) * 9000u;
  lit = texture(shadows, abs(at.xyz));
}
