// As debug/channels.wgsl: colours show as they were authored, and any other value v as the byte 255 v.

// From a depth in the view to a grey: a slope and an offset.
uniform vec2 depthRamp;

vec3 authored(vec3 color) {
  return sRGBTransferOETF(vec4(color, 1.0)).rgb;
}

// Coordinates beyond 0 to 1 repeat, as a texture would.
vec3 repeated(vec2 uv) {
  return vec3(mix(fract(uv), uv, equal(uv, clamp(uv, 0.0, 1.0))), 0.0);
}

#ifdef USE_AOMAP
#define OCCLUSION ambientOcclusion
#else
#define OCCLUSION 1.0
#endif
