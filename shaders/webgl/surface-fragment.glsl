// Radiance from ambient and hemisphere lights, by channel: dot(row, vec4(normal, 1)).
uniform vec4 fill[3];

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

vec3 fillLight(vec3 inView) {
  return vec4(inverseTransformDirection(inView, viewMatrix), 1.0) * mat3x4(fill[0], fill[1], fill[2]);
}

// Unlike three's own ambient light, this is reflected too, so that it lights a metal.
#define ADD_FILL_LIGHT \
  iblIrradiance += PI * fillLight(normal); \
  radiance += fillLight(mix(reflect(-geometryViewDir, normal), normal, pow2(material.roughness))); \
  clearcoatRadiance += fillLight(reflect(-geometryViewDir, geometryClearcoatNormal));

// As KHR_lights_punctual recommends.
float coneFalloff(float outer, float inner, float cosine) {
  return pow2(saturate((cosine - outer) / max(inner - outer, 1e-3)));
}

// How much of the page shows through glass.
vec3 pageShare = vec3(0.0);

// three clears what lies behind glass to half-transparent white.
vec4 withoutClearColor(vec4 behind) {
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
