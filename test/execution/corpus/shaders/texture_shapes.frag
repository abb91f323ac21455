#version 450
// Every shape of texture, with implicit levels, and their sizes.
layout(binding = 0) uniform sampler1D line;
layout(binding = 1) uniform sampler1DArray lines;
layout(binding = 2) uniform sampler2DArray sheets;
layout(binding = 3) uniform sampler3D volume;
layout(binding = 4) uniform samplerCube sky;
layout(binding = 5) uniform samplerCubeArray skies;
layout(binding = 6) uniform texture2D picture;
layout(binding = 7) uniform sampler filtering;
layout(binding = 8) uniform samplerBuffer list;
layout(location = 0) in vec4 at;
layout(location = 0) out vec4 colours[6];
layout(location = 6) out ivec4 sizes;

void main() {
  vec3 direction = at.xyz - 0.4;
  colours[0] = texture(line, at.x * 5.0) + 2.0 * texture(lines, at.yz * 3.0);
  colours[1] = texture(sheets, at.xyz * 3.0, 0.5);
  colours[2] = texture(volume, at.xyz * 4.0) + 2.0 * textureProj(volume, vec4(at.xyz, 2.0));
  colours[3] = texture(sky, direction);
  colours[4] = texture(skies, vec4(direction.zxy, at.w * 3.0));
  colours[5] = textureOffset(sampler2D(picture, filtering), at.xy * 4.0, ivec2(-3, 2)) + texelFetch(list, int(gl_FragCoord.x));
  sizes = ivec4(textureSize(sheets, 0) + 100 * textureSize(skies, 0), textureSize(list)) +
          10000 * ivec4(textureSize(lines, 0), textureSize(volume, 0).z, textureQueryLevels(volume));
}
