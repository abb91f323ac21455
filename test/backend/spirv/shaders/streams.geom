#version 450
layout(lines_adjacency, invocations = 2) in;
layout(points, max_vertices = 8) out;
layout(location = 0, stream = 0, xfb_buffer = 0, xfb_offset = 0) out vec4 first;
layout(location = 1, stream = 1, xfb_buffer = 1, xfb_offset = 4) out float second;
void main() {
  for (int i = 0; i < gl_in.length(); ++i) {
    first = gl_in[i].gl_Position;
    gl_Layer = gl_InvocationID;
    gl_ViewportIndex = gl_PrimitiveIDIn;
    EmitStreamVertex(0);
    second = float(i);
    EmitStreamVertex(1);
  }
  EndStreamPrimitive(1);
}
