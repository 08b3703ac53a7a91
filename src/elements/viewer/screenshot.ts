import { Camera } from '../../scene/camera.js';
import { warnOfArgument } from '../content/arguments.js';
import { parseColor } from '../values/color.js';
import { blankCanvas, withBackground } from './background.js';
import type { Viewer } from './viewer.js';

export interface BlobOptions {
  /** `image/png` by default. */
  mimeType?: string;
  /** From 0 to 1, for JPEG and WebP. */
  qualityArgument?: number;
  /** Crops to the shape that just holds the content. */
  idealAspect?: boolean;
  /** In pixels. With only one of the two, the other keeps the element's shape. */
  width?: number;
  height?: number;
  /** Any CSS colour, to lie behind the picture. A JPEG defaults to the one behind the element. */
  background?: string;
}

/** A scene that a video or a script changes all the time must still give its picture. */
const RETAKES = { changed: 1, restructured: 3 };

/** Captures of one element take turns, since a debug view serves one backend at a time. */
const turns = new WeakMap<Viewer, Promise<void>>();

const ignore = (): void => {};

function sizeOf({ presenter, camera }: Viewer, options: BlobOptions): [number, number] {
  const { pixelWidth, pixelHeight } = presenter.viewport;
  const aspect = (options.idealAspect && camera.framing.idealAspect) || pixelWidth / pixelHeight;
  for (const side of ['width', 'height'] as const) {
    const value = options[side] ?? 1;
    if (!(value >= 1 && value < Infinity)) {
      throw new RangeError(`toBlob() needs a ${side} of at least 1 pixel, not ${value}.`);
    }
  }
  const width =
    options.width ??
    (options.height ? options.height * aspect : Math.min(pixelWidth, pixelHeight * aspect));
  const height = options.height ?? width / aspect;
  return [Math.round(width) || 1, Math.round(height) || 1];
}

/** The view that an element of the picture's shape would have. */
function cameraFor({ stage, camera }: Viewer, aspect: number): Camera {
  const room = (shape: number): number => Math.max(1, camera.framing.idealAspect / shape);
  const widening = camera.substitute?.() ? 1 : room(aspect) / room(stage.width / stage.height);
  const lens = { ...stage.camera.lens };
  if (lens.type === 'orthographic') lens.halfHeight *= widening;
  else lens.fieldOfView = 2 * Math.atan(Math.tan(lens.fieldOfView / 2) * widening);
  return new Camera(lens).setPosition(stage.camera.position).setRotation(stage.camera.rotation);
}

/** A copy of what the canvas shows, unless reading it gave nothing, as a headless GPU can. */
function copyOf(shown: HTMLCanvasElement): HTMLCanvasElement | undefined {
  const { width, height } = shown;
  const copy = blankCanvas(width, height);
  copy.drawImage(shown, 0, 0);
  return copy.getImageData(0, 0, width, height).data.some(Boolean) ? copy.canvas : undefined;
}

/** The picture of the scene as it is now, from the canvas if that holds it. */
async function draw(viewer: Viewer, options: BlobOptions): Promise<HTMLCanvasElement> {
  const { stage, presenter } = viewer;
  const { backend, tree } = stage;
  const [width, height] = sizeOf(viewer, options);
  const fits = tree.canvas.width === width && tree.canvas.height === height;
  const copy = presenter.settled && fits && copyOf(tree.canvas);
  if (copy) return copy;
  const context = blankCanvas(width, height);
  if (!backend) return context.canvas;
  const camera = cameraFor(viewer, width / height);
  const image = await presenter.pauseFor(() => backend.capture(stage.scene, camera, width, height));
  context.putImageData(image, 0, 0);
  return context.canvas;
}

/** Starts over if the element changes meanwhile, as the picture would mix two states or miss both. */
async function drawWhole(viewer: Viewer, options: BlobOptions): Promise<HTMLCanvasElement> {
  const { stage, presenter } = viewer;
  for (let retakes = 0; ; retakes++) {
    await presenter.whenSettled();
    const { backend, scene } = stage;
    const { structureVersion } = scene;
    let changed = false;
    const stop = stage.on('invalidate', () => (changed = true));
    try {
      const picture = await draw(viewer, options);
      const restructured = scene.structureVersion !== structureVersion;
      if (!changed || retakes >= (restructured ? RETAKES.restructured : RETAKES.changed)) {
        return picture;
      }
    } catch (error) {
      await presenter.whenSettled();
      // A backend is replaced when its device is lost.
      if (stage.backend === backend) throw error;
    } finally {
      stop();
    }
  }
}

function backgroundOf({ stage }: Viewer, { background }: BlobOptions): string | undefined {
  if (background === undefined || background === null) return undefined;
  const color = parseColor(String(background), stage.host);
  if (color) return `color(srgb-linear ${color.slice(0, 3).join(' ')} / ${color[3]})`;
  return void warnOfArgument(stage, 'toBlob({ background })', background, 'a CSS colour');
}

/** Call it under `stage.demand()`. */
export async function takeScreenshot(viewer: Viewer, options: BlobOptions): Promise<Blob> {
  const { mimeType, qualityArgument } = options;
  const background = backgroundOf(viewer, options);
  const drawing = Promise.resolve(turns.get(viewer)).then(() => drawWhole(viewer, options));
  turns.set(viewer, drawing.then(ignore, ignore));
  const canvas = withBackground(await drawing, viewer.stage.host, mimeType, background);
  const blob = await new Promise<Blob | null>((resolve) =>
    canvas.toBlob(resolve, mimeType, qualityArgument),
  );
  if (blob) return blob;
  const { width, height } = canvas;
  throw new Error(`The browser cannot encode a picture of ${width} x ${height} pixels.`);
}
