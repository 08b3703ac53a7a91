#include "../raster/gbuffer-base.wgsl"

// The pixel that stands for a block. Along an edge, blocks take the near and the far side in turn,
// so that both have points close by.
fn pixelOfBlock(block: vec2i, stride: i32) -> vec2i {
  let last = vec2i(view.size) - 1;
  let side = f32(((block.x + block.y) & 1) * 2 - 1);
  var chosen = min(block * stride + stride / 2, last);
  var chosenDepth = depthAt(chosen);
  for (var corner = 0; corner < 4; corner++) {
    let pixel = min(block * stride + vec2i(corner & 1, corner >> 1u) * (stride - 1), last);
    let depth = depthAt(pixel);
    let along = distanceOfDepth(depth);
    let gap = 4.0 * f32(stride) * pixelSizeAt(view.eye + view.forward * along);
    if (depth > 0.0 && (chosenDepth == 0.0 || (along - distanceOfDepth(chosenDepth)) * side > gap)) {
      chosen = pixel;
      chosenDepth = depth;
    }
  }
  return chosen;
}
