// What the steps that blend fragments in order have in common. See blended-surfaces.ts.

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

// It follows the pass's own bindings.
@group(3) @binding(FIRST_BINDING) var<uniform> lists: Lists;

// An entry of a list is a key of 20 bits that is greater for what is nearer, a precedence of 4 bits
// and a transparency of 8.
const KEY_SHIFT = 12u;
const LAST_KEY = 1048575.0;

fn alphaOf(entry: u32) -> f32 {
  return 1.0 - f32(entry & 255u) / 255.0;
}
