#include "traversal.wgsl"

struct TracedMap {
  // Its thumbnail. Negative for none.
  layer: f32,
  // Which of the triangle's sets of coordinates it takes.
  mapping: f32,
  // 0 repeats, 1 clamps and 2 mirrors.
  wrap: vec2f,
}

// As src/render/tracing/traced-materials.ts packs it.
struct TracedMaterial {
  baseColorMap: TracedMap,
  emissiveMap: TracedMap,
  metallicRoughnessMap: TracedMap,
  transmissionMap: TracedMap,
  thicknessMap: TracedMap,
  diffuseTransmissionMap: TracedMap,
  diffuseTransmissionColorMap: TracedMap,
  baseColor: vec4f,
  emissive: vec3f,
  metallic: f32,
  attenuationColor: vec3f,
  transmission: f32,
  diffuseTransmissionColor: vec3f,
  diffuseTransmission: f32,
  // In attenuation distances. Negative for a thin wall.
  thickness: f32,
  roughness: f32,
  // Negative if the material is blended.
  alphaCutoff: f32,
  unlit: f32,
  framed: f32,
  doubleSided: f32,
}

@group(1) @binding(3) var<storage> tracedMaterials: array<TracedMaterial>;
@group(1) @binding(4) var thumbnails: texture_2d_array<f32>;

// The surface that a ray has met.
struct Hit {
  // On the side that the ray came from.
  normal: vec3f,
  front: vec3f,
  color: vec3f,
  emissive: vec3f,
  metallic: f32,
  roughness: f32,
  // The chances that it is there at all and, if so, that light goes through, tinted.
  coverage: f32,
  transmission: f32,
  tint: vec3f,
  // The chance that light which does not go straight through is scattered out of the far side.
  diffuseTransmission: f32,
  diffuseTint: vec3f,
  unlit: bool,
  framed: bool,
  doubleSided: bool,
}

fn surfaceWord(at: u32) -> u32 {
  return triangles[at >> 2u][at & 3u];
}

// `uvs` is the word at which the triangle's coordinates start, and `weights` are barycentric.
fn sampleMap(map: TracedMap, uvs: u32, weights: vec3f) -> vec4f {
  if (map.layer < 0.0) {
    return vec4f(1.0);
  }
  let at = uvs + 3u * u32(map.mapping);
  let unwrapped = mat3x2f(unpack2x16float(surfaceWord(at)), unpack2x16float(surfaceWord(at + 1u)), unpack2x16float(surfaceWord(at + 2u))) * weights;
  let mirrored = 1.0 - abs(fract(unwrapped / 2.0) * 2.0 - 1.0);
  let uv = select(select(fract(unwrapped), saturate(unwrapped), map.wrap == vec2f(1.0)), mirrored, map.wrap == vec2f(2.0));
  let size = textureDimensions(thumbnails);
  return textureLoad(thumbnails, min(vec2u(uv * vec2f(size)), size - 1u), u32(map.layer), 0);
}

fn hitAt(nearest: Intersection, direction: vec3f) -> Hit {
  let triangle = triangles[select(nearest.triangle, 0u, nearest.triangle == NONE)];
  let first = positionOf(triangle.x);
  let normal = safeNormalize(cross(positionOf(triangle.y) - first, positionOf(triangle.z) - first));
  let weights = vec3f(1.0 - nearest.within.x - nearest.within.y, nearest.within);

  // As src/render/tracing/traced-surfaces.ts packs it: the material and whether there are vertex
  // colours, then a volume's scale, any colours, and the coordinates.
  let header = surfaceWord(triangle.w);
  let material = &tracedMaterials[header >> 1u];
  let volume = (*material).thickness >= 0.0;
  let colors = triangle.w + 1u + u32(volume);
  let uvs = colors + 3u * (header & 1u);

  var base = (*material).baseColor * sampleMap((*material).baseColorMap, uvs, weights);
  if (uvs > colors) {
    let corners = mat3x4f(unpack4x8unorm(surfaceWord(colors)), unpack4x8unorm(surfaceWord(colors + 1u)), unpack4x8unorm(surfaceWord(colors + 2u)));
    // In this form, corners that agree give their value exactly, which an alpha cutoff of 1 needs.
    base *= corners[0] + (corners[1] - corners[0]) * weights.y + (corners[2] - corners[0]) * weights.z;
  }
  let metallicRoughness = sampleMap((*material).metallicRoughnessMap, uvs, weights);
  let cutoff = (*material).alphaCutoff;

  var hit: Hit;
  hit.normal = select(normal, -normal, dot(normal, direction) > 0.0);
  hit.front = normal;
  hit.color = saturate(base.rgb);
  hit.emissive = (*material).emissive * sampleMap((*material).emissiveMap, uvs, weights).rgb;
  hit.metallic = saturate((*material).metallic * metallicRoughness.b);
  hit.roughness = saturate((*material).roughness * metallicRoughness.g);
  hit.coverage = select(f32(base.a >= cutoff), base.a, cutoff < 0.0);
  hit.unlit = (*material).unlit > 0.0;
  hit.framed = (*material).framed > 0.0;
  hit.doubleSided = (*material).doubleSided > 0.0;
  let dielectric = 1.0 - hit.metallic;
  if ((*material).transmission > 0.0) {
    hit.transmission = dielectric * (*material).transmission * sampleMap((*material).transmissionMap, uvs, weights).r;
    hit.tint = hit.color;
    if (volume) {
      let scale = bitcast<f32>(surfaceWord(triangle.w + 1u));
      let thickness = (*material).thickness * sampleMap((*material).thicknessMap, uvs, weights).g * scale;
      // Light passes two surfaces of a solid, and is coloured once.
      hit.tint = sqrt(hit.color * pow(max((*material).attenuationColor, vec3f(1e-9)), vec3f(thickness)));
    }
  }
  if ((*material).diffuseTransmission > 0.0) {
    hit.diffuseTransmission = dielectric * (*material).diffuseTransmission * sampleMap((*material).diffuseTransmissionMap, uvs, weights).a;
    hit.diffuseTint = (*material).diffuseTransmissionColor * sampleMap((*material).diffuseTransmissionColorMap, uvs, weights).rgb;
  }
  return hit;
}
