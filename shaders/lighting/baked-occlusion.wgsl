fn occludeAmbient(ambient: Ambient, s: Surface, lobes: Lobes, pixel: vec2f) -> Ambient {
  return applyOcclusion(ambient, s.occlusion, lobes.NoV, s.roughness);
}
