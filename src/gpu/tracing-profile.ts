// The part of a profile that only the tracer reads, and that is fetched with it.
import type { Gpu } from './gpu.js';

/** How much tracing a grid of shading points or of pixels gets. */
export interface TracingEffort {
  /** Paths for each point, given time. */
  paths: number;
  /** After this many steps, the paths so far will do. */
  steps: number;
}

/**
 * Paths in the first step, in the first of any later picture and in any step at all, and how long
 * a step should take. A phone's GPU is reset if one dispatch takes a few seconds.
 */
export interface Pace {
  first: number;
  restart: number;
  most: number;
  milliseconds: number;
}

export interface TracingProfile {
  /** Whether the kernels compile before the picture first comes to rest. */
  compilesAhead: boolean;
  /** The most shading points in a picture, and how many pixels apart they are at least. */
  points: number;
  finestStride(pixels: number): number;
  picture: TracingEffort;
  transparent: TracingEffort;
  ground: TracingEffort;
  /** Shading points along a side of the ground, for a picture's shorter side. A multiple of 8. */
  groundSide(pixels: number): number;
  /** Cells along a side of the sky's sampling table. At 256 one is about as wide as the sun. */
  skySide: number;
  /** Whether each pass over the points has a fixed length, so that load cannot alter the picture. */
  fixedPasses: boolean;
  step: Pace;
  /** For `quality="best"`. */
  photograph: Omit<TracingEffort, 'paths'> & {
    /** For a picture of so many pixels. A power of two. */
    paths(pixels: number): number;
    /** A picture on screen with more pixels is traced at a lower resolution. */
    pixels: { usual: number; interleaved: number };
    /** The noise, as a share of white, at which a tile needs no more paths. */
    tolerance: number;
    /** The most that the images which are not bound as they are may take together. */
    texels: number;
    step: Pace;
  };
}

const sideWithin = (wanted: number, most: number): number =>
  8 * Math.ceil(Math.min(Math.max(wanted, 48), most) / 8);

/** A dense screen is most often a phone's, which has less memory. */
const FILM_PIXELS = { usual: 2 ** 22, interleaved: 1_500_000 };

const hardware: TracingProfile = {
  compilesAhead: true,
  points: 540_000,
  finestStride: () => 1,
  picture: { paths: 768, steps: 14 },
  transparent: { paths: 256, steps: 5 },
  ground: { paths: 128, steps: 5 },
  groundSide: (pixels) => sideWithin(pixels, 384),
  skySide: 256,
  fixedPasses: false,
  step: { first: 2 ** 17, restart: 2 ** 21, most: 2 ** 24, milliseconds: 10 },
  photograph: {
    paths: () => 1024,
    steps: 1500,
    pixels: FILM_PIXELS,
    tolerance: 0.008,
    texels: 2 ** 25,
    step: { first: 2 ** 17, restart: 2 ** 18, most: 2 ** 28, milliseconds: 13 },
  },
};

const softwareStep = { first: 30_000, restart: 60_000, most: 2 ** 24, milliseconds: 80 };

const software: TracingProfile = {
  compilesAhead: false,
  points: 90_000,
  finestStride: (pixels) => (pixels <= 100 * 100 ? 1 : 2),
  picture: { paths: 32, steps: Infinity },
  transparent: { paths: 16, steps: Infinity },
  ground: { paths: 24, steps: Infinity },
  groundSide: (pixels) => sideWithin(pixels / 3, 128),
  skySide: 128,
  fixedPasses: true,
  step: softwareStep,
  photograph: {
    paths: (pixels) => (pixels <= 64 * 64 ? 64 : 16),
    steps: Infinity,
    pixels: FILM_PIXELS,
    tolerance: 0.008,
    texels: 2 ** 23,
    step: softwareStep,
  },
};

export function tracingProfileOf({ profile }: Gpu): TracingProfile {
  return { hardware, software }[profile.tracing];
}
