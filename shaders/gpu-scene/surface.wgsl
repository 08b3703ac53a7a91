// Everything that shading needs to know about a point, whichever pass it came through.
struct Surface {
  position: vec3f,
  normal: vec3f,
  // Of the triangle itself, on the viewer's side.
  faceNormal: vec3f,
  baseColor: vec3f,
  alpha: f32,
  metallic: f32,
  roughness: f32,
  occlusion: f32,
  emissive: vec3f,
  unlit: bool,
  moving: bool,
  dielectricF0: vec3f,
  specularWeight: f32,
  clearcoat: f32,
  clearcoatRoughness: f32,
  clearcoatNormal: vec3f,
  anisotropy: f32,
  anisotropyDirection: vec3f,
  sheenColor: vec3f,
  sheenRoughness: f32,
  iridescence: f32,
  iridescenceIor: f32,
  iridescenceThickness: f32,
  diffuseTransmission: f32,
  diffuseTransmissionColor: vec3f,
  transmission: f32,
}

fn plainSurface() -> Surface {
  var surface: Surface;
  surface.alpha = 1.0;
  surface.occlusion = 1.0;
  surface.dielectricF0 = vec3f(0.04);
  surface.specularWeight = 1.0;
  surface.iridescenceIor = 1.3;
  return surface;
}
