// Which pixel each lane shades, and how the triangle of a FragmentDraw is interpolated there.
// The interpreter and the simulator both call this, so their inputs agree to the bit.
#pragma once

#include <cmath>

#include "ir/exec/job.h"

namespace mezzo::exec {

struct Pixel {
  uint32_t x = 0, y = 0;
  bool covered = false;  ///< False for a helper lane past the edge of the viewport.
};

/// The lanes of the whole draw, helpers included. Wave n takes those from n * wave size.
inline uint32_t lane_count(const FragmentDraw& draw) {
  return (draw.width + 1) / 2 * ((draw.height + 1) / 2) * 4;
}

inline Pixel pixel_of_lane(const FragmentDraw& draw, uint32_t lane) {
  const uint32_t quad = lane / 4, quads_per_row = (draw.width + 1) / 2;
  const uint32_t x = quad % quads_per_row * 2 + (lane & 1), y = quad / quads_per_row * 2 + (lane >> 1 & 1);
  return {x, y, x < draw.width && y < draw.height};
}

/// The weights of corners 1 and 2.
struct Barycentrics {
  float i = 0, j = 0;
};

/// At a position in pixels; the centre of a pixel is (x + 0.5, y + 0.5).
inline Barycentrics linear_weights(const FragmentDraw& draw, float x, float y) {
  return {x / float(2 * draw.width), y / float(2 * draw.height)};
}

/// The same two fused steps as v_interp_p1_f32 and v_interp_p2_f32.
inline float interpolate(float corner0, float corner1, float corner2, Barycentrics at) {
  return std::fma(corner2 - corner0, at.j, std::fma(corner1 - corner0, at.i, corner0));
}

/// gl_FragCoord.z
inline float depth_at(const FragmentDraw& draw, float x, float y) {
  return interpolate(draw.depth[0], draw.depth[1], draw.depth[2], linear_weights(draw, x, y));
}

/// gl_FragCoord.w
inline float inverse_w_at(const FragmentDraw& draw, float x, float y) {
  return interpolate(1 / draw.clip_w[0], 1 / draw.clip_w[1], 1 / draw.clip_w[2], linear_weights(draw, x, y));
}

inline Barycentrics perspective_weights(const FragmentDraw& draw, float x, float y) {
  const Barycentrics linear = linear_weights(draw, x, y);
  const float inverse_w = inverse_w_at(draw, x, y);
  return {linear.i / draw.clip_w[1] / inverse_w, linear.j / draw.clip_w[2] / inverse_w};
}

}  // namespace mezzo::exec
