// Radiance from ambient and hemisphere lights, by channel: dot(row, vec4(normal, 1)).
uniform vec4 fill[3];
uniform samplerCube radianceCube;
uniform samplerCube irradianceCube;
// The cosine and sine of the environment's turn, its scale, and its roughest level.
uniform vec4 ibl;
// 1 or 0. A still picture cannot shimmer, so it is filtered less. Its highlights still need more
// than WebGPU's, which has many samples in a pixel.
uniform float still;

#undef texture2D
#define texture2D(map, uv) texture(map, uv, -0.5 * still)

#if defined(GLOSSINESS) && defined(USE_SPECULAR_COLORMAP)
#define ROUGHNESS 1.0 - roughness * texture(specularColorMap, vSpecularColorMapUv).a
#elif defined(GLOSSINESS)
#define ROUGHNESS 1.0 - roughness
#elif defined(HAS_DETAIL)
varying float vRoughness;
#define ROUGHNESS vRoughness < 0.0 ? roughness : vRoughness
#else
#define ROUGHNESS roughness
#endif

#ifdef USE_TRANSMISSION
#define TRANSMISSION material.transmission
#else
#define TRANSMISSION 0.0
#endif

// See `ambientAt` in lighting/shade.wgsl. Unlike three's ambient light, the fill is reflected too.
vec3 lightFrom(samplerCube cube, vec3 inView, float level) {
  vec3 d = inverseTransformDirection(inView, viewMatrix);
  vec3 turned = vec3(ibl.x * d.x - ibl.y * d.z, d.y, ibl.y * d.x + ibl.x * d.z);
  return textureLod(cube, turned, level).rgb * ibl.z + vec4(d, 1.0) * mat3x4(fill[0], fill[1], fill[2]);
}

vec3 reflectionOf(vec3 normal, vec3 toViewer, float roughness) {
  float alpha = pow2(roughness);
  vec3 direction = mix(normal, reflect(-toViewer, normal), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha));
  return lightFrom(radianceCube, direction, roughness * (2.0 - roughness) * ibl.w);
}

// three blurs by the curvature, which dulls every small part.
float antialiasedRoughness(float roughness, vec3 normal) {
  float variance = mix(0.15, 0.07, still) * (dot(dFdx(normal), dFdx(normal)) + dot(dFdy(normal), dFdy(normal)));
  return max(sqrt(sqrt(saturate(pow4(saturate(roughness)) + min(variance, 0.1)))), 0.03);
}

// As KHR_lights_punctual recommends.
float coneFalloff(float outer, float inner, float cosine) {
  return pow2(saturate((cosine - outer) / max(inner - outer, 1e-3)));
}

// What a dielectric does not reflect of a light, which three forgets to take from the diffuse.
float enteringShare(vec3 f0, vec3 toLight, vec3 toViewer) {
  return 1.0 - max3(F_Schlick(f0, saturate(50.0 * max3(f0)), saturate(dot(toViewer, normalize(toLight + toViewer)))));
}

// How much of the page shows through glass.
vec3 pageShare = vec3(0.0);

// three clears what lies behind glass to half-transparent white, and blurs even clear glass.
vec4 backdropFrom(vec4 sharp, vec4 blurred, float level) {
  vec4 behind = mix(sharp, blurred, saturate(level));
  return max(behind - (1.0 - behind.a), 0.0);
}

// With straight alpha. See `addTransmission` in raster/forward.wgsl.
vec4 finishSurface(vec3 light, float alpha, float transmission) {
  vec4 color = vec4(light, 1.0);
  #ifdef USE_TRANSMISSION
  vec3 page = pageShare * transmission;
  float even = min(page.r, min(page.g, page.b));
  color.rgb += (page - even) * 0.4;
  color.a = clamp(max(1.0 - even, max3(color.rgb)), 1e-4, 1.0);
  color.rgb /= color.a;
  #endif
  #ifdef BLENDED
  color.a *= saturate(alpha);
  #endif
  // A half float's largest.
  return min(color, 60000.0);
}
