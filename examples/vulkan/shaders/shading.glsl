#pragma once

float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

// Half as bright on every other ring around the origin.
float rings(vec2 position, float count) { return 1.0 - 0.5 * step(0.5, fract(length(position) * count)); }
