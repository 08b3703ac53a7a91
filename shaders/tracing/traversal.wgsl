#include "../bvh/nodes.wgsl"
#include "../gpu-scene/tables.wgsl"
#include "vertices.wgsl"

// The two-level BVH, as src/render/gpu-scene/tlas.ts and blas.ts pack it, in rows of four words.
// A tree is its nodes and then its items. A node is two rows: its low corner with its link, and its
// high corner. A link is a row counted from the tree's root, times 16, plus a leaf's number of items;
// for an inner node it leads to two children.
//   An item of a BLAS is a triangle's three vertices.
//   An item of the TLAS is an instance's slot, the root of its BLAS, the word at which its positions
//   start, and the first of its attribute rows. Those give each attribute's first word, stride and kind.

@group(1) @binding(0) var<storage> trees: array<vec4u>;

const FAR = 1e30;
const NONE = 0xffffffffu;
// A link that leads from a BLAS back to the TLAS.
const LEAVE = 0xfffffff1u;
// Set in the slot of an instance whose BLAS has posed vertices of its own.
const IN_WORLD_SPACE = 0x80000000u;
const TLAS_MAX_DEPTH = 24;
// Triangles overlap by this much of their size, so that no ray slips between two.
const SEAM = 1e-5;
// A see-through face counts as nearer by this share, so a decal is met before the surface it lies in.
const DECAL_LIFT = 3e-5;

// Of a material's record.
const UNLIT_FLAG = 1u;
const MASK_FLAG = 2u;
const BLEND_FLAG = 4u;
const DOUBLE_SIDED_FLAG = 8u;
const GLOSSINESS_FLAG = 16u;

struct Ray {
  origin: vec3f,
  direction: vec3f,
  // The distances between which it looks.
  span: vec2f,
  meets: f32,
}

// The sides of a face that a ray may meet.
const BOTH_SIDES = 0.0;
const FRONTS = 1.0;
const BACKS = -1.0;

struct Intersection {
  // The rows of the triangle, or NONE, and of its item in the TLAS.
  triangle: u32,
  item: u32,
  distance: f32,
  // The weights of the second and third corners.
  within: vec2f,
}

var<private> postponed: array<u32, BVH_MAX_DEPTH + TLAS_MAX_DEPTH + 3>;

// From the space of an item's vertices to the world's.
fn transformOf(item: vec4u) -> mat3x4f {
  if (item.x >= IN_WORLD_SPACE) {
    return mat3x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0);
  }
  return instances[item.x].rows;
}

fn entryInto(low: vec4u, high: vec4u, origin: vec3f, inverse: vec3f, start: f32, end: f32) -> f32 {
  let toLow = (bitcast<vec3f>(low.xyz) - origin) * inverse;
  let toHigh = (bitcast<vec3f>(high.xyz) - origin) * inverse;
  let entry = max(maxOf(min(toLow, toHigh)), start);
  return select(FAR, entry, entry <= min(minOf(max(toLow, toHigh)) * 1.000001, end));
}

fn inverseOf(direction: vec3f) -> vec3f {
  return 1.0 / select(direction, vec3f(1e-18), abs(direction) < vec3f(1e-18));
}

// Both levels share one loop over nodes, which has hardly a branch, so that threads which run in step
// wait little for each other. In a BLAS the direction keeps its scale, so distances stay the world's.
fn intersectScene(ray: Ray, tlas: u32) -> Intersection {
  let start = ray.span.x;
  var origin = ray.origin;
  var direction = ray.direction;
  var inverse = inverseOf(direction);
  var nearest = Intersection(NONE, 0u, ray.span.y, vec2f(0.0));
  var root = tlas;
  var item = NONE;
  // Their first word, stride and kind.
  var positions = vec3u();
  var nearness = 1.0;
  var top = 1u;
  postponed[0] = NONE;
  postponed[1] = NONE;
  var link = select(NONE, trees[root].w, start < ray.span.y);
  while (link != NONE) {
    while ((link & 15u) == 0u) {
      let row = root + (link >> 4u);
      let left = trees[row];
      let right = trees[row + 2u];
      let end = nearest.distance * (1.0 + 2.0 * DECAL_LIFT * f32(SEE_THROUGH));
      let toLeft = entryInto(left, trees[row + 1u], origin, inverse, start, end);
      let toRight = entryInto(right, trees[row + 3u], origin, inverse, start, end);
      let leftFirst = toLeft <= toRight;
      let neither = min(toLeft, toRight) == FAR;
      link = select(select(right.w, left.w, leftFirst), postponed[top], neither);
      postponed[top + 1u] = select(left.w, right.w, leftFirst);
      top = top + u32(max(toLeft, toRight) < FAR) - u32(neither);
    }
    let first = root + (link >> 4u);
    if (item == NONE && link != NONE) {
      item = first;
      let entered = trees[item];
      let rows = transformOf(entered);
      let cofactors = cofactorsOf(rows);
      let volume = dot(rows[0].xyz, cofactors[0]);
      origin = cofactors * (ray.origin - vec3f(rows[0].w, rows[1].w, rows[2].w)) / volume;
      direction = cofactors * ray.direction / volume;
      root = entered.y;
      positions = vec3u(entered.z, 3u, 0u);
      if (QUANTIZED) {
        positions = trees[entered.w + POSITION_ROW].xyz;
      }
      if (SEE_THROUGH) {
        let flags = u32(materials[instances[entered.x & ~IN_WORLD_SPACE].material].x);
        nearness = select(1.0, 1.0 - DECAL_LIFT, (flags & (MASK_FLAG | BLEND_FLAG)) != 0u);
      }
      top++;
      postponed[top] = LEAVE;
      link = trees[root].w;
    } else {
      // Möller and Trumbore's test.
      let count = select(link & 15u, 0u, link >= LEAVE);
      for (var triangle = first; triangle < first + count; triangle++) {
        let corners = positions.x + trees[triangle].xyz * select(3u, positions.y, QUANTIZED);
        let corner = valueAt(corners.x, positions.z).xyz;
        let edge1 = valueAt(corners.y, positions.z).xyz - corner;
        let edge2 = valueAt(corners.z, positions.z).xyz - corner;
        let across = cross(direction, edge2);
        let facing = dot(edge1, across);
        let turned = cross(origin - corner, edge1);
        let found = vec3f(dot(origin - corner, across), dot(direction, turned), dot(edge2, turned) * nearness) / facing;
        let inside = min(min(found.x, found.y), 1.0 - found.x - found.y) >= -SEAM;
        let met = facing != 0.0 && facing * ray.meets >= 0.0;
        if (met && inside && found.z > start && found.z < nearest.distance) {
          nearest = Intersection(triangle, item, found.z, found.xy);
        }
      }
      link = select(link, postponed[top], count > 0u);
      top -= u32(count > 0u);
      if (link == LEAVE) {
        origin = ray.origin;
        direction = ray.direction;
        root = tlas;
        item = NONE;
        link = postponed[top];
        top--;
      }
    }
    inverse = inverseOf(direction);
  }
  return nearest;
}
