import { defaultSettings } from '../../src/render/backend.js';
import { REQUESTS } from '../../src/render/request-backend.js';
import { Camera } from '../../src/scene/camera.js';
import { BACKEND, watchNextGpu } from './backend.js';
import { Picture } from './picture.js';

/** Looks down -Z at the square from -halfHeight to halfHeight. */
export function frontCamera(halfHeight = 1) {
  return new Camera({ type: 'orthographic', halfHeight, near: 0.1, far: 100 }).setPosition([
    0, 0, 10,
  ]);
}

/** By default there is no tone mapping and no occlusion. */
export async function createBackend({
  backend = BACKEND,
  onWarning,
  onLost = () => {},
  onProgress = () => {},
  ...settings
} = {}) {
  await watchNextGpu();
  return (await REQUESTS[backend]())({
    settings: { ...defaultSettings(), toneMapping: 'linear', quality: 'fast', ...settings },
    onWarning: onWarning ?? (({ message }) => console.warn(message)),
    onError() {},
    onChange() {},
    onProgress,
    onLost,
  });
}

/** Draws a scene to its settled picture. */
export async function renderScene(scene, camera = frontCamera(), options = {}) {
  const { width = 64, height = width, ...settings } = options;
  const backend = await createBackend(settings);
  try {
    return new Picture(await backend.capture(scene, camera, width, height));
  } finally {
    backend.destroy();
  }
}
