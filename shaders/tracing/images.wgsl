// The scene's images, as src/render/tracing/image-bindings.ts binds them.

// By an image's id: its place counted from 1, or 0 if it has none, and its size.
@group(1) @binding(3) var<uniform> imageTable: array<vec4f, 1024>;
@group(1) @binding(4) var repeatingSampler: sampler;
@group(1) @binding(5) var otherImages: texture_2d_array<f32>;
@group(1) @binding(6) var image1: texture_2d<f32>;
@group(1) @binding(7) var image2: texture_2d<f32>;
@group(1) @binding(8) var image3: texture_2d<f32>;
@group(1) @binding(9) var image4: texture_2d<f32>;
@group(1) @binding(10) var image5: texture_2d<f32>;
@group(1) @binding(11) var image6: texture_2d<f32>;
@group(1) @binding(12) var image7: texture_2d<f32>;

struct Image {
  place: u32,
  size: vec2f,
}

fn imageOf(id: u32) -> Image {
  let entry = imageTable[min(id, 1023u)];
  return Image(u32(entry.x), entry.yz);
}

// One sampler stands in for all. For `wrap`, 0 repeats, 1 clamps and 2 mirrors. `footprint` is in UVs.
fn sampleImage(image: Image, unwrapped: vec2f, footprint: f32, wrap: vec2u, nearest: bool) -> vec4f {
  let level = round(log2(max(footprint * sqrt(image.size.x * image.size.y), 1.0)));
  let mirrored = 1.0 - abs(fract(unwrapped / 2.0) * 2.0 - 1.0);
  let halfTexel = min(0.5 * exp2(level) / image.size, vec2f(0.5));
  let inside = clamp(select(unwrapped, mirrored, wrap == vec2u(2u)), halfTexel, 1.0 - halfTexel);
  var uv = select(inside, unwrapped, wrap == vec2u(0u));
  uv = select(uv, (floor(uv * image.size) + 0.5) / image.size, nearest);
  switch (image.place) {
    case 1u: { return textureSampleLevel(image1, repeatingSampler, uv, level); }
    case 2u: { return textureSampleLevel(image2, repeatingSampler, uv, level); }
    case 3u: { return textureSampleLevel(image3, repeatingSampler, uv, level); }
    case 4u: { return textureSampleLevel(image4, repeatingSampler, uv, level); }
    case 5u: { return textureSampleLevel(image5, repeatingSampler, uv, level); }
    case 6u: { return textureSampleLevel(image6, repeatingSampler, uv, level); }
    case 7u: { return textureSampleLevel(image7, repeatingSampler, uv, level); }
    default: { return textureSampleLevel(otherImages, repeatingSampler, uv, image.place - 8u, level); }
  }
}
