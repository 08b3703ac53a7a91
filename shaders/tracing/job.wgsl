#include "../common/section.wgsl"
#include "traversal.wgsl"

struct Job {
  // The row of the TLAS's root.
  tlas: u32,
  // 1 for the ground, which takes only shadows, and only from framed content.
  ground: u32,
  // Tiles of 8 x 8 points are taken in a scattered order, so that any run of them costs alike.
  firstTile: u32,
  tileStep: u32,
  firstRay: u32,
  endRay: u32,
  // How many rays of each round aim at the environment's bright parts.
  skyRays: f32,
  // How far rays stray, in radians, to soften shadows.
  spread: f32,
}

@group(2) @binding(0) var<uniform> job: Job;

// Leaves and panes that one ray may pass.
const MOST_CROSSINGS = 32u;

// The first texel of the tile that a workgroup takes.
fn cornerOfTile(group: u32, size: vec2u) -> vec2u {
  let tiles = (size + 7u) / 8u;
  let tile = (job.firstTile + group) * job.tileStep % (tiles.x * tiles.y);
  return vec2u(tile % tiles.x, tile / tiles.x) * 8u;
}

// As enclosure.wgsl measures it.
struct Enclosure {
  // From 0 for a camera that sees an object from outside, to 1 for one that sees a room.
  degree: f32,
  // The typical distance from wall to wall, in metres.
  width: f32,
}

// The stretch of a ray that the section leaves.
fn uncutSpan(origin: vec3f, direction: vec3f) -> vec2f {
  let uncut = uncutOf(origin, direction);
  return vec2f(max(uncut.entry, 0.0), min(uncut.exit, FAR));
}
