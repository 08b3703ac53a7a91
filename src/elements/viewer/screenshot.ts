import { Camera } from '../../scene/camera.js';
import type { Viewer } from './viewer.js';

export interface BlobOptions {
  mimeType?: string;
  qualityArgument?: number;
  /** Crops to the shape that just holds the content. */
  idealAspect?: boolean;
  /** In pixels. With only one of the two, the other keeps the element's shape. */
  width?: number;
  height?: number;
}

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

async function capture(viewer: Viewer, width: number, height: number): Promise<HTMLCanvasElement> {
  const { stage, presenter } = viewer;
  const { renderer } = stage;
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  if (!renderer) return canvas;
  try {
    const camera = cameraFor(viewer, width / height);
    const image = await presenter.pauseFor(() =>
      renderer.capture(stage.scene, camera, width, height),
    );
    canvas.getContext('2d', { willReadFrequently: true })!.putImageData(image, 0, 0);
    return canvas;
  } catch (error) {
    await presenter.whenSettled();
    // A renderer is replaced when its device is lost.
    if (stage.renderer === renderer) throw error;
    return capture(viewer, width, height);
  }
}

/** A copy of what the canvas shows, unless reading it gave nothing, as a headless GPU can. */
function copyOf(shown: HTMLCanvasElement): HTMLCanvasElement | undefined {
  const { width, height } = shown;
  const copy = Object.assign(document.createElement('canvas'), { width, height });
  const context = copy.getContext('2d', { willReadFrequently: true })!;
  context.drawImage(shown, 0, 0);
  return context.getImageData(0, 0, width, height).data.some(Boolean) ? copy : undefined;
}

/** Call it under `stage.demand()`, once the picture has settled. */
export async function takeScreenshot(viewer: Viewer, options: BlobOptions): Promise<Blob> {
  const [width, height] = sizeOf(viewer, options);
  const shown = viewer.stage.tree.canvas;
  const reusable = viewer.presenter.settled && shown.width === width && shown.height === height;
  const canvas = (reusable && copyOf(shown)) || (await capture(viewer, width, height));
  const blob = await new Promise<Blob | null>((resolve) =>
    canvas.toBlob(resolve, options.mimeType, options.qualityArgument),
  );
  if (!blob) throw new Error(`The browser cannot encode a picture of ${width} x ${height} pixels.`);
  return blob;
}
