#version 450
layout(quads, fractional_odd_spacing, cw, point_mode) in;
layout(location = 1) patch in vec4 weights;
void main() {
  gl_Position = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_TessCoord.x) * weights;
}
