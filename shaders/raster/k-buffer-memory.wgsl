#include "k-buffer.wgsl"

// A k-buffer's words in a buffer that all fragments share. See fragment-lists.ts.

@group(3) @binding(FIRST_BINDING + 1) var<storage, read_write> words: array<atomic<u32>>;

var<private> cell: u32;

// Call first. Pixels go by blocks of four by two, so that neighbours share a line of the cache.
fn selectPixel(pixel: vec2f) {
  let at = (vec2u(pixel) - lists.corner) % lists.band;
  cell = (at.y & ~1u) * lists.band.x + (at.x & ~3u) * 2u + (at.y & 1u) * 4u + (at.x & 3u);
}

fn placeOf(word: u32) -> u32 {
  return word * lists.band.x * lists.band.y + cell;
}

fn listLength() -> u32 {
  return lists.length;
}

fn loadWord(word: u32) -> u32 {
  return atomicLoad(&words[placeOf(word)]);
}

fn takeWord(word: u32) -> u32 {
  let value = loadWord(word);
  if (value != 0u) {
    atomicStore(&words[placeOf(word)], 0u);
  }
  return value;
}

// Returns what the word was.
fn raiseWord(word: u32, value: u32) -> u32 {
  return atomicMax(&words[placeOf(word)], value);
}

fn addToWord(word: u32, value: u32) {
  atomicAdd(&words[placeOf(word)], value);
}

fn setBits(word: u32, bits: u32) {
  atomicOr(&words[placeOf(word)], bits);
}
