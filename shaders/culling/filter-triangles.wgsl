#include "occlusion.wgsl"

// Drops the triangles that face away, cover no pixel's centre or are hidden. Of a dense mesh that is
// most of them, and a rasteriser takes far longer to find that out.

// In pixels: more than a rasteriser moves a corner as it snaps it to its grid, which may have as few
// as 16 steps to a pixel.
const SNAP = 1.0 / 16.0;

// Which of the page's records there are to do, and the step.
var<workgroup> job: vec3u;
// The vertices on the screen, in this frame and in the last.
var<workgroup> points: array<vec4f, MESHLET_SIZE>;
var<workgroup> lastPoints: array<vec4f, MESHLET_SIZE>;
var<workgroup> kept: array<atomic<u32>, MESHLET_SIZE / 32u>;
var<workgroup> firstIndex: u32;

fn cross2(a: vec2f, b: vec2f) -> f32 {
  return a.x * b.y - a.y * b.x;
}

// `slack` is how far the triangle may be from where it was worked out to be.
fn mayCover(a: vec2f, b: vec2f, c: vec2f, front: f32, slack: f32) -> bool {
  let sides = vec3f(distance(b, c), distance(c, a), distance(a, b));
  // Snapping can turn a sliver at the silhouette round. Only an exact picture needs all of those.
  let turning = select(SNAP / 8.0, SNAP, phase.tolerance == 0.0) * dot(sides, vec3f(1.0));
  if (cross2(c - a, b - a) * front < -turning) {
    return false;
  }
  let first = max(ceil(min(min(a, b), c) - slack), vec2f());
  let last = min(floor(max(max(a, b), c) + slack), view.size - 1.0);
  if (any(first > last)) {
    return false;
  }
  if (any(last - first > vec2f(1.0))) {
    return true;
  }
  for (var corner = 0u; corner < 4u; corner++) {
    let point = select(first, last, vec2u(corner & 1u, corner & 2u) != vec2u());
    let edges = vec3f(cross2(b - point, c - point), cross2(c - point, a - point), cross2(a - point, b - point));
    if (all(edges >= -slack * sides) || all(edges <= slack * sides)) {
      return true;
    }
  }
  return false;
}

fn wasOccluded(corners: vec3u) -> bool {
  let a = lastPoints[corners.x];
  let b = lastPoints[corners.y];
  let c = lastPoints[corners.z];
  return isOccluded(min(min(a, b), c), max(max(a, b), c), MARGIN, lastPyramid, phase.lastSize);
}

// Whether this phase must draw a triangle.
fn isDue(record: Record, corners: vec3u, front: f32) -> bool {
  let a = points[corners.x];
  let b = points[corners.y];
  let c = points[corners.z];
  let low = min(min(a, b), c);
  // Some passes draw a moving instance without the jitter.
  let moving = (instances[record.slot].flags & MOVING) != 0u;
  let slack = SNAP + select(0.0, length(view.jitter * view.size) * 0.5, moving);
  if (low.w > 0.0 && !mayCover(a.xy, b.xy, c.xy, front, slack)) {
    return false;
  }
  if (phase.late == 0u) {
    return !wasOccluded(corners);
  }
  return !isOccluded(low, max(max(a, b), c), slack, pyramid, view.size) && (!record.again || wasOccluded(corners));
}

fn binOfRecord(number: u32) -> u32 {
  var low = share.firstBin;
  var high = share.endBin;
  while (high - low > 1u) {
    let middle = (low + high) / 2u;
    if (counters.tallies[tallyOf(middle)].recordsBefore <= number) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

// How many of the meshlet's triangles before this one were kept.
fn keptBefore(triangle: u32) -> u32 {
  var count = 0u;
  for (var first = 0u; first < triangle; first += 32u) {
    count += countOneBits(extractBits(atomicLoad(&kept[first / 32u]), 0u, min(triangle - first, 32u)));
  }
  return count;
}

fn filterMeshlet(number: u32, step: u32, thread: u32) {
  let binNumber = binOfRecord(number);
  let bin = binAt(binNumber);
  let tally = &counters.tallies[tallyOf(binNumber)];
  let place = bin.firstRecord + number - (*tally).recordsBefore;
  let record = unpackRecord(records[place]);
  if (thread < record.vertices) {
    let position = vec4f(floatsAt(record.row + thread * bin.vertexRows).xyz, 1.0) * instances[record.slot].rows;
    let clip = view.viewProjection * vec4f(position, 1.0);
    points[thread] = onScreen(clip + vec4f(view.jitter * clip.w, 0.0, 0.0), view.size);
    lastPoints[thread] = onScreen(phase.lastViewProjection * vec4f(position, 1.0), phase.lastSize);
  }
  if (thread < MESHLET_SIZE / 32u) {
    atomicStore(&kept[thread], 0u);
  }
  workgroupBarrier();

  var corners: vec3u;
  var keeps = false;
  if (thread < record.triangles && (step == COUNT || (*tally).indexed == 1u)) {
    corners = cornersOf(record, thread);
    keeps = isDue(record, corners, bin.front * phase.cullsBacks);
  }
  if (keeps) {
    atomicOr(&kept[thread / 32u], 1u << (thread % 32u));
  }
  workgroupBarrier();

  if (thread == 0u) {
    let count = keptBefore(MESHLET_SIZE);
    if (step == COUNT) {
      atomicAdd(&(*tally).triangles, count);
    } else {
      firstIndex = (*tally).firstIndex + atomicAdd(&(*tally).indexCount, count * 3u);
      atomicAdd(&counters.totals[phase.late].drawn, count);
    }
  }
  let rank = keptBefore(thread);
  workgroupBarrier();

  if (keeps && step == WRITE) {
    for (var corner = 0u; corner < 3u; corner++) {
      indices[firstIndex + rank * 3u + corner] = place * MESHLET_SIZE + corners[corner];
    }
  }
}

// A workgroup for each record, and a thread for each vertex and then each triangle.
@compute @workgroup_size(MESHLET_SIZE)
fn filterTriangles(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  if (thread == 0u) {
    let step = counters.totals[phase.late].step;
    let end = select(counters.tallies[tallyOf(share.endBin)].recordsBefore, 0u, step == DONE);
    job = vec3u(counters.tallies[tallyOf(share.firstBin)].recordsBefore, end, step);
  }
  let given = workgroupUniformLoad(&job);
  for (var number = given.x + group.x; number < given.y; number += groups.x) {
    filterMeshlet(number, given.z, thread);
  }
}
