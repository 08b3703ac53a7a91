import { lazy } from '../../base/lazy.js';
import { createTexture, type TextureImage } from '../../scene/texture.js';
import type { Stage } from '../stage.js';
import { readWhenPicked } from './cut-outs.js';
import { sleep } from '../viewer/frame-loop.js';
import { TextureBinding } from './texture-binding.js';
import { ModelSampler } from './texture-sampler.js';
import { VideoPlayer } from './texture-video.js';

export interface ModelImage {
  name: string;
  readonly type: 'embedded' | 'external';
  readonly uri?: string;
  readonly bufferView?: number;
  /** The canvas or video that it shows, if it shows one. */
  readonly element?: HTMLCanvasElement | HTMLVideoElement;
  /** Shows what has been drawn on the canvas since. */
  update(): void;
  /** Resolves to the object URL of a PNG, which the caller revokes. */
  createThumbnail(width: number, height: number): Promise<string>;
}

export interface ModelTexture {
  name: string;
  readonly sampler: ModelSampler;
  readonly source: ModelImage;
}

type ImageFacts = Pick<ModelImage, 'name' | 'uri' | 'bufferView' | 'element'>;

const FRAME_TRIES = 10;
const FRAME_WAIT_MILLISECONDS = 50;

const bindings = new WeakMap<object, TextureBinding>();

/** Undefined for anything that is not one of the API's textures. */
export function bindingOf(texture: ModelTexture): TextureBinding | undefined {
  return bindings.get(texture);
}

/** Fills in `texture`, keeping the objects that a script may already hold. */
export function describeTexture(
  binding: TextureBinding,
  facts: ImageFacts,
  texture = { name: facts.name, source: {} } as ModelTexture,
): ModelTexture {
  Object.assign(texture.source, facts, {
    type: facts.uri ? 'external' : 'embedded',
    update: () => facts.element && binding.refresh(),
    createThumbnail: async (width: number, height: number) => {
      const { image } = binding.current;
      return (await lazy(() => import('./image-textures.js'))).thumbnailOf(image, width, height);
    },
  });
  bindings.set(texture, binding);
  return Object.assign(texture, { sampler: new ModelSampler(binding, texture.name) });
}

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

function imageOfElement(element: HTMLCanvasElement | HTMLVideoElement): TextureImage {
  return {
    name: `The ${element.localName} texture`,
    version: 0,
    decode: ({ maxSize }) =>
      'videoWidth' in element ? frameOf(element, maxSize) : snapshotOf(element, maxSize),
  };
}

/** Makes a whole texture of one that has only its canvas, or its video and that video's URL. */
export function completeTexture(stage: Stage, texture: ModelTexture, url?: string): void {
  const element = texture.source.element!;
  const binding = new TextureBinding(stage, createTexture(imageOfElement(element)));
  readWhenPicked(binding.current.image, element);
  describeTexture(binding, { name: url ?? '', uri: url, element }, texture);
  if (element instanceof HTMLVideoElement) {
    new VideoPlayer(element, binding).open(String(url), stage.loadOptions());
  }
}
