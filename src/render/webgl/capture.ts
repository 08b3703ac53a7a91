import type { Camera } from '../../scene/camera.js';
import { tilesOf } from '../tiles.js';
import type { SceneRenderer } from './scene-renderer.js';

/** Draws a synced scene at any size, all in one task. */
export function capture(
  renderer: SceneRenderer,
  camera: Camera,
  width: number,
  height: number,
): ImageData {
  const { context } = renderer.frame;
  const tiles = tilesOf(width, height, context.canvas.maxSize);
  const [{ drawn }] = tiles;
  const image = new ImageData(width, height);
  const canvas = Object.assign(document.createElement('canvas'), {
    width: drawn.width,
    height: drawn.height,
  });
  const reader = canvas.getContext('2d', { willReadFrequently: true })!;
  camera.update();
  try {
    for (const tile of tiles) {
      context.canvas.read(reader, (across, down) =>
        renderer.drawFrom(camera, across, down, across / down, tile.region),
      );
      const { data } = reader.getImageData(drawn.marginX, drawn.marginY, tile.width, tile.height);
      for (let y = 0, row = tile.width * 4; y < tile.height; y++) {
        image.data.set(
          data.subarray(y * row, (y + 1) * row),
          ((tile.top + y) * width + tile.left) * 4,
        );
      }
    }
  } finally {
    context.canvas.forget(reader);
    renderer.releaseTargets();
  }
  return image;
}
