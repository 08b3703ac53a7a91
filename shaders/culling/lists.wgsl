#include "../common/view.wgsl"
#include "../gpu-scene/tables.wgsl"
#include "meshlets.wgsl"

// What the culling kernels share. A bin is the meshlets that one draw call can take.

// A row for each bin, then one for each block of each instance: see work-list.ts.
@group(1) @binding(0) var<storage> work: array<vec4u>;

struct Bin {
  firstRecord: u32,
  recordRoom: u32,
  // 1 if faces that wind counter-clockwise are the front, -1 if the others are, and 0 if both show.
  front: f32,
  vertexRows: u32,
}

fn binAt(bin: u32) -> Bin {
  let row = work[bin];
  return Bin(row.x, row.y, bitcast<f32>(row.z), row.w);
}

struct Tally {
  // The arguments of an indexed draw, and of one without indices.
  indexCount: atomic<u32>,
  indexed: u32,
  firstIndex: u32,
  zeros: array<u32, 2>,
  unindexed: array<u32, 4>,
  // It may pass the bin's room.
  records: atomic<u32>,
  triangles: atomic<u32>,
  // In all earlier bins.
  recordsBefore: u32,
}

// What `filterTriangles` does when it next runs.
const COUNT = 1u;
const WRITE = 2u;
const DONE = 3u;

// Of one phase. The CPU reads these back.
struct Totals {
  step: u32,
  // Triangles that needed room for their indices, and those that were drawn.
  wanted: u32,
  drawn: atomic<u32>,
  overflowed: u32,
}

struct Counters {
  totals: array<Totals, 2>,
  // The early phase's and the late one's by turns, for each bin and for one more that ends the list.
  tallies: array<Tally>,
}

@group(1) @binding(1) var<storage, read_write> counters: Counters;
@group(1) @binding(2) var<storage, read_write> records: array<vec2u>;
@group(1) @binding(3) var<storage, read_write> indices: array<u32>;

// The stretches of `work` that belong to the page.
struct Share {
  firstBin: u32,
  endBin: u32,
  firstItem: u32,
  endItem: u32,
}

@group(2) @binding(1) var<uniform> share: Share;

struct Phase {
  // Of the frame that made `lastPyramid`.
  lastViewProjection: mat4x4f,
  lastSize: vec2f,
  // The error that is allowed, in pixels.
  tolerance: f32,
  late: u32,
  // An instance is drawn only if it has all of these.
  flags: u32,
  cullsBacks: f32,
}

@group(3) @binding(0) var<uniform> phase: Phase;

fn tallyOf(bin: u32) -> u32 {
  return bin * 2u + phase.late;
}
