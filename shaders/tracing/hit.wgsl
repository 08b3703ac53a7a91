#include "material-record.wgsl"

// The surface that a ray has met.
struct Hit {
  // From the material function. Its normals are on the side that the ray came from.
  surface: Surface,
  front: vec3f,
  // The chances that it is there at all and, if so, that light goes through, tinted.
  coverage: f32,
  transmission: f32,
  tint: vec3f,
  // The chance that light which does not go straight through is scattered out of the far side.
  diffuseTransmission: f32,
  // The size of the instance's own coordinates, which bounds the rounding in them.
  magnitude: f32,
  framed: bool,
  doubleSided: bool,
}

// `width` is the ray's, in metres. Maps are filtered over it.
fn hitAt(found: Intersection, direction: vec3f, width: f32) -> Hit {
  var hit: Hit;
  if (found.triangle == NONE) {
    return hit;
  }
  let item = trees[found.item];
  let instance = instances[item.x & ~IN_WORLD_SPACE];
  let rows = transformOf(item);
  let point = TrianglePoint(item.w, trees[found.triangle].xyz, found.within);

  let position = attributeAt(point, POSITION_ROW, vec4f());
  let local = mat2x3f(position.edges[0].xyz, position.edges[1].xyz);
  let edges = mat2x3f(vec4f(local[0], 0.0) * rows, vec4f(local[1], 0.0) * rows);
  let across = cross(edges[0], edges[1]);
  hit.front = safeNormalize(across) * handednessOf(rows);
  let footprint = width / sqrt(max(dot(across, safeNormalize(across)), 1e-30));
  let uv = beginMaterial(instance.material, point, footprint);

  let normal = attributeAt(point, NORMAL_ROW, vec4f());
  var vertex = Vertex();
  vertex.position = position.value.xyz;
  vertex.local = vertex.position;
  vertex.normal = normal.value.xyz;
  vertex.color = attributeAt(point, COLOR_ROW, vec4f(1.0)).value;
  vertex.detail.x = -1.0;
  if (HAS_DETAIL) {
    vertex.detail = attributeAt(point, DETAIL_ROW, vec4f(-1.0, 0.0, 0.0, 0.0)).value.xyz;
  }
  HAS_NORMAL = normal.present;
  HAS_TANGENT = false;
  if (HAS_NORMAL && (mappedSlots & TANGENT_SLOTS) != 0u) {
    let tangent = attributeAt(point, TANGENT_ROW, vec4f());
    HAS_TANGENT = tangent.present;
    vertex.tangent = tangent.value;
  }

  // Steps of the ray's width along the edges, in the order that makes the triangle face the ray.
  let steps = mat2x2f(footprint, 0.0, 0.0, select(-footprint, footprint, dot(across, direction) > 0.0));
  let gradients = Gradients(edges * steps, local * steps, mat2x3f(), uv * steps, 0.0);
  vertex = transformVertex(vertex, rows);
  let s = evaluateMaterial(vertex, gradients, -direction, dot(hit.front, direction) < 0.0);

  let flags = u32(materials[material].x);
  hit.surface = s;
  hit.coverage = select(1.0, s.alpha, (flags & BLEND_FLAG) != 0u) * f32((flags & MASK_FLAG) == 0u || s.alpha >= alphaCutoffFactor());
  hit.magnitude = maxOf(abs(vec3f(rows[0].w, rows[1].w, rows[2].w)));
  hit.framed = (instance.flags & UNFRAMED) == 0u;
  hit.doubleSided = (flags & DOUBLE_SIDED_FLAG) != 0u;
  let dielectric = (1.0 - s.metallic) * f32(!s.unlit);
  hit.transmission = dielectric * s.transmission;
  hit.diffuseTransmission = dielectric * s.diffuseTransmission;
  hit.tint = saturate(s.baseColor);
  if (TRANSMISSION && thicknessFactor() > 0.0) {
    // Light passes two surfaces of a solid, and is coloured once.
    hit.tint = sqrt(hit.tint * transmittanceOver(thicknessAt(vertex, meanScaleOf(instance.rows))));
  }
  return hit;
}
