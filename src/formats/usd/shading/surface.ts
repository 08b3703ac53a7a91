// A UsdPreviewSurface as plain data, which a worker can hand over.
import type { Texture } from '../../../scene/texture.js';

/** The inputs that are read, with their defaults. */
export const SURFACE_INPUTS = {
  diffuseColor: [0.18, 0.18, 0.18],
  emissiveColor: [0, 0, 0],
  specularColor: [0, 0, 0],
  useSpecularWorkflow: [0],
  metallic: [0],
  roughness: [0.5],
  clearcoat: [0],
  clearcoatRoughness: [0.01],
  opacity: [1],
  opacityThreshold: [0],
  ior: [1.5],
  normal: [0, 0, 1],
  occlusion: [1],
};

export type InputName = keyof typeof SURFACE_INPUTS;

export const INPUT_NAMES = Object.keys(SURFACE_INPUTS) as InputName[];

/** One output of a UsdUVTexture. */
export interface MapInput {
  /** From the model's folder. */
  file: string;
  /** For each number of the input, an index into RGBA. */
  channels: number[];
  /** By RGBA. */
  scale: number[];
  bias: number[];
  /** Undefined leaves it to the input: sRGB for a colour, and else raw. */
  isSrgb?: boolean;
  placement: Omit<Texture, 'image'>;
}

export interface SurfaceInput {
  /** With a map, what stands in for it if its image is missing. */
  value: number[];
  map?: MapInput;
}

export interface Surface {
  name: string;
  doubleSided: boolean;
  /** The mesh's own colours have an alpha. */
  hasVertexOpacity: boolean;
  inputs: Record<InputName, SurfaceInput>;
}
