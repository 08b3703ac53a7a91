// What recent frames saw of thin parts, gathered into the present frame's pixels.
// thin-parts.wgsl writes it, and taa.wgsl lays it over the rest of the picture.

// A pixel's marks. Below these, one bit for each age of sample that fell on it.
// This frame's sample is of a thin part.
const THIN_SAMPLE = 0x80000000u;
// Something here is thin enough for a frame to miss, so the layer stands in for the thin samples.
const IN_LAYER = 0x40000000u;
const AGES = IN_LAYER - 1u;

// What a pixel's 16-bit sums hold when a white part covers it in every frame.
const FULL_SUM = 4096.0;

// The share of a layer of `frames` that its `latest` ones have. It tapers, so that a sample leaves
// without a step.
fn shareOfLatest(latest: f32, frames: f32) -> f32 {
  let part = min(latest / frames, 1.0);
  return part * (1.5 - 0.5 * part * part);
}
