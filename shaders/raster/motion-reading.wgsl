// Two halves in one word, since a compute shader cannot write rg16float.
fn motionVectorAt(vectors: texture_2d<u32>, uv: vec2f) -> vec2f {
  let size = vec2f(textureDimensions(vectors));
  return unpack2x16float(textureLoad(vectors, vec2u(clamp(uv * size, vec2f(), size - 1.0)), 0).r);
}
