// From scene light to display values.

vec3 tone_mapped(vec3 color) {
#if TONE_CURVE == 0
  return min(color, 1.0);
#elif TONE_CURVE == 1
  return color / (1.0 + color);
#elif TONE_CURVE == 2
  return 1.0 - exp(-color);
#elif TONE_CURVE == 3
  return color / (1.0 + max(color.r, max(color.g, color.b)));
#else
  return color * inversesqrt(1.0 + color * color);
#endif
}

vec3 to_srgb(vec3 linear) {
  vec3 curved = 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055;
  return mix(curved, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}
