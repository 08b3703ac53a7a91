import { TaosError } from '../base/errors.js';
import type { ModelData, PipelineHint } from '../scene/model-data.js';
import type { GltfReading } from './gltf/read-gltf.js';

export interface Limits {
  /** Bytes downloaded for one model, with its buffers and images. */
  maxBytes: number;
  /** Bytes of geometry and animation once they are decoded. */
  maxDecodedBytes: number;
  maxNodes: number;
  /** How deeply nodes may nest. */
  maxDepth: number;
  /** Width times height of one image. */
  maxImagePixels: number;
}

export const DEFAULT_LIMITS: Readonly<Limits> = {
  maxBytes: 2 ** 30,
  maxDecodedBytes: 2 ** 31,
  maxNodes: 1_000_000,
  maxDepth: 1000,
  maxImagePixels: 16384 * 16384,
};

export const UNITS = ['auto', 'm', 'cm', 'mm', 'in', 'ft'] as const;
export const UP_AXES = ['auto', 'y', 'z', '-y'] as const;

/** A URL, the bytes of one file, or files that belong together, such as a dropped folder. */
export type ModelSource = string | URL | Blob | ArrayBuffer | ArrayBufferView | Iterable<File>;

export interface LoadOptions {
  signal?: AbortSignal;
  requestInit?: RequestInit;
  /** Rewrites each URL before it is fetched. */
  mapUrl?: (url: string) => string;
  limits?: Partial<Limits>;
  /** What one unit of the file is. `auto` follows the file, or its format's convention. */
  units?: (typeof UNITS)[number];
  /** The file's axis that points up. `auto` follows the file, or its format's convention. */
  upAxis?: (typeof UP_AXES)[number];
  /** From 0 to 1, never decreasing. */
  onProgress?: (fraction: number) => void;
  /** Called once for a glTF, as soon as its JSON is in, so that pipelines can be compiled early. */
  onPreview?: (hints: PipelineHint[]) => void;
  skipAnimation?: boolean;
  /**
   * Defaults to true. False frees the vertex arrays once they are on the GPU, which rules out
   * picking, distance fields, traced light and drawing on another device.
   */
  keepCpuData?: boolean;
  /**
   * @internal Says that `requestInit` was written for another file, and names the one origin that
   * still gets its headers.
   */
  home?: string;
  /** @internal A glTF's JSON is in, and the rest is taking a while. It may be called again. */
  onSlow?: (reading: GltfReading) => void;
  /** @internal The file that was asked for has fallen silent. Its download goes on. */
  onStall?: (reason: string) => void;
  /** @internal A part has failed or is overdue, so the result must not be kept for others. */
  onIncomplete?: () => void;
  /** @internal Gets the model anew, once a file has come that it was read without. */
  onRevised?: (model: ModelData) => void;
}

export function overridesSpace({ units = 'auto', upAxis = 'auto' }: LoadOptions): boolean {
  return units !== 'auto' || upAxis !== 'auto';
}

/** The defaults, with each limit that `options` gives as a number. */
export function limitsOf(options: LoadOptions): Limits {
  const given = Object.entries(options.limits ?? {}).filter(([, value]) => value >= 0);
  return { ...DEFAULT_LIMITS, ...Object.fromEntries(given) };
}

export function limitError(
  place: string,
  limit: keyof Limits,
  amount: number,
  limits: Limits,
): TaosError {
  return new TaosError(
    'limit-exceeded',
    `${place}: it needs ${amount} or more, but limits.${limit} is ${limits[limit]}.`,
  );
}
