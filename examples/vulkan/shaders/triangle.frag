#version 450
#include "shading.glsl"

in vec3 color;
in float opacity;
in vec2 position;
out vec4 result;

void main() {
  vec3 shade = color;
#ifdef RINGS
  shade *= rings(position, float(RINGS));
#endif
#ifdef GREY
  shade = vec3(luminance(shade));
#endif
  result = vec4(shade, opacity);
}
