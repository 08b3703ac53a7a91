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
  /** Which figures of tracing-profile.ts hold. */
  tracing: 'hardware' | 'software';
}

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
  tracing: 'hardware',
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
  tracing: 'software',
};

export const PROFILES = { standard, nvidia, software };

export function profileOf(device: GPUDevice): Profile {
  const info = device.adapterInfo as GPUAdapterInfo | undefined;
  if (info?.isFallbackAdapter || info?.architecture === 'swiftshader') return software;
  return info?.vendor === 'nvidia' ? nvidia : standard;
}
