import type { SlotName } from '../../scene/material-table.js';
import { updateMaterial, type Material } from '../../scene/material.js';
import type { Texture } from '../../scene/texture.js';
import type { Stage } from '../stage.js';
import { warnOfArgument } from './arguments.js';

/** Held weakly, since a page may keep a texture while it goes through many models. */
interface Use {
  stage: WeakRef<Stage>;
  material: WeakRef<Material>;
  slot: SlotName;
  texture: Texture;
}

/** The material slots that show one of the API's textures, and follow its changes. */
export class TextureBinding {
  /** What a script has set. The rest of the transform is each slot's own. */
  readonly chosen: Partial<Texture> = {};
  /** Hears of each slot that takes the texture. */
  onUse?: (stage: Stage) => void;
  readonly #uses = new Set<Use>();
  /** Weak, since a texture may outlive the element that made it. */
  readonly #maker: WeakRef<Stage>;

  /** `current` is the texture as the latest slot has it. */
  constructor(
    maker: Stage,
    public current: Texture,
  ) {
    this.#maker = new WeakRef(maker);
  }

  /** Those that have it in a slot. */
  get stages(): Stage[] {
    return [...this.#uses].flatMap(({ stage }) => stage.deref() ?? []);
  }

  /** Raises the warning on the element that made the texture, or else on one that shows it. */
  warnOfArgument(member: string, value: unknown, expected: string): void {
    const stage = this.#maker.deref() ?? this.stages[0];
    if (stage) warnOfArgument(stage, member, value, expected);
  }

  /** Records that a slot now holds this texture. */
  addUse(stage: Stage, material: Material, slot: SlotName): void {
    const texture = (this.current = material.textures[slot]!);
    this.#uses.add({ stage: new WeakRef(stage), material: new WeakRef(material), slot, texture });
    this.onUse?.(stage);
  }

  removeUse(texture: Texture): void {
    for (const use of this.#uses) if (use.texture === texture) this.#uses.delete(use);
  }

  change(changes: Partial<Texture>): void {
    Object.assign(this.chosen, changes);
    Object.assign(this.current, structuredClone(changes));
    for (const { texture } of this.#uses) Object.assign(texture, structuredClone(changes));
    this.#redraw();
  }

  /** Has the image uploaded again. */
  refresh(): void {
    this.current.image.version++;
    this.#redraw();
  }

  #redraw(): void {
    for (const use of this.#uses) {
      const material = use.material.deref();
      if (!material) this.#uses.delete(use);
      if (material?.textures[use.slot] !== use.texture) continue;
      updateMaterial(material);
      use.stage.deref()?.invalidate();
    }
  }
}
