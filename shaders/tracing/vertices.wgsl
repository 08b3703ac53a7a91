// The geometry arena. The kinds of integer are those of src/geometry/quantization.ts.

@group(1) @binding(1) var<storage> vertices: array<u32>;

// It reads four numbers, however many the attribute has. Floats are of kind 0.
fn valueAt(at: u32, kind: u32) -> vec4f {
  let low = vertices[at];
  let high = vertices[at + 1u];
  if (!QUANTIZED || kind == 0u) {
    return bitcast<vec4f>(vec4u(low, high, vertices[at + 2u], vertices[at + 3u]));
  }
  // Each integer at the top of a word, from where a shift brings it down with its sign.
  let bytes = vec4u(low) << vec4u(24u, 16u, 8u, 0u);
  let shorts = vec4u(low << 16u, low, high << 16u, high);
  switch (kind) {
    case UNORM8: { return unpack4x8unorm(low); }
    case SNORM8: { return unpack4x8snorm(low); }
    case UNORM16: { return vec4f(unpack2x16unorm(low), unpack2x16unorm(high)); }
    case SNORM16: { return vec4f(unpack2x16snorm(low), unpack2x16snorm(high)); }
    case UINT8: { return vec4f(bytes >> vec4u(24u)); }
    case SINT8: { return vec4f(bitcast<vec4i>(bytes) >> vec4u(24u)); }
    case UINT16: { return vec4f(shorts >> vec4u(16u)); }
    case SINT16: { return vec4f(bitcast<vec4i>(shorts) >> vec4u(16u)); }
    default: { return linearOf(unpack4x8unorm(low)); }
  }
}
