import type { Vec4 } from '../../../base/vectors.js';
import type { EncodedImage } from '../../../formats/image.js';
import type { Limits } from '../../../formats/load-options.js';
import { updateMaterial, type Material } from '../../../scene/material.js';
import type { Texture } from '../../../scene/texture.js';
import { sleep } from '../frame-loop.js';
import { HELD_BACK } from './calm.js';
import { StandIn } from './stand-in.js';

const FADE_MILLISECONDS = 250;
const STEP_MILLISECONDS = 16;
/** Not 0, so that a 0 which a child element sets can be told from it. */
const LEAST_SHARE = 1e-4;

/** Sets a property to a share of its value, until someone else sets it. */
function holdBack(material: Material, name: (typeof HELD_BACK)[0][0]): (share: number) => void {
  const full = material[name];
  let last = full;
  return (share) => {
    if (material[name] !== last) return;
    last = full * Math.max(share, LEAST_SHARE);
    updateMaterial(material, { [name]: last });
  };
}

/** One image that a draft's materials lack, from its stand-in to the image itself. */
export class ArrivingMap {
  readonly standIn: StandIn;
  readonly #uses: [Material, Texture][] = [];
  /** The materials whose base colour it is. */
  readonly #coloured = new Set<Material>();
  #taken?: Promise<boolean>;
  readonly #held: ((share: number) => void)[] = [];

  constructor(
    readonly image: EncodedImage,
    texel: Vec4,
    materials: Material[],
    private readonly onChange: () => void,
  ) {
    this.standIn = new StandIn(image.name, texel);
    for (const material of materials) {
      const { textures } = material;
      if (textures.baseColor?.image === image) this.#coloured.add(material);
      for (const [name, slot] of HELD_BACK) {
        if (textures[slot]?.image === image) this.#held.push(holdBack(material, name));
      }
      for (const texture of Object.values(textures)) {
        if (texture.image !== image) continue;
        texture.image = this.standIn;
        this.#uses.push([material, texture]);
      }
    }
    for (const set of this.#held) set(0);
  }

  /** Whether `other` is the base colour of a material that this adds to. */
  follows(other: ArrivingMap): boolean {
    return !this.#coloured.size && this.#uses.some(([material]) => other.#coloured.has(material));
  }

  /**
   * Waits for the image and puts it in, no sooner than `colours`, with a fade while `isSeen`. A
   * broken one is left out.
   */
  async arrive(limits: Limits, isSeen: () => boolean, colours: ArrivingMap[] = []): Promise<void> {
    const { standIn } = this;
    const fades = (): boolean => standIn.drawn && isSeen();
    const take = async (): Promise<boolean> => {
      const bytes = await this.image.bytes;
      await Promise.all(colours.map((colour) => colour.#taken));
      if (fades()) await standIn.take(bytes, limits);
      return true;
    };
    // The complete model warns of a failure.
    this.#taken = take().catch(() => false);
    if (!(await this.#taken)) return;
    const start = performance.now();
    while (fades() && standIn.share < 1) {
      await sleep(STEP_MILLISECONDS);
      standIn.share = Math.min((performance.now() - start) / FADE_MILLISECONDS, 1);
      for (const set of this.#held) set(standIn.share);
      this.onChange();
    }
    for (const set of this.#held) set(1);
    for (const [material, texture] of this.#uses) {
      if (texture.image === standIn) texture.image = this.image;
      updateMaterial(material);
    }
    this.onChange();
  }
}
