// In place of three's `lights_fragment_maps`.
vec3 mirrorNormal = normal;
#ifdef USE_ANISOTROPY
// A normal bent towards the viewer smears the reflection along the tangent.
vec3 bent = normalize(cross(cross(material.anisotropyB, geometryViewDir), material.anisotropyB));
mirrorNormal = normalize(mix(bent, normal, pow4(1.0 - material.anisotropy * (1.0 - material.roughness))));
#endif
iblIrradiance += PI * lightFrom(irradianceCube, normal, 0.0);
radiance += reflectionOf(mirrorNormal, geometryViewDir, material.roughness);
#ifdef USE_CLEARCOAT
clearcoatRadiance += reflectionOf(clearcoatNormal, geometryViewDir, material.clearcoatRoughness);
#endif
