/**
 * Every vertex attribute. In a mesh each is a Float32Array of `components` numbers a vertex. On the
 * GPU those of one `stream`, which are of one size, are interleaved, and
 * the shader location is the row's position.
 */
export const VERTEX_ATTRIBUTES = {
  position: { components: 3, stream: 0 },
  normal: { components: 3, stream: 1 },
  /** As in glTF: xyz points along +u, and cross(normal, xyz) * w points up the image, along -v. */
  tangent: { components: 4, stream: 2 },
  /** As in glTF: (0, 0) is the image's top left corner. */
  uv0: { components: 2, stream: 3 },
  uv1: { components: 2, stream: 4 },
  uv2: { components: 2, stream: 4 },
  uv3: { components: 2, stream: 4 },
  /** Linear RGBA, multiplied with the material's base colour. */
  color: { components: 4, stream: 5 },
  /** Roughness (negative keeps the material's), then grain and relief, added to the material's. */
  detail: { components: 3, stream: 6 },
} as const;

export type AttributeName = keyof typeof VERTEX_ATTRIBUTES;

export const ATTRIBUTE_NAMES = Object.keys(VERTEX_ATTRIBUTES) as AttributeName[];

export const UV_SET_COUNT = 4;

/** How the GPU keeps an attribute that came as 8- or 16-bit integers. See quantization.ts. */
export interface Encoding {
  /** The 32-bit words of one vertex. */
  words: number;
  /** WebGPU's name for it. */
  format: string;
  /** In WGSL: the type of the vertex input, and the attribute's value made of the input `in`. */
  type: string;
  decode: string;
  /** Gives room for the integers, and a function that fills that up to a byte. */
  encode(values: Float32Array): [ArrayBufferView, fill: (end: number) => void];
}

export type Encodings = { [Name in AttributeName]?: Encoding };

/** Each combination that is in use. The first is that of floats alone. */
export const encodingSets: Encodings[] = [{}];

/** A mesh's index in `encodingSets`. A copy of a mesh has none, as its values may differ. */
export const encodingSetOf = new WeakMap<object, number>();
