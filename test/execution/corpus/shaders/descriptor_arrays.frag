#version 450
#extension GL_EXT_nonuniform_qualifier : require
// Descriptors chosen by an index that differs between lanes.
layout(binding = 0) uniform sampler2D pictures[3];
layout(binding = 1) uniform texture2D bare[2];
layout(binding = 2) uniform sampler filters[2];
layout(binding = 3) uniform Tint { vec4 colour; int pick; } tints[3];
layout(binding = 4) buffer Bin { uint count; } bins[2];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colours[3];

void main() {
  int index = int(gl_FragCoord.x + 2.0 * gl_FragCoord.y) % 3;
  colours[0] = textureLod(pictures[nonuniformEXT(index)], uv, 0.0) * tints[nonuniformEXT(2 - index)].colour;
  colours[1] = textureLod(nonuniformEXT(sampler2D(bare[nonuniformEXT(index & 1)], filters[nonuniformEXT(index / 2)])), uv * 2.0, 1.0);
  colours[2] = texture(pictures[tints[1].pick % 3], uv * 4.0);
  atomicAdd(bins[nonuniformEXT(index & 1)].count, uint(index + 1));
}
