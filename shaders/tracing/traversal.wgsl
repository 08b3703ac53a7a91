#include "../bvh/nodes.wgsl"
#include "../common/math.wgsl"

@group(1) @binding(0) var<storage> nodes: array<BvhNode>;
// Each triangle's corners, and the word at which its surface starts. The surfaces follow them all.
@group(1) @binding(1) var<storage> triangles: array<vec4u>;
@group(1) @binding(2) var<storage> positions: array<f32>;

const FAR = 1e30;
const NONE = 0xffffffffu;
// Triangles overlap by this much of their size, so that no ray slips between two.
const SEAM = 1e-5;

struct Ray {
  origin: vec3f,
  direction: vec3f,
  // The distances between which it looks.
  span: vec2f,
  meetsOnlyBacks: bool,
}

struct Intersection {
  triangle: u32,
  distance: f32,
  // The weights of the second and third corners.
  within: vec2f,
}

var<private> postponed: array<u32, BVH_MAX_DEPTH + 2>;

fn positionOf(vertex: u32) -> vec3f {
  return vec3f(positions[vertex * 3u], positions[vertex * 3u + 1u], positions[vertex * 3u + 2u]);
}

// All that a visit needs, in one word. The low four bits hold a leaf's count, so no leaf may
// have more than 15 triangles. They are zero for an inner node.
fn linkOf(node: BvhNode) -> u32 {
  return (node.first << 4u) | node.count;
}

fn entryInto(node: BvhNode, origin: vec3f, inverse: vec3f, start: f32, end: f32) -> f32 {
  let low = (node.low - origin) * inverse;
  let high = (node.high - origin) * inverse;
  let entry = max(maxOf(min(low, high)), start);
  return select(FAR, entry, entry <= min(minOf(max(low, high)) * 1.000001, end));
}

// `shift` leads from the ray's space to the triangles'. Nodes and triangles have a loop each and
// hardly a branch, so that threads which run in step wait little for each other.
fn intersectScene(ray: Ray, shift: vec3f) -> Intersection {
  let origin = ray.origin + shift;
  let direction = ray.direction;
  let start = ray.span.x;
  let end = ray.span.y;
  let inverse = 1.0 / select(direction, vec3f(1e-12), abs(direction) < vec3f(1e-12));
  var nearest = Intersection(NONE, end, vec2f(0.0));
  var top = 1u;
  postponed[0] = NONE;
  postponed[1] = NONE;
  var link = select(NONE, linkOf(nodes[0]), start < end);
  while (link != NONE) {
    while ((link & 15u) == 0u) {
      let left = nodes[link >> 4u];
      let right = nodes[(link >> 4u) + 1u];
      let toLeft = entryInto(left, origin, inverse, start, nearest.distance);
      let toRight = entryInto(right, origin, inverse, start, nearest.distance);
      let leftFirst = toLeft <= toRight;
      let neither = min(toLeft, toRight) == FAR;
      link = select(select(linkOf(right), linkOf(left), leftFirst), postponed[top], neither);
      postponed[top + 1u] = select(linkOf(left), linkOf(right), leftFirst);
      top = top + u32(max(toLeft, toRight) < FAR) - u32(neither);
    }
    // Möller and Trumbore's test.
    let last = select((link >> 4u) + (link & 15u), 0u, link == NONE);
    for (var triangle = link >> 4u; triangle < last; triangle++) {
      let corners = triangles[triangle].xyz;
      let first = positionOf(corners.x);
      let edge1 = positionOf(corners.y) - first;
      let edge2 = positionOf(corners.z) - first;
      let across = cross(direction, edge2);
      let determinant = dot(edge1, across);
      let turned = cross(origin - first, edge1);
      let found = vec3f(dot(origin - first, across), dot(direction, turned), dot(edge2, turned)) / determinant;
      let inside = min(min(found.x, found.y), 1.0 - found.x - found.y) >= -SEAM;
      let met = select(determinant != 0.0, determinant < 0.0, ray.meetsOnlyBacks);
      if (met && inside && found.z > start && found.z < nearest.distance) {
        nearest = Intersection(triangle, found.z, found.xy);
      }
    }
    link = postponed[top];
    top = max(top, 1u) - 1u;
  }
  return nearest;
}
