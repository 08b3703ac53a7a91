import { lazy } from '../../base/lazy.js';
import type { LoadOptions } from '../../formats/load-options.js';
import { createTexture, type TextureImage } from '../../scene/texture.js';
import type { Stage } from '../stage.js';
import { alphaReader } from './cut-outs.js';
import { TextureBinding } from './texture-binding.js';
import { ModelSampler } from './texture-sampler.js';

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

function open(video: HTMLVideoElement, url: string, { requestInit, mapUrl }: LoadOptions): void {
  video.crossOrigin = requestInit?.credentials === 'include' ? 'use-credentials' : 'anonymous';
  video.muted = video.loop = video.playsInline = true;
  video.preload = 'auto';
  video.src = mapUrl?.(url) ?? url;
  // It starts before it is in a slot, since pages wait for its `playing` event to put it there.
  video.play().catch(() => {});
}

/** Makes a whole texture of one that has only its canvas, or its video and that video's URL. */
export function completeTexture(stage: Stage, texture: ModelTexture, url?: string): void {
  const element = texture.source.element!;
  const code = (): Promise<typeof import('./element-textures.js')> =>
    lazy(() => import('./element-textures.js'));
  const image: TextureImage = {
    name: `The ${element.localName} texture`,
    version: 0,
    decode: async ({ maxSize }) => (await code()).pixelsOf(element, maxSize),
  };
  const binding = new TextureBinding(stage, createTexture(image));
  alphaReader?.readWhenPicked(image, element);
  describeTexture(binding, { name: url ?? '', uri: url, element }, texture);
  if (element instanceof HTMLVideoElement) open(element, String(url), stage.loadOptions());
  void stage.use(code(), ({ followElement }) => followElement(element, binding));
}
