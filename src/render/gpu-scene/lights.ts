import type { Vec3 } from '../../base/vectors.js';
import type { Gpu } from '../../gpu/gpu.js';
import { StorageTable } from '../../gpu/storage-table.js';
import type { Light } from '../../scene/light.js';
import type { SceneNode } from '../../scene/node.js';
import { addFill, isFill } from '../lighting/fill-light.js';

/** As `Light` in shaders/lighting/lighting.wgsl. */
export const LIGHT_LENGTH = 16;
export const SHADOW_FIELD = 7;

/** The square of any more would not fit a float. */
const LONGEST_RANGE = 1e18;

function isRanged({ type, range }: Light): boolean {
  return (type === 'point' || type === 'spot') && range > 0 && range < LONGEST_RANGE;
}

/** A scene's lights, packed for the GPU. */
export class Lights {
  readonly table: StorageTable;
  /** The nodes of the packed lights. Those without a range come first. */
  readonly nodes: SceneNode[] = [];
  globalCount = 0;
  /** Ambient and hemisphere light as a linear function of direction: a row for each channel. */
  readonly fill = new Float32Array(12);

  /** Hidden lights count for these three, so that blinking one compiles nothing. */
  hasGlobal = false;
  hasRanged = false;
  hasShadows = false;
  /** Rises when any light changes. */
  version = 0;

  readonly #nextFill = new Float32Array(12);
  #changed = false;

  constructor(gpu: Gpu) {
    this.table = new StorageTable(gpu, 'lights');
  }

  /** Lights are plain values, so packing them is also how a change is noticed. */
  sync(lightNodes: SceneNode[], origin: Vec3): void {
    const { nodes } = this;
    const lastCount = nodes.length;
    const fill = this.#nextFill.fill(0);
    let count = 0;
    this.#changed = this.hasGlobal = this.hasRanged = this.hasShadows = false;
    this.table.reserve(lightNodes.length * LIGHT_LENGTH);
    for (let ranged = 0; ranged < 2; ranged++) {
      this.globalCount = count;
      for (const node of lightNodes) {
        const light = node.light!;
        if (Number(isRanged(light)) !== ranged) continue;
        if (isFill(light)) {
          if (node.worldVisible) addFill(fill, node);
          continue;
        }
        if (ranged) this.hasRanged = true;
        else this.hasGlobal = true;
        this.hasShadows ||= light.shadow;
        if (!node.worldVisible) continue;
        this.#pack(node, count * LIGHT_LENGTH, origin);
        nodes[count++] = node;
      }
    }
    nodes.length = count;
    for (let i = 0; i < fill.length; i++) this.#changed ||= fill[i] !== this.fill[i];
    this.fill.set(fill);
    if (this.#changed) this.table.touch(0, count * LIGHT_LENGTH);
    if (this.#changed || count !== lastCount) this.version++;
  }

  #set(at: number, value: number): void {
    const { floats } = this.table;
    this.#changed ||= floats[at] !== Math.fround(value || 0);
    floats[at] = value || 0;
  }

  #pack({ light, worldMatrix: m }: SceneNode, at: number, origin: readonly number[]): void {
    const { type, color, intensity, range, innerAngle, outerAngle, shadow } = light!;
    const length = Math.sqrt(m[8] * m[8] + m[9] * m[9] + m[10] * m[10]);
    for (let i = 0; i < 3; i++) {
      this.#set(at + i, m[12 + i] - origin[i]);
      this.#set(at + 4 + i, color[i] * intensity);
      this.#set(at + 8 + i, -m[8 + i] / length);
    }
    const outer = Math.cos(outerAngle);
    const coneScale = type === 'spot' ? 1 / Math.max(Math.cos(innerAngle) - outer, 1e-3) : 0;
    this.#set(at + 3, isRanged(light!) ? 1 / (range * range) : 0);
    this.#set(at + 11, Number(type === 'directional'));
    this.#set(at + 12, coneScale);
    this.#set(at + 13, type === 'spot' ? -outer * coneScale : 1);
    // The shader reads what the shadow pass puts in SHADOW_FIELD; this only marks the wish.
    this.#set(at + 14, Number(shadow));
  }
}
