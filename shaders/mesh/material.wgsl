#include "coverage.wgsl"
#include "noise.wgsl"
#include "../shading/surface.wgsl"

// Tangent, bitangent and normal of the front face. `uv` serves a mesh that has no tangents.
fn tangentFrame(vertex: Vertex, normal: vec3f, uv: vec2f) -> mat3x3f {
  if (HAS_TANGENT) {
    let tangent = safeNormalize(vertex.tangent.xyz);
    return mat3x3f(tangent, cross(normal, tangent) * sign(vertex.tangent.w), normal);
  }
  let uvX = dpdx(uv);
  let uvY = dpdy(uv);
  let flip = sign(uvX.x * uvY.y - uvY.x * uvX.y);
  let alongU = (uvY.y * dpdx(vertex.position) - uvX.y * dpdy(vertex.position)) * flip;
  let alongV = (uvX.x * dpdy(vertex.position) - uvY.x * dpdx(vertex.position)) * flip;
  let tangent = safeNormalize(alongU - normal * dot(normal, alongU));
  let bitangent = cross(normal, tangent);
  let frame = mat3x3f(tangent, bitangent * -sign(dot(bitangent, alongV)), normal);
  if (flip == 0.0) {
    return basisAround(normal);
  }
  return frame;
}

fn mappedNormal(frame: mat3x3f, texel: vec4f, scale: f32) -> vec3f {
  let bent = (texel.xyz * 2.0 - 1.0) * vec3f(scale, scale, 1.0);
  // The nudge keeps a mid-grey texel from giving no direction at all.
  return normalize(frame * bent + frame[2] * 1e-4);
}

// Widens a highlight that would fall between pixels (Tokuyoshi and Kaplanyan, 2019).
fn antialiasedRoughness(roughness: f32, normal: vec3f) -> f32 {
  let variance = 0.15 * (dot(dpdx(normal), dpdx(normal)) + dot(dpdy(normal), dpdy(normal)));
  return sqrt(sqrt(saturate(square(square(saturate(roughness))) + min(variance, 0.1))));
}

fn readLayers(surface: ptr<function, Surface>, vertex: Vertex, frame: mat3x3f) {
  if (SPECULAR) {
    let f0 = square((iorFactor() - 1.0) / (iorFactor() + 1.0));
    (*surface).dielectricF0 = min(f0 * specularColorFactor() * specularColorMap(vertex).rgb, vec3f(1.0));
    (*surface).specularWeight = specularFactor() * specularMap(vertex).a;
  }
  if (SPECULAR_GLOSSINESS) {
    let texel = specularGlossinessMap(vertex);
    (*surface).dielectricF0 = specularColorFactor() * texel.rgb;
    (*surface).metallic = 0.0;
    (*surface).roughness = 1.0 - glossinessFactor() * texel.a;
  }
  if (CLEARCOAT) {
    (*surface).clearcoat = clearcoatFactor() * clearcoatMap(vertex).r;
    let roughness = clearcoatRoughnessFactor() * clearcoatRoughnessMap(vertex).g;
    (*surface).clearcoatRoughness = antialiasedRoughness(roughness, frame[2]);
    if (clearcoatNormalMapped) {
      (*surface).clearcoatNormal = mappedNormal(frame, clearcoatNormalMap(vertex), clearcoatNormalScaleFactor());
    }
  }
  if (ANISOTROPY) {
    let texel = anisotropyMap(vertex);
    let painted = select(vec2f(1.0, 0.0), texel.rg * 2.0 - 1.0, anisotropyMapped);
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
}

fn readSurface(vertex: Vertex, flags: u32, front: bool) -> Surface {
  var surface = plainSurface();
  let baseColor = baseColorAt(vertex);
  surface.position = vertex.position;
  surface.baseColor = baseColor.rgb;
  surface.alpha = baseColor.a;
  surface.unlit = UNLIT || !(TRIANGLES || HAS_NORMAL);
  surface.moving = (flags & MOVING) != 0u;

  surface.faceNormal = toViewer(vertex.position);
  if (TRIANGLES) {
    let across = cross(safeNormalize(dpdy(vertex.position)), safeNormalize(dpdx(vertex.position)));
    surface.faceNormal = normalize(across + surface.faceNormal * 1e-6);
  }
  let side = select(-1.0, 1.0, front);
  let hasNormal = HAS_NORMAL && dot(vertex.normal, vertex.normal) > 1e-8;
  let frontNormal = select(surface.faceNormal * side, normalize(vertex.normal), hasNormal);
  let frame = tangentFrame(vertex, frontNormal, tangentUv(vertex)) * side;
  surface.normal = frame[2];
  surface.clearcoatNormal = frame[2];
  if (normalMapped) {
    surface.normal = mappedNormal(frame, normalMap(vertex), normalScaleFactor());
  }

  let metallicRoughness = metallicRoughnessMap(vertex);
  surface.metallic = saturate(metallicFactor() * metallicRoughness.b);
  surface.roughness = select(vertex.detail.x, roughnessFactor(), vertex.detail.x < 0.0) * metallicRoughness.g;
  if (occlusionMapped) {
    surface.occlusion = mix(1.0, occlusionMap(vertex).r, occlusionStrengthFactor());
  }
  surface.emissive = emissiveFactor() * emissiveStrengthFactor() * emissiveMap(vertex).rgb;
  readLayers(&surface, vertex, frame);
  surface.roughness = antialiasedRoughness(surface.roughness, frame[2]);

  if (DETAIL || HAS_DETAIL) {
    let grain = (grainFactor() + vertex.detail.y) * detailNoise(vertex.local, grainScaleFactor()).w;
    surface.baseColor = saturate(surface.baseColor * (1.0 + grain));
    let slope = (reliefFactor() + vertex.detail.z) * detailNoise(vertex.local.zxy, reliefScaleFactor()).yzx;
    surface.normal = tiltNormal(surface.normal, vertex.position, vertex.local, slope * 0.6);
  }
  return surface;
}
