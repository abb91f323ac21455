#version 450
// Every kind of lookup. Levels are chosen well away from where one mip gives way to the next.
#include "results.glsl"

layout(set = 0, binding = 3) uniform sampler2D plain;
layout(set = 0, binding = 4) uniform sampler2DArray layered;
layout(set = 0, binding = 5) uniform sampler3D solid;
layout(set = 0, binding = 6) uniform samplerCubeArray cubes;
layout(set = 0, binding = 7) uniform sampler2DShadow shadow;
layout(set = 0, binding = 8) uniform sampler1DArray lines;

void main() {
  const ivec2 pixel = ivec2(gl_FragCoord.xy);
  const int id = pixel.y * 16 + pixel.x;
  start(id);
  const vec4 r = unit(random[id]);
  const vec2 uv = gl_FragCoord.xy / 8.0 + 0.013;  // Two texels to a pixel.
  const vec2 dx = vec2(0.25, 0.01), dy = vec2(0.02, 0.06);
  const vec3 compared = vec3(uv, r.z);
  const ivec2 step = ivec2(-3, 2);
  const float level = float(id % 3);
  put(texture(plain, uv)); put(texture(plain, uv, 1.0).yw); put(textureLod(plain, r.xy, level)); put(textureLod(plain, r.yx, 0.0).z);
  put(textureGrad(plain, r.xy, dx, dy)); put(textureOffset(plain, uv, step)); put(textureOffset(plain, uv, step, -1.0));
  put(textureLodOffset(plain, r.zw, level, step)); put(textureLodOffset(plain, r.wz, 0.0, step)); put(textureGradOffset(plain, r.xy, dy, dx, step));
  put(textureGather(plain, r.xy, 1)); put(textureGatherOffset(plain, r.xy, step, 2));
  put(texelFetch(plain, pixel, 0)); put(texelFetch(plain, pixel / 4, id % 3)); put(round(textureQueryLod(plain, uv)));
  put(textureSize(plain, 2)); put(textureQueryLevels(plain)); put(textureSize(cubes, 1)); put(textureSize(lines, 0));
  put(texture(layered, vec3(uv, r.x * 3.0))); put(textureLod(solid, r.xyz, 0.0)); put(texture(lines, vec2(uv.x, r.y * 3.0)));
  put(textureGrad(solid, r.zyx, vec3(0.01, 0.01, 0.5), vec3(0.01)));
  put(textureLod(cubes, vec4(r.xyz - 0.5, r.w * 1.4), level));
  put(texture(cubes, vec4(uv - 1.0, 1.1, 1.0)));
  put(vec4(texture(shadow, compared), texture(shadow, compared, 1.0), textureLod(shadow, r.xyz, level), textureLod(shadow, r.zyx, 0.0)));
  put(vec4(textureOffset(shadow, compared, step), textureOffset(shadow, compared, step, 1.0), textureLodOffset(shadow, r.xyz, level, step),
           textureLodOffset(shadow, r.zyx, 0.0, step)));
  put(vec2(textureGrad(shadow, r.xyz, dx, dy), textureGradOffset(shadow, r.xyz, dx, dy, step)));
  put(textureGather(shadow, r.xy, r.z)); put(textureGatherOffset(shadow, r.xy, r.z, step));
  const f16vec4 h = f16vec4(r) * 0.5hf;
  put(f16vec4(texture(plain, uv + 0.25))); put(f16vec2(textureLod(layered, vec3(r.xy, 1), 1.0).yz));
  put(textureLod(plain, vec2(h.xy), float(float16_t(level))));
  put(textureGrad(plain, r.wx, vec2(h.xy * 0.01hf + 0.18hf), vec2(h.zw * 0.01hf)));
  put(texelFetch(layered, ivec3(i16vec3(pixel, id % 3)), 0));
}
