#include "../common/section.wgsl"
#include "occlusion.wgsl"

// Lists the meshlets that have the right detail and may be seen.

// The centre, and from there to three faces.
struct Box {
  center: vec3f,
  axes: mat3x3f,
}

fn boxAt(row: u32, rows: mat3x4f) -> Box {
  let half = floatsAt(row + 1u).xyz;
  let columns = transpose(mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz));
  let center = vec4f(floatsAt(row).xyz, 1.0) * rows;
  return Box(center, mat3x3f(columns[0] * half.x, columns[1] * half.y, columns[2] * half.z));
}

fn isBehindPlane(box: Box, plane: vec4f) -> bool {
  return dot(plane, vec4f(box.center, 1.0)) + dot(abs(plane.xyz * box.axes), vec3f(1.0)) < 0.0;
}

fn isInFrustum(box: Box) -> bool {
  let m = transpose(view.viewProjection);
  let wide = 1.0 + 2.0 * MARGIN / view.size;
  return !(isBehindPlane(box, m[3] * wide.x - m[0]) || isBehindPlane(box, m[3] * wide.x + m[0])
    || isBehindPlane(box, m[3] * wide.y - m[1]) || isBehindPlane(box, m[3] * wide.y + m[1])
    || isBehindPlane(box, m[3] - m[2]));
}

// What is cut away on the far side is kept, since the caps count it.
fn isCutAwayInFront(box: Box) -> bool {
  for (var i = 0u; i < u32(view.planeCount); i++) {
    let plane = view.planes[i];
    if (facesViewer(plane, box.center) && isBehindPlane(box, vec4f(-plane.xyz, plane.w))) {
      return true;
    }
  }
  return false;
}

fn isBoxOccluded(box: Box, depths: texture_2d<u32>, viewProjection: mat4x4f, size: vec2f) -> bool {
  var low = vec4f(1e30);
  var high = vec4f(-1e30);
  for (var corner = 0u; corner < 8u; corner++) {
    let signs = vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) * 2.0 - 1.0;
    let point = onScreen(viewProjection * vec4f(box.center + box.axes * signs, 1.0), size);
    low = min(low, point);
    high = max(high, point);
  }
  return isOccluded(low, high, MARGIN, depths, size);
}

fn wasOccluded(box: Box) -> bool {
  return isBoxOccluded(box, lastPyramid, phase.lastViewProjection, phase.lastSize);
}

fn mayShow(box: Box) -> bool {
  if (!isInFrustum(box) || isCutAwayInFront(box)) {
    return false;
  }
  if (phase.late == 0u) {
    return !wasOccluded(box);
  }
  return !isBoxOccluded(box, pyramid, view.viewProjection, view.size);
}

// No direction is stretched more, by Gershgorin's bound.
fn greatestScaleOf(rows: mat3x4f) -> f32 {
  let linear = mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz);
  let gram = linear * transpose(linear);
  let sums = abs(gram[0]) + abs(gram[1]) + abs(gram[2]);
  return sqrt(max(max(sums.x, sums.y), max(sums.z, 1e-30)));
}

// The error, in the mesh's units, that is allowed at a sphere's near side (-1) or its far side (1).
fn allowedError(sphere: vec4f, side: f32, rows: mat3x4f, scale: f32) -> f32 {
  let point = vec4f(sphere.xyz, 1.0) * rows + view.forward * (side * sphere.w * scale);
  return max(phase.tolerance * pixelSizeAt(point) / scale, 0.0);
}

// A workgroup for each block of each instance, and a thread for each meshlet of a chunk.
@compute @workgroup_size(CHUNK_SIZE)
fn cullMeshlets(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var item = share.firstItem + group.x; item < share.endItem; item += groups.x) {
    cullBlock(work[item].x, work[item].y, work[item].z, thread);
  }
}

fn cullBlock(slot: u32, block: u32, binNumber: u32, thread: u32) {
  let rows = instances[slot].rows;
  let tested = HIDDEN | select(phase.flags, GHOSTED, phase.flags == 0u);
  if ((instances[slot].flags & tested) != phase.flags) {
    return;
  }
  let whole = boxAt(block, rows);
  if (!mayShow(whole)) {
    return;
  }
  let bin = binAt(binNumber);
  // If the early phase ran out of room, nobody knows which of its meshlets it drew.
  let listedEarly = phase.late != 0u && !wasOccluded(whole)
    && atomicLoad(&counters.tallies[binNumber * 2u].records) <= bin.recordRoom;
  let scale = greatestScaleOf(rows);
  let least = allowedError(floatsAt(block + 2u), -1.0, rows, scale);
  let most = allowedError(floatsAt(block + 2u), 1.0, rows, scale);
  let count = page[block].w;
  let firstMeshlet = block + HEADER_ROWS + (count + CHUNK_SIZE - 1u) / CHUNK_SIZE;
  for (var meshlet = thread; meshlet < count; meshlet += CHUNK_SIZE) {
    let errors = floatsAt(block + HEADER_ROWS + meshlet / CHUNK_SIZE);
    let row = firstMeshlet + meshlet * MESHLET_ROWS;
    if (errors.x > most || errors.y <= least || !hasRightDetail(row, rows, scale)) {
      continue;
    }
    let box = boxAt(row, rows);
    if (!mayShow(box)) {
      continue;
    }
    let data = page[row + 4u];
    let tally = &counters.tallies[tallyOf(binNumber)];
    let place = atomicAdd(&(*tally).records, 1u);
    if (place < bin.recordRoom) {
      let record = Record(slot, block + data.x, data.z, data.y, listedEarly && !wasOccluded(box));
      records[bin.firstRecord + place] = packRecord(record);
      atomicAdd(&(*tally).triangles, data.z);
    }
  }
}

// Meshlets that were simplified together share these numbers, so all of them change level at once.
fn hasRightDetail(row: u32, rows: mat3x4f, scale: f32) -> bool {
  return floatsAt(row).w <= allowedError(floatsAt(row + 2u), -1.0, rows, scale)
    && floatsAt(row + 1u).w > allowedError(floatsAt(row + 3u), -1.0, rows, scale);
}
