import type { Sampler } from '../../scene/texture.js';
import { numberFrom, numbersFrom } from './arguments.js';
import type { TextureBinding } from './texture-binding.js';
import { vector2D, type Vector2D } from './vector-objects.js';

type Codes = Record<number, Partial<Sampler>>;

const wrapCodes = (axis: 'wrapU' | 'wrapV'): Codes => ({
  10497: { [axis]: 'repeat' },
  33071: { [axis]: 'clamp-to-edge' },
  33648: { [axis]: 'mirror-repeat' },
});

/** glTF's numbers for each setting. */
const CODES = {
  wrapS: wrapCodes('wrapU'),
  wrapT: wrapCodes('wrapV'),
  magFilter: { 9728: { magFilter: 'nearest' }, 9729: { magFilter: 'linear' } },
  minFilter: {
    9728: { minFilter: 'nearest', mipmapFilter: 'none' },
    9729: { minFilter: 'linear', mipmapFilter: 'none' },
    9984: { minFilter: 'nearest', mipmapFilter: 'nearest' },
    9985: { minFilter: 'linear', mipmapFilter: 'nearest' },
    9986: { minFilter: 'nearest', mipmapFilter: 'linear' },
    9987: { minFilter: 'linear', mipmapFilter: 'linear' },
  },
} satisfies Record<string, Codes>;

/** How a texture is read: glTF's filters and wrap modes, and KHR_texture_transform. */
export class ModelSampler {
  readonly #binding: TextureBinding;

  constructor(
    binding: TextureBinding,
    readonly name: string,
  ) {
    this.#binding = binding;
  }

  get minFilter(): number {
    return this.#code('minFilter');
  }

  get magFilter(): number {
    return this.#code('magFilter');
  }

  get wrapS(): number {
    return this.#code('wrapS');
  }

  get wrapT(): number {
    return this.#code('wrapT');
  }

  /** In radians. */
  get rotation(): number {
    return this.#binding.current.rotation;
  }

  get scale(): Vector2D {
    return vector2D(this.#binding.current.scale);
  }

  get offset(): Vector2D {
    return vector2D(this.#binding.current.offset);
  }

  setMinFilter(filter: number): void {
    this.#setCode('minFilter', filter);
  }

  setMagFilter(filter: number): void {
    this.#setCode('magFilter', filter);
  }

  setWrapS(mode: number): void {
    this.#setCode('wrapS', mode);
  }

  setWrapT(mode: number): void {
    this.#setCode('wrapT', mode);
  }

  /** Null resets it, as it does the scale and the offset. */
  setRotation(radians: number | null): void {
    const rotation = numberFrom(radians ?? 0);
    if (Number.isFinite(rotation)) this.#binding.change({ rotation });
    else this.#binding.warnOfArgument('sampler.rotation', radians, 'a number');
  }

  setScale(scale: { u: number; v: number } | null): void {
    this.#setPair('scale', scale ?? { u: 1, v: 1 });
  }

  setOffset(offset: { u: number; v: number } | null): void {
    this.#setPair('offset', offset ?? { u: 0, v: 0 });
  }

  #code(setting: keyof typeof CODES): number {
    const { sampler } = this.#binding.current;
    const matches = ([, values]: [string, Partial<Sampler>]): boolean =>
      Object.entries(values).every(([key, value]) => sampler[key as keyof Sampler] === value);
    return Number(Object.entries(CODES[setting] as Codes).find(matches)![0]);
  }

  #setCode(setting: keyof typeof CODES, code: number): void {
    const { current } = this.#binding;
    const values = (CODES[setting] as Codes)[numberFrom(code)];
    const expected = `one of ${Object.keys(CODES[setting]).join(', ')}`;
    if (values) this.#binding.change({ sampler: { ...current.sampler, ...values } });
    else this.#binding.warnOfArgument(`sampler.${setting}`, code, expected);
  }

  #setPair(name: 'scale' | 'offset', value: { u: number; v: number }): void {
    const pair = numbersFrom([value.u, value.v]);
    if (pair) this.#binding.change({ [name]: pair });
    else this.#binding.warnOfArgument(`sampler.${name}`, value, 'numbers u and v');
  }
}
