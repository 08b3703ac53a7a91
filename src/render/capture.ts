import { TaosError } from '../base/errors.js';
import type { Vec4 } from '../base/vectors.js';
import { Gpu } from '../gpu/gpu.js';
import { polled } from '../gpu/queue.js';
import { RenderTexture } from '../gpu/render-texture.js';
import { Camera } from '../scene/camera.js';
import type { Scene } from '../scene/scene.js';
import type { FrameStatus } from './backend.js';
import type { DebugView } from './debug/debug-view.js';
import type { TextureTarget } from './output.js';
import type { RenderSettings } from './settings.js';
import { tilesOf } from './tiles.js';

/** What a capture needs of the renderer that draws it. */
interface Renderer {
  readonly device: GPUDevice;
  readonly settings: RenderSettings;
  readonly restarts: number;
  readonly tile: Vec4;
  debugView?: DebugView;
  onProgress: (progress: number) => void;
  prepare(scene: Scene): Promise<void>;
  render(scene: Scene, camera: Camera, target: TextureTarget): FrameStatus;
  finish(): Promise<boolean>;
}

/** A scene that changes this often while it is captured is taken to be in motion. */
const PATIENCE = 3;
/** More than any average needs. */
const BURST_FRAMES = 32;
/** A photograph takes about 100 bytes for each pixel that is traced at once. */
const PHOTOGRAPH_SIDE = 1792;

const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 4));

async function settle(
  renderer: Renderer,
  scene: Scene,
  camera: Camera,
  target: TextureTarget,
  debugViewNow: () => DebugView | undefined,
): Promise<void> {
  let interruptions = 0;
  for (;;) {
    renderer.debugView = debugViewNow();
    await renderer.prepare(scene);
    // The owner of a debug view destroys it as soon as it has another.
    if (renderer.debugView !== debugViewNow()) continue;
    if (interruptions >= PATIENCE) {
      // Nothing can move between frames that are all recorded in one task.
      renderer.settings.quality = 'fast';
      let status = renderer.render(scene, camera, target);
      for (let i = 0; i < BURST_FRAMES && status === 'refining'; i++) {
        status = renderer.render(scene, camera, target);
      }
      if (status !== 'loading' && (await renderer.finish())) break;
    } else {
      const { restarts } = renderer;
      if (renderer.render(scene, camera, target) === 'settled' && (await renderer.finish())) break;
      interruptions += renderer.restarts - restarts;
      await Promise.all([renderer.finish(), pause()]);
    }
  }
  // A failed renderer counts as settled; this turns its failure into a rejection.
  await renderer.prepare(scene);
}

async function readBack(device: GPUDevice, texture: GPUTexture): Promise<[Uint8Array, number]> {
  const { width, height } = texture;
  const bytesPerRow = Math.ceil((width * 4) / 256) * 256;
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const buffer = device.createBuffer({ size: bytesPerRow * height, usage });
  try {
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
    device.queue.submit([encoder.finish()]);
    await polled(device.queue, buffer.mapAsync(GPUMapMode.READ));
    return [new Uint8Array(buffer.getMappedRange().slice(0)), bytesPerRow];
  } catch (cause) {
    throw new TaosError('device-lost', 'The GPU was lost while a picture was read.', { cause });
  } finally {
    buffer.destroy();
  }
}

function copyUnpremultiplied(to: Uint8ClampedArray, from: Uint8Array): void {
  for (let i = 0; i < from.length; i += 4) {
    const alpha = (to[i + 3] = from[i + 3]);
    const gain = alpha && 255 / alpha;
    to[i] = from[i] * gain;
    to[i + 1] = from[i + 1] * gain;
    to[i + 2] = from[i + 2] * gain;
  }
}

/** Draws the settled picture with `renderer`, whose settings and history it uses up. */
export async function capture(
  renderer: Renderer,
  scene: Scene,
  liveCamera: Camera,
  width: number,
  height: number,
  debugViewNow: () => DebugView | undefined,
): Promise<ImageData> {
  const isLarge = renderer.settings.quality === 'best' && width * height > PHOTOGRAPH_SIDE ** 2;
  const tiles = tilesOf(width, height, isLarge ? PHOTOGRAPH_SIDE : undefined);
  const { onProgress } = renderer;
  liveCamera.update();
  const camera = new Camera({ ...liveCamera.lens }).setMatrix(liveCamera.worldMatrix);
  const image = new ImageData(width, height);
  const [{ drawn }] = tiles;
  const shape = {
    format: 'rgba8unorm',
    width: drawn.width,
    height: drawn.height,
    usage: GPUTextureUsage.COPY_SRC,
  } as const;
  const target = new RenderTexture(Gpu.of(renderer.device), 'capture', shape);
  try {
    for (const [index, tile] of tiles.entries()) {
      renderer.onProgress = (progress) => onProgress((index + progress) / tiles.length);
      renderer.tile.splice(0, 4, ...tile.region);
      await settle(renderer, scene, camera, { ...shape, view: target.view }, debugViewNow);
      const [bytes, bytesPerRow] = await readBack(renderer.device, target.texture);
      for (let y = 0; y < tile.height; y++) {
        const from = (y + drawn.marginY) * bytesPerRow + drawn.marginX * 4;
        const to = image.data.subarray(((tile.top + y) * width + tile.left) * 4);
        copyUnpremultiplied(to, bytes.subarray(from, from + tile.width * 4));
      }
    }
  } finally {
    target.destroy();
  }
  return image;
}
