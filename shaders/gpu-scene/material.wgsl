#include "surface.wgsl"
#include "tables.wgsl"

// The material function, which the rasteriser and the tracer share. Each gives it:
//   a `<name>Factor()` for each property, and a `<name>Map(vertex)` and `<name>Mapped()` for each
//   texture slot, from src/render/gpu-scene/material-interface.ts. A missing map is white;
//   the flags in capitals, as constants or as variables;
//   `readLayers`, from layers.wgsl or no-layers.wgsl.

// How a surface changes along two steps across it: from pixel to pixel, or along a triangle's edges.
// cross(position[1], position[0]) faces the viewer.
struct Gradients {
  position: mat2x3f,
  local: mat2x3f,
  normal: mat2x3f,
  // Of the UVs that tangents follow.
  uv: mat2x2f,
  // How much of the normal's variance over a step goes into the roughness.
  filtering: f32,
}

fn baseColorAt(vertex: Vertex) -> vec4f {
  return baseColorFactor() * baseColorMap(vertex) * vertex.color;
}

// How far light travels through a volume, for an instance of this scale.
fn thicknessAt(vertex: Vertex, scale: f32) -> f32 {
  return thicknessFactor() * thicknessMap(vertex).g * scale;
}

// The share of light that a volume lets through over a distance.
fn transmittanceOver(distance: f32) -> vec3f {
  return pow(max(attenuationColorFactor(), vec3f(1e-9)), vec3f(distance / attenuationDistanceFactor()));
}

// Tangent, bitangent and normal of the front face.
fn tangentFrame(vertex: Vertex, normal: vec3f, gradients: Gradients) -> mat3x3f {
  if (HAS_TANGENT) {
    let tangent = safeNormalize(vertex.tangent.xyz);
    return mat3x3f(tangent, cross(normal, tangent) * sign(vertex.tangent.w), normal);
  }
  let uv = gradients.uv;
  let flip = sign(determinant(uv));
  let alongU = gradients.position * vec2f(uv[1].y, -uv[0].y) * flip;
  let alongV = gradients.position * vec2f(-uv[1].x, uv[0].x) * flip;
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
fn antialiasedRoughness(roughness: f32, gradients: Gradients) -> f32 {
  let normal = gradients.normal;
  let variance = gradients.filtering * (dot(normal[0], normal[0]) + dot(normal[1], normal[1]));
  return sqrt(sqrt(saturate(square(square(saturate(roughness))) + min(variance, 0.1))));
}

fn evaluateMaterial(vertex: Vertex, gradients: Gradients, toViewer: vec3f, front: bool) -> Surface {
  var surface = plainSurface();
  let baseColor = baseColorAt(vertex);
  surface.position = vertex.position;
  surface.baseColor = baseColor.rgb;
  surface.alpha = baseColor.a;
  surface.unlit = UNLIT || !(TRIANGLES || HAS_NORMAL);

  surface.faceNormal = toViewer;
  if (TRIANGLES) {
    let across = cross(safeNormalize(gradients.position[1]), safeNormalize(gradients.position[0]));
    surface.faceNormal = normalize(across + toViewer * 1e-6);
  }
  let side = select(-1.0, 1.0, front);
  let hasNormal = HAS_NORMAL && dot(vertex.normal, vertex.normal) > 1e-8;
  let frontNormal = select(surface.faceNormal * side, normalize(vertex.normal), hasNormal);
  let frame = tangentFrame(vertex, frontNormal, gradients) * side;
  surface.normal = frame[2];
  surface.clearcoatNormal = frame[2];
  let normalTexel = normalMap(vertex);
  if (normalMapped()) {
    surface.normal = mappedNormal(frame, normalTexel, normalScaleFactor());
  }

  let metallicRoughness = metallicRoughnessMap(vertex);
  surface.metallic = saturate(metallicFactor() * metallicRoughness.b);
  surface.roughness = select(vertex.detail.x, roughnessFactor(), vertex.detail.x < 0.0) * metallicRoughness.g;
  surface.occlusion = select(1.0, mix(1.0, occlusionMap(vertex).r, occlusionStrengthFactor()), occlusionMapped());
  // glTF ignores an unlit material's emission, but adds that of lines and points without normals.
  if (!UNLIT) {
    surface.emissive = emissiveFactor() * emissiveStrengthFactor() * emissiveMap(vertex).rgb;
  }
  readLayers(&surface, vertex, frame, gradients);
  surface.roughness = antialiasedRoughness(surface.roughness, gradients);
  return surface;
}
