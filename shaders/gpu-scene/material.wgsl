#include "../raster/coverage.wgsl"

// `readLayers` is in layers.wgsl, or does nothing.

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
  // A still picture's samples do most of that themselves.
  let variance = mix(0.15, 0.02, view.still) * (dot(dpdx(normal), dpdx(normal)) + dot(dpdy(normal), dpdy(normal)));
  return sqrt(sqrt(saturate(square(square(saturate(roughness))) + min(variance, 0.1))));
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
  // glTF ignores an unlit material's emission, but adds that of lines and points without normals.
  if (!UNLIT) {
    surface.emissive = emissiveFactor() * emissiveStrengthFactor() * emissiveMap(vertex).rgb;
  }
  readLayers(&surface, vertex, frame);
  surface.roughness = antialiasedRoughness(surface.roughness, frame[2]);
  return surface;
}
