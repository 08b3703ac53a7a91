// Each pixel's nearest blended fragments, and the sum of all their light. See fragment-lists.ts.

struct Lists {
  // The corner of the part of the picture that has lists, and the size of one band of it.
  corner: vec2u,
  band: vec2u,
  // How many entries a list has.
  length: u32,
  // The bits of the farthest depth, and what scales those above them to an entry's key.
  farthest: u32,
  keyScale: f32,
  // Scales a fragment's depth before it is compared with that of what lies behind.
  slack: f32,
  // Which fragments to take: 1 those in front of glass, -1 those behind it, 0 all.
  side: f32,
  // Divides those two where a pixel has no glass.
  glassPlane: f32,
}

// They follow the pass's own bindings.
@group(3) @binding(FIRST_BINDING) var<uniform> lists: Lists;
@group(3) @binding(FIRST_BINDING + 1) var<storage, read_write> words: array<atomic<u32>>;

// A pixel's words. These four are sums: three of light, and one of shares.
const LIGHT = 0u;
const SHARES = 3u;
// Of the fragments that the list had no room for: their summed opacity, and the farthest key, inverted.
const TAIL = 4u;
const TAIL_END = 5u;
// The list, nearest first.
const ENTRIES = 6u;

// Sums are fixed-point, since only integers can be added atomically.
const LIGHT_ONE = 32768.0;
const SHARE_ONE = 8192.0;
// `SHARES` has the coverage in its low bits, then the part of it that is unlit, then a flag.
const SHARE_BITS = 15u;
const MOVED = 1u << 31u;
// `TAIL` sums alphas in its low half, and above that, by how much optical depths exceed them.
const TAIL_ONE = vec2f(255.0, 128.0);

fn alphaOf(entry: u32) -> f32 {
  return 1.0 - f32(entry & 255u) / 255.0;
}

fn tailTermOf(alpha: f32) -> u32 {
  let opticalDepth = -log(max(1.0 - alpha, 0.002));
  let terms = vec2u(round(vec2f(alpha, max(opticalDepth - alpha, 0.0)) * TAIL_ONE));
  return terms.x + (terms.y << 16u);
}

// The sum of the tail's alphas, and what it covers.
fn opacityOfTail(tail: u32) -> vec2f {
  let sums = vec2f(vec2u(tail & 0xffffu, tail >> 16u)) / TAIL_ONE;
  return vec2f(sums.x, 1.0 - exp(-sums.x - sums.y));
}

// Pixels go by blocks of four by two, so that neighbours share a line of the cache.
fn cellOf(pixel: vec2f) -> u32 {
  let at = (vec2u(pixel) - lists.corner) % lists.band;
  return (at.y & ~1u) * lists.band.x + (at.x & ~3u) * 2u + (at.y & 1u) * 4u + (at.x & 3u);
}

fn wordOf(cell: u32, word: u32) -> u32 {
  return word * lists.band.x * lists.band.y + cell;
}
