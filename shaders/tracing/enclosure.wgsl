#include "job.wgsl"
#include "hit.wgsl"
#include "sampler.wgsl"

// Measures how far the camera is in a space, or looks into one. A point is enclosed if lines through
// it end on a surface both ways: outside an object's convex hull none does, even over a floor. Only
// the camera's pose counts, so all tiles of a capture agree.

@group(2) @binding(1) var<storage, read_write> enclosure: Enclosure;

// Each thread follows one line of sight, in a cone with this tangent.
const THREADS = 128u;
const CONE = 0.2;

// The camera is in a space, at any scale, if the nearer half of its view is enclosed. So a room
// brightens by degrees as the camera nears its door.
const NEAR_LINES = 8u;
const NEAR_SHARE = 0.5;

// From afar, a room is told from the hollow of a product by its size, and by walls all round. These
// lines are level, and pass this many metres before what is seen.
const FAR_LINES = 16u;
const FAR_GAP = 1.0;

fn roomLikeness(metres: f32) -> f32 {
  return smoothstep(1.0, 1.6, metres) * (1.0 - smoothstep(8.0, 14.0, metres));
}

struct Findings {
  // Of the near lines, and of the far ones. x: how many are closed. y: their summed log lengths.
  near: vec2f,
  far: vec2f,
  metSurface: f32,
}

var<workgroup> findings: array<Findings, THREADS>;

// The geometric mean length of closed lines.
fn widthOf(closed: vec2f) -> f32 {
  return exp(closed.y / max(closed.x, 1e-6));
}

// How far a ray goes until most of its light is stopped, or 0 if it gets out. An unlit surface is a
// light of its own, like the sky that it often stands for.
fn distanceToWall(origin: vec3f, direction: vec3f) -> f32 {
  var ray = Ray(origin, direction, uncutSpan(origin, direction), BOTH_SIDES);
  var passing = 1.0;
  for (var crossings = 0u; crossings < MOST_CROSSINGS; crossings++) {
    let nearest = intersectScene(ray, job.tlas);
    if (nearest.triangle == NONE) {
      break;
    }
    // Without the material function, this kernel compiles in little more than half the time.
    var unlit: bool;
    if (SEE_THROUGH) {
      let hit = hitAt(faceAt(nearest), direction, 1e-3 * nearest.distance);
      passing *= 1.0 - hit.coverage * (1.0 - hit.transmission * maxOf(straightTintOf(hit)));
      unlit = hit.surface.unlit;
    } else {
      let record = instances[trees[nearest.item].x & ~IN_WORLD_SPACE].material;
      passing = 0.0;
      unlit = (u32(materials[record].x) & UNLIT_FLAG) != 0u;
    }
    if (passing < 0.5) {
      return select(nearest.distance, 0.0, unlit);
    }
    ray.span.x = nearest.distance * 1.00001;
  }
  return 0.0;
}

fn findAlong(thread: u32) -> Findings {
  let inCone = hammersley(thread, THREADS);
  let sight = basisAround(view.forward) * normalize(vec3f(onCircle(inCone.y) * sqrt(inCone.x) * CONE, 1.0));
  var found: Findings;
  var seen = 0.0;
  var firstEnd = 0.0;
  // The first ray is the line of sight, and each two after it are the ends of a line. They share one
  // call, since a compiler makes a copy of the traversal and the material function for each.
  for (var ray = 0u; ray <= 2u * (NEAR_LINES + FAR_LINES * u32(seen > 0.0)); ray++) {
    let line = (max(ray, 1u) - 1u) / 2u;
    let forwards = ray % 2u == 1u;
    // Roberts's sequence in three dimensions.
    let even = fract(0.5 + f32(thread * (NEAR_LINES + FAR_LINES) + line) * vec3f(0.8191725, 0.6710436, 0.5497005));
    let near = line < NEAR_LINES;
    let point = view.eye + sight * select(max(seen - FAR_GAP, seen * NEAR_SHARE), seen * NEAR_SHARE * even.z, near);
    let rise = even.x * f32(near);
    let turns = select((f32(line) + inCone.x) / f32(2u * FAR_LINES), even.y, near);
    let along = vec3f(onCircle(turns) * sqrt(1.0 - rise * rise), rise).xzy;
    let reach = distanceToWall(point, select(select(-along, along, forwards), sight, ray == 0u));
    if (ray == 0u) {
      seen = reach;
      found.metSurface = f32(seen > 0.0);
    } else if (forwards) {
      firstEnd = reach;
      // A line that is open at one end needs no look at the other.
      ray += u32(reach == 0.0);
    } else if (reach > 0.0) {
      let closed = vec2f(1.0, log(firstEnd + reach));
      found.near += closed * f32(near);
      found.far += closed * f32(!near);
    }
  }
  return found;
}

@compute @workgroup_size(THREADS)
fn measureEnclosure(@builtin(local_invocation_index) thread: u32) {
  findings[thread] = findAlong(thread);
  workgroupBarrier();
  if (thread > 0u) {
    return;
  }
  var sum: Findings;
  var rooms = 0.0;
  for (var i = 0u; i < THREADS; i++) {
    let found = findings[i];
    sum = Findings(sum.near + found.near, sum.far + found.far, sum.metSurface + found.metSurface);
    let walled = smoothstep(0.85, 1.0, found.far.x / f32(FAR_LINES));
    rooms += walled * roomLikeness(widthOf(found.far));
  }
  let inside = smoothstep(0.08, 0.6, sum.near.x / f32(THREADS * NEAR_LINES));
  let lookingIn = smoothstep(0.1, 0.45, rooms / max(sum.metSurface, f32(THREADS / 4u)));
  enclosure = Enclosure(max(inside, lookingIn), widthOf(sum.near * inside + sum.far * lookingIn));
}
