#version 450
// Each kind of interpolation, inputs indexed at run time, and the depth output.
layout(location = 0) in vec3 smoothed;
layout(location = 1) noperspective in vec2 straight;
layout(location = 2) centroid in float centred;
layout(location = 3) flat in ivec2 picks;
layout(location = 4) in vec2 listed[3];
layout(location = 7) in Block { mat2 spin; flat uint tag; } block;
layout(location = 0) out vec4 colours[3];
layout(location = 3, component = 0) out uvec2 front;
layout(location = 3, component = 2) out uint back;

void main() {
  int index = (int(gl_FragCoord.x) + picks.x) % 3;
  colours = vec4[](vec4(smoothed, centred), vec4(straight, block.spin * listed[index]), vec4(gl_FragCoord.zw, interpolateAtCentroid(straight)));
  colours[index].y += gl_FrontFacing ? 1.0 : -1.0;
  front = uvec2(block.tag, picks.y);
  back = uint(gl_HelperInvocation);
  gl_FragDepth = gl_FragCoord.z * 0.5 + abs(centred) * 0.25;
}
