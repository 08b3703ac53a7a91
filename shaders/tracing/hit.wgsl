#include "material-record.wgsl"

// What is known of the triangle that a ray has met, before its material is read.
struct Face {
  point: TrianglePoint,
  // From its vertices' space to the world's, and its instance's own scale.
  rows: mat3x4f,
  scale: f32,
  position: Interpolated,
  // In the world. Their cross product is twice as long as the triangle's area.
  edges: mat2x3f,
  across: vec3f,
  front: vec3f,
  // Its material's record, and that one's flags.
  material: u32,
  flags: u32,
  framed: bool,
}

fn faceAt(found: Intersection) -> Face {
  let item = trees[found.item];
  let instance = instances[item.x & ~IN_WORLD_SPACE];
  var face: Face;
  face.point = TrianglePoint(item.w, trees[found.triangle].xyz, found.within);
  face.rows = transformOf(item);
  face.scale = meanScaleOf(instance.rows);
  face.position = attributeAt(face.point, POSITION_ROW, vec4f());
  let local = face.position.edges;
  face.edges = mat2x3f(vec4f(local[0].xyz, 0.0) * face.rows, vec4f(local[1].xyz, 0.0) * face.rows);
  face.across = cross(face.edges[0], face.edges[1]);
  face.front = safeNormalize(face.across) * handednessOf(face.rows);
  face.material = instance.material;
  face.flags = u32(materials[instance.material].x);
  face.framed = (instance.flags & UNFRAMED) == 0u;
  return face;
}

fn areaOf(face: Face) -> f32 {
  return max(0.5 * dot(face.across, safeNormalize(face.across)), 1e-30);
}

// The surface that a ray has met.
struct Hit {
  // From the material function. Its normals are on the side that the ray came from.
  surface: Surface,
  // The chance that it is there at all and, if so, that light which enters goes through, tinted.
  coverage: f32,
  transmission: f32,
  tint: vec3f,
  // Of a solid, as its material states it. 0 for a pane.
  thickness: f32,
}

// Whether the selected material is glass that fills its mesh.
fn isSolidGlass() -> bool {
  return TRANSMISSION && transmissionFactor() > 0.0 && thicknessFactor() > 0.0;
}

// `width` is the ray's, in metres. Maps are filtered over it. It leaves the material selected.
fn hitAt(face: Face, direction: vec3f, width: f32) -> Hit {
  let point = face.point;
  let footprint = width / sqrt(2.0 * areaOf(face));
  let uv = beginMaterial(face.material, point, footprint);

  let normal = attributeAt(point, NORMAL_ROW, vec4f());
  var vertex = Vertex();
  vertex.position = face.position.value.xyz;
  vertex.local = vertex.position;
  vertex.normal = normal.value.xyz;
  vertex.color = attributeAt(point, COLOR_ROW, vec4f(1.0)).value;
  vertex.detail.x = -1.0;
  if (HAS_DETAIL) {
    vertex.detail = attributeAt(point, DETAIL_ROW, vec4f(-1.0, 0.0, 0.0, 0.0)).value.xyz;
  }
  HAS_NORMAL = normal.present;
  HAS_TANGENT = false;
  if (HAS_NORMAL && ((mappedSlots & TANGENT_SLOTS) != 0u || (ANISOTROPY && anisotropyFactor() > 0.0))) {
    let tangent = attributeAt(point, TANGENT_ROW, vec4f());
    HAS_TANGENT = tangent.present;
    vertex.tangent = tangent.value;
  }

  // Steps of the ray's width along the edges, in the order that makes the triangle face the ray.
  let steps = mat2x2f(footprint, 0.0, 0.0, select(-footprint, footprint, dot(face.across, direction) > 0.0));
  let local = mat2x3f(face.position.edges[0].xyz, face.position.edges[1].xyz);
  let gradients = Gradients(face.edges * steps, local * steps, mat2x3f(), uv * steps, 0.0);
  vertex = transformVertex(vertex, face.rows);
  let s = evaluateMaterial(vertex, gradients, -direction, dot(face.front, direction) < 0.0);

  var hit: Hit;
  hit.surface = s;
  let isKept = (face.flags & MASK_FLAG) == 0u || s.alpha >= alphaCutoffFactor();
  hit.coverage = select(1.0, saturate(s.alpha), (face.flags & BLEND_FLAG) != 0u) * f32(isKept);
  hit.transmission = (1.0 - s.metallic) * f32(!s.unlit) * s.transmission;
  hit.tint = saturate(s.baseColor);
  if (isSolidGlass()) {
    // Light passes two surfaces of a solid, and is coloured once.
    hit.tint = sqrt(hit.tint);
    hit.thickness = thicknessAt(vertex, face.scale);
  }
  return hit;
}

// For a ray that is not followed through a solid. Each face stands for half of the way.
fn straightTintOf(hit: Hit) -> vec3f {
  return hit.tint * select(vec3f(1.0), transmittanceOver(0.5 * hit.thickness), TRANSMISSION);
}
