// Each texel holds the farthest of four. The bits of depths order as the depths do.

@group(0) @binding(0) var depth: texture_2d<f32>;
@group(0) @binding(1) var finer: texture_2d<u32>;
@group(0) @binding(2) var coarser: texture_storage_2d<r32uint, write>;

fn depthAt(pixel: vec2u) -> u32 {
  return bitcast<u32>(textureLoad(depth, min(pixel, textureDimensions(depth) - 1u), 0).r);
}

fn farthestOf(a: u32, b: u32, c: u32, d: u32) -> vec4u {
  return vec4u(min(min(a, b), min(c, d)));
}

@compute @workgroup_size(8, 8)
fn reduceDepth(@builtin(global_invocation_id) id: vec3u) {
  let at = id.xy * 2u;
  textureStore(coarser, id.xy, farthestOf(depthAt(at), depthAt(at + vec2u(1u, 0u)), depthAt(at + vec2u(0u, 1u)), depthAt(at + 1u)));
}

fn finerAt(texel: vec2u) -> u32 {
  return textureLoad(finer, texel, 0).r;
}

@compute @workgroup_size(8, 8)
fn reduceLevel(@builtin(global_invocation_id) id: vec3u) {
  let at = id.xy * 2u;
  if (all(id.xy < textureDimensions(coarser))) {
    textureStore(coarser, id.xy, farthestOf(finerAt(at), finerAt(at + vec2u(1u, 0u)), finerAt(at + vec2u(0u, 1u)), finerAt(at + 1u)));
  }
}
