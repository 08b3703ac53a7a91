// Attributes that came as 8- or 16-bit integers go back to those on the GPU. A mesh keeps its floats.
import { inBlocks, type Sliced } from '../base/sliced.js';
import {
  ATTRIBUTE_NAMES,
  type AttributeName,
  type Encoding,
  encodingSetOf,
  encodingSets,
  VERTEX_ATTRIBUTES,
} from './attributes.js';
import type { Mesh } from './mesh.js';

/** For each kind of integer: its array, the value that stands for 1, and its number in glTF and WebGL. */
const INTEGERS = {
  unorm8: [Uint8Array, 255, 5121],
  snorm8: [Int8Array, 127, 5120],
  unorm16: [Uint16Array, 65535, 5123],
  snorm16: [Int16Array, 32767, 5122],
  uint8: [Uint8Array, 1, 5121],
  sint8: [Int8Array, 1, 5120],
  uint16: [Uint16Array, 1, 5123],
  sint16: [Int16Array, 1, 5122],
  /** A colour whose red, green and blue are sRGB levels. */
  srgb8: [Uint8Array, 255, 5121],
} as const;

export type IntegerKind = keyof typeof INTEGERS;
export type IntegerKinds = { [Name in AttributeName]?: IntegerKind };

export const INTEGER_KINDS = Object.keys(INTEGERS) as IntegerKind[];

/** What a shader knows a kind by. Floats are 0. */
export const kindNumberOf = (kind: IntegerKind): number => INTEGER_KINDS.indexOf(kind) + 1;

/** Finer than the step between the two darkest levels, so that each level has an entry of its own. */
const LINEAR_STEPS = 4095;
let srgbBytes: Uint8Array | undefined;

export function srgbFromLinear(level: number): number {
  return level <= 0.0031308 ? level * 12.92 : 1.055 * level ** (1 / 2.4) - 0.055;
}

function srgbByteOf(_: number, step: number): number {
  return Math.round(255 * srgbFromLinear(step / LINEAR_STEPS));
}

/** WGSL for an sRGB colour as a linear one. It is written out, so that other pages need not fetch it. */
export function linearOf(color: string): string {
  const curve = `pow((${color}.rgb + 0.055) / 1.055, vec3f(2.4))`;
  return `vec4f(select(${curve}, ${color}.rgb / 12.92, ${color}.rgb <= vec3f(0.04045)), ${color}.a)`;
}

export class IntegerEncoding implements Encoding {
  readonly words: number;
  readonly format: string;
  readonly type: string;
  readonly decode: string;
  /** The integers of one vertex, which are padded to whole words. */
  readonly length: number;
  readonly componentType: number;
  readonly normalized: boolean;

  constructor(
    readonly name: AttributeName,
    readonly kind: IntegerKind,
  ) {
    const [{ BYTES_PER_ELEMENT: bytes }, one, componentType] = INTEGERS[kind];
    const { components } = VERTEX_ATTRIBUTES[name];
    this.words = Math.ceil((components * bytes) / 4);
    this.length = (this.words * 4) / bytes;
    this.componentType = componentType;
    this.normalized = one > 1;
    this.format = `${kind === 'srgb8' ? 'unorm8' : kind}x${this.length}`;
    this.type = `vec${components}${this.normalized ? 'f' : kind[0] === 'u' ? 'u' : 'i'}`;
    this.decode = kind === 'srgb8' ? linearOf(`in.${name}`) : `vec${components}f(in.${name})`;
  }

  encode(values: Float32Array): [ArrayBufferView, fill: (end: number) => void] {
    const { kind, length, words } = this;
    const [Integers, one] = INTEGERS[kind];
    const { components } = VERTEX_ATTRIBUTES[this.name];
    const integers = new Integers((values.length / components) * length);
    const levels =
      kind === 'srgb8' && (srgbBytes ??= new Uint8Array(LINEAR_STEPS + 1).map(srgbByteOf));
    const limit = this.normalized ? 1 : Infinity;
    let filled = 0;
    const fill = (end: number): void => {
      const last = Math.ceil(end / (words * 4));
      for (let vertex = filled; vertex < last; vertex++) {
        for (let i = 0; i < components; i++) {
          const value = Math.max(-limit, Math.min(values[vertex * components + i], limit));
          integers[vertex * length + i] =
            levels && i < 3
              ? levels[Math.floor(value * LINEAR_STEPS + 0.5)]
              : Math.floor(value * one + 0.5);
        }
      }
      filled = last;
    };
    return [integers, fill];
  }
}

export function integerKindOf(
  componentType: unknown,
  normalized: boolean,
): IntegerKind | undefined {
  return INTEGER_KINDS.find(
    (kind) => INTEGERS[kind][2] === componentType && INTEGERS[kind][1] > 1 === normalized,
  );
}

/** Whether integers of this kind give back every value exactly. */
export function* areOfKind(values: Float32Array, kind: IntegerKind): Sliced<boolean> {
  const [Integers, one] = INTEGERS[kind];
  const range = 2 ** (8 * Integers.BYTES_PER_ELEMENT);
  const lowest = kind[0] === 'u' ? 0 : -range / 2;
  let exact = true;
  yield* inBlocks(values.length, (start, end) => {
    for (let i = start; i < end && exact; i++) {
      const integer = Math.floor(values[i] * one + 0.5);
      exact =
        integer >= lowest && integer < lowest + range && Math.fround(integer / one) === values[i];
    }
  });
  return exact;
}

const setsByKinds = new Map<string, number>([['', 0]]);

/** The index in `encodingSets` of these kinds. */
export function encodingSetFor(kinds: IntegerKinds): number {
  const names = ATTRIBUTE_NAMES.filter((name) => kinds[name]);
  const key = `${names.map((name) => name + kinds[name])}`;
  if (!setsByKinds.has(key)) {
    const encodings = names.map((name) => [name, new IntegerEncoding(name, kinds[name]!)]);
    setsByKinds.set(key, encodingSets.push(Object.fromEntries(encodings)) - 1);
  }
  return setsByKinds.get(key)!;
}

/** Has the GPU keep these attributes as integers. Each must have its stream to itself. */
export function quantize(mesh: Mesh, kinds: IntegerKinds): void {
  encodingSetOf.set(mesh, encodingSetFor(kinds));
}

export function encodingsOf(mesh: Mesh): { [Name in AttributeName]?: IntegerEncoding } {
  return encodingSets[encodingSetOf.get(mesh) ?? 0] as Record<AttributeName, IntegerEncoding>;
}
