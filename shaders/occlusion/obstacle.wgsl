#include "traversal.wgsl"

// As src/render/occlusion/traced-materials.ts packs it.
struct TracedMaterial {
  baseColor: vec4f,
  emissive: vec3f,
  metallic: f32,
  // What a solid of glass lets through, beyond its base colour. Negative for a thin wall.
  clearness: vec3f,
  transmission: f32,
  // Of base colour, emission, and metalness with roughness. Negative for none.
  layers: vec3f,
  unlit: f32,
  // 0 repeats, 1 clamps and 2 mirrors.
  wrap: vec2f,
  roughness: f32,
  // Negative if the material is blended.
  alphaCutoff: f32,
  framed: f32,
  doubleSided: f32,
}

@group(1) @binding(3) var<storage> tracedMaterials: array<TracedMaterial>;
@group(1) @binding(4) var thumbnails: texture_2d_array<f32>;

// The surface that a ray has met.
struct Obstacle {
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
  unlit: bool,
  framed: bool,
  doubleSided: bool,
}

fn thumbnailAt(uv: vec2f, layer: f32) -> vec4f {
  let size = textureDimensions(thumbnails);
  let texel = textureLoad(thumbnails, min(vec2u(uv * vec2f(size)), size - 1u), u32(max(layer, 0.0)), 0);
  return select(texel, vec4f(1.0), layer < 0.0);
}

fn obstacleAt(hit: Hit, direction: vec3f) -> Obstacle {
  let triangle = triangles[select(hit.triangle, 0u, hit.triangle == NONE)];
  let material = tracedMaterials[triangle.material];
  let first = positionOf(triangle.corners.x);
  let normal = safeNormalize(cross(positionOf(triangle.corners.y) - first, positionOf(triangle.corners.z) - first));

  let corners = mat3x2f(unpack2x16float(triangle.uvs.x), unpack2x16float(triangle.uvs.y), unpack2x16float(triangle.uvs.z));
  let unwrapped = corners * vec3f(1.0 - hit.within.x - hit.within.y, hit.within);
  let mirrored = 1.0 - abs(fract(unwrapped / 2.0) * 2.0 - 1.0);
  let uv = select(select(fract(unwrapped), saturate(unwrapped), material.wrap == vec2f(1.0)), mirrored, material.wrap == vec2f(2.0));
  let base = material.baseColor * unpack4x8unorm(triangle.color) * thumbnailAt(uv, material.layers.x);
  let metallicRoughness = thumbnailAt(uv, material.layers.z);
  let metallic = saturate(material.metallic * metallicRoughness.b);
  return Obstacle(
    select(normal, -normal, dot(normal, direction) > 0.0),
    normal,
    saturate(base.rgb),
    material.emissive * thumbnailAt(uv, material.layers.y).rgb,
    metallic,
    saturate(material.roughness * metallicRoughness.g),
    select(f32(base.a >= material.alphaCutoff), base.a, material.alphaCutoff < 0.0),
    material.transmission * (1.0 - metallic),
    // Light passes two surfaces of a solid, and is coloured once.
    select(base.rgb, sqrt(base.rgb * material.clearness), material.clearness.r >= 0.0),
    material.unlit > 0.0,
    material.framed > 0.0,
    material.doubleSided > 0.0,
  );
}
