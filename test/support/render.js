import { Renderer } from '../../src/render/renderer.js';
import { Camera } from '../../src/scene/camera.js';
import { watchedDevice } from './gpu.js';
import { Picture } from './picture.js';

/** Looks down -Z at the square from -halfHeight to halfHeight. */
export function frontCamera(halfHeight = 1) {
  return new Camera({ type: 'orthographic', halfHeight, near: 0.1, far: 100 }).setPosition([
    0, 0, 10,
  ]);
}

/** Draws a scene to its settled picture. By default there is no tone mapping and no occlusion. */
export async function renderScene(scene, camera = frontCamera(), options = {}) {
  const { width = 64, height = width, onWarning, ...settings } = options;
  const renderer = new Renderer(await watchedDevice());
  Object.assign(renderer.settings, { toneMapping: 'linear', quality: 'fast' }, settings);
  if (onWarning) renderer.onWarning = onWarning;
  try {
    return new Picture(await renderer.capture(scene, camera, width, height));
  } finally {
    renderer.destroy();
  }
}
