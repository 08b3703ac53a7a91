/** How much tracing a grid of shading points gets. */
export interface TracingEffort {
  /** Paths for each point, given time. */
  paths: number;
  /** After this many steps, the paths so far will do. */
  steps: number;
}

/** All that depends on the kind of GPU. Nothing else asks what the GPU is. */
export interface Profile {
  /**
   * Whether lighting, blending and resolve run as compute shaders. That spares a desktop GPU its
   * clears and its rasteriser; a tiled GPU would lose its tile memory.
   */
  computePasses: boolean;
  /** Whether moving frames get anisotropic filtering, and TAA under `quality="fast"`. */
  movingAnisotropy: boolean;
  fastTaa: boolean;
  /** How many jittered frames make a still picture of so many pixels. A power of two. */
  stillSamples(pixels: number): number;
  largestShadowMap: number;
  peeledLayers: number;
  /** From this many opaque triangles on, a scene gains by GPU culling and levels of detail. */
  cullingTriangles: number;
  /** Enough to keep the GPU busy. Each takes as many turns as there are meshlets for. */
  cullingWorkgroups: number;
  /** The most shading points for SSAO. */
  ssaoPoints: number;
  tracing: {
    /** Whether the kernels compile before the picture first comes to rest. */
    compilesAhead: boolean;
    /** Counting every instance. */
    mostTriangles: number;
    /** The most shading points in a picture, and how many pixels apart they are at least. */
    points: number;
    finestStride(pixels: number): number;
    picture: TracingEffort;
    ground: TracingEffort;
    /** Shading points along a side of the ground, for a picture's shorter side. A multiple of 8. */
    groundSide(pixels: number): number;
    /** Cells along a side of the sky's sampling table. At 256 one is about as wide as the sun. */
    skySide: number;
    /** Whether each pass over the points has a fixed length, so that load cannot alter the picture. */
    fixedPasses: boolean;
    /**
     * Paths in the first step, in the first of any later picture and in any step at all, and how long
     * a step should take. A phone's GPU is reset if one dispatch takes a few seconds.
     */
    step: { first: number; restart: number; most: number; milliseconds: number };
  };
}

const sideWithin = (wanted: number, most: number): number =>
  8 * Math.ceil(Math.min(Math.max(wanted, 48), most) / 8);

/** Apple, Intel, AMD and phones. */
const standard: Profile = {
  computePasses: false,
  movingAnisotropy: true,
  fastTaa: true,
  stillSamples: () => 16,
  largestShadowMap: 2048,
  peeledLayers: 10,
  cullingTriangles: 2 ** 20,
  cullingWorkgroups: 4096,
  ssaoPoints: 540_000,
  tracing: {
    compilesAhead: true,
    mostTriangles: 2 ** 22,
    points: 540_000,
    finestStride: () => 1,
    picture: { paths: 768, steps: 14 },
    ground: { paths: 128, steps: 5 },
    groundSide: (pixels) => sideWithin(pixels, 384),
    skySide: 256,
    fixedPasses: false,
    step: { first: 2 ** 17, restart: 2 ** 21, most: 2 ** 24, milliseconds: 10 },
  },
};

/** Compute passes more than halve a frame there: see docs/performance.md. */
const nvidia: Profile = { ...standard, computePasses: true };

/** A device that is emulated on the CPU, where every pixel is dear. */
const software: Profile = {
  computePasses: false,
  movingAnisotropy: false,
  fastTaa: false,
  stillSamples: (pixels) => (pixels <= 128 * 128 ? 8 : 4),
  largestShadowMap: 1024,
  peeledLayers: 4,
  cullingTriangles: 2 ** 20,
  cullingWorkgroups: 16,
  ssaoPoints: 40_000,
  tracing: {
    compilesAhead: false,
    mostTriangles: 2 ** 21,
    points: 90_000,
    finestStride: (pixels) => (pixels <= 100 * 100 ? 1 : 2),
    picture: { paths: 32, steps: Infinity },
    ground: { paths: 24, steps: Infinity },
    groundSide: (pixels) => sideWithin(pixels / 3, 128),
    skySide: 128,
    fixedPasses: true,
    step: { first: 30_000, restart: 60_000, most: 2 ** 24, milliseconds: 80 },
  },
};

export const PROFILES = { standard, nvidia, software };

export function profileOf(device: GPUDevice): Profile {
  const info = device.adapterInfo as GPUAdapterInfo | undefined;
  if (info?.isFallbackAdapter || info?.architecture === 'swiftshader') return software;
  return info?.vendor === 'nvidia' ? nvidia : standard;
}
