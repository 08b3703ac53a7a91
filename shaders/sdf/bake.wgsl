// Fills one slice of a field: the distance to the nearest triangle, signed by the winding number.
// Lengths are taken from the voxel's centre and in voxels, so a model's units never strain an f32.
#include "../bvh/nodes.wgsl"

struct BakeSlice {
  // The centre of voxel (0, 0, 0).
  corner: vec3f,
  voxelSize: f32,
  offset: f32,
  firstBlock: u32,
}

@group(0) @binding(0) var<uniform> slice: BakeSlice;
@group(0) @binding(1) var field: texture_storage_3d<r32float, write>;
@group(0) @binding(2) var<storage> nodes: array<BvhNode>;
@group(0) @binding(3) var<storage> patches: array<BvhPatch>;
@group(0) @binding(4) var<storage> positions: array<f32>;
@group(0) @binding(5) var<storage> indices: array<u32>;

const BLOCK = 4u;
// A prime above any axis's block count. Striding by it makes each slice a fair sample of the work.
const BLOCK_STRIDE = 7919u;
// Nodes that could be nearer by less than this are passed over. Deep inside a round shape, that is most.
const TOLERANCE = 0.002;
const FULL_SPHERE = 12.566370614;

var<private> center: vec3f;
var<private> perVoxel: f32;

fn squared(vector: vec3f) -> f32 {
  return dot(vector, vector);
}

fn triangleAt(triangle: u32) -> mat3x3f {
  return mat3x3f(cornerAt(triangle * 3), cornerAt(triangle * 3 + 1), cornerAt(triangle * 3 + 2));
}

fn cornerAt(corner: u32) -> vec3f {
  let at = indices[corner] * 3;
  return (vec3f(positions[at], positions[at + 1], positions[at + 2]) - center) * perVoxel;
}

fn patchAt(node: u32) -> BvhPatch {
  let stored = patches[node];
  return BvhPatch(
    (stored.centroid - center) * perVoxel,
    stored.radius * perVoxel,
    stored.areaNormal * perVoxel * perVoxel,
    stored.thickness * perVoxel,
  );
}

fn squaredToEdge(start: vec3f, edge: vec3f) -> f32 {
  return squared(start + edge * saturate(-dot(start, edge) / max(squared(edge), 1e-30)));
}

fn squaredToTriangle(corners: mat3x3f) -> f32 {
  let ab = corners[1] - corners[0];
  let bc = corners[2] - corners[1];
  let ca = corners[0] - corners[2];
  let normal = cross(ab, bc);
  let beyondEdges = vec3f(
    dot(cross(normal, ab), corners[0]),
    dot(cross(normal, bc), corners[1]),
    dot(cross(normal, ca), corners[2]),
  );
  let toEdges = min(
    squaredToEdge(corners[0], ab),
    min(squaredToEdge(corners[1], bc), squaredToEdge(corners[2], ca)),
  );
  let height = dot(normal, corners[0]);
  // The normal of a sliver is mostly rounding error, and its edges stand for it well.
  let hasFace = squared(normal) > max(1e-10 * squared(ab) * squared(bc), 1e-30);
  return select(toEdges, height * height / squared(normal), hasFace && all(beyondEdges < vec3f()));
}

// No triangle below the node is nearer than both its box and its disc.
fn squaredToNode(node: u32) -> f32 {
  let toBox = max(max(nodes[node].low - center, center - nodes[node].high), vec3f()) * perVoxel;
  let disc = patchAt(node);
  let normalLength = length(disc.areaNormal);
  let axis = select(vec3f(), disc.areaNormal / normalLength, normalLength > 1e-15);
  let height = dot(disc.centroid, axis);
  let above = max(abs(height) - disc.thickness, 0);
  let beside = max(length(disc.centroid - height * axis) - disc.radius, 0);
  return max(squared(toBox), above * above + beside * beside);
}

fn nearestDistance() -> f32 {
  // The root is the first entry.
  var waiting: array<u32, BVH_MAX_DEPTH>;
  var waitingBounds: array<f32, BVH_MAX_DEPTH>;
  var depth = 1;
  var nearest = 1e30;
  var worthVisiting = 1e30;
  while (depth > 0) {
    depth--;
    if (waitingBounds[depth] < worthVisiting) {
      let first = nodes[waiting[depth]].first;
      let count = nodes[waiting[depth]].count;
      if (count == 0) {
        let left = squaredToNode(first);
        let right = squaredToNode(first + 1);
        let nearer = u32(right < left);
        waiting[depth] = first + 1 - nearer;
        waitingBounds[depth] = max(left, right);
        depth += i32(max(left, right) < worthVisiting);
        waiting[depth] = first + nearer;
        waitingBounds[depth] = min(left, right);
        depth += i32(min(left, right) < worthVisiting);
      } else {
        for (var triangle = first; triangle < first + count; triangle++) {
          nearest = min(nearest, squaredToTriangle(triangleAt(triangle)));
        }
        let gain = max(sqrt(nearest) - TOLERANCE, 0);
        worthVisiting = gain * gain;
      }
    }
  }
  return sqrt(nearest);
}

// Van Oosterom and Strackee, "The Solid Angle of a Plane Triangle", 1983.
fn solidAngle(corners: mat3x3f) -> f32 {
  let a = corners[0];
  let b = corners[1];
  let c = corners[2];
  let lengths = vec3f(length(a), length(b), length(c));
  let volume = dot(a, cross(b - a, c - a));
  let spread =
    lengths.x * lengths.y * lengths.z + dot(lengths, vec3f(dot(b, c), dot(c, a), dot(a, b)));
  return select(2 * atan2(volume, spread), 0, volume == 0);
}

// Patches further away than `farRadii` times their radius count as one dipole.
fn windingNumber(farRadii: f32) -> f32 {
  var waiting: array<u32, BVH_MAX_DEPTH>;
  var depth = 0;
  var angle = 0.0;
  var node = 0u;
  loop {
    let dipole = patchAt(node);
    let away = length(dipole.centroid);
    if (away > farRadii * dipole.radius + TOLERANCE) {
      angle += dot(dipole.centroid, dipole.areaNormal) / (away * away * away);
    } else {
      let first = nodes[node].first;
      let count = nodes[node].count;
      if (count == 0) {
        waiting[depth] = first + 1;
        depth++;
        node = first;
        continue;
      }
      for (var triangle = first; triangle < first + count; triangle++) {
        angle += solidAngle(triangleAt(triangle));
      }
    }
    if (depth == 0) { break; }
    depth--;
    node = waiting[depth];
  }
  return angle / FULL_SPHERE;
}

// A shell that was modelled inside out winds -1 times, and counts as solid too.
fn isInside() -> bool {
  var winding = 0.0;
  // A rough sum decides nearly everywhere. Only a close call is summed again, more finely.
  for (var farRadii = 2.0; farRadii < 7; farRadii *= 3) {
    winding = abs(windingNumber(farRadii));
    if (abs(winding - 0.5) > 0.2) { break; }
  }
  // Next to a flat sheet the number all but reaches a half, and rounding must not tip it over.
  return winding > 0.505;
}

@compute @workgroup_size(BLOCK, BLOCK, BLOCK)
fn bake(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) inBlock: vec3u) {
  let size = textureDimensions(field);
  let blocks = (size + BLOCK - 1) / BLOCK;
  let block = ((slice.firstBlock + group.x) * BLOCK_STRIDE) % (blocks.x * blocks.y * blocks.z);
  let voxel = vec3u(block, block / blocks.x, block / (blocks.x * blocks.y)) % blocks * BLOCK + inBlock;
  if (any(voxel >= size)) { return; }
  center = slice.corner + vec3f(voxel) * slice.voxelSize;
  perVoxel = 1 / slice.voxelSize;
  // The sign comes first. In Firefox on Mesa's software driver, a loop that follows the search for
  // the nearest triangle is cut short.
  let inside = isInside();
  // A voxel right on a wall between two solids must still come out negative.
  let away = max(nearestDistance(), 1e-4);
  textureStore(field, voxel, vec4f(select(away, -away, inside) - slice.offset));
}
