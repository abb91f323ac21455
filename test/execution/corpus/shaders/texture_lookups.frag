#version 450
// Explicit levels and gradients, fetches, gathers, and integer and multisampled textures.
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform isampler2D numbers;
layout(binding = 2) uniform sampler2DMS samples;
layout(binding = 3) uniform samplerCube sky;
layout(binding = 4) uniform usampler2DArray sheets;
layout(binding = 5) uniform sampler3D volume;
layout(location = 0) in vec4 at;
layout(location = 0) out vec4 colours[7];
layout(location = 7) out ivec4 integers;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  colours[0] = textureLod(picture, at.xy, at.z * 4.0) + 2.0 * textureLodOffset(picture, at.zw, 0.0, ivec2(7, -8));
  colours[1] = textureGrad(picture, at.xy, at.zw * 0.3, at.wz * 0.1) + 2.0 * textureGrad(volume, at.xyz, at.yzw * 0.4, at.wxy * 0.2);
  colours[2] = textureGrad(sky, at.xyz - 0.4, at.yzw * 0.2, at.wxy * 0.1);
  colours[3] = textureGather(picture, at.xy, 2) + 2.0 * textureGatherOffset(picture, at.zw, pixel - 4, 1);
  colours[4] = textureGatherOffsets(picture, at.xy, ivec2[](ivec2(0, 1), ivec2(-2, 3), ivec2(4, 0), ivec2(-1)), 3);
  colours[5] = texelFetchOffset(picture, pixel, 0, ivec2(2, 1)) + 2.0 * texelFetch(samples, pixel, pixel.x & 3);
  colours[6] = textureProjLod(picture, vec3(at.xy, 1.5), 1.0) + 2.0 * texelFetch(volume, ivec3(pixel / 2, pixel.x & 3), 0);
  integers = texture(numbers, at.xy) + 8 * textureGather(numbers, at.zw) + 64 * ivec4(texelFetch(sheets, ivec3(pixel, pixel.x % 3), 0)) +
             512 * textureSamples(samples);
}
