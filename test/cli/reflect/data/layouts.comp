#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Declarations of every kind, nearly all unused.
layout(local_size_x_id = 3, local_size_y = 2) in;
layout(constant_id = 7) const int count = -4;
layout(constant_id = 8) const bool is_fast = true;
layout(constant_id = 9) const float gain = 1.5;

struct Light { vec3 place; mat2x3 turn; };
struct Odd { double wide; float narrow; };
layout(buffer_reference) buffer Cell { float value; };

layout(set = 1, binding = 2) uniform Scene {
  float weights[2][3];
  layout(row_major) mat2x3 rows;
  Light lights[2];
  Cell cell;
  bool is_lit;
  f16vec2 halves;
  i8vec3 bytes;
  uint64_t big;
  dmat2 exact;
} scenes[2];
layout(binding = 1) readonly restrict buffer Particles { int alive; Light items[]; };
layout(binding = 0) buffer Only { uint words[]; };
layout(binding = 8, scalar) buffer Tight { Odd odd; float after; vec3 points[2]; };
layout(push_constant) uniform Push { layout(offset = 16) float scale; } push;

layout(binding = 2) uniform sampler2DArrayShadow shadows[];
layout(binding = 3) uniform utexture2DMS samples;
layout(binding = 4) uniform sampler nearest;
layout(binding = 5, r32i) writeonly coherent uniform iimageCube marks;
layout(binding = 6) uniform textureBuffer line;

void main() {
  words[0] = textureQueryLevels(shadows[alive]) + uint(is_fast ? gain : count);
}
