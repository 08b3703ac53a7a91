#include "material.wgsl"
#include "noise.wgsl"

// All of a material that lies beyond metallic-roughness.
fn readLayers(surface: ptr<function, Surface>, vertex: Vertex, frame: mat3x3f, gradients: Gradients) {
  if (SPECULAR) {
    let f0 = square((iorFactor() - 1.0) / (iorFactor() + 1.0));
    (*surface).dielectricF0 = min(f0 * specularColorFactor() * specularColorMap(vertex).rgb, vec3f(1.0));
    (*surface).specularWeight = specularFactor() * specularMap(vertex).a;
  }
  if (GLOSSINESS_WORKFLOW) {
    let texel = specularGlossinessMap(vertex);
    (*surface).dielectricF0 = specularColorFactor() * texel.rgb;
    (*surface).metallic = 0.0;
    (*surface).roughness = 1.0 - glossinessFactor() * texel.a;
  }
  if (CLEARCOAT) {
    (*surface).clearcoat = clearcoatFactor() * clearcoatMap(vertex).r;
    let roughness = clearcoatRoughnessFactor() * clearcoatRoughnessMap(vertex).g;
    (*surface).clearcoatRoughness = antialiasedRoughness(roughness, gradients);
    let texel = clearcoatNormalMap(vertex);
    if (clearcoatNormalMapped()) {
      (*surface).clearcoatNormal = mappedNormal(frame, texel, clearcoatNormalScaleFactor());
    }
  }
  if (ANISOTROPY) {
    let texel = anisotropyMap(vertex);
    let painted = select(vec2f(1.0, 0.0), texel.rg * 2.0 - 1.0, anisotropyMapped());
    let angle = anisotropyRotationFactor() + atan2(painted.y, painted.x + 1e-6);
    (*surface).anisotropy = anisotropyFactor() * texel.b;
    (*surface).anisotropyDirection = frame * vec3f(cos(angle), sin(angle), 0.0);
  }
  if (SHEEN) {
    (*surface).sheenColor = sheenColorFactor() * sheenColorMap(vertex).rgb;
    (*surface).sheenRoughness = sheenRoughnessFactor() * sheenRoughnessMap(vertex).a;
  }
  if (IRIDESCENCE) {
    (*surface).iridescence = iridescenceFactor() * iridescenceMap(vertex).r;
    (*surface).iridescenceIor = iridescenceIorFactor();
    (*surface).iridescenceThickness = mix(
      iridescenceThicknessMinFactor(),
      iridescenceThicknessMaxFactor(),
      iridescenceThicknessMap(vertex).g,
    );
  }
  if (DIFFUSE_TRANSMISSION) {
    (*surface).diffuseTransmission = diffuseTransmissionFactor() * diffuseTransmissionMap(vertex).a;
    (*surface).diffuseTransmissionColor = diffuseTransmissionColorFactor() * diffuseTransmissionColorMap(vertex).rgb;
  }
  if (TRANSMISSION) {
    (*surface).transmission = transmissionFactor() * transmissionMap(vertex).r;
  }
  if (DETAIL || HAS_DETAIL) {
    let step = max(length(gradients.local[0]), length(gradients.local[1]));
    let grain = (grainFactor() + vertex.detail.y) * detailNoise(vertex.local, grainScaleFactor(), step).w;
    (*surface).baseColor = saturate((*surface).baseColor * (1.0 + grain));
    let slope = (reliefFactor() + vertex.detail.z) * detailNoise(vertex.local.zxy, reliefScaleFactor(), step).yzx;
    (*surface).normal = tiltNormal((*surface).normal, gradients.position, gradients.local, slope * 0.6);
  }
}
