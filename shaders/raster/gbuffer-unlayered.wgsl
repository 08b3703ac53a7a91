// Stands in for gbuffer-reading.wgsl where the G-buffer has no second target.
fn withLayers(base: Surface, pixel: vec2i) -> Surface {
  return base;
}
