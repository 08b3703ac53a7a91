@group(0) @binding(0) var motionVectors: texture_storage_2d<r32uint, write>;

@compute @workgroup_size(8, 8)
fn clearMotion(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < textureDimensions(motionVectors))) {
    textureStore(motionVectors, id.xy, vec4u());
  }
}
