import { alphaMaps } from '../../scene/picking/coverage.js';
import { sleep } from '../viewer/frame-loop.js';
import { readWhenPicked } from './alpha-reader.js';
import type { TextureBinding } from './texture-binding.js';
import { VideoPlayer } from './texture-video.js';

const FRAME_TRIES = 10;
const FRAME_WAIT_MILLISECONDS = 50;

function firstFrameOf(video: HTMLVideoElement): Promise<void> {
  return new Promise((resolve, reject) => {
    const fail = (): void => reject(new Error(`The video ${video.src} cannot be played.`));
    if (video.error) return fail();
    if (video.readyState >= video.HAVE_CURRENT_DATA) return resolve();
    video.addEventListener('canplay', () => resolve(), { once: true });
    video.addEventListener('error', fail, { once: true });
  });
}

/** A bitmap, unlike the element, can be uploaded in every browser and from a blank canvas. */
function snapshotOf(
  element: HTMLCanvasElement | HTMLVideoElement,
  maxSize: number,
): Promise<ImageBitmap> {
  const isVideo = 'videoWidth' in element;
  return createImageBitmap(element, {
    premultiplyAlpha: 'none',
    resizeWidth: Math.min(isVideo ? element.videoWidth : element.width, maxSize),
    resizeHeight: Math.min(isVideo ? element.videoHeight : element.height, maxSize),
  });
}

/** Around a seek, a video can say that it is ready a moment before it has a frame to give. */
async function frameOf(video: HTMLVideoElement, maxSize: number): Promise<ImageBitmap> {
  for (let tries = 1; ; tries++) {
    await firstFrameOf(video);
    try {
      return await snapshotOf(video, maxSize);
    } catch (error) {
      if (tries === FRAME_TRIES) throw error;
      await sleep(FRAME_WAIT_MILLISECONDS);
    }
  }
}

export function pixelsOf(
  element: HTMLCanvasElement | HTMLVideoElement,
  maxSize: number,
): Promise<ImageBitmap> {
  return 'videoWidth' in element ? frameOf(element, maxSize) : snapshotOf(element, maxSize);
}

/** Has picks see the element's holes, and a video play while it is shown. */
export function followElement(
  element: HTMLCanvasElement | HTMLVideoElement,
  binding: TextureBinding,
): void {
  const { image } = binding.current;
  // It was seen to at once if the reader was here already.
  if (!alphaMaps.has(image)) readWhenPicked(image, element);
  if (element instanceof HTMLVideoElement) new VideoPlayer(element, binding).start();
}
